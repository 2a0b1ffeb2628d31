//! A waiting interpreter or compiler must give the results that a new one gives.

use serde_json::Value;

use crate::support::*;

const PLAIN: &str =
    "[languages.python]\nquick_start = false\n[languages.java]\nquick_start = false";

/// Each prints one short line that is a wrong answer, or fails, so the results show what it did.
const OBSERVERS: &str = r#"
--- arguments/double.py
import os, sys
print(os.path.basename(sys.argv[0]), sys.argv[1:], sys.argv[0] == __file__, len(getattr(sys, "orig_argv", "")))
--- path/double.py
import os, sys
print(sys.path[0] == os.path.dirname(__file__), len(sys.path), len(sys.meta_path), os.getcwd() == os.environ["HOME"])
--- globals/double.py
print(hash(str(list(globals()))), __name__, __spec__, type(__loader__).__name__, __package__, __doc__)
--- modules/double.py
import sys, heapq, collections
print(len(sys.modules), hash(str(sorted(sys.modules))))
--- environment/double.py
import os, signal
print(hash(str(list(os.environ))), os.listdir("/proc/self/fd"), os.getpgrp() == os.getpid(), signal.getsignal(2))
--- streams/double.py
import sys
print([(own.seekable(), own.line_buffering, own.encoding) for own in (sys.stdin, sys.stdout, sys.stderr)])
--- reads/double.py
print(open(0).read().split(), repr(__import__("sys").stdin.read()))
--- frames/double.py
import inspect, sys
print(len(inspect.stack()), sys._getframe().f_back, sys.exc_info())
--- depth/double.py
import sys
def depth(n):
    try: return depth(n + 1)
    except RecursionError: return n
first = depth(0)
sys.setrecursionlimit(5000)
print(first, depth(0))
--- stack/double.py
import resource, threading
print(resource.getrlimit(resource.RLIMIT_STACK)[0], threading.current_thread() is threading.main_thread())
--- traceback/double.py
def inner(): raise ValueError("no")
inner()
--- status/double.py
raise SystemExit(7)
--- message/double.py
import sys
sys.exit("wrong input")
--- interrupt/double.py
raise KeyboardInterrupt
--- signal/double.py
import os
os.abort()
--- hook/double.py
import sys
sys.excepthook = lambda *error: print("hook", file=sys.stderr)
1 / 0
--- atexit/double.py
import atexit
atexit.register(print, "last")
print("first", end=" ")
--- thread/double.py
import threading, time
threading.Thread(target=lambda: (time.sleep(0.1), print("late"))).start()
--- unflushed/double.py
from typing import List
class Node:
    def method(self): pass
nodes: List[Node] = []
output = open(1, "w")
output.write("kept")
--- frozen/double.py
import gc
output = open(1, "w", closefd=False)
output.write("frozen")
gc.freeze()
--- finalizer/double.py
class Last:
    def __del__(self): print("freed", WORD)
WORD, last = "word", Last()
--- generator/double.py
def numbers():
    try: yield 1
    finally: print("closed")
pending = numbers()
next(pending)
--- replaced/double.py
import io, sys
sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
print("wrapped")
--- closed/double.py
import sys
print("before")
sys.stdout.close()
--- forks/double.py
import multiprocessing
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool: print(pool.map(abs, [-1]))
--- shadows/double.py
import random
print(random.OWN)
--- shadows/random.py
OWN = "own"
--- shadows_indirectly/double.py
import statistics
if not statistics: import fractions
--- shadows_indirectly/fractions.py
print("own fractions")
--- memory/double.py
data = b"x" * (100 << 20)
--- time/double.py
sum(range(10 ** 10))
--- syntax/double.py
print(
"#;

/// Prints the right answer only if it was forked from a waiting interpreter.
const DETECTOR: &str = "print(42 * (b'fork_server' in open('/proc/self/cmdline', 'rb').read()))";

fn without_measurements(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| !name.ends_with("_ms") && !name.starts_with("memory"));
            fields.values_mut().for_each(without_measurements);
        }
        Value::Array(items) => items.iter_mut().for_each(without_measurements),
        _ => {}
    }
}

fn assert_alike_both_ways(workspace: &Workspace) -> Value {
    let [quick, plain] = ["", PLAIN].map(|settings| {
        workspace.write("grader.toml", settings);
        let mut command = workspace.command("run -j 1 --format json");
        prefer_python_with_pytest(&mut command);
        let mut document = run(&mut command, 0).json();
        without_measurements(&mut document);
        document
    });
    for (quick, plain) in array(&quick["results"])
        .iter()
        .zip(array(&plain["results"]))
    {
        assert_eq!(quick, plain);
    }
    quick
}

fn has_quick_start() -> bool {
    let has = Workspace::new("").submit("a.py", "").json("run", 0)["machines"][0]["sandbox"]
        == "landlock";
    if !has {
        report_skip("a quick start needs Landlock");
    }
    has
}

#[test]
fn a_python_program_behaves_as_after_a_plain_start() {
    require!("python3");
    let workspace = Workspace::new("time_limit = 1\nmemory_limit = 64");
    workspace
        .write_all("submissions", OBSERVERS)
        .write("problems/double/tests/1.args", "a 'b c'");
    let results = assert_alike_both_ways(&workspace).to_string();
    for word in "first late kept frozen freed closed wrapped".split(' ') {
        assert_contains(&results, &[&format!("expected 42, got {word}")]);
    }
    assert_contains(results, &["own fractions\\n", "MLE", "TLE"]);
}

/// Each layout has pytest need the tested code at another moment of its start.
#[test]
fn a_pytest_test_ends_as_after_a_plain_start() {
    require!("pytest");
    let programs = "
--- problems/double/reference/double.py
def double(n): return 2 * n
--- submissions/depth/double.py
def double(n):
    try: return double(n + 1)
    except RecursionError: return n
--- submissions/raises/double.py
1 / 0
--- submissions/right/double.py
def double(n): return n + n
--- submissions/sees/double.py
import logging, os, sys, warnings
def double(n):
    warnings.warn('old', DeprecationWarning)
    logging.warning('logged')
    print(sys.argv, [os.path.basename(own) for own in sys.path], sorted(os.listdir()), sys.stdin.read())
--- submissions/shadows/double.py
from cmd import double
--- submissions/shadows/cmd.py
def double(n): return n * 2
--- submissions/shares_no_file/double.py
import os
def double(n):
    streams = [os.fstat(1), os.fstat(2), os.stat(os.devnull)]
    others = [f'/proc/self/fd/{name}' for name in os.listdir('/proc/self/fd') if int(name) > 2]
    for other in map(os.stat, filter(os.path.exists, others)):
        assert any(os.path.samestat(other, own) for own in streams)
    return 2 * n
--- submissions/spawns/double.py
import concurrent.futures, multiprocessing, operator
def double(n):
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context('spawn')) as pool:
        return pool.submit(operator.mul, 2, n).result()";
    let tests = "from double import double\ndef test_one(): assert double(1) == 2";
    let fixture =
        "import double, pytest\n@pytest.fixture(autouse=True)\ndef own(): double.double(0)";
    let many = Vec::from_iter((0..8).map(|number| format!("test_{number}.py")));
    let layouts = [
        vec![],
        vec![("conftest.py", fixture)],
        vec![("pytest.ini", "[pytest]\nxfail_strict = true")],
        vec![("unit/__init__.py", ""), ("unit/test_more.py", tests)],
        Vec::from_iter(many.iter().map(|name| (&**name, tests))),
    ];
    for layout in layouts {
        let workspace = Workspace::empty();
        workspace.write_all(".", programs);
        workspace.write("problems/double/unit_tests/test_double.py", tests);
        for (name, text) in &layout {
            workspace.write(format!("problems/double/unit_tests/{name}"), text);
        }
        // Plain starts of that many files would take long.
        if layout.len() < many.len() {
            let document = assert_alike_both_ways(&workspace);
            let expected =
                "depth=WA raises=RE right=AC sees=WA shadows=AC shares_no_file=AC spawns=AC";
            assert_eq!(verdicts(&document), expected, "{layout:?}");
        }
        if has_quick_start() {
            let source = "def double(n): return 2 * (b'fork_server' in open('/proc/self/cmdline', 'rb').read())";
            workspace.write("grader.toml", "");
            workspace.write("detector/double.py", source);
            let mut command = workspace.command("run detector/double.py --fail-under 100");
            prefer_python_with_pytest(&mut command);
            run(&mut command, 0);
        }
    }
}

#[test]
fn a_setting_turns_it_off() {
    require!("python3");
    if has_quick_start() {
        let workspace = Workspace::new("");
        assert_eq!(workspace.submit("a.py", DETECTOR).verdicts(), "a=AC");
        assert_eq!(workspace.write("grader.toml", PLAIN).verdicts(), "a=WA");
    }
}

#[test]
fn nothing_passes_between_runs_and_the_waiting_interpreter_is_out_of_reach() {
    require!("python3");
    if !has_quick_start() {
        return;
    }
    let program = format!(
        r#"import json, os, random, signal
assert not hasattr(json, "left") and not os.listdir()
json.left = open("left", "w")
parent = os.getppid()
scratch = os.path.dirname(os.getcwd())
for attempt in [
    lambda: os.kill(parent, signal.SIGKILL), lambda: os.killpg(parent, signal.SIGKILL),
    lambda: open(f"/proc/{{parent}}/mem", "rb"), lambda: os.listdir(scratch), lambda: os.listdir("/proc"),
]:
    try: attempt()
    except OSError: continue
    raise SystemExit(9)
os.setpgid(0, parent)
assert os.getpgrp() == os.getpid()
{DETECTOR}"#
    );
    let workspace = Workspace::new("");
    workspace
        .add_test("2", "21\n", "42\n")
        .submit("a.py", &program);
    workspace.submit("b.py", program + " # b");
    for abi in ["1", "6"] {
        let mut command = workspace.command("run -j 1 --no-cache --format json");
        let document = run(command.env("GRADER_LANDLOCK_ABI", abi), 0).json();
        assert_eq!(verdicts(&document), "a=AC b=AC", "{document}");
    }
}

#[test]
fn each_run_has_its_own_random_seed() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace.add_test("2", "21\n", "42\n");
    let document = workspace
        .submit("a.py", "import random\nprint(random.random())")
        .json("run -j 1", 0);
    let tests = &document["results"][0]["tests"];
    assert_contains(&tests[0]["message"], &["got 0."]);
    assert_ne!(tests[0]["message"], tests[1]["message"]);
}

#[test]
fn memory_is_counted_as_after_a_plain_start() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace.submit(
        "a.py",
        "import decimal, json, unittest\ndata = b'x' * (30 << 20)\nprint(42)",
    );
    let [quick, plain] = ["", PLAIN].map(|settings| {
        let document = workspace.write("grader.toml", settings).json("run", 0);
        document["results"][0]["tests"][0]["memory_kib"]
            .as_i64()
            .unwrap()
    });
    assert!((quick - plain).abs() < 3 << 10, "{quick} and {plain}");
}

#[test]
fn a_running_java_compiler_keeps_students_apart() {
    require!("javac");
    let workspace = Workspace::new("time_limit = 10");
    let main =
        "class Main { public static void main(String[] a) { System.out.println(Part.value()); } }";
    let part = |value| format!("{main}\nclass Part {{ static int value() {{ return {value}; }} }}");
    workspace
        .submit("a.java", part(42))
        .submit("b.java", main)
        .submit("c.java", part(41));
    assert_eq!(
        verdicts(&assert_alike_both_ways(&workspace)),
        "a=AC b=CE c=WA"
    );
}
