//! Changes the rows of `marks.csv` as the marking page asks.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::entries::{Entries, Entry, have_several_addressees};
use super::row::Addressee;
use super::sheet::Sheet;
use crate::results::{Document, Mark, SourceLine, SubmissionResult};

/// A new value for one item, or for the comment on one line.
#[derive(Deserialize)]
pub struct Edit {
    /// An index into the document's results.
    result: usize,
    item: String,
    line: Option<SourceLine>,
    /// As the marker typed it.
    points: String,
    comment: String,
    /// It is not for the student's teammates.
    #[serde(default)]
    alone: bool,
    /// What the marker saw before. Without it, the edit is made only if there is no value yet.
    seen: Option<Mark>,
}

/// The cells of a new row, each with its column's title.
type NewRow = [(&'static str, String); 8];

/// `document` must have the marks of the sheet's `entries`. A value that someone else has changed
/// since the marker saw it is an error.
pub fn apply_edits(
    sheet: &mut Sheet,
    entries: &Entries,
    document: &Document,
    edits: &[Edit],
) -> Result<()> {
    let mut removed = BTreeSet::new();
    let mut added: BTreeMap<usize, Vec<NewRow>> = BTreeMap::new();
    for edit in edits {
        let result = document
            .results
            .get(edit.result)
            .context("there is no such result; reload the page")?;
        ensure!(
            document.problem(&result.problem).is_some(),
            "{} cannot be read; correct it, and start again",
            result.problem
        );
        let current = result.marks.iter().find(|mark| edit.concerns(mark));
        match (
            value_of(current) == value_of(edit.seen.as_ref()),
            &edit.seen,
        ) {
            (true, _) => {}
            (false, None) => continue,
            (false, Some(_)) => bail!("this mark was changed elsewhere in the meantime"),
        }
        let mut old = entries.of_result(result);
        old.retain(|entry| edit.concerns(&entry.mark));
        // Where a team's members have rows that differ, none of the others' is replaced.
        let is_alone = |entry: &&Entry| matches!(entry.addressee, Addressee::StudentAlone(_));
        let alone = edit.alone || have_several_addressees(&old) || old.iter().any(is_alone);
        old.retain(|entry| !alone || is_alone(entry));
        // A row that names the team or a teammate stays theirs.
        let first = old.first().map(|entry| entry.row);
        let student = first.map_or(&*result.student, |row| {
            sheet.cell(&sheet.rows[row], "student")
        });
        let is_blank = edit.points.trim().is_empty() && edit.comment.trim().is_empty();
        if !is_blank && first.is_none_or(|row| !removed.contains(&row)) {
            added
                .entry(first.unwrap_or(sheet.rows.len()))
                .or_default()
                .push(edit.to_row(student, alone, result));
        }
        removed.extend(old.iter().map(|entry| entry.row));
    }
    // Going from the end keeps the earlier indexes valid.
    for index in (0..=sheet.rows.len()).rev() {
        if removed.contains(&index) {
            sheet.rows.remove(index);
        }
        for row in added.get(&index).into_iter().flatten().rev() {
            sheet.insert(index, row);
        }
    }
    Ok(())
}

impl Edit {
    fn concerns(&self, mark: &Mark) -> bool {
        mark.item == self.item && mark.line == self.line
    }

    fn to_row(&self, student: &str, alone: bool, result: &SubmissionResult) -> NewRow {
        let line = self
            .line
            .as_ref()
            .map(|line| format!("{}:{}", line.file, line.number));
        [
            ("student", student.into()),
            ("problem", result.problem.clone()),
            ("item", self.item.clone()),
            ("points", self.points.trim().into()),
            ("comment", self.comment.trim().into()),
            ("line", line.unwrap_or_default()),
            ("alone", if alone { "yes" } else { "" }.into()),
            ("source", result.source_digest()),
        ]
    }
}

fn value_of(mark: Option<&Mark>) -> (Option<f64>, Option<&String>) {
    mark.map_or((None, None), |mark| (mark.points, mark.comment.as_ref()))
}
