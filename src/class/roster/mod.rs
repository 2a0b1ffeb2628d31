//! `--roster`: who is in the class, and which row of the teacher's gradebook is whose.
//!
//! `table` splits the file into cells, `header` finds what each column holds, `row` reads a student
//! from a row, and `matching` pairs the rows with the people who submitted.

mod cell;
mod header;
mod matching;
mod row;
mod table;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;

use super::owner::{Owner, Platform};
use super::people::Person;
use super::platform::parse_time;
use crate::results::{Gradebook, MissingReason};
use crate::submission::DiscoveryNotes;
use crate::text::{abbreviated_list, read_text};
use header::{Column, Header};
use matching::Matches;
pub use row::{RosterRow, rows_of};

pub struct Roster {
    label: String,
    gradebook: Gradebook,
    /// The platform that exported the roster, if its header shows that.
    platform: Option<Platform>,
    students: Vec<RosterRow>,
    /// The first time of submission that could not be parsed, with its row.
    invalid_time: Option<String>,
}

/// The outcome of matching a roster to a class.
pub struct Enrolment {
    pub gradebook: Gradebook,
    /// No one who submitted anything matches a row.
    pub matches_no_one: bool,
}

impl Roster {
    pub fn read(path: &Path, zone: &TimeZone) -> Result<Self> {
        let label = path.display().to_string();
        Self::parse(&read_text(path)?, label.clone(), zone)
            .with_context(|| format!("cannot use the roster {label}"))
    }

    fn parse(text: &str, label: String, zone: &TimeZone) -> Result<Self> {
        let (delimiter, rows) = table::split(text)?;
        let header = Header::find(&rows);
        let mut students = Vec::new();
        let mut seen = HashSet::new();
        let mut invalid_time = None;
        for (index, cells) in rows.iter().enumerate() {
            // The header may be repeated further down.
            if header
                .row
                .is_some_and(|row| index < row || rows[row] == *cells)
            {
                continue;
            }
            let Some(mut student) = RosterRow::parse(cells, index, &header) else {
                continue;
            };
            if let Some(time) = header.cells(cells, Column::Submitted).next() {
                student.submitted = parse_time(time, zone);
                if student.submitted.is_none() {
                    invalid_time.get_or_insert_with(|| format!("{time:?} in row {}", index + 1));
                }
            }
            // A student in two sections is listed twice. Without an id, two rows may be two people.
            let key = (
                student.names.clone(),
                student.id.clone(),
                student.other_ids.clone(),
            );
            if !student.has_id() || seen.insert(key) {
                students.push(student);
            }
        }
        ensure!(
            !students.is_empty(),
            "it lists no students; give a gradebook export as CSV, or one name on each line"
        );
        Ok(Self {
            label,
            gradebook: Gradebook {
                delimiter,
                header_row: header.row,
                rows,
            },
            platform: header.platform,
            students,
            invalid_time,
        })
    }

    /// Gives each person their row, and adds a person for each row that is no one's.
    pub fn enrol(self, people: &mut Vec<Person>, notes: &mut DiscoveryNotes) -> Enrolment {
        if let Some(time) = &self.invalid_time {
            notes.warn(format!(
                "{}: times such as {time} are not used; write them as 2025-03-14 23:59",
                self.label
            ));
        }
        let matches = Matches::find(people, &self.students, self.platform);
        self.warn_of_unmatched(people, &matches, notes);
        let uncertain_rows = matches.uncertain_rows(people, &self.students);
        for (index, row) in self.students.into_iter().enumerate() {
            if let Some(owner) = matches.owners[index] {
                assign_row(&mut people[owner], row);
                continue;
            }
            let mut person = person_on_roster(&row, self.platform);
            // A row that may belong to someone who submitted is left empty, and gets no zero.
            if uncertain_rows.contains(&index) {
                person.work.missing.push(MissingReason::UncertainMatch);
            } else {
                person.work.missing.push(MissingReason::NothingSubmitted);
                person.gradebook_row = Some(row.index);
            }
            people.push(person);
        }
        Enrolment {
            gradebook: self.gradebook,
            matches_no_one: matches.candidates.iter().all(Vec::is_empty),
        }
    }

    fn warn_of_unmatched(&self, people: &[Person], matches: &Matches, notes: &mut DiscoveryNotes) {
        let label = &self.label;
        let mut not_listed = Vec::new();
        for (index, candidates) in matches.candidates.iter().enumerate() {
            let name = people[index].owner.name.as_str();
            let number = |&row: &usize| (self.students[row].index + 1).to_string();
            let rows = Vec::from_iter(candidates.iter().take(5).map(number)).join(" or ");
            let text = match candidates[..] {
                [] => {
                    not_listed.push(name);
                    continue;
                }
                [only] if matches.owners[only] == Some(index) => continue,
                [_] => format!("is one of several who fit row {rows} of {label}; enter it by hand"),
                _ => format!("is ambiguous: row {rows} of {label}; enter the grade by hand"),
            };
            notes.warn_about(Some(name), &[], format!("{name} {text}"));
        }
        if !not_listed.is_empty() {
            let names = abbreviated_list(&not_listed, 20);
            notes.warn(format!("graded, but not on the roster {label}: {names}"));
        }
    }
}

fn assign_row(person: &mut Person, row: RosterRow) {
    person.gradebook_row = Some(row.index);
    let names = row.names.into_iter().chain(row.id).chain(row.other_ids);
    person.owner.aliases.extend(names);
    for program in person.work.programs.values_mut() {
        program.record.time = program.record.time.or(row.submitted);
    }
}

/// The person for a row that matches no one who submitted.
fn person_on_roster(row: &RosterRow, platform: Option<Platform>) -> Person {
    let id = row.ids().next();
    let owner = Owner {
        name: row.names.first().or(id).cloned().unwrap_or_default(),
        platform,
        id: id.cloned(),
        aliases: row.other_ids.clone(),
        feedback_folder: None,
    };
    let mut person = Person::new(owner, format!("row {}", row.index + 1));
    person.is_only_on_roster = true;
    person
}
