//! Removes from a result what students may not see. Every report that students can read is
//! rendered from one of these copies.

use std::collections::HashSet;

use crate::results::{Document, SubmissionResult, TestResult, Verdict};

const JUDGE_ERROR_NOTICE: &str =
    "The grader could not grade this. The fault is not yours; please tell your teacher.";

/// As [`for_ci`], and without the cause of a judge error, which may quote the reference or the
/// checker.
pub fn for_students(result: &SubmissionResult, document: &Document) -> SubmissionResult {
    let mut redacted = for_ci(result, document);
    for test in &mut redacted.tests {
        if test.verdict == Verdict::Je {
            test.message = None;
            test.difference = None;
            test.evidence = None;
        }
    }
    // A doubt is for the teacher to settle, and its message may name classmates.
    redacted.review.clear();
    if redacted.verdict == Verdict::Je {
        redacted.message = Some(JUDGE_ERROR_NOTICE.into());
    }
    redacted
}

/// Removes the data of hidden tests, since students can often read a CI job's reports. The results
/// of `verify` stay whole, because they are the setter's own.
pub fn for_ci(result: &SubmissionResult, document: &Document) -> SubmissionResult {
    let mut redacted = result.clone();
    if result.is_solution() {
        return redacted;
    }
    let hidden_names = hidden_test_names(document, &result.problem);
    for test in &mut redacted.tests {
        if test.hidden || hidden_names.contains(&*test.name) {
            *test = name_and_verdict_only(test);
        } else if let Some(message) = test.student_message.take() {
            test.message = Some(message).filter(|text| !text.is_empty());
        }
    }
    // The cause of a judge error may quote a test even if none has run.
    let has_hidden_tests = !hidden_names.is_empty() || redacted.has_hidden_tests();
    if has_hidden_tests && !matches!(result.verdict, Verdict::Ce | Verdict::Missing) {
        redacted.message = None;
    }
    redacted
}

fn hidden_test_names<'a>(document: &'a Document, problem: &str) -> HashSet<&'a str> {
    let summaries = document.problems.iter();
    summaries
        .filter(|summary| summary.name == problem)
        .flat_map(|summary| &summary.tests)
        .filter(|test| test.hidden)
        .map(|test| &*test.name)
        .collect()
}

/// Only the teacher's hint is kept too. A program could leak its input even through its time and
/// memory.
fn name_and_verdict_only(test: &TestResult) -> TestResult {
    let mut redacted = TestResult::unmeasured(test.name.clone(), test.verdict, None);
    redacted.hidden = true;
    redacted.hint = test.hint.clone();
    redacted.check = test.check;
    if test.verdict.is_failure() {
        redacted.message = Some("this test is hidden".into());
    }
    redacted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{document, graded};
    use crate::results::Verdict::{Je, Wa};

    #[test]
    fn a_difference_is_withheld_wherever_the_message_is() {
        let mut result = graded("ada", "sum", &[Wa, Wa, Wa, Wa]);
        result.tests[1].hidden = true;
        result.tests[3].verdict = Je;
        let mut document = document([result]);
        let problems = r#"[{"name": "sum", "tests": [{"name": "3", "hidden": true}]}]"#;
        document.problems = serde_json::from_str(problems).unwrap();

        let check = |redacted: SubmissionResult, shown: [bool; 4]| {
            for (test, is_shown) in redacted.tests.iter().zip(shown) {
                let quotes_data = test.message.as_ref().is_some_and(|text| text.contains('7'));
                assert_eq!(quotes_data, is_shown, "{test:?}");
                assert_eq!(test.difference.is_some(), is_shown, "{test:?}");
            }
        };
        let result = &document.results[0];
        check(for_ci(result, &document), [true, false, false, true]);
        check(for_students(result, &document), [true, false, false, false]);
    }
}
