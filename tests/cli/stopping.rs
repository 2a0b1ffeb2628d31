//! Nothing survives Ctrl-C or the grader's death, and `watch` goes on until Ctrl-C.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::course::*;
use crate::kernel::Kernel;

fn living(name: &str) -> usize {
    let states = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("stat")).ok());
    states
        .filter(|state| state.contains(&format!("({name}) ")) && !state.contains(") Z"))
        .count()
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(20),
            "it never came to pass"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// `ada` is graded at once, and then `zed` and its child wait under this name.
fn start_stuck(course: &Course, kernel: Kernel, name: &str, flags: &[&str]) -> Child {
    course.submit("ada.c", DOUBLE_C).submit(
        "zed.c",
        c_main(&format!(
            "prctl(PR_SET_NAME, \"{name}\"); fork(); sleep(40);"
        )),
    );
    let mut command = kernel.command(
        course,
        false,
        &[&["-j", "1", "--format", "json"], flags].concat(),
    );
    let grader = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| living(name) == 2);
    grader
}

fn scratch_folders(course: &Course) -> usize {
    fs::read_dir(course.outside.path().join("tmp"))
        .unwrap()
        .count()
}

#[test]
fn ctrl_c_reports_what_was_finished_and_the_next_run_goes_on_from_there() {
    let (course, name) = (
        Course::new("time_limit = 30"),
        format!("int{}", std::process::id()),
    );
    let grader = start_stuck(&course, Kernel::Landlock(6), &name, &[]);
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    let output = grader.wait_with_output().unwrap();
    let document = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), verdicts(&document).as_str()),
        (Some(130), "ada=AC")
    );
    assert_eq!(
        (
            &document["incomplete"],
            living(&name),
            scratch_folders(&course)
        ),
        (&true.into(), 0, 0)
    );
    assert_eq!(
        course.document(&["-s", "ada"], 0)["results"][0]["tests"][0]["cached"],
        true
    );
}

#[test]
fn a_killed_grader_leaves_no_process_and_the_next_run_removes_its_folder() {
    let (course, name) = (
        Course::new("time_limit = 30"),
        format!("kill{}", std::process::id()),
    );
    for (kernel, flags) in [
        (Kernel::Landlock(6), &[][..]),
        (Kernel::NoLandlock, &[]),
        (Kernel::Neither, &["--no-sandbox"]),
    ] {
        let mut grader = start_stuck(&course, kernel, &name, flags);
        grader.kill().unwrap();
        grader.wait().unwrap();
        wait_until(|| living(&name) == 0);
        assert_eq!(scratch_folders(&course), 1);
        course.grader(&["-s", "ada"], 0);
        assert_eq!(scratch_folders(&course), 0, "{kernel:?}");
    }
}

#[test]
fn watch_grades_again_on_save_with_the_failed_test_first() {
    let course = Course::new("");
    course
        .test("2", "5\n", "10\n")
        .submit("ada.c", c_main("puts(\"42\");"));
    let mut command = course.command_for("timeout");
    let mut grader = command
        .args(["60", "sh", "-c", "exec \"$0\" watch 2>&1", GRADER])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(grader.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut round = || {
        lines
            .by_ref()
            .take_while(|line| !line.contains("Watching"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_mentions(round(), &["expected 10, got 42"]);
    course.submit("ada.c", DOUBLE_C);
    let second = round();
    assert!(
        second.starts_with("ada double: test 2 failed last time, and is now AC")
            && !second.contains("WA"),
        "{second}"
    );
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
}
