//! `--roster`: who is in the class, and which row of the teacher's gradebook is whose.
//!
//! `table` splits the file into cells. `header` finds what each column holds, by its title or by
//! its `contents`. `row` reads a student from a row, and `times` the dates in it.

mod cell;
mod contents;
mod header;
mod row;
mod table;
mod times;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::owner::Platform;
use crate::config::Classroom;
use crate::results::Gradebook;
use crate::text::{decode_as, read_small_file};
use header::{ColumnKind, Header};
pub use row::{RosterRow, rows_of};
pub use times::TimeCell;
use times::TimeReader;

/// A class list, or a table of teams.
pub struct Roster {
    pub label: String,
    pub gradebook: Gradebook,
    /// The platform that exported the roster, if its header shows that.
    pub platform: Option<Platform>,
    pub students: Vec<RosterRow>,
    /// The later rows of students who are listed more than once.
    pub repeats: Vec<RosterRow>,
}

impl Roster {
    pub fn read(path: &Path, classroom: &Classroom) -> Result<Self> {
        let label = path.display().to_string();
        let bytes = read_small_file(path)?;
        let text = decode_as(&bytes, classroom.encoding);
        let mut roster = Self::parse(&text, label.clone(), classroom)
            .with_context(|| format!("cannot use the roster {label}"))?;
        roster.gradebook.has_byte_order_mark = bytes.starts_with("\u{feff}".as_bytes());
        Ok(roster)
    }

    fn parse(text: &str, label: String, classroom: &Classroom) -> Result<Self> {
        let (delimiter, rows) = table::split(text)?;
        let header = Header::find(&rows);
        let (mut students, mut repeats) = (Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for (index, cells) in rows.iter().enumerate() {
            // The header may be repeated further down.
            if header
                .row
                .is_some_and(|row| index < row || rows[row] == *cells)
            {
                continue;
            }
            let Some(student) = RosterRow::parse(cells, index, &header) else {
                continue;
            };
            // A student in two sections is listed twice. Without an id, two rows may be two people.
            let key = (
                student.names.clone(),
                student.id.clone(),
                student.other_ids.clone(),
            );
            if !student.has_id() || seen.insert(key) {
                students.push(student);
            } else {
                repeats.push(student);
            }
        }
        ensure!(
            !students.is_empty(),
            "it lists no students; give a gradebook export as CSV, or one name on each line"
        );
        read_times(&mut students, &rows, &header, classroom);
        Ok(Self {
            label,
            gradebook: Gradebook {
                delimiter,
                header_row: header.row,
                rows,
                has_byte_order_mark: false,
            },
            platform: header.platform,
            students,
            repeats,
        })
    }
}

fn read_times(
    students: &mut [RosterRow],
    rows: &[Vec<String>],
    header: &Header,
    classroom: &Classroom,
) {
    let cell = |student: &RosterRow, column| header.cells(&rows[student.index], column).next();
    let time_of = |student: &RosterRow| {
        cell(student, ColumnKind::Submitted).or(cell(student, ColumnKind::UntitledTime))
    };
    let times: Vec<&str> = students.iter().filter_map(time_of).collect();
    let zone = classroom.zone();
    let reader = TimeReader::new(&times, classroom.date_order, &zone);
    for student in students {
        student.submitted = time_of(student).map(|text| TimeCell {
            is_untitled: header.has(ColumnKind::UntitledTime),
            ..reader.read(text)
        });
        if header.platform == Some(Platform::Moodle) {
            let status = cell(student, ColumnKind::Status);
            student.extension = status.and_then(|text| reader.read_extension(text));
        }
    }
}
