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
