//! What students may see of a result. Everything that they can read is rendered from one of these copies.

use std::collections::HashSet;

use crate::results::{Document, SubmissionResult, TestResult, Verdict};

const OUR_FAULT: &str =
    "The grader could not grade this. The fault is not yours; please tell your teacher.";

/// As [`for_ci`], and without the cause of a judge error, which may quote the reference or the checker.
pub fn for_students(result: &SubmissionResult, document: &Document) -> SubmissionResult {
    let mut shown = for_ci(result, document);
    for test in shown
        .tests
        .iter_mut()
        .filter(|test| test.verdict == Verdict::Je)
    {
        (test.message, test.evidence) = (None, None);
    }
    if shown.verdict == Verdict::Je {
        shown.message = Some(OUR_FAULT.into());
    }
    shown
}

/// Students can often read a CI job's reports, but those of `verify` are the setter's own.
///
/// A hidden test keeps only its name and verdict: even its time and memory could spell out its input.
pub fn for_ci(result: &SubmissionResult, document: &Document) -> SubmissionResult {
    let mut shown = result.clone();
    if result.as_expected.is_some() {
        return shown;
    }
    let problems = document
        .problems
        .iter()
        .filter(|problem| problem.name == result.problem);
    let listed: HashSet<&str> = problems
        .flat_map(|problem| &problem.tests)
        .filter(|test| test.hidden)
        .map(|test| &*test.name)
        .collect();
    for test in shown
        .tests
        .iter_mut()
        .filter(|test| test.hidden || listed.contains(&*test.name))
    {
        let message = test
            .verdict
            .is_failure()
            .then(|| "this test is hidden".into());
        *test = TestResult {
            hidden: true,
            ..TestResult::unmeasured(test.name.clone(), test.verdict, message)
        };
    }
    // The cause of a judge error may quote a test even if none has run.
    let has_secrets = !listed.is_empty() || shown.tests.iter().any(|test| test.hidden);
    if has_secrets && !matches!(result.verdict, Verdict::Ce | Verdict::Missing) {
        shown.message = None;
    }
    shown
}
