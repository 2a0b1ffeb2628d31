//! `--roster`: who is in the class, and which row of the teacher's gradebook is whose.

mod columns;
mod matching;
mod table;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Class;
use super::delivery::Who;
use super::people::Person;
use super::platform::{Platform, written_time};
use crate::results::{Gradebook, MissingReason};
use crate::text::{abbreviated_list, read_text};
use columns::{Column, Columns};

/// The reasons for the `MISSING` of someone who is only on the roster.

pub struct Roster {
    label: String,
    gradebook: Gradebook,
    /// The platform whose export it is.
    platform: Option<Platform>,
    entries: Vec<Entry>,
    warnings: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Entry {
    /// An index into the gradebook's rows.
    pub row: usize,
    /// The first is the one to show.
    pub names: Vec<String>,
    /// The id that a platform's file names hold.
    id: Option<String>,
    /// Logins, student numbers and e-mail addresses.
    pub other_ids: Vec<String>,
    submitted: Option<Timestamp>,
}

/// What the rows of a roster that was read before say of their students.
pub fn entries_of(gradebook: &Gradebook) -> Vec<Entry> {
    let columns = Columns::find(&gradebook.rows);
    gradebook
        .rows
        .iter()
        .enumerate()
        .filter_map(|(row, cells)| columns.entry(cells, row))
        .collect()
}

impl Roster {
    pub fn read(path: &Path, zone: &TimeZone) -> Result<Self> {
        let label = path.display().to_string();
        Self::parse(&read_text(path)?, label.clone(), zone)
            .with_context(|| format!("cannot use the roster {label}"))
    }

    fn parse(text: &str, label: String, zone: &TimeZone) -> Result<Self> {
        let (delimiter, rows) = table::split(text)?;
        let columns = Columns::find(&rows);
        let (mut entries, mut seen, mut undated) = (Vec::new(), HashSet::new(), Vec::new());
        for (row, cells) in rows
            .iter()
            .enumerate()
            .skip(columns.header_row.map_or(0, |header| header + 1))
        {
            let is_header_again = columns
                .header_row
                .is_some_and(|header| rows[header] == *cells);
            let Some(mut entry) = columns.entry(cells, row).filter(|_| !is_header_again) else {
                continue;
            };
            if let Some(written) = columns.cells(cells, Column::Submitted).next() {
                entry.submitted = written_time(written, zone);
                undated.extend(
                    entry
                        .submitted
                        .is_none()
                        .then(|| format!("{written:?} in row {}", row + 1)),
                );
            }
            // A student in two sections is listed twice. Without an id, two rows may be two people.
            let has_id = entry.id.is_some() || !entry.other_ids.is_empty();
            if !has_id
                || seen.insert((
                    entry.names.clone(),
                    entry.id.clone(),
                    entry.other_ids.clone(),
                ))
            {
                entries.push(entry);
            }
        }
        ensure!(
            !entries.is_empty(),
            "it lists no students; give a gradebook export as CSV, or one name on each line"
        );
        let unread = |first| {
            format!("{label}: times such as {first} are not used; write them as 2025-03-14 23:59")
        };
        let warnings = undated.first().map(unread).into_iter().collect();
        let gradebook = Gradebook {
            delimiter,
            header_row: columns.header_row,
            rows,
        };
        Ok(Self {
            label,
            gradebook,
            platform: columns.platform,
            entries,
            warnings,
        })
    }

    /// Gives people their rows, and adds a person for each row that is no one's.
    pub fn enrol(mut self, people: &mut Vec<Person>, class: &mut Class) {
        let warnings = &mut class.warnings;
        warnings.append(&mut self.warnings);
        let matches = matching::match_up(people, &self.entries, self.platform);
        let mut strangers = Vec::new();
        for (person, candidates) in people.iter().zip(&matches.candidates) {
            let rows: Vec<String> = candidates
                .iter()
                .take(5)
                .map(|&at| (self.entries[at].row + 1).to_string())
                .collect();
            let (name, label, rows) = (&person.who.name, &self.label, rows.join(" or "));
            match candidates[..] {
                [] => strangers.push(name.as_str()),
                [only]
                    if matches.owners[only]
                        .is_some_and(|owner| std::ptr::eq(&people[owner], person)) => {}
                [_] => warnings.push(format!(
                    "{name} is one of several who fit row {rows} of {label}; enter it by hand"
                )),
                _ => warnings.push(format!(
                    "{name} is ambiguous: row {rows} of {label}; enter the grade by hand"
                )),
            }
        }
        if !strangers.is_empty() {
            warnings.push(format!(
                "graded, but not on the roster {}: {}",
                self.label,
                abbreviated_list(&strangers, 20)
            ));
        }
        class.roster_fits_no_one = strangers.len() == people.len();
        let in_doubt = matches.in_doubt(people, &self.entries);
        for (at, (entry, owner)) in self.entries.into_iter().zip(matches.owners).enumerate() {
            match owner {
                Some(owner) => entry.join(&mut people[owner]),
                None => people.push(entry.into_absentee(self.platform, in_doubt.contains(&at))),
            }
        }
        class.gradebook = Some(self.gradebook);
    }
}

impl Entry {
    fn join(self, person: &mut Person) {
        person.gradebook_row = Some(self.row);
        person
            .who
            .aliases
            .extend(self.names.into_iter().chain(self.id).chain(self.other_ids));
        for (_, stamp) in person.work.submissions.values_mut() {
            stamp.time = stamp.time.or(self.submitted);
        }
    }

    /// A row that may be someone's who did hand in is not filled in, so that it gets no zero.
    fn into_absentee(self, platform: Option<Platform>, is_in_doubt: bool) -> Person {
        let id = self.id.or_else(|| self.other_ids.first().cloned());
        let name = self
            .names
            .first()
            .or(id.as_ref())
            .cloned()
            .unwrap_or_default();
        let who = Who {
            name,
            platform,
            id,
            aliases: self.other_ids,
            feedback_folder: None,
        };
        let origin = format!("row {}", self.row + 1);
        let gradebook_row = (!is_in_doubt).then_some(self.row);
        let mut person = Person {
            who,
            origin,
            gradebook_row,
            is_only_on_roster: true,
            ..Person::default()
        };
        person.work.troubles.push(if is_in_doubt {
            MissingReason::UncertainMatch
        } else {
            MissingReason::NothingSubmitted
        });
        person
    }
}
