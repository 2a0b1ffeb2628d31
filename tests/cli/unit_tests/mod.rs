//! Tests of grading with the teacher's unit tests, each with the real framework.

mod compiled;
mod hidden;
mod java;
mod node;
mod python;
mod student_files;

use serde_json::Value;

use crate::support::*;

/// A workspace with the problem `stats`. Both texts are in the form of [`Workspace::write_all`].
fn course(problem: &str, submissions: &str) -> Workspace {
    let workspace = Workspace::empty();
    workspace
        .write_all("problems/stats", problem)
        .write_all("submissions", submissions);
    workspace
}

/// Returns what the grader prints on standard output and on standard error.
#[track_caller]
fn grader(workspace: &Workspace, args: &str, status: i32) -> (String, String) {
    let mut command = workspace.command(args);
    prefer_python_with_pytest(&mut command);
    let output = run(&mut command, status);
    (output.stdout, output.stderr)
}

#[track_caller]
fn grade(workspace: &Workspace, status: i32) -> Value {
    serde_json::from_str(&grader(workspace, "run --format json", status).0).unwrap()
}

/// Each student's verdicts in the order of the tests, as in `ada=AC,WA bo=CE`.
fn by_test(document: &Value) -> String {
    let mut words = Vec::new();
    for (student, result) in by_student(document) {
        let tests = array(&result["tests"]);
        let rows = if tests.is_empty() {
            std::slice::from_ref(result)
        } else {
            tests
        };
        let verdicts = Vec::from_iter(rows.iter().map(|own| string(&own["verdict"])));
        words.push(format!("{student}={}", verdicts.join(",")));
    }
    words.join(" ")
}

fn names(document: &Value) -> Vec<&str> {
    let tests = array(&document["problems"][0]["tests"]).iter();
    tests.map(|test| string(&test["name"])).collect()
}

fn message<'a>(document: &'a Value, student: &str, test: usize) -> &'a str {
    string(&by_student(document)[student]["tests"][test]["message"])
}
