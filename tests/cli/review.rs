//! Tests the layouts of a class's folder, and how doubts reach the teacher.

use serde_json::Value;

use crate::support::*;

const WRONG_PY: &str = "print(0)\n";

/// A workspace with these files. Those whose path has `bo` in it are wrong programs.
fn class(paths: &[&str]) -> Workspace {
    let workspace = Workspace::new("");
    for path in paths {
        let source = if path.contains("bo") {
            WRONG_PY
        } else {
            DOUBLE_PY
        };
        workspace.write(path, source);
    }
    workspace
}

fn marked_for_review(document: &Value) -> Vec<&str> {
    let mut results = by_student(document);
    results.retain(|_, result| result.get("review").is_some());
    results.into_keys().collect()
}

#[test]
fn a_clean_class_has_its_layout_and_no_marks() {
    for (layout, paths, expected) in [
        (
            "by-student",
            &["in/ada/double.py", "in/bo/double.py"][..],
            "ada=AC bo=WA",
        ),
        (
            "by-student",
            &["in/ada/double/main.py", "in/bo/main.py"],
            "ada=AC bo=WA",
        ),
        (
            "by-problem",
            &["in/double/ada.py", "in/double/bo/main.py"],
            "ada=AC bo=WA",
        ),
        (
            "file-per-student",
            &["in/ada.py", "in/bo.py"],
            "ada=AC bo=WA",
        ),
        (
            "file-per-student",
            &[
                "in/ada_double.py",
                "in/bo_double.py",
                "in/cy_double.py",
                "in/double.py",
            ],
            "ada_double=AC bo_double=WA cy_double=AC double=AC",
        ),
        (
            "one-student",
            &["in/double.py", "in/double_old.py", "in/gen.py"],
            "in=AC",
        ),
        (
            "one-student",
            &["in/double/main.py", "in/double/tools/plot.py"],
            "in=AC",
        ),
    ] {
        let workspace = class(paths);
        assert_eq!(
            workspace.json("list in", 0)["layouts"][0],
            layout,
            "{paths:?}"
        );
        let found = workspace.json("run in --strict", 0);
        let stated = workspace.json(&format!("run in --strict --layout {layout}"), 0);
        assert_eq!(
            [verdicts(&found), verdicts(&stated)],
            [expected; 2],
            "{paths:?}"
        );
    }
}

#[test]
fn a_loose_source_does_not_make_a_problems_folder_one_student() {
    for loose in ["sol", "main", "double"] {
        let students = [
            "ada/main.py",
            "bo/src/app/work.py",
            "cy/double.py",
            "di/a.py",
        ];
        let mut paths = students
            .map(|path| format!("submissions/double/{path}"))
            .to_vec();
        paths.push(format!("submissions/double/{loose}.py"));
        let found = class(&Vec::from_iter(paths.iter().map(String::as_str))).verdicts();
        assert!(
            found.starts_with("ada=AC bo=WA cy=AC di=AC"),
            "{loose}: {found}"
        );
    }
}

#[test]
fn a_folder_that_fits_two_layouts_is_marked_until_one_is_stated() {
    let workspace = class(&["in/double.py", "in/bo.py"]);
    let doubtful = workspace.json("run in --strict", 1);
    assert_eq!(marked_for_review(&doubtful), ["in"]);
    assert_eq!(doubtful["results"][0]["review"][0]["reason"], "layout");
    let phrases = ["one-student", "file-per-student", "--layout"];
    assert_contains(&doubtful["warnings"], &phrases);

    let stated = workspace.json("run in --strict --layout file-per-student", 0);
    assert_eq!(verdicts(&stated), "bo=WA double=AC");
    workspace.write("grader.toml", "[classroom]\nlayout = 'one-student'\n");
    assert_eq!(verdicts(&workspace.json("run in --strict", 0)), "in=AC");
    assert_contains(
        workspace.grader("list in", 0).stdout,
        &["Layout: one-student"],
    );
}

#[test]
fn a_stated_layout_enters_a_wrapper_and_lists_what_does_not_fit() {
    let workspace = Workspace::new("");
    let names = [
        "week 1/ada/double.py",
        "week 1/double/double.py",
        "week 1/double.py",
    ];
    workspace.write(
        "in.zip",
        zip_of(
            zip::CompressionMethod::Deflated,
            names.map(|name| (name, DOUBLE_PY)),
        ),
    );
    let document = workspace.json("run in.zip --strict --layout by-student", 0);
    assert_eq!(verdicts(&document), "ada=AC double=AC");
    assert_contains(&document["unmatched"], &["week 1/double.py", "by-student"]);
}

#[test]
fn the_teachers_reports_list_the_marks_and_the_feedback_does_not() {
    let workspace = class(&["in/double.py", "in/ada.py", "in/bo.py"]);
    workspace.grader("run in -o saved.json --feedback feedback", 0);
    workspace.grader("report saved.json --strict", 1);
    for format in ["table", "markdown", "html"] {
        let report = workspace.grader(&format!("report saved.json --format {format}"), 0);
        assert_contains(
            report.stdout,
            &["To review", "ada, bo, double: in was read as"],
        );
    }
    let feedback = std::fs::read_dir(workspace.path("feedback")).unwrap();
    let texts = feedback.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let texts = Vec::from_iter(texts);
    assert!(
        texts.len() == 6 && !texts.concat().contains("layout"),
        "{texts:?}"
    );
}

#[test]
fn a_guessed_encoding_is_marked_until_the_class_names_its_own() {
    let workspace = Workspace::new("");
    workspace.add_test("1", "", "可能\n");
    workspace.submit("ada.py", b"print('\x89\xc2\x94\x5c')\n");
    let guessed = workspace.json("run", 0);
    assert_eq!(guessed["results"][0]["review"][0]["reason"], "encoding");

    workspace.write("grader.toml", "[classroom]\nencoding = 'shift_jis'");
    let named = workspace.json("run --strict", 0);
    assert_eq!(verdicts(&named), "ada=AC");
    assert_eq!(named["results"][0]["sources"][0]["text"], "print('可能')\n");
}

#[test]
fn a_windows_1252_literal_in_c_matches_an_answer_in_either_encoding() {
    let workspace = Workspace::new("");
    workspace.submit(
        "ada.c",
        b"#include <stdio.h>\nint main() { puts(\"caf\xe9\"); }",
    );
    for answer in ["café\n".as_bytes(), b"caf\xe9\n"] {
        workspace.add_test("1", "", answer);
        assert_eq!(workspace.verdicts(), "ada=AC");
    }
}
