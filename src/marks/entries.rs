//! The rows of `marks.csv` by what they are for, and the choice of those that count for a result.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, anyhow};

use super::row::{Addressee, RowMeaning, RowReader};
use super::scope::{Scope, Teams};
use super::sheet::Sheet;
use crate::results::{ADJUST, Mark, SubmissionResult};
use crate::text::abbreviated_list;

const MAX_NAMED_LINES: usize = 10;

pub struct Entry {
    /// The index of its row in the sheet.
    pub row: usize,
    pub addressee: Addressee,
    pub mark: Mark,
    /// The digest of the source that was marked, or an empty text.
    pub source: String,
}

#[derive(Default)]
pub struct Entries {
    by_problem: HashMap<String, HashMap<Addressee, Vec<Entry>>>,
    teams: Teams,
    /// Names the rows of students who are unknown, if only a part of the class is known.
    pub warning: Option<String>,
}

impl Entries {
    /// A row that is not understood is an error.
    pub fn read(sheet: &Sheet, scope: &Scope) -> Result<Self> {
        let reader = RowReader::new(sheet, scope);
        let mut entries = Self {
            teams: scope.teams.clone(),
            ..Self::default()
        };
        let mut unknown = Vec::new();
        for (index, row) in sheet.rows.iter().enumerate() {
            let error = |cause: String| anyhow!(sheet.error_at(row.line, &cause));
            match reader.read(row).map_err(error)? {
                RowMeaning::Nothing => {}
                RowMeaning::UnknownStudent => unknown.push(row.line.to_string()),
                RowMeaning::Mark {
                    problem,
                    addressee,
                    mark,
                } => {
                    let entry = Entry {
                        row: index,
                        addressee,
                        mark,
                        source: sheet.cell(row, "source").into(),
                    };
                    entries.add(problem, entry, sheet).map_err(error)?;
                }
            }
        }
        let lines = abbreviated_list(
            &Vec::from_iter(unknown.iter().map(String::as_str)),
            MAX_NAMED_LINES,
        );
        let warning = format!(
            "{}: these lines name no one in this part of the class, and are passed over: {lines}",
            sheet.path.display()
        );
        entries.warning = (!unknown.is_empty()).then_some(warning);
        Ok(entries)
    }

    fn add(&mut self, problem: &str, entry: Entry, sheet: &Sheet) -> Result<(), String> {
        let of_problem = self.by_problem.entry(problem.into()).or_default();
        let earlier = of_problem.entry(entry.addressee.clone()).or_default();
        let Mark { item, points, .. } = &entry.mark;
        let differs = |other: &&Entry| {
            other.mark.item == *item
                && other
                    .mark
                    .points
                    .is_some_and(|given| Some(given) != *points)
        };
        if points.is_some()
            && item != ADJUST
            && let Some(other) = earlier.iter().find(differs)
        {
            let line = sheet.rows[other.row].line;
            return Err(format!(
                "line {line} gives other points for `{item}`; remove one of the two"
            ));
        }
        earlier.push(entry);
        Ok(())
    }

    pub fn mention(&self, problem: &str) -> bool {
        self.by_problem.contains_key(problem)
    }

    /// The entries that count for a result, in the order of their rows. For each item, a student's own
    /// points win over the team's, which win over a teammate's. Comments without points all count.
    pub fn of_result(&self, result: &SubmissionResult) -> Vec<&Entry> {
        let Some(of_problem) = self.by_problem.get(&result.problem) else {
            return Vec::new();
        };
        let teammates = self
            .teams
            .members(result)
            .iter()
            .filter(|name| **name != result.student);
        let mut entries: Vec<&Entry> = Vec::new();
        for addressees in [
            vec![Addressee::StudentAlone(result.student.clone())],
            vec![Addressee::Student(result.student.clone())],
            Vec::from_iter(result.team.clone().map(Addressee::Team)),
            Vec::from_iter(teammates.cloned().map(Addressee::Student)),
        ] {
            let marked = entries.iter().filter(|entry| entry.mark.points.is_some());
            let marked = BTreeSet::from_iter(marked.map(|entry| entry.mark.item.clone()));
            let more = addressees
                .iter()
                .filter_map(|addressee| of_problem.get(addressee))
                .flatten();
            entries.extend(more.filter(|entry| !marked.contains(&entry.mark.item)));
        }
        entries.sort_by_key(|entry| entry.row);
        entries
    }
}

pub fn have_several_addressees(entries: &[&Entry]) -> bool {
    entries
        .iter()
        .any(|entry| entry.addressee != entries[0].addressee)
}
