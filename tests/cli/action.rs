//! The script behind `action.yml`, given its inputs as a runner gives them.

use std::path::Path;

use crate::course::{Course, DOUBLE_PY, GRADER, assert_mentions, run};

#[test]
fn the_action_passes_inputs_on_as_text() {
    let course = Course::new("");
    course
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", "print(0)");
    let search = format!(
        "{}:{}",
        Path::new(GRADER).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let step = |inputs: &[(&str, &str)], status| {
        let mut command = course.command_for("bash");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/action/grade.sh"));
        command
            .env("PATH", &search)
            .env("GITHUB_STEP_SUMMARY", "summary.md");
        run(
            command.envs(
                inputs
                    .iter()
                    .map(|(name, value)| (format!("INPUT_{name}"), value)),
            ),
            status,
        );
    };
    for index in [1, 2] {
        let (shard, file) = (
            format!("{index}/2"),
            format!("a b/$(touch made); {index}.json"),
        );
        step(
            &[
                ("COMMAND", "run"),
                ("SHARD", &shard),
                ("RESULTS", &file),
                ("PATHS", ""),
                ("ARGS", "-p\ndouble\n"),
            ],
            0,
        );
    }
    assert_eq!(course.read("summary.md"), "");
    step(
        &[
            ("COMMAND", "report"),
            ("PATHS", "a b/$(touch made)*.json\n"),
            ("FAIL_UNDER", "100"),
            ("JUNIT", "out.xml"),
        ],
        1,
    );
    assert_mentions(course.read("summary.md"), &["ada", "bo"]);
    assert_mentions(course.read("out.xml"), &["<failure"]);
    assert!(!course.root.join("made").exists());
    course.write("problems/double/reference.py", "print(1)");
    step(&[("COMMAND", "regen"), ("ARGS", "--check")], 1);
}
