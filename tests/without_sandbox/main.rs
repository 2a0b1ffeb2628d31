//! Verdicts and limits with `--no-sandbox`. These tests also run on macOS, and with the feature
//! `portable`.

/// Those parts of the other tests' support that need no Linux. Some of their items are not used here.
#[allow(dead_code)]
#[path = "../cli/support"]
mod support {
    mod process;
    mod programs;
    mod results;
    mod skip;
    mod workspace;

    pub use process::assert_contains;
    pub use programs::DOUBLE_PY;
    pub use results::verdicts;
    pub(crate) use skip::require;
    pub use skip::{is_installed, report_skip};
    pub use workspace::Workspace;
}

use std::thread;
use std::time::Duration;

use crate::support::*;

fn verdicts_of(workspace: &Workspace) -> String {
    verdicts(&workspace.json("run --no-sandbox", 0))
}

#[test]
fn each_verdict_is_given() {
    require!("python3", "gcc");
    let workspace = Workspace::new("time_limit = 0.5\nmemory_limit = 64\noutput_limit = 1");
    for (file, source) in [
        ("ac.py", DOUBLE_PY),
        (
            "built.c",
            "#include <stdio.h>\nint main(void) { puts(\"42\"); }",
        ),
        ("ce.c", "int main("),
        (
            "hoards.py",
            "import time\ndata = b'x' * (200 << 20)\ntime.sleep(9)",
        ),
        ("mle.py", "data = b'x' * (100 << 20)"),
        ("ole.py", "print('42' + ' ' * (3 << 20))"),
        ("re.py", "1 / 0"),
        ("sleeps.py", "import time\ntime.sleep(9)"),
        ("tle.py", "sum(range(10 ** 10))"),
        ("wa.py", "print(0)"),
    ] {
        workspace.submit(file, source);
    }
    assert_eq!(
        verdicts_of(&workspace),
        "ac=AC built=AC ce=CE hoards=MLE mle=MLE ole=OLE re=RE sleeps=TLE tle=TLE wa=WA"
    );
}

#[test]
fn a_child_counts_and_ends_with_its_run() {
    require!("python3");
    let workspace = Workspace::new("time_limit = 0.5");
    let marker = workspace.sibling("survived");
    let leaves = format!(
        "import os, time\nif os.fork(): print(42)\nelse: time.sleep(2); open({marker:?}, 'w')"
    );
    let computes = "import os\nif os.fork(): os.wait(); print(42)\nelse: sum(range(10 ** 10))";
    workspace
        .submit("computes.py", computes)
        .submit("leaves.py", leaves);
    assert_eq!(verdicts_of(&workspace), "computes=TLE leaves=AC");
    thread::sleep(Duration::from_secs(2));
    assert!(!marker.exists());
}

#[test]
fn the_interactive_template_verifies() {
    require!("python3");
    let workspace = Workspace::empty();
    workspace.grader("new guess --template interactor", 0);
    assert_contains(
        workspace.grader("verify --no-sandbox", 0).stdout,
        &["guess"],
    );
}

#[test]
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
fn nothing_runs_unless_the_user_does_without_the_sandbox() {
    let workspace = Workspace::new("");
    let errors = workspace.submit("a.py", DOUBLE_PY).grader("run", 2).stderr;
    assert_contains(errors, &["the sandbox needs Linux", "--no-sandbox"]);
}
