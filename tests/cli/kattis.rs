//! Tests Kattis packages end to end, from their files to their solutions' verdicts.

use crate::support::*;

fn package(files: &str) -> Workspace {
    let workspace = Workspace::empty();
    workspace.write_all("problems/double", files);
    workspace
}

#[test]
fn the_time_limit_is_inferred_and_each_solution_is_checked_against_its_rule() {
    require!("python3");
    let workspace = package(
        "
--- problem.yaml
problem_format_version: 2025-09
limits: {time_resolution: 0.5}
--- data/sample/1.in
1
--- data/sample/1.ans
Two
--- data/secret/1.in
9
--- data/secret/1.ans
Eighteen
--- submissions/submissions.yaml
time_limit_exceeded/slow.py: {sample: {permitted: [AC]}}
--- submissions/accepted/right.py
print({'1': 'two', '9': 'EIGHTEEN'}[input()])
--- submissions/accepted/other.hs
--- submissions/time_limit_exceeded/slow.py
import time
if input() == '9':
    while time.process_time() < 20: pass
print('two')",
    );
    let document = workspace.json("verify", 0);
    assert_eq!(scores(&document), "right.py=AC:100 slow.py=TLE:0");
    assert!(document["problems"][0]["time_limit_ms"].as_f64().unwrap() < 10_000.0);
    assert_contains(&document["warnings"], &["other.hs"]);

    workspace.write(
        "problems/double/submissions/time_limit_exceeded/slow.py",
        "print('two')",
    );
    let document = workspace.json("verify", 1);
    let slow = by_student(&document)["submissions/time_limit_exceeded/slow.py"];
    assert_eq!(slow["as_expected"], false);
    assert_contains(&slow["message"], &["secret/1 is WA"]);
    assert_eq!(
        workspace.submit("ada.py", DOUBLE_PY).json("run", 0)["warnings"].to_string(),
        "[]"
    );
}

/// The solution uses at least 0.1 s of CPU and less than 20 s, however busy the machine is.
#[test]
fn a_derived_time_limit_follows_the_multipliers_of_the_package_and_the_language() {
    require!("gcc");
    let workspace = package("\n--- data/secret/1.in\n21\n--- data/secret/1.ans\n42");
    let solution = c_using_resources("spin(0.1);");
    workspace
        .write("problems/double/submissions/accepted/a.c", solution)
        .submit("ada.c", DOUBLE_C);
    // The runs share a cache, so each also shows that an earlier limit is not reused.
    let seconds = |description: &str, settings: &str| {
        workspace
            .write("problems/double/problem.yaml", description)
            .write("grader.toml", settings);
        let limit = &workspace.json("run", 0)["problems"][0]["time_limit_ms"];
        limit.as_f64().unwrap() / 1000.0
    };
    let legacy = |multiplier| format!("limits: {{time_multiplier: {multiplier}}}");
    assert_eq!(seconds(&legacy(0.05), ""), 1.0);
    assert!(seconds(&legacy(50.0), "") >= 5.0);
    let slow_language = "languages.c.time_multiplier = 1000";
    assert_eq!(seconds(&legacy(50.0), slow_language), 1.0);
    let modern = "problem_format_version: 2025-09\n\
                  limits: {time_multipliers: {ac_to_time_limit: 90}}";
    assert!(seconds(modern, "") >= 9.0);
}

#[test]
fn a_scripted_validator_scores_and_a_custom_grader_adds_up() {
    require!("python3", "cc");
    let workspace = package(
        r#"
--- problem.yaml
type: scoring
validation: custom score
validator_flags: 10
--- .timelimit
5
--- data/testdata.yaml
range: 0 70
--- data/secret/testdata.yaml
grading: custom
grader_flags: 30
--- data/secret/1.in
--- data/secret/1.ans
--- graders/add.py
import sys
verdict, score = input().split()
print(verdict, float(score) + int(sys.argv[1]))
--- output_validators/scale/build
cc -o scale scale.c && echo 'exec "$(dirname "$0")/scale" "$4" > "$3score.txt"' > run
--- output_validators/scale/scale.c
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **args) {
    int n; scanf("%d", &n); printf("%d", n * atoi(args[1])); return 42;
}
--- submissions/accepted/best.py
print(4)
--- submissions/partially_accepted/less.py
print(1)"#,
    );
    assert_eq!(
        scores(&workspace.json("verify", 0)),
        "best.py=AC:70 less.py=AC:40"
    );
}

#[test]
fn includes_files_and_arguments_reach_the_submission() {
    require!("python3", "cc");
    let workspace = package(
        r#"
--- problem.yaml
problem_format_version: 2025-09
limits: {time_limit: 5}
languages: [c, python3]
constants: {factor: 2}
--- data/secret/1.in
--- data/secret/1.ans
42
--- data/secret/1.yaml
args: [number.txt]
--- data/secret/1.files/number.txt
21
--- include/python3/library.py
import sys
def given(): return int(open(sys.argv[1]).read())
--- include/c/main.c
#include <stdio.h>
int scale(int, int);
int main(int count, char **args) {
    int n; fscanf(fopen(args[1], "r"), "%d", &n); printf("%d", scale(n, {{factor}}));
}"#,
    );
    workspace.submit("ada.py", "print(2 * __import__('lib' + 'rary').given())");
    workspace
        .submit(
            "bo.c",
            "int scale(int n, int factor) { return n * factor; }",
        )
        .submit("cy.js", "console.log(42)");
    assert_eq!(verdicts(&workspace.json("run", 3)), "ada=AC bo=AC cy=JE");
}

#[test]
fn an_interactive_problem_runs_pass_after_pass() {
    require!("python3");
    let workspace = package(
        "
--- problem.yaml
problem_format_version: 2025-09
type: [interactive, multi-pass]
limits: {time_limit: 5}
--- data/secret/1.in
3
--- output_validator/twice.py
import sys
given = int(open(sys.argv[1]).read())
print(given, flush=True)
if int(input()) != 2 * given:
    open(sys.argv[3] + 'judgemessage.txt', 'w').write(f'failed to double {given}')
    sys.exit(43)
if given == 3:
    open(sys.argv[3] + 'nextpass.in', 'w').write('6')
sys.exit(42)
--- submissions/submissions.yaml
wrong_answer/once.py: {message: double 6}
--- submissions/accepted/right.py
print(2 * int(input()))
--- submissions/wrong_answer/once.py
print(6)",
    );
    assert_eq!(
        scores(&workspace.json("verify", 0)),
        "right.py=AC:100 once.py=WA:0"
    );
}

#[test]
fn a_legacy_solution_may_be_wrong_before_it_crashes() {
    require!("python3");
    let workspace = package(
        "
--- .timelimit
5
--- data/secret/1.in
1
--- data/secret/1.ans
2
--- data/secret/2.in
0
--- data/secret/2.ans
0
--- submissions/run_time_error/late.py
print(1 // int(input()))
--- submissions/run_time_error/never.py
print(1)",
    );
    let document = workspace.json("verify", 1);
    let results = by_student(&document)
        .into_values()
        .map(|result| result["as_expected"] == true);
    assert_eq!(results.collect::<Vec<_>>(), [true, false]);
}
