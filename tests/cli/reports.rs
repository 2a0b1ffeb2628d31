//! Tests the reports, feedback files and CI annotations of real runs.

use crate::support::*;

/// Creates a class in which `ada` is right and `bo` is wrong.
fn class() -> Workspace {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", "print(41)");
    workspace
}

#[test]
fn one_run_writes_several_reports() {
    let workspace = class();
    let flags = "--report out/all.json --report out/page.html --report junit=out/t --report a.csv";
    assert_contains(
        workspace.grader(flags, 0).stdout,
        &["Student", "ada", "expected 42, got 41"],
    );
    assert_eq!(
        verdicts(&serde_json::from_str(&workspace.read("out/all.json")).unwrap()),
        "ada=AC bo=WA"
    );
    assert_contains(
        workspace.read("out/page.html"),
        &["<!doctype html>", "print(41)"],
    );
    assert_contains(workspace.read("out/t"), &[r#"tests="2" failures="1""#]);
    assert_eq!(
        workspace.read("a.csv"),
        "student,double,total,double verdict\nada,100,100,AC\nbo,0,0,WA\n"
    );
}

#[test]
fn what_cannot_be_written_is_refused_before_grading() {
    let workspace = class();
    workspace.write(
        "book.csv",
        "Student,ID,Section,One (1),Two (2)\nada,7,A,,\n",
    );
    let refusals = [
        ("-o problems", "is a folder"),
        ("-o book.csv/x.json", "not a folder"),
        ("--feedback book.csv", "not a folder"),
        ("-o x.json --report csv=./x.json", "two reports"),
        ("--report grades.xlsx", "FORMAT=FILE"),
        ("--column One", "canvas or moodle"),
        ("--format moodle", "--roster"),
        (
            "--format canvas --roster book.csv",
            "--column: `One (1)`, `Two (2)`",
        ),
    ];
    for (flags, reason) in refusals {
        assert_contains(workspace.grader(flags, 2).stderr, &[reason]);
    }
    assert!(!workspace.sibling("cache").exists());
}

#[test]
fn a_report_that_fails_loses_no_other() {
    let workspace = class();
    let output = workspace.grader("--report gradescope=results.json --report all.json", 2);
    assert_contains(output.stderr, &["results.json", "--student"]);
    assert_contains(
        output.stdout + &workspace.read("all.json"),
        &["Student", "\"schema\""],
    );
    assert!(!workspace.path("results.json").exists());
}

#[test]
fn a_canvas_gradebook_is_filled_in_and_students_without_a_row_are_named() {
    let workspace = Workspace::new("");
    workspace
        .write("in/quillada_1001_5_double.py", DOUBLE_PY)
        .write("in/stonecy_1003_6_double.py", DOUBLE_PY);
    let book = "Student,ID,Section,Essay (4),Week 1 (5)\n    Points \
                Possible,,,10.00,20.00\n\"Quill, Ada\",1001,A,7.50,";
    workspace.write("book.csv", format!("{book}\n\"Rivera, Bo\",1002,A,,\n"));
    let output = workspace.grader(
        "run in --roster book.csv --format canvas --column 'week 1'",
        0,
    );
    assert_eq!(
        output.stdout,
        format!("{book}20\n\"Rivera, Bo\",1002,A,,0\n")
    );
    assert_contains(output.stderr, &["stonecy", "no row in the gradebook"]);
}

#[test]
fn a_moodle_download_becomes_a_worksheet_and_a_zip_of_feedback() {
    let workspace = Workspace::new("");
    workspace.write("in/Zoë Roth_31_assignsubmission_file/double.py", DOUBLE_PY);
    let sheet = |grade| {
        let header =
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)";
        format!("\u{feff}{header}\nTeilnehmer/in31,Zoë Roth,Abgegeben,{grade},\"12,50\",-\n")
    };
    workspace.write("sheet.csv", sheet(""));
    let output = workspace.grader(
        "run in --roster sheet.csv --format moodle --feedback back",
        0,
    );
    assert_eq!(output.stdout, sheet("\"12,5\""));
    let file = std::fs::File::open(workspace.path("back/moodle-feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let entry = zip.by_name("Zoë Roth_31_assignsubmission_file/feedback.txt");
    let text = std::io::read_to_string(entry.unwrap()).unwrap();
    assert_eq!(text, workspace.read("back/Zoë Roth.txt"));
    assert_contains(text, &["Total: 100/100"]);
}

#[test]
fn students_see_nothing_of_a_hidden_test() {
    let workspace = Workspace::new("hidden = [\"secret\"]");
    workspace.add_test("secret/1", "777001\n", "1554002\n");
    workspace.submit(
        "bo.py",
        "import sys\nn = input()\nprint(n)\nprint(n, file=sys.stderr)",
    );
    let flags = "--format gradescope --feedback back --report r.md --report r.xml --report r.json";
    let output = run(workspace.command(flags).env("GITHUB_ACTIONS", "true"), 0);
    assert_eq!(output.json()["tests"][1]["visibility"], "after_published");
    for text in [
        output.stdout,
        output.stderr,
        workspace.read("back/bo.txt"),
        workspace.read("r.md"),
        workspace.read("r.xml"),
    ] {
        assert!(
            text.contains("expected 42, got 21")
                && !text.contains("777001")
                && !text.contains("1554002"),
            "{text}"
        );
    }
    assert_contains(workspace.read("r.json"), &["777001", "1554002"]);
}

#[test]
fn on_a_runner_failures_are_annotations_and_nothing_else_is_a_command() {
    let workspace = Workspace::new("");
    workspace
        .submit("::notice::ada.py", "print('##[error]x\\n::error::y')")
        .submit("bo.c", "\nint main( {");
    let mut command = workspace.command("run");
    let output = run(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", workspace.parent.path()),
        0,
    );
    let log = output.stdout + &output.stderr;
    let commands: Vec<_> = log
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    assert!(commands.len() == 2 && !log.contains("##["), "{log}");
    assert!(
        commands[1].starts_with("::error file=course/submissions/bo/double.c,line=2,"),
        "{log}"
    );
    assert!(!workspace.grader("run", 0).stderr.contains("::error"));
}

#[test]
fn a_wrong_upload_gets_a_message_on_gradescope() {
    for file in ["upload/essay.pdf", "upload/.hidden"] {
        let workspace = Workspace::new("");
        workspace.write(file, "%PDF-1.7");
        let report = workspace.grader("run upload --format gradescope", 0).json();
        assert_eq!(report["score"], 0.0);
        assert_contains(&report["output"], &["No file was found for double"]);
    }
}

#[test]
fn a_class_that_agrees_against_the_answer_is_reported() {
    let workspace = class();
    workspace
        .submit("cy.py", "print(40 + 1)")
        .submit("di.py", "print(' 41')");
    let output = workspace.grader("run", 0);
    assert_contains(
        output.stdout,
        &["What went wrong in this class", "3 students", "bo, cy, di"],
    );
    assert_contains(
        output.stderr,
        &["check the expected output of test 1 (3 of 4 agree"],
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let workspace = class();
    for format in ["table", "json", "csv", "html"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = workspace.command(&format!("--format {format}"));
        let errors = run(command.stdout(writer), 0).stderr;
        assert!(!errors.contains("pipe"), "{errors}");
    }
}
