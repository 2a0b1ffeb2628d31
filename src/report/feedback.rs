//! A text file for each student, and the zip of them that Moodle takes back.

use std::collections::HashSet;
use std::io::{self, Cursor, Write};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::class::{Class, Row};
use super::terminal::{BOLD, PLAIN, Screen, plain_text};
use super::wording::{INCOMPLETE, out_of};
use super::{hidden, show};
use crate::results::Document;
use crate::text::name_key;

/// In bytes, well under the 255 that file systems allow.
const MAX_NAME: usize = 150;

/// File names and contents. The names have no folder, and differ even where letter case does not count.
pub fn feedback(document: &Document) -> impl Iterator<Item = (String, String)> {
    let class = Class::of(document);
    let max_total = class.max_total();
    // Names that need no change go first, so that no file named for one student holds another's feedback.
    let mut rows = class.rows;
    rows.sort_by_key(|row| safe_name(row.student) != row.student);
    let mut taken = HashSet::new();
    rows.into_iter().map(move |row| {
        let stem = safe_name(row.student);
        let mut names = (1..).map(|number| {
            if number == 1 {
                stem.clone()
            } else {
                format!("{stem}~{number}")
            }
        });
        let name = names
            .find(|name| taken.insert(name_key(name)))
            .unwrap_or_default();
        (
            name + ".txt",
            plain_text(|screen| letter(&row, max_total, document, screen)),
        )
    })
}

/// `None` unless some of the work came from Moodle.
pub fn moodle_feedback(document: &Document) -> Result<Option<Vec<u8>>> {
    let class = Class::of(document);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut folders = HashSet::new();
    for row in &class.rows {
        let folder = document
            .students
            .get(row.student)
            .and_then(|identity| identity.feedback_folder.as_deref());
        let Some(folder) = folder.map(|folder| folder.replace(is_unsafe, "-")) else {
            continue;
        };
        if folder.contains('_') && folders.insert(folder.clone()) {
            zip.start_file(
                format!("{folder}/feedback.txt"),
                SimpleFileOptions::default(),
            )?;
            zip.write_all(
                plain_text(|screen| letter(row, class.max_total(), document, screen)).as_bytes(),
            )?;
        }
    }
    Ok(Some(zip.finish()?.into_inner()).filter(|_| !folders.is_empty()))
}

fn letter(row: &Row, max_total: f64, document: &Document, screen: &mut Screen) -> io::Result<()> {
    screen.paragraph(BOLD, &format!("Feedback for {}", row.student))?;
    match row.total() {
        Some(total) => {
            screen.paragraph(PLAIN, &format!("Total: {}", out_of(Some(total), max_total)))?
        }
        None if document.incomplete => screen.paragraph(PLAIN, INCOMPLETE)?,
        None => screen.paragraph(
            PLAIN,
            "There is no total yet, because some of the work could not be graded.",
        )?,
    }
    for result in row
        .results()
        .map(|result| hidden::for_students(result, document))
    {
        screen.blank()?;
        screen.rule(screen.width)?;
        show::overview(&result, screen)?;
        for test in result.tests.iter().filter(|test| test.evidence.is_some()) {
            show::detail(test, screen)?;
        }
        if let Some(found) = &result.explanation {
            show::explanation(found, screen)?;
        }
    }
    Ok(())
}

fn is_unsafe(letter: char) -> bool {
    letter.is_control() || r#"/\:*?"<>|"#.contains(letter)
}

fn safe_name(student: &str) -> String {
    let name = student[..student.floor_char_boundary(MAX_NAME)].replace(is_unsafe, "_");
    // It must not be hidden, or taken for an option.
    if name.is_empty() || name.starts_with(['.', '-', ' ', '~']) {
        format!("_{name}")
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{class, document, graded};
    use crate::results::Verdict::Ac;

    #[test]
    fn each_student_gets_their_own_results_only() {
        let files: Vec<_> = feedback(&class()).collect();
        let (name, text) = &files[1];
        assert_eq!((files.len(), name.as_str()), (3, "bo.txt"));
        let parts = [
            "Total: 50/200",
            "error: expected ';'",
            "expected 7, got 8",
            "+     1 │ 8",
        ];
        assert!(
            parts.iter().all(|part| text.contains(part)) && !text.contains("ada"),
            "{text}"
        );
    }

    #[test]
    fn names_are_safe_and_distinct() {
        let long = "é".repeat(200);
        let students = ["../x", "a/b", "a_b", "A_B", "", &long];
        let class = document(students.map(|student| graded(student, "sum", &[Ac])));
        let names: Vec<String> = feedback(&class).map(|(name, _)| name).collect();
        let cut = "é".repeat(75) + ".txt";
        assert_eq!(
            names,
            [
                "A_B.txt",
                "a_b~2.txt",
                "_.txt",
                "_.._x.txt",
                "a_b~3.txt",
                &cut
            ]
        );
    }

    #[test]
    fn moodle_gets_its_own_folder_names_back() {
        let mut class = class();
        assert!(moodle_feedback(&class).unwrap().is_none());
        class
            .students
            .entry("bo".into())
            .or_default()
            .feedback_folder = Some("Bö_7_assignsubmission_file_".into());
        let mut zip =
            zip::ZipArchive::new(Cursor::new(moodle_feedback(&class).unwrap().unwrap())).unwrap();
        assert_eq!(zip.len(), 1);
        let text = io::read_to_string(
            zip.by_name("Bö_7_assignsubmission_file_/feedback.txt")
                .unwrap(),
        )
        .unwrap();
        assert!(text.starts_with("Feedback for bo\n"));
    }
}
