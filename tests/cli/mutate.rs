//! `grader verify --mutate`

use crate::course::{Course, assert_mentions, has};

/// Doubles a number, but has a rule for 7 that the one test does not touch.
const REFERENCE: &str = "n = int(input())  # 1 < 2\nif n == 7:\n    n = 0\nprint(n + n)\n";

#[test]
fn a_hole_is_proven_saved_and_then_closed() {
    if !has(&["python3"]) {
        return;
    }
    let course = Course::new("");
    course.write("problems/double/reference.py", REFERENCE);
    let unproven = course.document(&["verify", "--mutate"], 0);
    assert_mentions(&unproven["warnings"], &["no generator"]);
    assert!(unproven["mutations"][0]["killed"].as_u64() > Some(0));

    course.write("problems/double/generator", "#!/bin/sh\necho 7\n");
    course.write("problems/double/problem.toml", "stress_args = []");
    let found = course.document(&["verify", "--mutate"], 1);
    let survivors = found["mutations"][0]["survivors"].as_array().unwrap();
    let dropped = survivors
        .iter()
        .find(|survivor| survivor["change"] == "`n = 0` is dropped")
        .unwrap();
    assert_eq!(
        (&dropped["line"], &dropped["hole"]["input"]),
        (&3.into(), &"7\n".into())
    );
    assert!(survivors.iter().all(|survivor| survivor["line"] != 1));

    let said = course.grader(&["verify", "--mutate", "--save"], 1).stdout;
    assert_mentions(said, &["Proven hole", "reference.py:3", "tests/holes/1.in"]);
    assert!(
        !course
            .root
            .join("problems/double/tests/holes/2.in")
            .exists()
    );
    assert_eq!(
        course.document(&["verify", "--mutate"], 0)["mutations"][0]["survivors"],
        serde_json::json!([])
    );
}

#[test]
fn what_does_not_compile_or_end_is_no_survivor() {
    if !has(&["gcc"]) {
        return;
    }
    let course = Course::new("");
    let reference = "#include <stdio.h>\nint main(void) { volatile int n; int sum, *p = &sum; scanf(\"%d\", &n); sum = n;\n\
                     while (n) { n--; ++*p; } printf(\"%d\\n\", p - p + sum); }\n";
    course.write("problems/double/reference.c", reference);
    let report = &course.document(&["verify", "--mutate"], 0)["mutations"][0];
    assert!(
        report["not_compiled"] == 2 && report["killed"].as_u64() >= Some(3),
        "{report}"
    );
    assert_eq!(report["survivors"], serde_json::json!([]));
    let hurried = &course.document(&["verify", "--mutate", "--budget", "0"], 0)["mutations"][0];
    assert!(
        hurried["killed"] == 0 && hurried["untried"].as_u64() >= Some(4),
        "{hurried}"
    );
}
