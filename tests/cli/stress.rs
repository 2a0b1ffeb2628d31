//! `grader stress`

use serde_json::Value;

use crate::course::{Course, DOUBLE_C, assert_mentions, c_main, has};

const READ: &str =
    "int n, a[200]; scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", a + i);";
const GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { srand(atoi(words[1])); \
                         puts(\"60\"); for (int i = 0; i < 60; i++) printf(\"%d%c\", rand() % 2001 - 1000, \" \\n\"[i == 59]); }";
const VALIDATOR: &str = "int n, x; if (scanf(\"%d\", &n) != 1 || n < 1 || getchar() != 10) return 1;
                         for (int i = 1; i <= n; i++) if (scanf(\"%d\", &x) != 1 || getchar() != (i < n ? 32 : 10)) return 1;
                         return getchar() != EOF;";

/// Prints the largest of a counted list; `before` runs once the list is read.
pub fn largest(before: &str, is_better: &str) -> String {
    c_main(&format!(
        "{READ}\n{before}\nint best = a[0]; for (int i = 1; i < n; i++) if ({is_better}) best = a[i]; printf(\"%d\\n\", best);"
    ))
}

pub fn by_size() -> String {
    largest("", "abs(a[i]) > abs(best)")
}

/// The problem `double`, made into the largest of a list, with all its programs and no tests.
pub fn list_problem(settings: &str) -> Course {
    let course = Course::empty();
    course.write("problems/double/problem.toml", settings);
    course
        .write("problems/double/generator.c", GENERATOR)
        .write("problems/double/validator.c", c_main(VALIDATOR));
    course.write("problems/double/reference.c", largest("", "a[i] > best"));
    course
}

#[track_caller]
fn stress(course: &Course, source: &str, flags: &[&str], status: i32) -> Value {
    course.write("mine.c", source).document(
        &[&["stress", "mine.c", "-p", "double"], flags].concat(),
        status,
    )
}

#[test]
fn a_failure_is_shrunk_alike_for_any_jobs_and_saved_once() {
    if !has(&["gcc"]) {
        return;
    }
    let course = list_problem("");
    let found = stress(&course, &by_size(), &["--seed", "7"], 1);
    assert_eq!(
        [&found["input"], &found["expected"], &found["actual"]],
        ["2\n-1 0\n", "0\n", "-1\n"].map(Value::from).each_ref()
    );
    assert_eq!(
        (&found["found"], &found["verdict"], &found["shrinking"]),
        (&true.into(), &"WA".into(), &"done".into())
    );
    assert_eq!(
        stress(&course, &by_size(), &["--seed", "7", "-j", "1"], 1),
        found
    );
    for _ in 0..2 {
        let said = course
            .grader(&["stress", "mine.c", "--seed", "7", "--save"], 1)
            .stdout;
        assert_mentions(said, &["wrong answer", "-1 0", "tests/stress/1.in"]);
    }
    assert_eq!(course.read("problems/double/tests/stress/1.out"), "0\n");
    assert_eq!(
        course.document(&["run", "mine.c"], 0)["results"][0]["tests"][0]["verdict"],
        "WA"
    );
}

#[test]
fn crashes_and_endless_loops_keep_their_kind() {
    if !has(&["gcc"]) {
        return;
    }
    let course = list_problem("time_limit = 0.1");
    let crash = largest("if (n > 2) raise(SIGSEGV); abort();", "0");
    assert_eq!(stress(&course, &crash, &[], 1)["input"], "3\n0 0 0\n");
    course.test("1", "4\n0 0 0 0\n", "0\n");
    let found = stress(&course, &largest("while (n > 2) ;", "0"), &[], 1);
    assert_eq!(
        [&found["input"], &found["verdict"], &found["test"]],
        ["3\n0 0 0\n", "TLE", "1"]
    );
}

#[test]
fn the_checker_and_the_settings_decide_what_is_right() {
    if !has(&["gcc"]) {
        return;
    }
    let course = list_problem("float_tolerance = 0.01");
    let as_decimal = largest("", "a[i] > best").replace("%d\\n", "%d.001\\n");
    assert_eq!(
        stress(&course, &as_decimal, &["--budget", "200ms"], 0)["found"],
        false
    );
    course.write("problems/double/checker.c", c_main(""));
    let passed = stress(&course, &by_size(), &["--budget", "0.2"], 0);
    assert!(
        passed["found"] == false && passed["tried"].as_u64() > Some(0),
        "{passed}"
    );
}

#[test]
fn without_a_validator_an_input_is_only_picked() {
    if !has(&["gcc"]) {
        return;
    }
    let course = list_problem("");
    std::fs::remove_file(course.root.join("problems/double/validator.c")).unwrap();
    let found = stress(&course, &by_size(), &[], 1);
    assert!(found["input"].as_str().unwrap().starts_with("60\n"));
    assert_mentions(&found["warnings"], &["no validator"]);
}

#[test]
fn a_fault_of_the_problem_is_told_from_bad_usage() {
    if !has(&["gcc"]) {
        return;
    }
    let course = list_problem("");
    let said = |status| course.grader(&["stress", "mine.c"], status).stderr;
    assert_mentions(said(2), &["cannot read mine.c"]);
    course.write("mine.c", "int main(");
    assert_mentions(said(2), &["mine.c does not compile"]);
    course
        .write("mine.c", DOUBLE_C)
        .write("problems/double/reference.c", c_main("abort();"));
    assert_mentions(said(3), &["reference", "seed 1", "SIGABRT"]);
    course.write("problems/double/generator.c", c_main("puts(\"0\");"));
    assert_mentions(said(3), &["no valid input"]);
    course.write("problems/double/generator.c", c_main("return 4;"));
    assert_mentions(said(3), &["generator", "exit status 4"]);
}
