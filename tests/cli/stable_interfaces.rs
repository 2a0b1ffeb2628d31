//! Tests the interfaces that other programs rely on: schemas, completions, manual pages, and the
//! workspaces and results of version 1.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_committed_schemas_are_current() {
    for name in ["results", "settings", "problem"] {
        let path = in_repository(&format!("docs/schemas/{name}.json"));
        let schema = Workspace::empty()
            .grader(&format!("schema {name}"), 0)
            .stdout;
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
    let workspace = Workspace::empty();
    for shell in ["zsh", "fish", "bash"] {
        workspace.write(
            "completions",
            workspace.grader(&format!("completions {shell}"), 0).stdout,
        );
        assert_contains(workspace.read("completions"), &["report", "fail-under"]);
    }
    let complete = "source completions; COMP_WORDS=(grader run --sha) COMP_CWORD=2; \
                    _grader grader --sha run; echo $COMPREPLY";
    assert_eq!(
        run(workspace.command_for("bash", "").args(["-c", complete]), 0).stdout,
        "--shard\n"
    );
    assert_contains(
        workspace.grader("man", 0).stdout,
        &[".TH grader 1", "grader\\-run(1)"],
    );
    workspace.grader("man man1", 0);
    assert_contains(
        workspace.read("man1/grader-run.1"),
        &["\\-\\-shard", "Examples"],
    );
}

/// Whether `new` has every field of `old` with the same value, at any depth.
fn is_superset(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old
            .iter()
            .all(|(key, old)| new.get(key).is_some_and(|new| is_superset(new, old))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(a, b)| is_superset(a, b))
        }
        _ => new == old,
    }
}

fn version_1(name: &str) -> PathBuf {
    in_repository("tests/fixtures/v1").join(name)
}

fn saved_results() -> Value {
    serde_json::from_slice(&fs::read(version_1("results.json")).unwrap()).unwrap()
}

#[test]
fn results_of_version_1_give_every_format() {
    let workspace = Workspace::empty();
    let report = format!("report {:?}", version_1("results.json"));
    assert!(is_superset(&workspace.json(&report, 0), &saved_results()));
    let render = |format| workspace.grader(&format!("{report} --format {format}"), 0);
    for format in ["table", "junit", "csv", "markdown", "html", "canvas"] {
        assert_contains(render(format).stdout, &["Quill", "Reed"]);
    }
    assert_eq!(render("gradescope -s Reed").json()["score"], 40.0);
    let [first, second] = ["shard-1.json", "shard-2.json"].map(version_1);
    let merged = workspace.json(&format!("report {first:?} {second:?}"), 0);
    assert_eq!(outcomes(&merged), outcomes(&saved_results()));
}

/// Returns one line for each result, with its verdicts and score but without any measurements.
fn outcomes(document: &Value) -> Vec<String> {
    let outcome = |result: &Value| {
        let tests = array(&result["tests"])
            .iter()
            .map(|test| format!("{}={}", test["name"], test["verdict"]));
        let own = ["student", "problem", "verdict", "score", "max_score"]
            .map(|key| result[key].to_string());
        own.into_iter().chain(tests).collect::<Vec<_>>().join(" ")
    };
    array(&document["results"]).iter().map(outcome).collect()
}

#[test]
fn a_workspace_of_version_1_gives_the_same_results() {
    let args = format!("run -C {:?} --roster roster.csv", version_1("workspace"));
    let graded = Workspace::empty().json(&args, 0);
    assert_eq!(outcomes(&graded), outcomes(&saved_results()));
}
