//! The setter's guide, run as it is written, and the templates that it starts from.

use std::fs;

use crate::course::*;

const GUIDE: &str = include_str!("../../docs/setting-problems.md");

fn empty_folder() -> Course {
    let course = Course::empty();
    fs::remove_file(course.root.join("grader.toml")).unwrap();
    course
}

/// Runs each `$` line, which must print the lines under it. Returns how many there were.
fn run_commands(course: &Course, block: &str) -> usize {
    let steps: Vec<_> = block.split("\n$ ").skip(1).collect();
    for step in &steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let (line, status) = line.split_once("# exits with ").unwrap_or((line, "0"));
        let words: Vec<_> = line.split_whitespace().collect();
        let mut command = course.command_for(if words[0] == "grader" {
            GRADER
        } else {
            words[0]
        });
        let printed = run(command.args(&words[1..]), status.parse().unwrap()).stdout;
        assert!(
            shown
                .lines()
                .all(|shown| printed.lines().any(|line| line == shown)),
            "{step}\nprinted:\n{printed}"
        );
    }
    steps.len()
}

#[test]
fn the_guide_leads_from_an_empty_folder_to_a_verified_problem() {
    if !has(&["python3"]) {
        return;
    }
    let (course, mut commands) = (empty_folder(), 0);
    let pieces: Vec<_> = GUIDE.split("```").collect();
    for [prose, block] in pieces.as_chunks().0 {
        if block.starts_with("console") {
            commands += run_commands(&course, block);
            continue;
        }
        let (lead, path) = prose
            .trim_end()
            .trim_end_matches("`:")
            .rsplit_once('`')
            .unwrap();
        let before = if lead.ends_with("add to ") {
            course.read(path)
        } else {
            String::new()
        };
        course.write(path, before + block.split_once('\n').unwrap().1);
    }
    assert_eq!(commands, GUIDE.matches("\n$ ").count());
}

#[test]
fn the_templates_work_at_once_in_each_language() {
    for (language, tool) in [("python", "python3"), ("cpp", "g++"), ("rust", "rustc")] {
        if !has(&[tool]) {
            continue;
        }
        let course = empty_folder();
        course.grader(&["init", "--language", language], 0);
        assert_eq!(course.verdicts(), "example-student=AC");
        assert_eq!(course.grader(&["regen", "--check"], 0).stderr, "");
        assert_eq!(course.grader(&["verify"], 0).stderr, "");
        course.write("problems/largest/tests/short.in", "2\n1\n");
        assert_mentions(
            course.grader(&["regen"], 1).stderr,
            &["test short", "invalid"],
        );
    }
}

#[test]
fn init_and_new_overwrite_nothing_and_add_no_example_to_a_real_course() {
    let course = Course::new("");
    course.write("grader.toml", "# mine\n");
    assert_eq!(course.grader(&["init"], 0).stdout, "");
    assert_mentions(
        course.grader(&["new", "Double"], 2).stderr,
        &["problems/double", "exists"],
    );
    for name in ["../outside", "a/b", ".hidden", ""] {
        assert_mentions(
            course.grader(&["new", name], 2).stderr,
            &["cannot name a problem"],
        );
    }
    assert_eq!(course.read("grader.toml"), "# mine\n");
    assert_eq!(
        fs::read_dir(course.root.join("problems")).unwrap().count(),
        1
    );
    assert!(!course.root.join("submissions").exists());
}
