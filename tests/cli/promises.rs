//! What other programs rely on: schemas, completions, manual pages, and the files of version 1.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::course::{Course, assert_mentions, run};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_committed_schemas_are_current() {
    for name in ["results", "settings", "problem"] {
        let path = in_repository(&format!("docs/schemas/{name}.json"));
        let schema = Course::empty().grader(&["schema", name], 0).stdout;
        if std::env::var_os("REFRESH").is_some() {
            fs::write(&path, &schema).unwrap();
        }
        let is_current = fs::read_to_string(&path).is_ok_and(|committed| committed == schema);
        assert!(
            is_current,
            "{} is out of date; run `REFRESH=1 cargo test --test cli schemas`",
            path.display()
        );
    }
}

#[test]
fn completions_and_manual_pages_know_the_commands() {
    let course = Course::empty();
    for shell in ["zsh", "fish", "bash"] {
        course.write(
            "completions",
            course.grader(&["completions", shell], 0).stdout,
        );
        assert_mentions(course.read("completions"), &["report", "fail-under"]);
    }
    let complete = "source completions; COMP_WORDS=(grader run --sha) COMP_CWORD=2; _grader grader --sha run; echo $COMPREPLY";
    assert_eq!(
        run(course.command_for("bash").args(["-c", complete]), 0).stdout,
        "--shard\n"
    );
    assert_mentions(
        course.grader(&["man"], 0).stdout,
        &[".TH grader 1", "grader\\-run(1)"],
    );
    course.grader(&["man", "man1"], 0);
    assert_mentions(
        course.read("man1/grader-run.1"),
        &["\\-\\-shard", "Examples"],
    );
}

/// Whether all that `old` says, `new` says too.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old
            .iter()
            .all(|(key, old)| new.get(key).is_some_and(|it| keeps(it, old))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(a, b)| keeps(a, b))
        }
        _ => new == old,
    }
}

fn version_1(name: &str) -> String {
    in_repository("tests/fixtures/v1")
        .join(name)
        .to_str()
        .unwrap()
        .into()
}

fn saved_results() -> Value {
    serde_json::from_slice(&fs::read(version_1("results.json")).unwrap()).unwrap()
}

#[test]
fn results_of_version_1_give_every_format() {
    let (course, saved) = (Course::empty(), version_1("results.json"));
    assert!(keeps(
        &course.document(&["report", &saved], 0),
        &saved_results()
    ));
    for format in ["table", "junit", "csv", "markdown", "html", "canvas"] {
        assert_mentions(
            course
                .grader(&["report", &saved, "--format", format], 0)
                .stdout,
            &["Quill", "Reed"],
        );
    }
    assert_eq!(
        course
            .grader(
                &["report", &saved, "--format", "gradescope", "-s", "Reed"],
                0
            )
            .json()["score"],
        40.0
    );
    let merged = course.document(
        &[
            "report",
            &version_1("shard-1.json"),
            &version_1("shard-2.json"),
        ],
        0,
    );
    assert_eq!(outcomes(&merged), outcomes(&saved_results()));
}

fn outcomes(document: &Value) -> Vec<String> {
    let outcome = |result: &Value| {
        let tests = result["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| format!("{}={}", test["name"], test["verdict"]));
        let own = ["student", "problem", "verdict", "score", "max_score"]
            .map(|key| result[key].to_string());
        own.into_iter().chain(tests).collect::<Vec<_>>().join(" ")
    };
    document["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(outcome)
        .collect()
}

#[test]
fn a_workspace_of_version_1_gives_the_same_results() {
    let graded = Course::empty().document(
        &[
            "run",
            "-C",
            &version_1("workspace"),
            "--roster",
            "roster.csv",
        ],
        0,
    );
    assert_eq!(outcomes(&graded), outcomes(&saved_results()));
}
