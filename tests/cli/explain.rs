//! `grader run --explain`

use crate::course::{assert_mentions, by_student, has, verdicts};
use crate::stress::{by_size, largest, list_problem};

const OVERRUN: &str = "int *copy = malloc(8);\nfor (int i = 0; i < n; i++) ((volatile int *)copy)[i * i * 99999] = a[i];";

#[test]
fn a_small_input_and_the_crashing_line_are_added_and_no_verdict_changes() {
    if !has(&["gcc"]) {
        return;
    }
    let course = list_problem("");
    course.test("1", "5\n3 -80 12 7 7\n", "12\n");
    let crash = largest(OVERRUN, "a[i] > best");
    course
        .submit("ada.c", largest("", "a[i] > best"))
        .submit("bo.c", by_size())
        .submit("cy.c", &crash);
    let document = course.document(&["run", "--explain"], 0);
    assert_eq!(
        [verdicts(&document), course.verdicts()],
        ["ada=AC bo=WA cy=RE"; 2]
    );
    let results = by_student(&document);
    assert!(results["ada"].get("explanation").is_none());
    assert_eq!(
        results["bo"]["explanation"]["smallest_input"]["input"],
        "2\n-1 0\n"
    );
    let line = crash
        .lines()
        .position(|line| line.contains("99999"))
        .unwrap()
        + 1;
    assert_mentions(
        &results["cy"]["explanation"]["sanitizer"],
        &[&format!("double.c line {line}")],
    );
    assert_mentions(
        course.grader(&["run", "--explain", "-s", "bo"], 0).stdout,
        &["small input", "-1 0"],
    );
}

#[test]
fn nothing_comes_from_a_hidden_test_even_if_the_generator_or_the_shrinker_arrives_at_it() {
    if !has(&["gcc"]) {
        return;
    }
    let course = list_problem("hidden = [\"secret\"]\nstress_args = []");
    course
        .test("secret/1", "1\n31337 \n", "31337\n")
        .test("secret/2", "2\n0 -1\n", "0\n");
    course.test("open", "2\n5 -9\n", "5\n");
    course.write(
        "problems/double/generator.c",
        crate::course::c_main("puts(\"1\\n31337\");"),
    );
    course.submit("bo.c", by_size()).submit(
        "cy.c",
        largest("if (a[0] == 31337) *(volatile int *)0 = 1;", "a[i] > best"),
    );
    let document = course.document(&["run", "--explain"], 0);
    let results = by_student(&document);
    assert!(
        results["cy"]["verdict"] == "RE" && results["cy"].get("explanation").is_none(),
        "{}",
        results["cy"]
    );
    let input = results["bo"]["explanation"]["smallest_input"]["input"]
        .as_str()
        .unwrap();
    assert!(input.starts_with("2\n") && input != "2\n0 -1\n", "{input}");
}
