//! Tests that `grader list` shows the judge errors that `grader run` gives without running anything.

use serde_json::Value;
use zip::CompressionMethod::Stored;

use crate::support::*;

#[test]
fn list_and_run_agree_on_judge_errors() {
    let workspace = Workspace::new("");
    let mut class = zip_of(
        Stored,
        [
            ("damaged/double", DOUBLE_SH),
            ("essay/double.pdf", "%PDF"),
            ("fine/double", DOUBLE_SH),
            ("fine/unanswered", DOUBLE_SH),
            ("uninstalled/double.py", DOUBLE_PY),
        ],
    );
    let checksum = memchr::memmem::find(&class, b"PK\x01\x02").unwrap() + 16;
    class[checksum] ^= 1;
    workspace
        .write("in.zip", class)
        .write(
            "grader.toml",
            "[languages.python]\nrun = 'no-such-python {source}'\n",
        )
        .write("problems/broken/problem.toml", "")
        .write("problems/unanswered/tests/1.in", "1\n");

    let (listed, graded) = (
        workspace.json("list in.zip", 0),
        workspace.json("run in.zip", 3),
    );
    let rows = array(&listed["submissions"]);
    assert_eq!(rows.len(), 12);
    for result in array(&graded["results"]) {
        let is_same = |row: &&Value| {
            ["student", "problem"]
                .iter()
                .all(|&key| row[key] == result[key])
        };
        let row = rows.iter().find(is_same).unwrap();
        let expected = Some(string(&result["verdict"])).filter(|&verdict| verdict != "AC");
        assert_eq!(row["verdict"].as_str(), expected, "{row}");
    }
    assert_contains(
        workspace.grader("list in.zip", 0).stdout,
        &["JE: in.zip/damaged"],
    );
}

#[test]
fn the_files_that_windows_leaves_beside_downloads_are_ignored() {
    let workspace = Workspace::new("");
    workspace.write("submissions/quillada_1001_5001_double.py", DOUBLE_PY);
    let before = workspace.json("list", 0);
    for file in [
        "submissions/quillada_1001_5001_double.py",
        "problems/double/tests/1.in",
    ] {
        workspace.write(format!("{file}:Zone.Identifier"), "[ZoneTransfer]");
    }
    assert_eq!(workspace.json("list", 0), before);
    assert!(!workspace.grader("verify", 0).stderr.contains("Zone"));
}

#[test]
fn a_student_is_shown_under_the_rosters_name_and_saved_under_their_own() {
    let workspace = Workspace::new("");
    let file = "submissions/quillada_1001_5001_double";
    workspace
        .write("roster.csv", "Student,ID\n\"Quill, Ada\",1001\n")
        .write(file, "#!/bin/sh\n");
    workspace.grader("run --roster roster.csv -o old.json", 0);
    workspace.write(file, DOUBLE_SH);
    workspace.grader("run --roster roster.csv -o new.json --feedback out", 0);
    assert_contains(workspace.read("out/quillada.txt"), &["Quill, Ada · double"]);
    let (list, since) = (
        "list --roster roster.csv",
        "report new.json --since old.json",
    );
    for args in [list, since, "show 'Quill, Ada' double --roster roster.csv"] {
        assert_contains(workspace.grader(args, 0).stdout, &["Quill, Ada"]);
    }
    assert_eq!(
        workspace.json(list, 0)["submissions"][0]["student"],
        "quillada"
    );
    assert_eq!(
        workspace.json(since, 0)["changes"][0]["student"],
        "quillada"
    );
}
