//! Draws, for `verify`, which tests catch which of the setter's wrong solutions.

use std::collections::HashMap;

use crate::report::terminal::style::{DIM, PLAIN};
use crate::report::terminal::{COLUMN_GAP, Line, Screen, Table};
use crate::report::wording::count;
use crate::results::{SubmissionResult, Verdict};
use crate::text::abbreviated_list;

/// The most rows of one matrix.
const MAX_ROWS: usize = 40;
/// The most tests that one row names.
const MAX_NAMED_TESTS: usize = 6;
/// The terminal columns that one solution takes, if its verdicts have three letters.
const SOLUTION_WIDTH: usize = 3 + COLUMN_GAP;

/// Tests that give each solution the same verdict. They share a row.
struct TestGroup<'a> {
    tests: Vec<&'a str>,
    /// One verdict for each solution.
    verdicts: Vec<Verdict>,
}

/// Whether some test catches the solution, which then has a column in the matrix.
pub fn is_caught(solution: &SubmissionResult) -> bool {
    solution.tests.iter().any(|test| catches(test.verdict))
}

fn catches(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::Je
}

/// Draws the solutions that are caught, numbered from 1. They get at most half the width of the
/// screen, so there may be several matrices.
pub fn draw(solutions: &[&SubmissionResult], screen: &mut Screen) {
    let mut caught = solutions.to_vec();
    caught.retain(|solution| is_caught(solution));
    let per_matrix = screen.width / 2 / SOLUTION_WIDTH;
    for (index, solutions) in caught.chunks(per_matrix).enumerate() {
        screen.blank_line();
        if index == 0 {
            screen.paragraph(DIM, "The tests that each numbered solution fails:");
        }
        draw_matrix(solutions, index * per_matrix + 1, screen);
    }
}

fn draw_matrix(solutions: &[&SubmissionResult], first_number: usize, screen: &mut Screen) {
    let groups = group_catching_tests(solutions);
    let (shown, omitted) = groups.split_at(groups.len().min(MAX_ROWS));

    let numbers = first_number..first_number + solutions.len();
    let mut titles: Vec<String> = numbers.map(|number| format!("#{number}")).collect();
    titles.push("Caught by".into());
    let mut table = Table::new(&titles);
    for group in shown {
        table.push(group.verdicts.iter().copied().map(cell));
    }
    for (line, group) in table.draw_titles(screen).into_iter().zip(shown) {
        let tests = abbreviated_list(&group.tests, MAX_NAMED_TESTS);
        screen.wrapped(line.with_spaces(COLUMN_GAP), PLAIN, tests);
    }

    let tests_in = |groups: &[TestGroup]| groups.iter().map(|group| group.tests.len()).sum();
    if !omitted.is_empty() {
        let more = count(tests_in(omitted), "more test");
        screen.paragraph(DIM, format!("and {more}; --format json has them all"));
    }
    let others = solutions[0].tests.len() - tests_in(&groups);
    if others > 0 {
        screen.paragraph(
            DIM,
            format!("No numbered solution here fails any other test ({others} in all)."),
        );
    }
}

/// Groups the tests that catch at least one of the solutions.
fn group_catching_tests<'a>(solutions: &[&'a SubmissionResult]) -> Vec<TestGroup<'a>> {
    let mut groups = Vec::new();
    let mut group_indexes = HashMap::new();
    for (index, test) in solutions[0].tests.iter().enumerate() {
        let runs = solutions.iter().map(|solution| solution.tests.get(index));
        let verdicts = runs.map(|run| run.map_or(Verdict::Skipped, |run| run.verdict));
        let verdicts: Vec<Verdict> = verdicts.collect();
        if !verdicts.iter().copied().any(catches) {
            continue;
        }
        let next = groups.len();
        let group = *group_indexes.entry(verdicts.clone()).or_insert(next);
        if group == next {
            let tests = Vec::new();
            groups.push(TestGroup { tests, verdicts });
        }
        groups[group].tests.push(&test.name);
    }
    groups
}

fn cell(verdict: Verdict) -> Line {
    match verdict {
        Verdict::Ac => Line::new(DIM, "·"),
        Verdict::Skipped => Line::default(),
        _ => Line::verdict(verdict),
    }
}
