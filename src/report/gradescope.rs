//! The `results.json` of a Gradescope autograder. Its entries add up to the student's score.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::terminal::plain_text;
use super::wording::{INCOMPLETE, filled, lateness, meaning, reason};
use super::{hidden, json, show};
use crate::results::{Document, SubmissionResult, TestResult, Verdict};
use crate::text::{abbreviated_list, one_line, printable};

const SLACK: f64 = 1e-6;

#[derive(Serialize)]
struct Report {
    /// Without a score Gradescope asks the staff to look, which is what a judge error needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    visibility: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    max_score: f64,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

impl Entry {
    fn new(name: &str, score: Option<f64>, max_score: f64, passed: bool, output: &str) -> Self {
        let status = if passed { "passed" } else { "failed" };
        Self {
            name: one_line(name),
            score,
            max_score,
            status,
            output: printable(output.trim()),
            visibility: "visible",
        }
    }

    /// Gradescope's own `hidden` is for tests without points: it lets the total give their outcome away.
    fn hidden_if(self, is_hidden: bool) -> Self {
        Self {
            visibility: if is_hidden {
                "after_published"
            } else {
                "visible"
            },
            ..self
        }
    }
}

pub fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    let students: BTreeSet<&str> = document
        .results
        .iter()
        .map(|result| result.student.as_str())
        .collect();
    ensure!(
        students.len() <= 1,
        "--format gradescope is for one student, but these are the results of {}; choose one with --student",
        one_line(&abbreviated_list(&Vec::from_iter(students), 5))
    );
    let total: Option<f64> = document
        .results
        .iter()
        .map(SubmissionResult::trusted_score)
        .sum();
    let tests = document
        .results
        .iter()
        .flat_map(|result| entries(&hidden::for_students(result, document), document));
    let causes = document
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::Je)
        .map(|result| {
            let (name, cause) = (
                format!("{}: for the staff", result.problem),
                reason(&hidden::for_ci(result, document)),
            );
            Entry {
                visibility: "hidden",
                ..Entry::new(&name, None, 0.0, false, &cause)
            }
        });
    let report = Report {
        score: total
            .filter(|_| !document.incomplete)
            .map(|total| total + 0.0),
        output: notices(document)
            .iter()
            .map(|notice| one_line(notice) + "\n")
            .collect(),
        visibility: "visible",
        stdout_visibility: "hidden",
        tests: tests.chain(causes).collect(),
    };
    Ok(json::write(&report, out)?)
}

fn notices(document: &Document) -> Vec<String> {
    let mut notices = Vec::from_iter(document.incomplete.then(|| INCOMPLETE.to_string()));
    if document.has_judge_error() {
        notices.push("There is no score, because of a judge error. The fault is not yours; tell your teacher.".into());
    }
    let mut missing: Vec<&str> = match document.results.is_empty() {
        true => document
            .problems
            .iter()
            .map(|problem| problem.name.as_str())
            .collect(),
        false => Vec::new(),
    };
    missing.extend(
        document
            .results
            .iter()
            .filter(|r| r.verdict == Verdict::Missing)
            .map(|r| r.problem.as_str()),
    );
    notices.extend(
        document
            .results
            .is_empty()
            .then(|| "Nothing in this upload could be graded.".into()),
    );
    notices.extend(
        missing
            .iter()
            .map(|name| format!("No file was found for {name}: name your source after it.")),
    );
    notices.extend(
        document
            .unmatched
            .iter()
            .map(|file| format!("{} was not graded: {}", file.path, file.reason)),
    );
    notices
}

fn entries(result: &SubmissionResult, document: &Document) -> Vec<Entry> {
    let problem = &result.problem;
    let message = filled(&result.message).unwrap_or(meaning(result.verdict));
    let (Some(before), Some(score)) = (result.score_before_penalty(), result.trusted_score())
    else {
        return vec![Entry::new(
            &format!("{problem}: {}", meaning(Verdict::Je)),
            None,
            result.max_score,
            false,
            message,
        )];
    };
    let worths = worths(result, before, document);
    let mut entries = Vec::new();
    for (test, &worth) in result.tests.iter().zip(&worths) {
        let passed = test.verdict == Verdict::Ac;
        let output = if passed {
            String::new()
        } else {
            plain_text(|screen| show::detail(test, screen))
        };
        let entry = Entry::new(
            &format!("{problem}: {}", test.name),
            Some(earned(test, worth)),
            worth,
            passed,
            &output,
        );
        entries.push(entry.hidden_if(test.hidden));
    }
    let (rest, rest_worth) = remainder(result, before, &worths);
    if result.tests.is_empty() {
        let name = format!("{problem}: {}", meaning(result.verdict));
        entries.push(Entry::new(
            &name,
            Some(rest),
            rest_worth,
            result.verdict == Verdict::Ac,
            message,
        ));
    } else if rest.abs() > SLACK || rest_worth.abs() > SLACK {
        let name = format!("{problem}: groups of tests, and partly right answers");
        let entry = Entry::new(
            &name,
            Some(rest),
            rest_worth,
            rest >= rest_worth - SLACK,
            "",
        );
        entries.push(entry.hidden_if(result.tests.iter().any(|test| test.hidden)));
    }
    if let Some(late) = result.late.as_ref().filter(|_| score != before) {
        let entry = Entry::new(
            &format!("{problem}: late"),
            Some(score - before),
            0.0,
            false,
            &lateness(late, Some(score)),
        );
        entries.push(entry.hidden_if(result.tests.iter().any(|test| test.hidden)));
    }
    let explanation = result
        .explanation
        .as_ref()
        .map(|found| plain_text(|screen| show::explanation(found, screen)));
    if let Some(text) = explanation.filter(|text| !text.is_empty()) {
        entries.push(Entry::new(
            &format!("{problem}: why it fails"),
            Some(0.0),
            0.0,
            false,
            &text,
        ));
    }
    entries
}

/// What each test is worth by itself: nothing where only its group has points, or where its share is not known.
fn worths(result: &SubmissionResult, score: f64, document: &Document) -> Vec<f64> {
    let summary = document
        .problems
        .iter()
        .find(|problem| problem.name == result.problem);
    let listed: Option<HashMap<&str, f64>> = summary.map(|problem| {
        problem
            .tests
            .iter()
            .filter_map(|test| Some((&*test.name, test.points?)))
            .collect()
    });
    let worth = |test: &TestResult| match &listed {
        _ if test.verdict == Verdict::Partial => 0.0,
        Some(listed) => listed.get(&*test.name).copied().unwrap_or(0.0),
        None => result.max_score / result.tests.len() as f64,
    };
    let worths: Vec<f64> = result.tests.iter().map(worth).collect();
    let (rest, rest_worth) = remainder(result, score, &worths);
    if (-SLACK..=rest_worth + SLACK).contains(&rest) {
        worths
    } else {
        vec![0.0; worths.len()]
    }
}

fn earned(test: &TestResult, worth: f64) -> f64 {
    if test.verdict == Verdict::Ac {
        worth
    } else {
        0.0
    }
}

/// The score and the maximum that the tests' own points leave over.
fn remainder(result: &SubmissionResult, score: f64, worths: &[f64]) -> (f64, f64) {
    let by_tests: f64 = result
        .tests
        .iter()
        .zip(worths)
        .map(|(test, &worth)| earned(test, worth))
        .sum();
    (
        score - by_tests,
        result.max_score - worths.iter().sum::<f64>(),
    )
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::report::Format;
    use crate::report::fixtures::{class, document, graded, render};
    use crate::results::Verdict::{Ac, Partial, Wa};

    fn report(document: &Document) -> Value {
        serde_json::from_str(&render(Format::Gradescope, document)).unwrap()
    }

    fn field(report: &Value, name: &str) -> Value {
        report["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test[name].clone())
            .collect()
    }

    fn alone(student: &str) -> Document {
        let mut class = class();
        class.results.retain(|result| result.student == student);
        class
    }

    #[test]
    fn groups_and_partial_credit_add_up() {
        let mut result = graded("ada", "sum", &[Ac, Partial, Ac, Wa]);
        (result.score, result.tests[3].hidden) = (Some(35.0), true);
        let mut document = document([result]);
        let tests = json!([{"name": "1", "points": 20}, {"name": "2", "points": 30}, {"name": "3"}, {"name": "4"}]);
        document.problems =
            serde_json::from_value(json!([{"name": "sum", "tests": tests}])).unwrap();
        let report = report(&document);
        assert_eq!(field(&report, "score"), json!([20.0, 0.0, 0.0, 0.0, 15.0]));
        assert_eq!(
            field(&report, "max_score"),
            json!([20.0, 0.0, 0.0, 0.0, 80.0])
        );
        assert_eq!(field(&report, "visibility")[3], "after_published");
    }

    #[test]
    fn a_late_penalty_and_a_compile_error_add_up() {
        for (student, score) in [("ada", 200.0 / 3.0 + 80.0), ("bo", 50.0)] {
            let report = report(&alone(student));
            let sum = |name| {
                field(&report, name)
                    .as_array()
                    .unwrap()
                    .iter()
                    .flat_map(Value::as_f64)
                    .sum::<f64>()
            };
            assert!(
                (sum("score") - score).abs() < SLACK && (sum("max_score") - 200.0).abs() < SLACK,
                "{report}"
            );
            assert_eq!(report["score"], score);
        }
    }

    #[test]
    fn a_judge_error_is_no_zero_and_a_wrong_upload_is_explained() {
        let report = report(&alone("山田"));
        assert!(report.get("score").is_none() && report["tests"][1].get("score").is_none());
        assert!(
            !report["tests"][1].to_string().contains("JDK")
                && report["tests"][2].to_string().contains("JDK")
        );
        assert_eq!(report["tests"][2]["visibility"], "hidden");
        let output = report["output"].as_str().unwrap();
        assert!(
            ["judge error", "No file was found for maze", "notes.py"]
                .iter()
                .all(|part| output.contains(part))
        );
    }

    #[test]
    fn a_whole_class_is_refused() {
        assert!(
            write(&class(), &mut Vec::new())
                .unwrap_err()
                .to_string()
                .contains("--student")
        );
    }
}
