//! Gradebooks in, and the same gradebooks out with grades.

use crate::report::fixtures::{class, document, graded, render, render_with, with_gradebook};
use crate::report::{Format, Options, check, omissions};
use crate::results::Document;
use crate::results::Verdict::{Ac, Wa};

fn canvas(assignments: &str, possible: &str, cells: &str) -> Document {
    let text = format!(
        "Student,ID,Section,{assignments}\n    Points Possible,,,{possible}\n=Ada,1,A,{cells}\nBo,2,A,{cells}\nY,3,A,{cells}\nZ,4,A,{cells}"
    );
    with_gradebook(class(), ',', &text, &[("ada", 2), ("bo", 3), ("山田", 4)])
}

fn students(text: &str) -> Vec<&str> {
    text.lines().skip(2).collect()
}

fn refusal(format: Format, document: &Document, options: &Options) -> String {
    check(
        format,
        document.gradebook.as_ref(),
        &["maze", "sum"],
        options,
    )
    .unwrap_err()
    .to_string()
}

#[test]
fn each_problem_fills_the_column_of_its_name() {
    let book = canvas(
        "Essay (5),SUM (6),Maze (7),Current Score",
        "9,10.00,100.00,(read only)",
        "-1,3,EX,50",
    );
    let filled = [
        "'=Ada,1,A,-1,8,66.67,50",
        "Bo,2,A,-1,5,0,50",
        "Y,3,A,-1,,EX,50",
        "Z,4,A,-1,3,EX,50",
    ];
    assert_eq!(students(&render(Format::Canvas, &book)), filled);
}

#[test]
fn the_only_assignment_takes_the_total() {
    let book = canvas(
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
    assert_eq!(students(&render(Format::Canvas, &book)), filled);
}

#[test]
fn there_is_no_guess_between_columns() {
    let named = |column: &str| Options {
        column: Some(column.into()),
        ..Options::default()
    };
    let book = canvas("Week 1 (5),Week 2 (6)", "20,2", ",");
    assert!(
        refusal(Format::Canvas, &book, &Options::default())
            .ends_with("--column: `Week 1 (5)`, `Week 2 (6)`")
    );
    assert!(refusal(Format::Canvas, &book, &named("week 3")).contains("no column named `week 3`"));
    for column in ["week-2", "6", "Week 2 (6)"] {
        assert_eq!(
            students(&render_with(Format::Canvas, &book, &named(column)))[1],
            "Bo,2,A,,0.5"
        );
    }
    assert!(
        refusal(
            Format::Canvas,
            &canvas("Sum (5)", "20", ""),
            &Options::default()
        )
        .contains("named `maze`")
    );
}

#[test]
fn canvas_needs_no_roster() {
    let mut class = document([graded("ada", "sum", &[Ac, Wa])]);
    class.students =
        serde_json::from_str(r#"{"ada": {"id": "1001", "platform": "canvas"}}"#).unwrap();
    assert_eq!(
        render(Format::Canvas, &class),
        "Student,ID,Section,sum\nPoints Possible,,,100\nada,1001,,50\n"
    );
}

#[test]
fn a_worksheet_in_any_language_keeps_its_delimiter_and_decimal_mark() {
    let text = "Tunniste;Nimi;Numero;Tila;Arvosana;Maksimi;Muokattu\nOsallistuja 7;Ada;11;-;;10,00;-\nOsallistuja 8;Bo;12;-;3,00;10,00;-";
    let book = with_gradebook(class(), ';', text, &[("ada", 1), ("bo", 2)]);
    let filled = text.replace(";;10", ";7,33;10").replace("3,00", "2,5") + "\n";
    assert_eq!(render(Format::Moodle, &book), filled);
    let warnings = [
        "山田 has no row in the gradebook; enter that grade by hand",
        "JE in sum: javac was not found; install a JDK",
        "bo/notes.py was not graded: names no problem",
    ];
    assert_eq!(omissions(Format::Moodle, &book), warnings);
}

#[test]
fn moodle_needs_a_worksheet_in_points() {
    assert!(refusal(Format::Moodle, &class(), &Options::default()).contains("--roster"));
    let book = with_gradebook(
        class(),
        ',',
        "Identifier,Grade,Scale\nParticipant 1,,Good",
        &[],
    );
    assert!(refusal(Format::Moodle, &book, &Options::default()).contains("scale"));
}

#[test]
fn a_row_that_two_students_claim_is_left_alone() {
    let book = with_gradebook(
        class(),
        ',',
        "Identifier,Grade\nParticipant 1,4",
        &[("ada", 1), ("bo", 1), ("山田", 0)],
    );
    assert_eq!(
        render(Format::Moodle, &book),
        "Identifier,Grade\nParticipant 1,4\n"
    );
    assert_eq!(
        omissions(Format::Moodle, &book)
            .iter()
            .filter(|warning| warning.contains("no row"))
            .count(),
        3
    );
}

#[test]
fn numbers_are_read_as_the_platforms_write_them() {
    let read = [
        "100",
        "12,5",
        "1,000.00",
        "1.000,00",
        "1,000",
        "",
        "inf",
        "(read only)",
    ]
    .map(super::number);
    assert_eq!(
        read,
        [
            Some(100.0),
            Some(12.5),
            Some(1000.0),
            Some(1000.0),
            Some(1000.0),
            None,
            None,
            None
        ]
    );
}
