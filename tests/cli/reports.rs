//! Reports, feedback and annotations, from real runs.

use std::io::Read;
use std::process::Stdio;

use crate::course::*;

/// `ada` is right and `bo` is wrong.
fn class() -> Course {
    let course = Course::new("");
    course
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", "print(41)");
    course
}

#[test]
fn one_run_writes_several_reports() {
    let course = class();
    let flags = [
        "--report",
        "out/all.json",
        "--report",
        "out/page.html",
        "--report",
        "junit=out/t",
        "--report",
        "a.csv",
    ];
    assert_mentions(
        course.grader(&flags, 0).stdout,
        &["Student", "ada", "expected 42, got 41"],
    );
    assert_eq!(
        verdicts(&serde_json::from_str(&course.read("out/all.json")).unwrap()),
        "ada=AC bo=WA"
    );
    assert_mentions(
        course.read("out/page.html"),
        &["<!doctype html>", "print(41)"],
    );
    assert_mentions(course.read("out/t"), &[r#"tests="2" failures="1""#]);
    assert_eq!(
        course.read("a.csv"),
        "student,double,total,double verdict\nada,100,100,AC\nbo,0,0,WA\n"
    );
}

#[test]
fn what_cannot_be_written_is_refused_before_grading() {
    let course = class();
    course.write(
        "book.csv",
        "Student,ID,Section,One (1),Two (2)\nada,7,A,,\n",
    );
    let refusals: [(&[&str], &str); 8] = [
        (&["-o", "problems"], "is a folder"),
        (&["-o", "book.csv/x.json"], "not a folder"),
        (&["--feedback", "book.csv"], "not a folder"),
        (&["-o", "x.json", "--report", "csv=./x.json"], "two reports"),
        (&["--report", "grades.xlsx"], "FORMAT=FILE"),
        (&["--column", "One"], "canvas or moodle"),
        (&["--format", "moodle"], "--roster"),
        (
            &["--format", "canvas", "--roster", "book.csv"],
            "--column: `One (1)`, `Two (2)`",
        ),
    ];
    for (flags, reason) in refusals {
        assert_mentions(course.grader(flags, 2).stderr, &[reason]);
    }
    assert!(!course.outside.path().join("cache").exists());
}

#[test]
fn a_report_that_fails_loses_no_other() {
    let course = class();
    let ran = course.grader(
        &[
            "--report",
            "gradescope=results.json",
            "--report",
            "all.json",
        ],
        2,
    );
    assert_mentions(ran.stderr, &["results.json", "--student"]);
    assert_mentions(
        ran.stdout + &course.read("all.json"),
        &["Student", "\"schema\""],
    );
    assert!(!course.root.join("results.json").exists());
}

#[test]
fn a_canvas_gradebook_is_filled_in_and_strangers_are_named() {
    let course = Course::new("");
    course
        .write("in/quillada_1001_5_double.py", DOUBLE_PY)
        .write("in/stonecy_1003_6_double.py", DOUBLE_PY);
    let book = "Student,ID,Section,Essay (4),Week 1 (5)\n    Points Possible,,,10.00,20.00\n\"Quill, Ada\",1001,A,7.50,";
    course.write("book.csv", format!("{book}\n\"Rivera, Bo\",1002,A,,\n"));
    let ran = course.grader(
        &[
            "run", "in", "--roster", "book.csv", "--format", "canvas", "--column", "week 1",
        ],
        0,
    );
    assert_eq!(ran.stdout, format!("{book}20\n\"Rivera, Bo\",1002,A,,0\n"));
    assert_mentions(ran.stderr, &["stonecy", "no row in the gradebook"]);
}

#[test]
fn a_moodle_download_becomes_a_worksheet_and_a_zip_of_feedback() {
    let course = Course::new("");
    course.write("in/Zoë Roth_31_assignsubmission_file/double.py", DOUBLE_PY);
    let sheet = |grade| {
        let header =
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)";
        format!("\u{feff}{header}\nTeilnehmer/in31,Zoë Roth,Abgegeben,{grade},\"12,50\",-\n")
    };
    course.write("sheet.csv", sheet(""));
    let ran = course.grader(
        &[
            "run",
            "in",
            "--roster",
            "sheet.csv",
            "--format",
            "moodle",
            "--feedback",
            "back",
        ],
        0,
    );
    assert_eq!(ran.stdout, sheet("\"12,5\""));
    let mut zip = zip::ZipArchive::new(
        std::fs::File::open(course.root.join("back/moodle-feedback.zip")).unwrap(),
    )
    .unwrap();
    let text = std::io::read_to_string(
        zip.by_name("Zoë Roth_31_assignsubmission_file/feedback.txt")
            .unwrap(),
    )
    .unwrap();
    assert_eq!(text, course.read("back/Zoë Roth.txt"));
    assert_mentions(text, &["Total: 100/100"]);
}

#[test]
fn students_see_nothing_of_a_hidden_test() {
    let course = Course::new("hidden = [\"secret\"]");
    course.test("secret/1", "777001\n", "1554002\n");
    course.submit(
        "bo.py",
        "import sys\nn = input()\nprint(n)\nprint(n, file=sys.stderr)",
    );
    let flags = [
        "--format",
        "gradescope",
        "--feedback",
        "back",
        "--report",
        "r.md",
        "--report",
        "r.xml",
        "--report",
        "r.json",
    ];
    let ran = run(course.command(&flags).env("GITHUB_ACTIONS", "true"), 0);
    assert_eq!(ran.json()["tests"][1]["visibility"], "after_published");
    for text in [
        ran.stdout,
        ran.stderr,
        course.read("back/bo.txt"),
        course.read("r.md"),
        course.read("r.xml"),
    ] {
        assert!(
            text.contains("expected 42, got 21")
                && !text.contains("777001")
                && !text.contains("1554002"),
            "{text}"
        );
    }
    assert_mentions(course.read("r.json"), &["777001", "1554002"]);
}

#[test]
fn on_a_runner_failures_are_annotations_and_nothing_else_is_a_command() {
    let course = Course::new("");
    course
        .submit("::notice::ada.py", "print('##[error]x\\n::error::y')")
        .submit("bo.c", "\nint main( {");
    let mut command = course.command(&["run"]);
    let ran = run(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", course.outside.path()),
        0,
    );
    let log = ran.stdout + &ran.stderr;
    let commands: Vec<_> = log
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    assert!(commands.len() == 2 && !log.contains("##["), "{log}");
    assert!(
        commands[1].starts_with("::error file=course/submissions/bo/double.c,line=2,"),
        "{log}"
    );
    assert!(!course.grader(&["run"], 0).stderr.contains("::error"));
}

#[test]
fn a_wrong_upload_gets_a_message_on_gradescope() {
    for file in ["upload/essay.pdf", "upload/.hidden"] {
        let course = Course::new("");
        course.write(file, "%PDF-1.7");
        let report = course
            .grader(&["run", "upload", "--format", "gradescope"], 0)
            .json();
        assert_eq!(report["score"], 0.0);
        assert_mentions(&report["output"], &["No file was found for double"]);
    }
}

#[test]
fn a_class_that_agrees_against_the_answer_is_reported() {
    let course = class();
    course
        .submit("cy.py", "print(40 + 1)")
        .submit("di.py", "print(' 41')");
    let ran = course.grader(&["run"], 0);
    assert_mentions(
        ran.stdout,
        &["What went wrong in this class", "3 students", "bo, cy, di"],
    );
    assert_mentions(
        ran.stderr,
        &["check the expected output of test 1 (3 of 4 agree"],
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let course = class();
    for format in ["table", "json", "csv", "html"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = course
            .command(&["--format", format])
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = String::new();
        child
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut said)
            .unwrap();
        assert!(
            child.wait().unwrap().success() && !said.contains("pipe"),
            "{said}"
        );
    }
}
