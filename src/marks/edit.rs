//! Changes the rows of `marks.csv` as the marking page asks.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::apply::{Teams, source_digest};
use super::entries::Entries;
use super::sheet::Sheet;
use crate::results::{Document, Mark, SourceLine};

/// A new value for one item, or for the comment on one line.
#[derive(Deserialize)]
pub struct Edit {
    /// An index into the document's results.
    pub result: usize,
    item: String,
    line: Option<SourceLine>,
    /// As the marker typed it.
    points: String,
    comment: String,
    /// What the marker saw before. Without it, the edit is made only if there is no value yet.
    seen: Option<Mark>,
}

/// `document` must have the marks of the sheet's `entries`. A value that someone else has changed
/// since the marker saw it is an error.
pub fn apply_edits(
    sheet: &mut Sheet,
    entries: &Entries,
    document: &Document,
    edits: &[Edit],
) -> Result<()> {
    let teams = Teams::of(document);
    let (mut replaced, mut added) = (BTreeSet::new(), Vec::new());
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
        let is_edited = |mark: &Mark| mark.item == edit.item && mark.line == edit.line;
        let value_of = |mark: Option<&Mark>| {
            mark.map_or((None, None), |own| (own.points, own.comment.clone()))
        };
        if value_of(result.marks.iter().find(|own| is_edited(own))) != value_of(edit.seen.as_ref())
        {
            ensure!(
                edit.seen.is_none(),
                "this mark was changed elsewhere in the meantime, so yours is not saved"
            );
            continue;
        }
        let mut old = entries.of_result(result, teams.members(result));
        old.retain(|entry| is_edited(&entry.mark));
        // A row that names the team or a teammate stays theirs.
        let student = old.first().map_or(&*result.student, |entry| {
            sheet.cell(&sheet.rows[entry.row], "student")
        });
        let line = edit
            .line
            .as_ref()
            .map(|own| format!("{}:{}", own.file, own.number));
        let is_repeat = old
            .first()
            .is_some_and(|entry| replaced.contains(&entry.row));
        let is_blank = edit.points.trim().is_empty() && edit.comment.trim().is_empty();
        if !is_repeat && !is_blank {
            let position = old.first().map_or(sheet.rows.len(), |entry| entry.row);
            added.push((
                position,
                student.to_owned(),
                result,
                line.unwrap_or_default(),
                edit,
            ));
        }
        replaced.extend(old.iter().map(|entry| entry.row));
    }
    // Going from the end keeps the earlier indexes valid.
    for index in (0..=sheet.rows.len()).rev() {
        if replaced.contains(&index) {
            sheet.rows.remove(index);
        }
        for (_, student, result, line, edit) in added.iter().rev().filter(|own| own.0 == index) {
            let cells = [
                ("student", &**student),
                ("problem", &result.problem),
                ("item", &edit.item),
                ("points", edit.points.trim()),
                ("comment", edit.comment.trim()),
                ("line", line),
                ("source", &source_digest(result)),
            ];
            sheet.insert(index, &cells);
        }
    }
    Ok(())
}
