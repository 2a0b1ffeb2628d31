//! The `gradescope` format: the `results.json` of a Gradescope autograder, for one student.
//!
//! Gradescope shows a list of test cases, whose scores must add up to the student's score. So
//! besides a case for each test, there are cases for the points of groups and for a late penalty.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::report::format::ReportFormat;
use crate::report::hints::hints;
use crate::report::json_writer::write_json;
use crate::report::marks::mark_texts;
use crate::report::options::RenderOptions;
use crate::report::redact;
use crate::report::submission::{draw_explanation, draw_test};
use crate::report::terminal::plain_text;
use crate::report::wording::{
    INCOMPLETE, failure_reason, lateness, non_blank, not_graded, verdict_name,
};
use crate::results::{Document, SubmissionResult, TestResult, Verdict};
use crate::text::{abbreviated_list, one_line, printable};

pub const FORMAT: ReportFormat = ReportFormat {
    needs_all_results: true,
    allows_empty_class: true,
    is_written_early: true,
    ..ReportFormat::new(
        "gradescope",
        "An autograder's results.json, for one student",
        write,
    )
};

/// Scores that differ by at most this many points count as equal.
const SCORE_TOLERANCE: f64 = 1e-6;

const JUDGE_ERROR_NOTICE: &str = "Some of this work could not be graded, because of a judge error, \
    so this score is not final. The fault is not yours; tell your teacher.";
const UNFINISHED_NOTICE: &str = "The autograder ran out of time, or was stopped, so this score \
    counts only the tests that were finished. Unless your program is too slow, the fault is not \
    yours; tell your teacher.";

#[derive(Serialize)]
struct Report {
    /// Gradescope refuses results without a score, so even a judge error has the points so far.
    score: f64,
    output: String,
    visibility: Visibility,
    stdout_visibility: Visibility,
    tests: Vec<TestCase>,
}

#[derive(Serialize)]
struct TestCase {
    name: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    visibility: Visibility,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Visibility {
    Visible,
    /// Students see the case once grades are published. Hidden tests get this.
    AfterPublished,
    /// Students never see the case. It suits only cases without points, since the total would give
    /// their outcome away.
    Hidden,
}

impl TestCase {
    /// A visible case that failed and has no points.
    fn new(result: &SubmissionResult, name: &str, output: &str) -> Self {
        Self {
            name: one_line(&format!("{}: {name}", result.problem)),
            score: 0.0,
            max_score: 0.0,
            status: "failed",
            output: printable(output.trim()),
            visibility: Visibility::Visible,
        }
    }

    fn scored(mut self, score: f64, max_score: f64) -> Self {
        self.score = score;
        self.max_score = max_score;
        self
    }

    fn passed_if(mut self, condition: bool) -> Self {
        self.status = if condition { "passed" } else { "failed" };
        self
    }

    fn withheld_if(mut self, condition: bool) -> Self {
        if condition {
            self.visibility = Visibility::AfterPublished;
        }
        self
    }
}

fn write(document: &Document, _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    let results = &document.results;
    let students: BTreeSet<&str> = results.iter().map(|result| &*result.student).collect();
    ensure!(
        students.len() <= 1,
        "--format gradescope is for one student, but these are the results of {}; choose one with \
         --student",
        one_line(&abbreviated_list(&Vec::from_iter(students), 5))
    );
    let mut cases = Vec::new();
    for result in results {
        let redacted = redact::for_students(result, document);
        let weight = document.weight_of(&result.problem);
        cases.extend(
            cases_with_marks(redacted, document)
                .into_iter()
                .map(|case| {
                    let (score, max_score) = (case.score * weight, case.max_score * weight);
                    case.scored(score, max_score)
                }),
        );
    }
    for result in document.with_verdict(Verdict::Je) {
        let cause = failure_reason(&redact::for_ci(result, document));
        let mut case = TestCase::new(result, "for the staff", &cause);
        case.visibility = Visibility::Hidden;
        cases.push(case);
    }
    let notices = notices(document);
    let report = Report {
        score: results
            .iter()
            .map(|own| shown_score(own) * document.weight_of(&own.problem))
            .fold(0.0, |a, b| a + b),
        output: notices.iter().map(|text| one_line(text) + "\n").collect(),
        visibility: Visibility::Visible,
        stdout_visibility: Visibility::Hidden,
        tests: cases,
    };
    Ok(write_json(&report, out)?)
}

fn shown_score(result: &SubmissionResult) -> f64 {
    let score = result.score_unless_judge_error();
    score.or(result.score_so_far).unwrap_or(0.0)
}

/// The lines that Gradescope shows above the cases.
fn notices(document: &Document) -> Vec<String> {
    let mut notices = Vec::new();
    if document.incomplete {
        notices.push(INCOMPLETE.into());
    }
    if document.results.iter().any(|result| result.unfinished) {
        notices.push(UNFINISHED_NOTICE.into());
    }
    if document.with_verdict(Verdict::Je).any(has_other_error) {
        notices.push(JUDGE_ERROR_NOTICE.into());
    }
    let no_file = |problem| format!("No file was found for {problem}: name your source after it.");
    if document.results.is_empty() {
        notices.push("Nothing in this upload could be graded.".into());
        for problem in &document.problems {
            notices.push(no_file(&problem.name));
        }
    }
    for result in document.with_verdict(Verdict::Missing) {
        notices.push(no_file(&result.problem));
    }
    notices.extend(document.unmatched.iter().map(not_graded));
    notices
}

/// Whether a judge error has a cause other than the end of the run.
fn has_other_error(result: &SubmissionResult) -> bool {
    !result.unfinished || result.tests.iter().any(|test| test.verdict == Verdict::Je)
}

/// The cases of the tests alone, and then one for all that was given by hand.
fn cases_with_marks(mut result: SubmissionResult, document: &Document) -> Vec<TestCase> {
    if result.marks.is_empty() {
        return submission_cases(&result, document);
    }
    let (score, max_points): (_, f64) = (
        shown_score(&result),
        result.marks.iter().filter_map(|mark| mark.max_points).sum(),
    );
    let by_hand = TestCase::new(&result, "marked by hand", &mark_texts(&result).join("\n"));
    let by_hand = by_hand.passed_if(!result.awaits_marks());
    let penalty = result
        .late
        .as_ref()
        .map_or(0.0, |late| late.penalty_percent);
    result.score = result.test_score.map(|own| own * (100.0 - penalty) / 100.0);
    if let Some(late) = &mut result.late {
        late.score_before = result.test_score;
    }
    result.max_score -= max_points;
    result.marks.clear();
    let mut cases = submission_cases(&result, document);
    // Adding zero turns the -0 of an empty sum into 0.
    cases.push(by_hand.scored(score - shown_score(&result), max_points + 0.0));
    cases
}

fn submission_cases(result: &SubmissionResult, document: &Document) -> Vec<TestCase> {
    let message = non_blank(&result.message).unwrap_or(verdict_name(result.verdict));
    let score = shown_score(result);
    let full_score = result.score_before_penalty().unwrap_or(score);
    let mut cases = if result.tests.is_empty() {
        let case = TestCase::new(result, verdict_name(result.verdict), message);
        let case = case.scored(full_score, result.max_score);
        vec![case.passed_if(result.verdict == Verdict::Ac)]
    } else {
        test_cases(result, full_score, document)
    };
    if score != full_score
        && let Some(lateness) = lateness(result)
    {
        let case = TestCase::new(result, "late", &lateness).scored(score - full_score, 0.0);
        cases.push(case.withheld_if(result.has_hidden_tests()));
    }
    // The case of a hidden test is withheld, but its hint is not.
    for hint in hints(result.tests.iter().filter(|test| test.hidden)) {
        cases.push(TestCase::new(result, "hint", &hint));
    }
    if let Some(explanation) = &result.explanation {
        let text = plain_text(|screen| draw_explanation(explanation, screen));
        if !text.is_empty() {
            cases.push(TestCase::new(result, "why it fails", &text).scored(0.0, 0.0));
        }
    }
    cases
}

/// A case for each test, and one for the part of `score` that belongs to no single test.
fn test_cases(result: &SubmissionResult, score: f64, document: &Document) -> Vec<TestCase> {
    let test_points = test_points(result, score, document);
    let mut cases = Vec::new();
    for (test, &points) in result.tests.iter().zip(&test_points) {
        let passed = test.verdict == Verdict::Ac;
        let output = match test.verdict {
            Verdict::Ac => String::new(),
            Verdict::Je => "This test could not be judged. The fault is not yours.".into(),
            Verdict::Skipped if result.unfinished => "This test was not run.".into(),
            _ => plain_text(|screen| draw_test(test, screen)),
        };
        let case = TestCase::new(result, &test.name, &output).scored(earned(test, points), points);
        cases.push(case.passed_if(passed).withheld_if(test.hidden));
    }
    let (rest, max_rest) = remainder(result, score, &test_points);
    if rest.abs() > SCORE_TOLERANCE || max_rest.abs() > SCORE_TOLERANCE {
        let case = TestCase::new(result, "groups of tests, and partly right answers", "")
            .scored(rest, max_rest)
            .passed_if(rest >= max_rest - SCORE_TOLERANCE)
            .withheld_if(result.has_hidden_tests());
        cases.push(case);
    }
    cases
}

/// What each test is worth by itself. That is nothing if only its group has points, if its share of
/// them is not known, or if the tests' points contradict `score`.
fn test_points(result: &SubmissionResult, score: f64, document: &Document) -> Vec<f64> {
    let listed: Option<HashMap<&str, f64>> = document.problem(&result.problem).map(|problem| {
        let tests = problem.tests.iter();
        let with_points = tests.filter_map(|test| Some((&*test.name, test.points?)));
        with_points.collect()
    });
    let points_of = |test: &TestResult| match &listed {
        _ if test.verdict == Verdict::Partial => 0.0,
        Some(listed) => listed.get(&*test.name).copied().unwrap_or(0.0),
        None => result.max_score / result.tests.len() as f64,
    };
    let mut test_points: Vec<f64> = result.tests.iter().map(points_of).collect();
    let (rest, max_rest) = remainder(result, score, &test_points);
    if !(-SCORE_TOLERANCE..=max_rest + SCORE_TOLERANCE).contains(&rest) {
        test_points.fill(0.0);
    }
    test_points
}

fn earned(test: &TestResult, points: f64) -> f64 {
    match test.verdict {
        Verdict::Ac => points,
        _ => 0.0,
    }
}

/// What is left of the score, and of the maximum, after the tests' own points.
fn remainder(result: &SubmissionResult, score: f64, test_points: &[f64]) -> (f64, f64) {
    let tests = result.tests.iter().zip(test_points);
    let earned: f64 = tests.map(|(test, &points)| earned(test, points)).sum();
    let possible: f64 = test_points.iter().sum();
    (score - earned, result.max_score - possible)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::report::fixtures::{assert_contains, class, document, graded, render};
    use crate::results::Verdict::{Ac, Partial, Wa};

    fn report(document: &Document) -> Value {
        serde_json::from_str(&render(FORMAT, document)).unwrap()
    }

    fn report_for(student: &str) -> Value {
        let mut class = class();
        class.results.retain(|result| result.student == student);
        report(&class)
    }

    /// The values of a numeric field in all the cases.
    fn numbers(report: &Value, field: &str) -> Vec<f64> {
        let cases = report["tests"].as_array().unwrap().iter();
        cases.map(|case| case[field].as_f64().unwrap()).collect()
    }

    #[test]
    fn groups_and_partial_credit_add_up() {
        let mut result = graded("ada", "sum", &[Ac, Partial, Ac, Wa]);
        result.score = Some(35.0);
        result.tests[3].hidden = true;
        let mut document = document([result]);
        let problems = json!([{"name": "sum", "tests": [
            {"name": "1", "points": 20}, {"name": "2", "points": 30}, {"name": "3"}, {"name": "4"},
        ]}]);
        document.problems = serde_json::from_value(problems).unwrap();

        let report = report(&document);
        assert_eq!(numbers(&report, "score"), [20.0, 0.0, 0.0, 0.0, 15.0]);
        assert_eq!(numbers(&report, "max_score"), [20.0, 0.0, 0.0, 0.0, 80.0]);
        assert_eq!(report["tests"][3]["visibility"], "after_published");
    }

    #[test]
    fn a_late_penalty_and_a_compile_error_add_up() {
        for (student, score) in [("ada", 200.0 / 3.0 + 80.0), ("bo", 50.0)] {
            let report = report_for(student);
            assert_eq!(report["score"], score);
            for (field, expected) in [("score", score), ("max_score", 200.0)] {
                let sum: f64 = numbers(&report, field).iter().sum();
                assert!((sum - expected).abs() < SCORE_TOLERANCE, "{report}");
            }
        }
    }

    #[test]
    fn a_judge_error_has_a_score_and_a_wrong_upload_is_explained() {
        let report = report_for("山田");
        let for_student = &report["tests"][1];
        let for_staff = &report["tests"][2];
        assert!(report["score"] == 0.0 && for_student["score"] == 0.0);
        assert!(!for_student.to_string().contains("JDK"));
        assert!(for_staff.to_string().contains("JDK"));
        assert_eq!(for_staff["visibility"], "hidden");
        let notices = [
            "judge error",
            "not yours",
            "No file was found for maze",
            "notes.py",
        ];
        assert_contains(report["output"].as_str().unwrap(), &notices);
    }

    #[test]
    fn a_whole_class_is_refused() {
        let error = write(&class(), &RenderOptions::default(), &mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains("--student"));
    }
}
