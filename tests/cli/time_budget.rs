//! Tests that a run that is out of time, or is killed, keeps the tests that it finished.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::*;

/// Ada passes the first of two tests at once, and sleeps in the second.
fn slow_upload() -> Workspace {
    let workspace = Workspace::new("time_limit = 60");
    let program = "#!/bin/sh\nread n\n[ $n = 21 ] || sleep 50\necho 42\n";
    workspace
        .add_test("2", "4\n", "8\n")
        .write("submissions/ada/double", program);
    workspace
}

/// Starts a run, and kills it when its report has the first test's points.
fn report_of_killed_run(workspace: &Workspace) -> Value {
    let mut command = workspace.command("run --format gradescope -o early.json");
    let mut grader = command.stderr(Stdio::null()).spawn().unwrap();
    let started = Instant::now();
    let read = || serde_json::from_slice(&std::fs::read(workspace.path("early.json")).ok()?).ok();
    while read().is_none_or(|report: Value| report["score"] == 0.0)
        && started.elapsed() < Duration::from_secs(40)
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    grader.kill().unwrap();
    grader.wait().unwrap();
    read().unwrap()
}

#[test]
fn finished_tests_keep_their_points_when_the_run_is_killed_or_out_of_time() {
    let workspace = slow_upload();
    let killed = report_of_killed_run(&workspace);
    let args = "run --budget 5s --format gradescope --report all.json";
    for report in [killed, workspace.grader(args, 3).json()] {
        assert_eq!(report["score"], 50.0);
        assert_eq!(report["tests"][0]["status"], "passed");
        assert_eq!(report["tests"][1]["output"], "This test was not run.");
        assert_contains(&report["output"], &["out of time", "not yours"]);
    }
    let saved = workspace.json("report all.json", 3);
    assert_eq!(scores(&saved), "ada=JE:-");
    assert_eq!(saved["incomplete"], false);
}

#[test]
fn a_budget_that_is_gone_at_once_still_gives_a_report() {
    let report = slow_upload().grader("run --budget 0 --format gradescope", 3);
    assert_eq!(report.json()["score"], 0.0);
}

#[test]
fn a_judge_error_on_one_test_leaves_the_points_of_the_others() {
    let workspace = Workspace::new("");
    workspace
        .write("problems/double/tests/2.in", "4\n")
        .write("submissions/ada/double", DOUBLE_SH);
    let report = workspace.grader("run --format gradescope", 3).json();
    assert_eq!(report["score"], 50.0);
    assert_contains(&report["output"], &["not final", "not yours"]);
}
