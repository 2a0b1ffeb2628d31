//! Tests that no process or temporary folder outlives an interrupted or killed grader, and that
//! `grader watch` runs until Ctrl-C.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::kernel::{Kernel, User};
use crate::support::*;

/// Counts the processes with this name, not including zombies.
fn count_processes(name: &str) -> usize {
    let states = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("stat")).ok());
    states
        .filter(|state| state.contains(&format!("({name}) ")) && !state.contains(") Z"))
        .count()
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(20),
            "timed out while waiting"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts a run in which `ada` is graded at once, and returns when `zed`'s program and its child
/// are both sleeping under the process name `name`.
fn start_stuck(workspace: &Workspace, kernel: Kernel, name: &str, flags: &str) -> Child {
    workspace.submit("ada.c", DOUBLE_C).submit(
        "zed.c",
        c_main(&format!(
            "prctl(PR_SET_NAME, \"{name}\"); fork(); sleep(40);"
        )),
    );
    let mut command = kernel.command(
        workspace,
        User::Current,
        &format!("-j 1 --format json {flags}"),
    );
    let grader = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| count_processes(name) == 2);
    grader
}

fn scratch_folders(workspace: &Workspace) -> usize {
    fs::read_dir(workspace.sibling("tmp")).unwrap().count()
}

#[test]
fn ctrl_c_reports_what_was_finished_and_the_next_run_goes_on_from_there() {
    let workspace = Workspace::new("time_limit = 30");
    let name = format!("int{}", std::process::id());
    let grader = start_stuck(&workspace, Kernel::Landlock(6), &name, "");
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    let output = grader.wait_with_output().unwrap();
    let document = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(verdicts(&document), "ada=AC");
    assert_eq!(document["incomplete"], true);
    assert_eq!(count_processes(&name), 0);
    assert_eq!(scratch_folders(&workspace), 0);
    assert_eq!(
        workspace.json("-s ada", 0)["results"][0]["tests"][0]["cached"],
        true
    );
}

#[test]
fn a_killed_grader_leaves_no_process_and_the_next_run_removes_its_folder() {
    let workspace = Workspace::new("time_limit = 30");
    let name = format!("kill{}", std::process::id());
    for (kernel, flags) in [
        (Kernel::Landlock(6), ""),
        (Kernel::NoLandlock, ""),
        (Kernel::NoIsolation, "--no-sandbox"),
    ] {
        let mut grader = start_stuck(&workspace, kernel, &name, flags);
        grader.kill().unwrap();
        grader.wait().unwrap();
        wait_until(|| count_processes(&name) == 0);
        assert_eq!(scratch_folders(&workspace), 1);
        workspace.grader("-s ada", 0);
        assert_eq!(scratch_folders(&workspace), 0, "{kernel:?}");
    }
}

#[test]
fn watch_grades_again_on_save_with_the_failed_test_first() {
    let workspace = Workspace::new("");
    workspace
        .add_test("2", "5\n", "10\n")
        .submit("ada.c", c_main("puts(\"42\");"));
    let mut command = workspace.command_for("timeout", "");
    let mut grader = command
        .args(["60", "sh", "-c", "exec \"$0\" watch 2>&1", GRADER])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(grader.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut next_report = || {
        lines
            .by_ref()
            .take_while(|line| !line.contains("Watching"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_contains(next_report(), &["expected 10, got 42"]);
    workspace.submit("ada.c", DOUBLE_C);
    let second = next_report();
    assert!(
        second.starts_with("ada double: test 2 failed last time, and is now AC")
            && !second.contains("WA"),
        "{second}"
    );
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
}

#[test]
fn ctrl_c_while_a_time_limit_is_derived_is_reported() {
    let workspace = Workspace::empty();
    let name = format!("lim{}", std::process::id());
    let sleeper = c_main(&format!("prctl(PR_SET_NAME, \"{name}\"); sleep(40);"));
    workspace
        .write("problems/double/problem.yaml", "name: Double\n")
        .write("problems/double/data/secret/1.in", "21\n")
        .write("problems/double/data/secret/1.ans", "42\n")
        .write("problems/double/submissions/accepted/slow.c", sleeper)
        .submit("ada.c", DOUBLE_C);
    for (args, phrase) in [
        ("run --format json", "\"incomplete\": true"),
        ("run", "interrupted"),
        ("verify", "interrupted"),
        ("show ada double", "interrupted"),
        ("stress submissions/ada/double.c", "interrupted"),
    ] {
        let mut command = workspace.command(args);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let grader = command.spawn().unwrap();
        wait_until(|| count_processes(&name) == 1);
        kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
        let output = grader.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!printed.contains("no accepted solution"), "{printed}");
        assert_contains(printed, &[phrase]);
    }
}
