//! Arranges a document's results as a grid, with a row for each student and a column for each
//! problem.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::results::{Document, SubmissionResult};
use crate::text::natural_order;

pub struct ClassGrid<'a> {
    /// The problems' names, in natural order.
    pub problems: Vec<&'a str>,
    /// The students' rows, in natural order of their names.
    pub rows: Vec<StudentRow<'a>>,
    /// Each problem's factor in a total.
    weights: Rc<[f64]>,
}

pub struct StudentRow<'a> {
    pub student: &'a str,
    /// One cell for each problem. A shard or an interrupted run leaves some empty.
    pub cells: Vec<Option<&'a SubmissionResult>>,
    weights: Rc<[f64]>,
}

impl<'a> ClassGrid<'a> {
    pub fn new(document: &'a Document) -> Self {
        let results = &document.results;
        let mut names: BTreeSet<&str> = results.iter().map(|result| &*result.problem).collect();
        // After an interruption, a problem with no results must still leave every total unknown.
        if document.incomplete {
            names.extend(document.problems.iter().map(|problem| &*problem.name));
        }
        let mut problems = Vec::from_iter(names);
        problems.sort_by(|a, b| natural_order(a, b));

        let columns: BTreeMap<&str, usize> = problems.iter().copied().zip(0..).collect();
        let weights = Rc::<[f64]>::from_iter(problems.iter().map(|name| document.weight_of(name)));
        let mut rows = BTreeMap::new();
        for result in results {
            let student = result.student.as_str();
            let row = rows.entry(student).or_insert_with(|| StudentRow {
                student,
                cells: vec![None; problems.len()],
                weights: Rc::clone(&weights),
            });
            row.cells[columns[result.problem.as_str()]] = Some(result);
        }
        let mut rows = Vec::from_iter(rows.into_values());
        rows.sort_by(|a, b| natural_order(a.student, b.student));
        Self {
            problems,
            rows,
            weights,
        }
    }

    pub fn students(&self) -> Vec<&'a str> {
        self.rows.iter().map(|row| row.student).collect()
    }

    /// Every result, row by row.
    pub fn results(&self) -> impl Iterator<Item = &'a SubmissionResult> {
        self.rows.iter().flat_map(StudentRow::results)
    }

    /// The results for the problem with this index.
    pub fn column(&self, problem: usize) -> impl Iterator<Item = &'a SubmissionResult> {
        self.rows.iter().filter_map(move |row| row.cells[problem])
    }

    /// The totals of the students who have one.
    pub fn totals(&self) -> Vec<f64> {
        self.rows.iter().filter_map(StudentRow::total).collect()
    }

    pub fn max_score(&self, problem: usize) -> f64 {
        let max_scores = self.column(problem).map(|result| result.max_score);
        max_scores.fold(0.0, f64::max)
    }

    pub fn max_total(&self) -> f64 {
        let problems = 0..self.problems.len();
        problems
            .map(|problem| self.max_score(problem) * self.weights[problem])
            .sum()
    }
}

impl<'a> StudentRow<'a> {
    pub fn results(&self) -> impl Iterator<Item = &'a SubmissionResult> {
        self.cells.iter().flatten().copied()
    }

    /// The weighted sum of the scores, or `None` unless every problem has a score.
    pub fn total(&self) -> Option<f64> {
        self.cells
            .iter()
            .zip(&*self.weights)
            .map(|(&cell, weight)| Some(cell?.score_unless_judge_error()? * weight))
            .sum()
    }

    pub fn awaits_marks(&self) -> bool {
        self.results().any(SubmissionResult::awaits_marks)
    }

    /// Converts each cell. An empty one gives the default value, such as the empty string.
    pub fn map_cells<T: Default>(&self, convert: impl Fn(&SubmissionResult) -> T) -> Vec<T> {
        let convert = |cell: &Option<_>| cell.map(&convert).unwrap_or_default();
        self.cells.iter().map(convert).collect()
    }
}
