//! What students may see of a result. Everything meant for them is rendered from this copy.

use std::collections::HashSet;

use crate::model::Verdict;
use crate::model::results::{Document, SubmissionResult, TestResult};

const OUR_FAULT: &str = "The grader could not grade this. The fault is not yours; please tell your teacher.";

/// A hidden test keeps only its name and verdict: even its time and memory could spell out its input.
pub fn for_students(result: &SubmissionResult, document: &Document) -> SubmissionResult {
    let problems = document.problems.iter().filter(|problem| problem.name == result.problem);
    let listed: HashSet<&str> =
        problems.flat_map(|problem| &problem.tests).filter(|test| test.hidden).map(|test| &*test.name).collect();
    let mut shown = result.clone();
    for test in shown.tests.iter_mut().filter(|test| test.hidden || listed.contains(&*test.name)) {
        let message = test.verdict.is_failure().then(|| "this test is hidden".into());
        *test = TestResult { hidden: true, ..TestResult::unmeasured(test.name.clone(), test.verdict, message) };
    }
    // The reason for a judge error may quote a checker or the reference, and so a test, before any has run.
    let has_secrets = !listed.is_empty() || shown.tests.iter().any(|test| test.hidden);
    if has_secrets && !matches!(result.verdict, Verdict::Ce | Verdict::Missing) {
        shown.message = None;
    }
    if result.verdict == Verdict::Je {
        shown.message = Some(shown.message.map_or(OUR_FAULT.into(), |cause| format!("{cause}\n{OUR_FAULT}")));
    }
    shown
}

/// Students can often read a CI job's reports. Those of `verify` are the setter's own.
pub fn for_ci(result: &SubmissionResult, document: &Document) -> SubmissionResult {
    if result.as_expected.is_some() { result.clone() } else { for_students(result, document) }
}
