//! After a regrade: whose score changed, and on which tests.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::{Result, bail};
use serde::Serialize;

use super::csv::{score_cell, text_cell, write_rows};
use super::terminal::{Align, BOLD, DIM, GREEN, Line, PLAIN, RED, Screen, columns, cut_names};
use super::wording::{count, points};
use super::{Format, Options, json, markdown};
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::natural_order;

/// A verdict is null on the side that has no such result or test.
#[derive(Serialize)]
struct Change<'a> {
    student: &'a str,
    problem: &'a str,
    old_score: Option<f64>,
    new_score: Option<f64>,
    old_verdict: Option<Verdict>,
    new_verdict: Option<Verdict>,
    tests: Vec<TestChange<'a>>,
}

#[derive(Serialize)]
struct TestChange<'a> {
    name: &'a str,
    old_verdict: Option<Verdict>,
    new_verdict: Option<Verdict>,
}

/// Only the table, JSON, CSV and Markdown can say this.
pub fn changes(
    format: Format,
    new: &Document,
    old: &Document,
    options: &Options,
    out: &mut dyn Write,
) -> Result<()> {
    let changes = between(old, new);
    match format {
        Format::Table => table(&changes, &mut Screen::new(options, out))?,
        Format::Json => json::write(&BTreeMap::from([("changes", &changes)]), out)?,
        Format::Csv => {
            let header = [
                "student",
                "problem",
                "old_score",
                "new_score",
                "old_verdict",
                "new_verdict",
                "tests",
            ];
            let rows = [header.map(String::from).to_vec()]
                .into_iter()
                .chain(changes.iter().map(csv_row));
            write_rows(&rows.collect::<Vec<_>>(), b',', out)?;
        }
        Format::Markdown => {
            writeln!(out, "## {} changed\n", count(changes.len(), "score"))?;
            let row = |c: &Change| {
                vec![
                    c.student.into(),
                    c.problem.into(),
                    c.before(),
                    c.after(),
                    c.test_list(),
                ]
            };
            if !changes.is_empty() {
                markdown::table(
                    &["Student", "Problem", "Before", "After", "Tests"],
                    changes.iter().map(row),
                    out,
                )?;
            }
        }
        _ => bail!(
            "--since can be shown as a table, json, csv or markdown; choose one of them with --format"
        ),
    }
    Ok(())
}

/// Lines up the items of two lists by a key, as old and new.
fn paired<'a, T, K: Ord>(
    sides: [&'a [T]; 2],
    key: impl Fn(&'a T) -> K,
) -> BTreeMap<K, [Option<&'a T>; 2]> {
    let mut pairs = BTreeMap::new();
    for (side, items) in sides.into_iter().enumerate() {
        items
            .iter()
            .for_each(|item| pairs.entry(key(item)).or_insert([None; 2])[side] = Some(item));
    }
    pairs
}

fn between<'a>(old: &'a Document, new: &'a Document) -> Vec<Change<'a>> {
    let pairs = paired([&old.results, &new.results], |result| {
        (result.student.as_str(), result.problem.as_str())
    });
    let change = |((student, problem), pair): (_, [Option<&'a SubmissionResult>; 2])| {
        let [old_score, new_score] = pair.map(|result| result?.trusted_score());
        let [old_verdict, new_verdict] = pair.map(|result| Some(result?.verdict));
        let is_same = match (old_score, new_score) {
            (Some(old), Some(new)) => (old - new).abs() < 1e-9,
            _ => old_verdict == new_verdict && old_score == new_score,
        };
        let change = || Change {
            student,
            problem,
            old_score,
            new_score,
            old_verdict,
            new_verdict,
            tests: tests(pair),
        };
        (!is_same).then(change)
    };
    pairs.into_iter().filter_map(change).collect()
}

fn tests(pair: [Option<&SubmissionResult>; 2]) -> Vec<TestChange<'_>> {
    let [Some(old), Some(new)] = pair else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    for (name, pair) in paired([&old.tests, &new.tests], |test| &*test.name) {
        let [old_verdict, new_verdict] = pair.map(|test| Some(test?.verdict));
        changes.extend((old_verdict != new_verdict).then_some(TestChange {
            name,
            old_verdict,
            new_verdict,
        }));
    }
    changes.sort_by(|a, b| natural_order(a.name, b.name));
    changes
}

impl Change<'_> {
    fn before(&self) -> String {
        standing(self.old_verdict, self.old_score)
    }

    fn after(&self) -> String {
        standing(self.new_verdict, self.new_score)
    }

    fn test_list(&self) -> String {
        let entry = |test: &TestChange| {
            format!(
                "{}: {} → {}",
                test.name,
                standing(test.old_verdict, None),
                standing(test.new_verdict, None)
            )
        };
        self.tests.iter().map(entry).collect::<Vec<_>>().join(", ")
    }
}

fn standing(verdict: Option<Verdict>, score: Option<f64>) -> String {
    let score = score
        .map(|score| format!(" {}", points(score)))
        .unwrap_or_default();
    verdict.map_or("absent".into(), |verdict| format!("{verdict}{score}"))
}

fn csv_row(change: &Change) -> Vec<String> {
    let names = [change.student, change.problem].map(text_cell);
    let scores = [change.old_score, change.new_score].map(score_cell);
    let verdicts = [change.old_verdict, change.new_verdict]
        .map(|verdict| verdict.map_or("", Verdict::code).into());
    [names, scores, verdicts]
        .into_iter()
        .flatten()
        .chain([text_cell(&change.test_list().replace('→', "to"))])
        .collect()
}

fn table(changes: &[Change], screen: &mut Screen) -> io::Result<()> {
    let mut students: Vec<&str> = changes.iter().map(|change| change.student).collect();
    students.dedup();
    let names: BTreeMap<&str, String> = students
        .iter()
        .copied()
        .zip(cut_names(&students, screen.width / 3))
        .collect();
    let header = ["Student", "Problem", "Before", "After"]
        .map(|title| Line::new(BOLD, title))
        .to_vec();
    let row = |change: &Change| {
        let after = Line::new(
            if change.new_score > change.old_score {
                GREEN
            } else {
                RED
            },
            &change.after(),
        );
        vec![
            Line::plain(&names[change.student]),
            Line::plain(change.problem),
            Line::plain(&change.before()),
            after,
        ]
    };
    if !changes.is_empty() {
        let lines = screen.header(columns(
            [header]
                .into_iter()
                .chain(changes.iter().map(row))
                .collect(),
            &[Align::Left; 4],
            2,
        ))?;
        for (line, change) in lines.zip(changes) {
            screen.wrapped(line.then(Line::spaces(2)), DIM, &change.test_list())?;
        }
        screen.blank()?;
    }
    screen.paragraph(PLAIN, &format!("{} changed", count(changes.len(), "score")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{document, graded};
    use crate::results::Verdict::{Ac, Je, Tle, Wa};

    fn regrade(format: Format) -> String {
        let class = |results: &[(&str, Verdict)]| {
            document(
                results
                    .iter()
                    .map(|&(name, v)| graded(name, "sum", &[Ac, v])),
            )
        };
        let old = class(&[("ada", Wa), ("bo", Wa), ("cy", Je), ("di", Ac), ("ed", Je)]);
        let new = class(&[("ada", Ac), ("bo", Tle), ("cy", Wa), ("ed", Je)]);
        let mut out = Vec::new();
        changes(format, &new, &old, &Options::default(), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn only_changed_scores_are_listed_with_their_tests() {
        let rows = [
            "ada,sum,50,100,WA,AC,2: WA to AC",
            "cy,sum,,50,JE,WA,2: JE to WA",
            "di,sum,100,,AC,,",
        ];
        assert_eq!(
            regrade(Format::Csv).lines().skip(1).collect::<Vec<_>>(),
            rows
        );
        assert!(regrade(Format::Table).contains("ada      sum      WA 50   AC 100  2: WA → AC\n"));
        assert!(regrade(Format::Markdown).contains("| di | sum | AC 100 | absent |  |"));
        let json: serde_json::Value = serde_json::from_str(&regrade(Format::Json)).unwrap();
        assert_eq!(json["changes"][0]["tests"][0]["new_verdict"], "AC");
    }
}
