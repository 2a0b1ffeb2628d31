//! A document's results as a grid: students down, problems across.

use std::collections::{BTreeMap, BTreeSet};

use crate::results::{Document, SubmissionResult};
use crate::text::natural_order;

pub struct Class<'a> {
    /// In natural order.
    pub problems: Vec<&'a str>,
    /// In natural order.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub student: &'a str,
    /// One for each problem. A shard or an interrupted run leaves gaps.
    pub cells: Vec<Option<&'a SubmissionResult>>,
}

impl<'a> Class<'a> {
    pub fn of(document: &'a Document) -> Self {
        let listed = document.problems.iter().map(|problem| &problem.name);
        let graded = document.results.iter().map(|result| &result.problem);
        // A problem with no results still leaves everyone's total open if the run was cut short.
        let names: BTreeSet<&str> = listed
            .filter(|_| document.incomplete)
            .chain(graded)
            .map(String::as_str)
            .collect();
        let mut problems = Vec::from_iter(names);
        problems.sort_by(|a, b| natural_order(a, b));

        let columns: BTreeMap<&str, usize> = problems.iter().copied().zip(0..).collect();
        let mut cells = BTreeMap::new();
        for result in &document.results {
            let row = cells
                .entry(result.student.as_str())
                .or_insert_with(|| vec![None; problems.len()]);
            row[columns[result.problem.as_str()]] = Some(result);
        }
        let mut rows: Vec<_> = cells
            .into_iter()
            .map(|(student, cells)| Row { student, cells })
            .collect();
        rows.sort_by(|a, b| natural_order(a.student, b.student));
        Self { problems, rows }
    }

    /// The results for the problem at `index`.
    pub fn column(&self, index: usize) -> impl Iterator<Item = &'a SubmissionResult> + Clone {
        self.rows.iter().filter_map(move |row| row.cells[index])
    }

    pub fn max_score(&self, index: usize) -> f64 {
        self.column(index)
            .map(|result| result.max_score)
            .fold(0.0, f64::max)
    }

    pub fn max_total(&self) -> f64 {
        (0..self.problems.len())
            .map(|index| self.max_score(index))
            .sum()
    }
}

impl<'a> Row<'a> {
    pub fn results(&self) -> impl Iterator<Item = &'a SubmissionResult> + Clone {
        self.cells.iter().flatten().copied()
    }

    /// `None` unless every problem has a score.
    pub fn total(&self) -> Option<f64> {
        self.cells.iter().map(|&cell| cell?.trusted_score()).sum()
    }
}
