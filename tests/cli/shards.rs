//! Tests grading in shards with `--shard`, and merging and reading saved results with `grader
//! report`.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// Creates a class with seven submissions, most with the same wrong answer, and three missing ones.
/// It also has a stray file, and a file that was uploaded twice.
pub fn class() -> Workspace {
    let workspace = Workspace::new("");
    workspace
        .write("problems/echo/tests/1.in", "1\n")
        .write("problems/echo/tests/1.out", "2\n");
    for student in ["ada", "bo", "cy", "di"] {
        workspace.write(
            format!("submissions/{student}/double"),
            format!("#!/bin/sh\necho 41 # {student}\n"),
        );
    }
    workspace
        .submit("ed.py", DOUBLE_PY)
        .write("submissions/ed/double (1).py", DOUBLE_PY);
    workspace
        .write("submissions/ada/echo", DOUBLE_SH)
        .write("submissions/ed/echo", DOUBLE_SH);
    workspace.write("submissions/bo/notes.pdf", "%PDF");
    workspace
}

/// Clears the measurements, which differ from one run to the next.
pub fn without_measurements(mut document: Value) -> Value {
    for result in document["results"].as_array_mut().unwrap() {
        for test in result["tests"].as_array_mut().unwrap() {
            for key in ["cpu_ms", "wall_ms", "memory_kib", "cached"] {
                test[key] = Value::Null;
            }
        }
    }
    document
}

fn save_shard(workspace: &Workspace, shard: &str, file: &str, flags: &str) -> Value {
    workspace.grader(&format!("run --shard {shard} -o {file} {flags}"), 0);
    serde_json::from_str(&workspace.read(file)).unwrap()
}

#[test]
fn shards_are_even_and_merge_to_the_whole() {
    let workspace = class();
    let whole = without_measurements(workspace.json("run", 0));
    assert_contains(
        &whole["warnings"],
        &["check the expected output", "double (1).py"],
    );
    assert_contains(&whole["unmatched"], &["notes.pdf"]);
    for count in [1, 3, 12] {
        let files: Vec<_> = (1..=count)
            .map(|index| format!("{index}-{count}.json"))
            .collect();
        for (index, file) in (1..).zip(&files) {
            let shard = save_shard(&workspace, &format!("{index}/{count}"), file, "");
            let graded = array(&shard["results"])
                .iter()
                .filter(|result| result["verdict"] != "MISSING")
                .count();
            assert!((7 / count..=7_usize.div_ceil(count)).contains(&graded));
        }
        let reversed: Vec<_> = files.into_iter().rev().collect();
        let args = format!("report {}", reversed.join(" "));
        assert_eq!(without_measurements(workspace.json(&args, 0)), whole);
    }
}

#[test]
fn shards_from_different_folders_merge_and_differing_machines_are_noted() {
    let (here, there) = (class(), class());
    save_shard(&here, "1/2", "1.json", "");
    let mut second = there.command(&format!(
        "run --shard 2/2 --format json -C {:?}",
        there.root
    ));
    let mut second = run(second.current_dir(there.parent.path()), 0).json();
    here.write("2.json", second.to_string());
    let merged = here.json("report 1.json 2.json", 0);
    let whole = here.json("run", 0);
    assert_eq!(
        [&merged["warnings"], &merged["unmatched"]],
        [&whole["warnings"], &whole["unmatched"]]
    );
    assert_eq!(array(&merged["results"]).len(), 10);

    let mut first: Value = serde_json::from_str(&here.read("1.json")).unwrap();
    first["machines"][0]["toolchains"]["python"] = "3.9".into();
    second["machines"][0]["toolchains"]["python"] = "3.13".into();
    second["machines"][0]["processor"] = "Z80".into();
    here.write("1.json", first.to_string())
        .write("2.json", second.to_string());
    let warned = here.grader("report 1.json 2.json", 0).stderr;
    assert_contains(
        warned,
        &[
            "different processors",
            "Z80",
            "different python toolchains",
            "3.13, 3.9",
        ],
    );
}

#[test]
fn a_set_that_is_not_one_whole_run_is_refused_by_name() {
    let workspace = class();
    let refused = |files: &str, words: &[&str]| {
        let output = workspace.grader(&format!("report {files}"), 2);
        assert_contains(output.stderr, words);
        assert_eq!(output.stdout, "");
    };
    save_shard(&workspace, "1/2", "1.json", "");
    let mut second = save_shard(&workspace, "2/2", "2.json", "");
    refused("1.json", &["2/2 is missing"]);
    refused("1.json 2.json 2.json", &["2/2 is repeated"]);
    second["results"].as_array_mut().unwrap().pop();
    workspace.write("cut.json", second.to_string());
    refused("1.json cut.json", &["cut.json is incomplete"]);
    workspace.grader("run -o all.json", 0);
    refused("all.json 1.json", &["all.json is not"]);
    refused("all.json all.json", &["ada", "repeated"]);
    let other = |shard, flags: &str, words: &str| {
        save_shard(&workspace, shard, "other.json", flags);
        refused("1.json other.json", &["other.json", words]);
    };
    other("2/3", "", "2/3");
    other("2/2", "--fail-fast", "different settings");
    workspace.write("submissions/ada/echo", "#!/bin/sh\n");
    other("2/2", "", "different submissions");
    workspace.write("problems/echo/tests/1.out", "3\n");
    other("2/2", "", "different problems (echo)");
    for shard in ["0/2", "3/2", "1/0", "1", "a/b"] {
        assert_contains(
            workspace.grader(&format!("run --shard {shard}"), 2).stderr,
            &["I/N"],
        );
    }
    assert_contains(
        workspace
            .grader("run --shard 1/2 --format canvas", 2)
            .stderr,
        &["grader report"],
    );
}

/// Returns a results document with one result and only the required fields.
fn minimal_document(verdict: &str, score: Value) -> String {
    let result = json!({"student": "zoë", "problem": "sum", "language": null,
        "verdict": verdict, "score": score, "max_score": 100, "message": null, "tests": []});
    json!({"schema": 1, "results": [result], "unmatched": [], "warnings": []}).to_string()
}

#[test]
fn a_document_opens_however_it_was_saved() {
    let workspace = Workspace::empty();
    let text = minimal_document("WA", 50.into()) + "\r\n";

    let with_bom = format!("\u{feff}{text}");
    for bytes in [
        utf16(&with_bom),
        utf16(&text),
        with_bom.into_bytes(),
        text.into_bytes(),
    ] {
        workspace.write("r.json", bytes);
        assert_eq!(verdicts(&workspace.json("report r.json", 0)), "zoë=WA");
    }
    run(
        workspace
            .command("report -")
            .stdin(fs::File::open(workspace.path("r.json")).unwrap()),
        0,
    );
    let deep = format!("{{\"schema\": 1, \"results\": {}", "[".repeat(100_000));
    for junk in [
        "",
        "[1, []]",
        "student,score",
        "{\"pairs\": []}",
        "{\"schema\": 1, \"resu",
        &deep,
    ] {
        workspace.write("r.json", junk);
        assert_contains(
            workspace.grader("report r.json", 2).stderr,
            &["r.json is not a results document"],
        );
    }
    workspace.write("r.json", "{\"schema\": 2, \"results\": {}}");
    assert_contains(
        workspace.grader("report r.json", 2).stderr,
        &["schema 2", "newer"],
    );
}

#[test]
fn report_applies_thresholds_comparisons_filters_and_rosters() {
    let workspace = Workspace::empty();
    workspace
        .write("old.json", minimal_document("WA", 50.into()))
        .write("new.json", minimal_document("AC", 100.into()));
    workspace
        .write("je.json", minimal_document("JE", Value::Null))
        .write("roster.txt", "Zoë\nal\n");
    workspace.grader("report old.json --fail-under 50", 0);
    workspace.grader("report old.json --fail-under 51", 1);
    workspace.grader("report je.json --fail-under 51", 3);
    let change = &workspace.json("report new.json --since old.json", 0)["changes"][0];
    assert_eq!([&change["old_score"], &change["new_score"]], [50.0, 100.0]);
    let enrolled = |flags: &str| {
        verdicts(&workspace.json(&format!("report new.json --roster roster.txt {flags}"), 0))
    };
    assert_eq!(enrolled(""), "al=MISSING zoë=AC");
    assert_eq!(enrolled("-s AL -p Sum"), "al=MISSING");
    workspace.grader("report new.json -p other", 2);
}
