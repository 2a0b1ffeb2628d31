//! Tests `grader stress`, which searches for a failing input and shrinks it.

use serde_json::Value;

use crate::support::*;

const READ: &str =
    "int n, a[200]; scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", a + i);";
const GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int main(int count, char **words) { srand(atoi(words[1])); \
                         puts(\"60\"); for (int i = 0; i < 60; i++) printf(\"%d%c\", rand() % \
    2001 - 1000, \" \\n\"[i == 59]); }";
const VALIDATOR: &str =
    "int n, x; if (scanf(\"%d\", &n) != 1 || n < 1 || getchar() != 10) return 1;
                         for (int i = 1; i <= n; i++) if (scanf(\"%d\", &x) != 1 || getchar() != \
    (i < n ? 32 : 10)) return 1;
                         return getchar() != EOF;";

/// Returns a C program that reads a counted list, runs `before`, and prints the best item by the
/// condition `is_better`.
pub fn largest(before: &str, is_better: &str) -> String {
    c_main(&format!(
        "{READ}\n{before}\nint best = a[0]; for (int i = 1; i < n; \
         i++) if ({is_better}) best = a[i]; printf(\"%d\\n\", best);"
    ))
}

/// Returns a wrong solution, which prints the item with the largest absolute value.
pub fn largest_magnitude() -> String {
    largest("", "abs(a[i]) > abs(best)")
}

/// Creates a problem, still named `double`, that asks for the largest item of a list. It has a
/// generator, a validator and a reference, but no tests.
pub fn list_problem(settings: &str) -> Workspace {
    let workspace = Workspace::empty();
    workspace.write("problems/double/problem.toml", settings);
    workspace
        .write("problems/double/generator.c", GENERATOR)
        .write("problems/double/validator.c", c_main(VALIDATOR));
    workspace.write("problems/double/reference.c", largest("", "a[i] > best"));
    workspace
}

#[track_caller]
fn stress(workspace: &Workspace, source: &str, flags: &str, status: i32) -> Value {
    workspace
        .write("mine.c", source)
        .json(&format!("stress mine.c -p double {flags}"), status)
}

#[test]
fn a_failure_shrinks_to_the_same_input_with_any_jobs_and_is_saved_once() {
    require!("gcc");
    let workspace = list_problem("");
    let found = stress(&workspace, &largest_magnitude(), "--seed 7", 1);
    assert_eq!(
        [&found["input"], &found["expected"], &found["actual"]],
        ["2\n-1 0\n", "0\n", "-1\n"].map(Value::from).each_ref()
    );
    assert_eq!(found["found"], true);
    assert_eq!(found["verdict"], "WA");
    assert_eq!(found["shrinking"], "done");
    assert_eq!(
        stress(&workspace, &largest_magnitude(), "--seed 7 -j 1", 1),
        found
    );
    for _ in 0..2 {
        let printed = workspace.grader("stress mine.c --seed 7 --save", 1).stdout;
        assert_contains(printed, &["wrong answer", "-1 0", "tests/stress/1.in"]);
    }
    assert_eq!(workspace.read("problems/double/tests/stress/1.out"), "0\n");
    assert_eq!(
        workspace.json("run mine.c", 0)["results"][0]["tests"][0]["verdict"],
        "WA"
    );
}

#[test]
fn crashes_and_endless_loops_keep_their_verdict_while_shrinking() {
    require!("gcc");
    let workspace = list_problem("time_limit = 0.1");
    let crash = largest("if (n > 2) raise(SIGSEGV); abort();", "0");
    assert_eq!(stress(&workspace, &crash, "", 1)["input"], "3\n0 0 0\n");
    workspace.add_test("1", "4\n0 0 0 0\n", "0\n");
    let found = stress(&workspace, &largest("while (n > 2) ;", "0"), "", 1);
    assert_eq!(
        [&found["input"], &found["verdict"], &found["test"]],
        ["3\n0 0 0\n", "TLE", "1"]
    );
}

#[test]
fn the_checker_and_the_settings_decide_what_is_right() {
    require!("gcc");
    let workspace = list_problem("float_tolerance = 0.01");
    let as_decimal = largest("", "a[i] > best").replace("%d\\n", "%d.001\\n");
    assert_eq!(
        stress(&workspace, &as_decimal, "--budget 200ms", 0)["found"],
        false
    );
    workspace.write("problems/double/checker.c", c_main(""));
    let passed = stress(&workspace, &largest_magnitude(), "--budget 0.2", 0);
    assert!(
        passed["found"] == false && passed["tried"].as_u64() > Some(0),
        "{passed}"
    );
}

#[test]
fn without_a_validator_an_input_is_not_shrunk() {
    require!("gcc");
    let workspace = list_problem("");
    std::fs::remove_file(workspace.path("problems/double/validator.c")).unwrap();
    let found = stress(&workspace, &largest_magnitude(), "", 1);
    assert!(string(&found["input"]).starts_with("60\n"));
    assert_contains(&found["warnings"], &["no validator"]);
}

#[test]
fn a_fault_of_the_problem_is_told_from_bad_usage() {
    require!("gcc");
    let workspace = list_problem("");
    let errors = |status| workspace.grader("stress mine.c", status).stderr;
    assert_contains(errors(2), &["cannot read mine.c"]);
    workspace.write("mine.c", "int main(");
    assert_contains(errors(2), &["mine.c does not compile"]);
    workspace
        .write("mine.c", DOUBLE_C)
        .write("problems/double/reference.c", c_main("abort();"));
    assert_contains(errors(3), &["reference", "seed 1", "SIGABRT"]);
    workspace.write("problems/double/generator.c", c_main("puts(\"0\");"));
    assert_contains(errors(3), &["no valid input"]);
    workspace.write("problems/double/generator.c", c_main("return 4;"));
    assert_contains(errors(3), &["generator", "exit status 4"]);
}
