//! Tests `grader verify --mutate`, which looks for bugs that a problem's tests would miss.

use crate::support::*;

/// Doubles a number, but has a rule for 7 that the one test does not touch.
const REFERENCE: &str = "n = int(input())  # 1 < 2\nif n == 7:\n    n = 0\nprint(n + n)\n";

#[test]
fn a_hole_is_proven_saved_and_then_closed() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace.write("problems/double/reference.py", REFERENCE);
    let unproven = workspace.json("verify --mutate", 0);
    assert_contains(&unproven["warnings"], &["no generator"]);
    assert!(unproven["mutations"][0]["killed"].as_u64() > Some(0));

    workspace.write("problems/double/generator", "#!/bin/sh\necho 7\n");
    workspace.write("problems/double/problem.toml", "stress_args = []");
    let found = workspace.json("verify --mutate", 1);
    let survivors = array(&found["mutations"][0]["survivors"]);
    let dropped = survivors
        .iter()
        .find(|survivor| survivor["change"] == "`n = 0` is dropped")
        .unwrap();
    assert_eq!(dropped["line"], 3);
    assert_eq!(dropped["hole"]["input"], "7\n");
    assert!(survivors.iter().all(|survivor| survivor["line"] != 1));

    let printed = workspace.grader("verify --mutate --save", 1).stdout;
    assert_contains(
        printed,
        &["Proven hole", "reference.py:3", "tests/holes/1.in"],
    );
    assert!(!workspace.path("problems/double/tests/holes/2.in").exists());
    assert_eq!(
        workspace.json("verify --mutate", 0)["mutations"][0]["survivors"],
        serde_json::json!([])
    );
}

#[test]
fn what_does_not_compile_or_end_is_no_survivor() {
    require!("gcc");
    let workspace = Workspace::new("");
    let reference = "#include <stdio.h>\nint main(void) { volatile int n; int sum, *p = &sum; \
                     scanf(\"%d\", &n); sum = n;\n\
                     while (n) { n--; ++*p; } printf(\"%d\\n\", p - p + sum); }\n";
    workspace.write("problems/double/reference.c", reference);
    let report = &workspace.json("verify --mutate", 0)["mutations"][0];
    assert!(
        report["not_compiled"] == 2 && report["killed"].as_u64() >= Some(3),
        "{report}"
    );
    assert_eq!(report["survivors"], serde_json::json!([]));
    let no_budget = &workspace.json("verify --mutate --budget 0", 0)["mutations"][0];
    assert!(
        no_budget["killed"] == 0 && no_budget["untried"].as_u64() >= Some(4),
        "{no_budget}"
    );
}
