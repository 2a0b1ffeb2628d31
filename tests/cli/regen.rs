//! Tests that `grader regen` rewrites stale test files, and writes nothing if a problem has a
//! fault.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

const GENERATE: &str = "[[generate]]\nname = \"made/1\"\nargs = [5]\n";

/// Creates a problem with a reference and a generator, whose stored answer to test 1 is wrong.
fn stale(settings: &str) -> Workspace {
    let workspace = Workspace::new(settings);
    workspace
        .add_test("1", "21\n", "99\n")
        .write("problems/double/reference", DOUBLE_SH);
    workspace.write("problems/double/generator", "#!/bin/sh\necho $1\n");
    workspace
}

#[track_caller]
fn assert_untouched(workspace: &Workspace) {
    assert_eq!(workspace.read("problems/double/tests/1.out"), "99\n");
    assert!(!workspace.path("problems/double/tests/made").exists());
}

#[test]
fn check_shows_the_stale_files_and_regen_rewrites_only_those() {
    let workspace = stale(GENERATE);
    workspace.add_test("windows", "\u{feff}4\r\n", "\u{feff}8\r\n");
    workspace
        .write("problems/double/tests/2.IN", "1\n")
        .write("problems/double/tests/2.Ans", "0\n");
    let checked = workspace.grader("regen --check", 1).stdout;
    assert_contains(
        checked,
        &[
            "differs  problems/double/tests/1.out",
            "│ 99",
            "│ 42",
            "missing  ",
            "made/1.in",
        ],
    );
    assert_untouched(&workspace);

    let written = workspace.json("regen", 0);
    let paths: Vec<_> = array(&written["changes"])
        .iter()
        .map(|change| string(&change["path"]))
        .collect();
    assert_eq!(
        paths.join(" ").replace("problems/double/tests/", ""),
        "1.out 2.Ans made/1.in made/1.out"
    );
    let contents = paths.iter().map(|path| workspace.read(path));
    assert_eq!(contents.collect::<String>(), "42\n2\n5\n10\n");
    assert_eq!(
        workspace.read("problems/double/tests/windows.out"),
        "\u{feff}8\r\n"
    );
    assert_eq!(
        workspace.grader("regen --check", 0).stdout,
        "5 files up to date\n"
    );

    workspace.write("problems/double/problem.toml", GENERATE.replace('5', "6"));
    workspace.grader("regen -o changes.json", 0);
    assert_contains(workspace.read("changes.json"), &["\"unchanged\": 3"]);
    assert_eq!(workspace.read("problems/double/tests/made/1.out"), "12\n");
}

#[test]
fn no_program_runs_again_until_its_contents_change() {
    let workspace = stale(GENERATE);
    let log = workspace.sibling("log");
    let logging = |rest: &str| format!("#!/bin/sh\necho run >> '{}'\n{rest}", log.display());
    let runs = || {
        fs::write(&log, "").unwrap();
        workspace.grader("regen --no-sandbox", 0);
        fs::read_to_string(&log).unwrap().lines().count()
    };
    for (program, rest) in [
        ("generator", "echo $1"),
        ("validator", ""),
        ("reference", DOUBLE_SH),
    ] {
        workspace.write(format!("problems/double/{program}"), logging(rest));
    }
    assert_eq!([runs(), runs()], [8, 0]);
    workspace
        .write("problems/double/generator", logging("echo $1"))
        .write("problems/double/tests/1.in", "20\n");
    assert_eq!(runs(), 3);
}

#[test]
fn a_problem_with_any_fault_is_left_as_it_is_and_the_others_are_written() {
    let faults = [
        (
            "reference",
            "read n; echo 1; [ $n != 5 ]",
            3,
            "the reference",
        ),
        ("reference", "read n; [ $n != 5 ] || sleep 9", 3, "TLE"),
        (
            "reference",
            "date +%N",
            1,
            "reference gives different output",
        ),
        ("generator", "exit 4", 3, "the generator"),
        (
            "generator",
            "date +%s",
            1,
            "generator gives different output",
        ),
        (
            "validator",
            "read n; echo too small; [ $n != 5 ]",
            1,
            "test made/1: the input is invalid: too small",
        ),
        ("validator", "no-such-command", 3, "the validator"),
    ];
    for (program, body, status, cause) in faults {
        let workspace = stale(&format!("time_limit = 0.2\n{GENERATE}"));
        workspace.write(
            format!("problems/double/{program}"),
            format!("#!/bin/sh\n{body}\n"),
        );
        if body == "exit 4" {
            workspace
                .write("problems/other/tests/1.in", "2\n")
                .write("problems/other/reference", DOUBLE_SH);
        }
        assert_contains(workspace.grader("regen", status).stderr, &[cause]);
        assert_untouched(&workspace);
        assert_eq!(
            workspace.path("problems/other/tests/1.out").exists(),
            body == "exit 4"
        );
    }
}

#[test]
fn a_reference_with_many_right_answers_keeps_the_stored_one() {
    let workspace = stale("");
    workspace.write("problems/double/reference", "#!/bin/sh\ndate +%N\n");
    workspace.write("problems/double/checker", "#!/bin/sh\ntest -s \"$2\"\n");
    assert_contains(
        workspace.grader("regen", 0).stderr,
        &["warning", "different output"],
    );
    assert_untouched(&workspace);
}

#[test]
fn with_no_reference_an_input_that_has_an_answer_is_not_rewritten() {
    let workspace = stale("[[generate]]\nname = \"1\"\nargs = [5]\n");
    fs::remove_file(workspace.path("problems/double/reference")).unwrap();
    assert_contains(
        workspace.grader("regen", 1).stderr,
        &["test 1", "no reference"],
    );
    assert_eq!(workspace.read("problems/double/tests/1.in"), "21\n");
}

#[test]
fn two_tests_cannot_be_given_different_answers_in_one_linked_file() {
    let workspace = stale("");
    workspace.write("problems/double/tests/2.in", "2\n");
    std::os::unix::fs::symlink("1.out", workspace.path("problems/double/tests/2.out")).unwrap();
    assert_contains(workspace.grader("regen", 3).stderr, &["2.out", "linked"]);
    assert_untouched(&workspace);
}

#[test]
fn another_tools_package_is_not_written_into() {
    let workspace = Workspace::empty();
    workspace
        .write("problems/p/problem.yaml", "name: P\n")
        .write("problems/p/submissions/accepted/a.py", DOUBLE_PY);
    workspace
        .write("problems/p/data/secret/1.in", "1\n")
        .write("problems/p/data/secret/1.ans", "9\n");
    assert_contains(workspace.grader("regen", 2).stderr, &["left as it is"]);
    assert_eq!(workspace.read("problems/p/data/secret/1.ans"), "9\n");
}

#[test]
fn ctrl_c_writes_nothing() {
    let workspace = stale(&format!("time_limit = 30\n{GENERATE}"));
    let marker = workspace.sibling("started");
    let reference = format!(
        "#!/bin/sh\nread n\necho 1\n[ $n != 5 ] || {{ touch '{}'; sleep 20; }}\n",
        marker.display()
    );
    workspace.write("problems/double/reference", reference);
    let mut grader = workspace
        .command("regen --no-sandbox")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !marker.exists() {
        assert!(grader.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
    assert_untouched(&workspace);
}

#[test]
fn a_reference_that_prints_nothing_is_warned_of() {
    let workspace = Workspace::new("");
    workspace.write("problems/double/reference.c", c_main(""));
    assert_contains(workspace.grader("regen", 0).stderr, &["printed nothing"]);
}

#[test]
fn tests_that_are_half_written_are_not_judged_until_regen_finishes() {
    let workspace = Workspace::new(
        "[[generate]]\nname = '1'\nargs = ['7']\n[[generate]]\nname = 'more/2'\nargs = ['8']\n",
    );
    workspace
        .write("problems/double/reference", DOUBLE_SH)
        .write("problems/double/generator", "#!/bin/sh\necho $1\n")
        .write("submissions/ada/double", DOUBLE_SH)
        // A file in the place of the second test's folder stops the writing half way.
        .write("problems/double/tests/more", "");
    workspace.grader("regen", 3);
    assert_eq!(workspace.read("problems/double/tests/1.in"), "7\n");
    std::fs::remove_file(workspace.path("problems/double/tests/more")).unwrap();

    assert_eq!(verdicts(&workspace.json("run", 3)), "ada=JE");
    for (command, status) in [("verify", 3), ("regen --check", 1)] {
        assert_contains(workspace.grader(command, status).stderr, &["was stopped"]);
    }
    workspace.grader("regen", 0);
    assert_eq!(workspace.verdicts(), "ada=AC");
}
