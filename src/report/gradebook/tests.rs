//! Tests that gradebooks come back as they were given, with the grades added.

use crate::report::fixtures::{class, document, graded, render, render_with, with_gradebook};
use crate::report::format::ReportFormat;
use crate::report::formats::{canvas, moodle};
use crate::report::options::RenderOptions;
use crate::results::Verdict::{Ac, Missing, Wa};
use crate::results::{Document, MissingReason, SubmissionResult};

/// The sample class with a Canvas export, in which every student has the same `cells`.
fn canvas_class(assignments: &str, possible: &str, cells: &str) -> Document {
    let text = format!(
        "Student,ID,Section,{assignments}\n    Points Possible,,,{possible}\n\
         =Ada,1,A,{cells}\nBo,2,A,{cells}\nY,3,A,{cells}\nZ,4,A,{cells}"
    );
    with_gradebook(class(), ',', &text, &[("ada", 2), ("bo", 3), ("山田", 4)])
}

fn student_rows(text: &str) -> Vec<&str> {
    text.lines().skip(2).collect()
}

fn with_column(column: Option<&str>) -> RenderOptions {
    RenderOptions {
        column: column.map(Into::into),
        ..RenderOptions::default()
    }
}

fn refusal(format: ReportFormat, document: &Document, column: Option<&str>) -> String {
    let roster = document.gradebook.as_ref();
    let platform = format.platform.unwrap();
    let targets = platform.target_columns(roster, &["maze", "sum"], column);
    targets.err().unwrap().to_string()
}

#[test]
fn each_problem_fills_the_column_of_its_name() {
    let class = canvas_class(
        "Essay (5),SUM (6),Maze (7),Current Score",
        "9,10.00,100.00,(read only)",
        "-1,3,EX,50",
    );
    let filled = [
        "'=Ada,1,A,-1,8,66.67,50",
        "Bo,2,A,-1,5,0,50",
        "Y,3,A,-1,3,EX,50",
        "Z,4,A,-1,3,EX,50",
    ];
    assert_eq!(student_rows(&render(canvas::FORMAT, &class)), filled);
}

#[test]
fn the_only_assignment_takes_the_total() {
    let class = canvas_class(
        "Seat,Week 1 (5),Assignments Final Score",
        ",20,(read only)",
        "x,,0",
    );
    let filled = [
        "'=Ada,1,A,x,14.67,0",
        "Bo,2,A,x,5,0",
        "Y,3,A,x,,0",
        "Z,4,A,x,,0",
    ];
    assert_eq!(student_rows(&render(canvas::FORMAT, &class)), filled);
}

#[test]
fn an_ambiguous_column_is_never_guessed() {
    let class = canvas_class("Week 1 (5),Week 2 (6)", "20,2", ",");
    let choices = "--column: `Week 1 (5)`, `Week 2 (6)`";
    assert!(refusal(canvas::FORMAT, &class, None).ends_with(choices));
    assert!(refusal(canvas::FORMAT, &class, Some("week 3")).contains("no column named `week 3`"));
    for column in ["week-2", "6", "Week 2 (6)"] {
        let text = render_with(canvas::FORMAT, &class, &with_column(Some(column)));
        assert_eq!(student_rows(&text)[1], "Bo,2,A,,0.5");
    }

    let only_sum = canvas_class("Sum (5)", "20", "");
    assert!(refusal(canvas::FORMAT, &only_sum, None).contains("named `maze`"));
}

#[test]
fn canvas_needs_no_roster() {
    let mut class = document([graded("ada", "sum", &[Ac, Wa])]);
    let students = r#"{"ada": {"id": "1001", "platform": "canvas"}}"#;
    class.students = serde_json::from_str(students).unwrap();
    assert_eq!(
        render(canvas::FORMAT, &class),
        "Student,ID,Section,sum\nPoints Possible,,,100\nada,1001,,50\n"
    );
}

#[test]
fn a_worksheet_in_any_language_keeps_its_delimiter_and_decimal_mark() {
    let text = "Tunniste;Nimi;Numero;Tila;Arvosana;Maksimi;Muokattu\n\
                Osallistuja 7;Ada;11;-;;10,00;-\n\
                Osallistuja 8;Bo;12;-;3,00;10,00;-";
    let class = with_gradebook(class(), ';', text, &[("ada", 1), ("bo", 2)]);
    let filled = text.replace(";;10", ";7,33;10").replace("3,00", "2,5") + "\n";
    assert_eq!(render(moodle::FORMAT, &class), filled);

    let warnings = moodle::FORMAT.warnings(&class, &RenderOptions::default());
    let expected = [
        "山田 has no row in the gradebook; enter that grade by hand",
        "the column `Arvosana` already holds grades, and this changes 1 of them: bo (3,00 to 2,5)",
        "JE in sum: javac was not found; install a JDK",
        "bo/notes.py was not graded: names no problem",
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn moodle_needs_a_worksheet_in_points() {
    assert!(refusal(moodle::FORMAT, &class(), None).contains("--roster"));
    let text = "Identifier,Grade,Scale\nParticipant 1,,Good";
    let on_a_scale = with_gradebook(class(), ',', text, &[]);
    assert!(refusal(moodle::FORMAT, &on_a_scale, None).contains("scale"));
}

#[test]
fn a_row_that_two_students_claim_is_left_alone() {
    let text = "Identifier,Grade\nParticipant 1,4\n";
    let class = with_gradebook(class(), ',', text, &[("ada", 1), ("bo", 1), ("山田", 0)]);
    assert_eq!(render(moodle::FORMAT, &class), text);

    let warnings = moodle::FORMAT.warnings(&class, &RenderOptions::default());
    let without_row = warnings.iter().filter(|text| text.contains("no row"));
    assert_eq!(without_row.count(), 3);
}

#[test]
fn a_roster_that_fits_no_one_is_refused_whatever_the_messages_say() {
    let write = |reason| {
        let mut absent =
            SubmissionResult::without_submission("bo", "sum", 100.0, Missing, &[reason]);
        absent.message = Some("reworded".into());
        let class = document([graded("ada", "sum", &[Ac]), absent]);
        let class = with_gradebook(class, ',', "Name,Grade\nBo,", &[("bo", 1)]);
        (moodle::FORMAT.write)(&class, &RenderOptions::default(), &mut Vec::new())
    };
    let error = write(MissingReason::NothingSubmitted).unwrap_err();
    assert!(error.to_string().contains("only zeros"));
    assert!(write(MissingReason::UncertainMatch).is_ok());
}
