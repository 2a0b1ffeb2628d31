//! Tests `grader run --explain`, which adds a small failing input and the line of a crash.

use crate::stress::{largest, largest_magnitude, list_problem};
use crate::support::*;

/// C code that writes far outside an allocation.
const OVERRUN: &str = "int *copy = malloc(8);\n\
    for (int i = 0; i < n; i++) ((volatile int *)copy)[i * i * 99999] = a[i];";

#[test]
fn a_small_input_and_the_crashing_line_are_added_and_no_verdict_changes() {
    require!("gcc");
    let workspace = list_problem("");
    workspace.add_test("1", "5\n3 -80 12 7 7\n", "12\n");
    let crash = largest(OVERRUN, "a[i] > best");
    workspace
        .submit("ada.c", largest("", "a[i] > best"))
        .submit("bo.c", largest_magnitude())
        .submit("cy.c", &crash);
    let document = workspace.json("run --explain", 0);
    assert_eq!(
        [verdicts(&document), workspace.verdicts()],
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
    assert_contains(
        &results["cy"]["explanation"]["sanitizer"],
        &[&format!("double.c line {line}")],
    );
    assert_contains(
        workspace.grader("run --explain -s bo", 0).stdout,
        &["small input", "-1 0"],
    );
}

#[test]
fn nothing_comes_from_a_hidden_test_even_if_the_generator_or_the_shrinker_arrives_at_it() {
    require!("gcc");
    let workspace = list_problem("hidden = [\"secret\"]\nstress_args = []");
    workspace
        .add_test("secret/1", "1\n31337 \n", "31337\n")
        .add_test("secret/2", "2\n0 -1\n", "0\n");
    workspace.add_test("open", "2\n5 -9\n", "5\n");
    workspace.write(
        "problems/double/generator.c",
        c_main("puts(\"1\\n31337\");"),
    );
    workspace.submit("bo.c", largest_magnitude()).submit(
        "cy.c",
        largest("if (a[0] == 31337) *(volatile int *)0 = 1;", "a[i] > best"),
    );
    let document = workspace.json("run --explain", 0);
    let results = by_student(&document);
    assert!(
        results["cy"]["verdict"] == "RE" && results["cy"].get("explanation").is_none(),
        "{}",
        results["cy"]
    );
    let input = string(&results["bo"]["explanation"]["smallest_input"]["input"]);
    assert!(input.starts_with("2\n") && input != "2\n0 -1\n", "{input}");
}
