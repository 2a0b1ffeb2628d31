//! The files of `--feedback`: a text and a page for each student, and the zip of them to upload to Moodle.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Cursor, Write};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::class_grid::{ClassGrid, StudentRow};
use super::submission::{draw_explanation, draw_other_hints, draw_overview, draw_test};
use super::terminal::plain_text;
use super::terminal::style::{BOLD, PLAIN};
use super::wording::{INCOMPLETE, out_of};
use super::{feedback_page, redact};
use crate::results::Document;
use crate::text::name_key;

/// The most bytes of a student's name in a file name, well under the 255 that file systems allow.
const MAX_NAME_BYTES: usize = 150;

/// The name of each student's file, by the student's name. The names have no folder, and differ
/// even on a file system that ignores letter case.
pub fn feedback_file_names<'a>(
    students: impl Iterator<Item = &'a str>,
) -> BTreeMap<&'a str, String> {
    // Names that need no change go first, so that no file named after one student holds another's
    // feedback.
    let mut students = Vec::from_iter(students);
    students.sort_by_key(|&student| (safe_file_stem(student) != student, student));
    students.dedup();
    let mut taken = HashSet::new();
    let named = |student| {
        (
            student,
            unique_name(&safe_file_stem(student), &mut taken) + ".txt",
        )
    };
    students.into_iter().map(named).collect()
}

/// The name and the text of each student's file.
pub fn feedback_files(document: &Document) -> impl Iterator<Item = (String, String)> {
    let class = ClassGrid::new(document);
    let max_total = class.max_total();
    let names = feedback_file_names(class.rows.iter().map(|row| row.student));
    class.rows.into_iter().map(move |row| {
        let name = names[row.student].clone();
        let addressee = addressee(row.student, document);
        (name, feedback_text(&row, &addressee, max_total, document))
    })
}

/// The name of the page that goes with the text of this name.
pub fn feedback_page_name(text_name: &str) -> String {
    format!(
        "{}.html",
        text_name.strip_suffix(".txt").unwrap_or(text_name)
    )
}

/// Calls `save` with the name of each student's page, and with a function that writes it.
pub fn for_each_feedback_page(
    document: &Document,
    save: impl Fn(String, &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()>,
) -> Result<()> {
    let class = ClassGrid::new(document);
    let max_total = class.max_total();
    let names = feedback_file_names(class.rows.iter().map(|row| row.student));
    class.rows.iter().try_for_each(|row| {
        let title = format!("Feedback for {}", addressee(row.student, document));
        let total = total_sentence(row, max_total, document);
        save(feedback_page_name(&names[row.student]), &|out| {
            feedback_page::write(row, &title, &total, document, out)
        })
    })
}

/// The bytes of the zip, or `None` if none of the work came from Moodle.
pub fn moodle_feedback_zip(document: &Document) -> Result<Option<Vec<u8>>> {
    let class = ClassGrid::new(document);
    let max_total = class.max_total();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut folders = HashSet::new();
    for row in &class.rows {
        if let Some(folder) = moodle_folder(document, row.student)
            && folders.insert(folder.clone())
        {
            let path = format!("{folder}/feedback.txt");
            zip.start_file(path, SimpleFileOptions::default())?;
            // A team has one folder, which all of its members read.
            let team = row.results().find_map(|result| result.team.clone());
            let addressee = team.unwrap_or_else(|| addressee(row.student, document));
            zip.write_all(feedback_text(row, &addressee, max_total, document).as_bytes())?;
            zip.start_file(
                format!("{folder}/feedback.html"),
                SimpleFileOptions::default(),
            )?;
            let total = total_sentence(row, max_total, document);
            feedback_page::write(
                row,
                &format!("Feedback for {addressee}"),
                &total,
                document,
                &mut zip,
            )?;
        }
    }
    if folders.is_empty() {
        return Ok(None);
    }
    Ok(Some(zip.finish()?.into_inner()))
}

fn moodle_folder(document: &Document, student: &str) -> Option<String> {
    let folder = document.students.get(student)?.feedback_folder.as_ref()?;
    let folder = folder.replace(is_unsafe_in_file_name, "-");
    // Every name that Moodle makes has an underscore, which rules out `..` in an edited document.
    folder.contains('_').then_some(folder)
}

/// The student's name and id as the roster gives them.
fn addressee(student: &str, document: &Document) -> String {
    let Some(identity) = document.students.get(student) else {
        return student.into();
    };
    match (&identity.roster_name, &identity.roster_id) {
        (Some(name), Some(id)) => format!("{name} ({id})"),
        (name, _) => name.as_deref().unwrap_or(student).into(),
    }
}

fn total_sentence(row: &StudentRow, max_total: f64, document: &Document) -> String {
    match row.total() {
        Some(total) if row.awaits_marks() => format!(
            "Total so far, before all is marked: {}",
            out_of(Some(total), max_total)
        ),
        Some(total) => format!("Total: {}", out_of(Some(total), max_total)),
        None if document.incomplete => INCOMPLETE.into(),
        None => "There is no total yet, because some of the work could not be graded.".into(),
    }
}

fn feedback_text(row: &StudentRow, addressee: &str, max_total: f64, document: &Document) -> String {
    let total = total_sentence(row, max_total, document);
    plain_text(|screen| {
        screen.paragraph(BOLD, format!("Feedback for {addressee}"));
        screen.paragraph(PLAIN, total);
        for result in row.results() {
            let mut result = redact::for_students(result, document);
            let identity = document.students.get(row.student);
            if let Some(name) = identity.and_then(|own| own.roster_name.clone()) {
                result.student = name;
            }
            screen.blank_line();
            screen.rule(screen.width);
            draw_overview(&result, screen);
            for test in result.tests.iter().filter(|test| test.evidence.is_some()) {
                draw_test(test, screen);
            }
            draw_other_hints(&result, |test| test.evidence.is_some(), screen);
            if let Some(explanation) = &result.explanation {
                draw_explanation(explanation, screen);
            }
        }
    })
}

fn is_unsafe_in_file_name(character: char) -> bool {
    character.is_control() || r#"/\:*?"<>|"#.contains(character)
}

fn safe_file_stem(student: &str) -> String {
    let start = &student[..student.floor_char_boundary(MAX_NAME_BYTES)];
    let mut stem = start.replace(is_unsafe_in_file_name, "_");
    // The file must not be hidden, or be taken for an option on a command line.
    if stem.is_empty() || stem.starts_with(['.', '-', ' ', '~']) {
        stem.insert(0, '_');
    }
    stem
}

/// The first of `stem`, `stem~2`, `stem~3` and so on that is not taken. It is added to `taken`.
fn unique_name(stem: &str, taken: &mut HashSet<String>) -> String {
    let mut name = stem.to_string();
    let mut number = 1;
    while !taken.insert(name_key(&name)) {
        number += 1;
        name = format!("{stem}~{number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{assert_contains, class, document, graded};
    use crate::results::Verdict::Ac;

    #[test]
    fn each_student_gets_only_their_own_results() {
        let files: Vec<_> = feedback_files(&class()).collect();
        assert_eq!(files.len(), 3);
        let (name, text) = &files[1];
        assert_eq!(name, "bo.txt");
        assert_contains(text, &["Total: 50/200", "error: expected ';'"]);
        assert_contains(text, &["expected 7, got 8", "+     1 │ 8"]);
        assert!(!text.contains("ada"), "{text}");
    }

    #[test]
    fn file_names_are_safe_and_distinct() {
        let long = "é".repeat(200);
        let students = ["../x", "a/b", "a_b", "A_B", "", &long];
        let class = document(students.map(|student| graded(student, "sum", &[Ac])));
        let names: Vec<String> = feedback_files(&class).map(|(name, _)| name).collect();
        let cut = "é".repeat(75) + ".txt";
        let expected = [
            "_.txt",
            "_.._x.txt",
            "a_b~3.txt",
            "A_B.txt",
            "a_b~2.txt",
            &cut,
        ];
        assert_eq!(names, expected);
    }

    #[test]
    fn the_zip_for_moodle_has_moodles_own_folder_names() {
        let mut class = class();
        assert!(moodle_feedback_zip(&class).unwrap().is_none());

        let identity = class.students.entry("bo".into()).or_default();
        identity.feedback_folder = Some("Bö_7_assignsubmission_file_".into());
        let bytes = moodle_feedback_zip(&class).unwrap().unwrap();
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        assert_eq!(zip.len(), 2);
        let file = zip.by_name("Bö_7_assignsubmission_file_/feedback.txt");
        let text = std::io::read_to_string(file.unwrap()).unwrap();
        assert!(text.starts_with("Feedback for bo\n"));
    }
}
