//! Tests the commands in a folder that holds only a solution and its samples.

use std::fs;

use crate::support::*;

fn folder() -> Workspace {
    let workspace = Workspace::empty();
    fs::remove_file(workspace.path("grader.toml")).unwrap();
    workspace.write("sol.sh", "#!/bin/sh\nread n; echo $((n < 7 ? 2 * n : 0))\n");
    workspace
}

#[test]
fn run_shows_the_first_failure_and_the_output_of_an_input_without_an_answer() {
    let workspace = folder();
    workspace
        .write("1.in", "2\n")
        .write("1.out", "4\n")
        .write("mine.in", "6\n");
    assert_contains(
        workspace.grader("run sol.sh --fail-under 100", 0).stdout,
        &["mine  ran", "not checked", "12"],
    );
    workspace.write("2.in", "4321\n").write("2.ans", "8642\n");
    assert_contains(
        workspace.grader("run sol.sh", 0).stdout,
        &["Test 2  WA", "│ 4321", "│ 8642"],
    );
    // For a class, an absent answer is the teacher's fault.
    workspace.write("other.sh", DOUBLE_SH);
    workspace.grader("run sol.sh other.sh", 3);
}

#[test]
fn the_flags_replace_the_limits() {
    let workspace = Workspace::new("time_limit = 9\n[tests.'1']\ntime_limit = 8\n");
    workspace.submit("ada.sh", "#!/bin/sh\nsleep 2; echo 42\n");
    let document = workspace.json("run --time-limit 100ms --memory-limit 64", 0);
    assert_eq!(verdicts(&document), "ada=TLE");
    assert_eq!(document["problems"][0]["memory_limit_kib"], 64 << 10);
    assert_contains(
        workspace.grader("run --time-limit 0", 2).stderr,
        &["from 1 ms"],
    );
}

#[test]
fn stress_needs_only_a_generator_and_a_reference() {
    let workspace = folder();
    workspace
        .write("gen.sh", "#!/bin/sh\necho $1\n")
        .write("slow.sh", DOUBLE_SH);
    let found = workspace.json("stress sol.sh --generator gen.sh --reference slow.sh", 1);
    assert_eq!(found["seed"], 7, "{found}");
    assert_contains(
        workspace.grader("run sol.sh", 2).stderr,
        &["no tests lie here"],
    );
}

#[test]
fn a_result_is_named_after_its_file_and_is_not_called_accepted_without_an_answer() {
    let workspace = folder();
    workspace.write("1.in", "2\n").write("mem.sh", DOUBLE_SH);
    for name in ["sol", "mem"] {
        let shown = workspace.grader(&format!("run {name}.sh"), 0).stdout;
        assert!(shown.starts_with(&format!("{name} · course")), "{shown}");
        assert!(!shown.contains("accepted"), "{shown}");
        assert_contains(shown, &["no test has an expected output"]);
    }
}
