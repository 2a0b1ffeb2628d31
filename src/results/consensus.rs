//! Warns where most of the class gives the same rejected answer, since the expected output may be
//! what is wrong.

use std::collections::BTreeMap;

use super::document::Document;
use super::strictness::strictness_warnings;
use super::test_result::TestResult;
use crate::text::{abbreviated_list, natural_order, one_line, shorten};

/// The fewest students who must agree. Two who agree may simply have worked together.
const MIN_AGREEING_STUDENTS: usize = 3;
/// The most tests that one warning names.
const MAX_NAMED_TESTS: usize = 5;
/// The most characters of a test's message that a warning quotes.
const MAX_MESSAGE_CHARS: usize = 80;

/// Replaces the document's consensus warnings with those that hold for its present results.
pub fn refresh_consensus_warnings(document: &mut Document) {
    document.warnings = document.warnings_except_consensus().cloned().collect();
    let warnings = consensus_warnings(document);
    document.warnings.extend_from_slice(&warnings);
    document.consensus_warnings = warnings;
}

/// One warning for each problem that has a test on which over half of the students who ran it
/// print the same wrong answer, and one for each whose comparison may be too strict.
pub fn consensus_warnings(document: &Document) -> Vec<String> {
    let mut runs: BTreeMap<&str, BTreeMap<&str, Vec<&TestResult>>> = BTreeMap::new();
    for result in &document.results {
        if result.is_solution() {
            continue;
        }
        let runs_by_test = runs.entry(&result.problem).or_default();
        for test in result.tests.iter().filter(|test| test.verdict.is_judged()) {
            runs_by_test.entry(&test.name).or_default().push(test);
        }
    }

    let mut warnings = Vec::new();
    for (problem, runs_by_test) in runs {
        let test_runs = runs_by_test.into_values();
        let mut tests = Vec::from_iter(test_runs.filter_map(|runs| describe_consensus(&runs)));
        if tests.is_empty() {
            continue;
        }
        tests.sort_by(|a, b| natural_order(a, b));
        let tests: Vec<&str> = tests.iter().map(String::as_str).collect();
        warnings.push(format!(
            "{problem}: most of the class agrees on an answer that is rejected, so check the \
             expected output of {}",
            abbreviated_list(&tests, MAX_NAMED_TESTS)
        ));
    }
    warnings.extend(strictness_warnings(&document.results));
    warnings
}

/// Describes the wrong answer that most of these runs of one test share, if there is one.
fn describe_consensus(runs: &[&TestResult]) -> Option<String> {
    let mut runs_by_answer: BTreeMap<_, Vec<&TestResult>> = BTreeMap::new();
    for &run in runs {
        if let Some(answer) = run.wrong_answer()
            && answer.digest.is_some()
        {
            runs_by_answer.entry(answer).or_default().push(run);
        }
    }
    let majority = runs_by_answer.into_values().max_by_key(Vec::len)?;
    let agreeing = majority.len();
    if agreeing < MIN_AGREEING_STUDENTS || agreeing * 2 <= runs.len() {
        return None;
    }
    // An empty output is no answer, so it casts no doubt on the test.
    if majority.iter().any(|run| printed_nothing(run)) {
        return None;
    }

    let test = majority[0];
    let mut details = format!("{agreeing} of {} agree", runs.len());
    if let Some(message) = &test.message
        && !test.hidden
    {
        details += &format!("; {}", shorten(&one_line(message), MAX_MESSAGE_CHARS));
    }
    Some(format!("test {} ({details})", test.name))
}

fn printed_nothing(test: &TestResult) -> bool {
    let output = test.evidence.as_ref().map(|evidence| &evidence.actual);
    output.is_some_and(|output| output.lines_before == 0 && output.text.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Verdict::{self, Ac, Tle, Wa};
    use crate::results::{Difference, SubmissionResult};

    /// Each student runs one test. Those with `WA` print the same answer, each on another line.
    fn class(verdicts: &[Verdict]) -> Document {
        let mut class = Document::default();
        for (line, &verdict) in (1..).zip(verdicts) {
            let mut test = TestResult::unmeasured("2".into(), verdict, None);
            if verdict == Wa {
                let difference = Difference {
                    line,
                    expected: "7".into(),
                    actual: "8".into(),
                };
                test.message = Some(difference.to_string().into());
                test.difference = Some(difference.into());
                test.output_digest = Some("eight".into());
            }
            let student = format!("s{line}");
            let mut result = SubmissionResult::untested(&student, "sum", 100.0, verdict, None);
            result.tests.push(test);
            class.results.push(result);
        }
        class
    }

    #[test]
    fn it_takes_a_majority_of_at_least_three_to_doubt_a_test() {
        let warnings = consensus_warnings(&class(&[Wa, Wa, Wa, Ac, Ac]));
        let end = "test 2 (3 of 5 agree; line 1: expected 7, got 8)";
        assert!(warnings[0].ends_with(end), "{warnings:?}");
        assert!(consensus_warnings(&class(&[Wa, Wa, Wa, Ac, Ac, Tle])).is_empty());
        assert!(consensus_warnings(&class(&[Wa, Wa])).is_empty());
    }

    #[test]
    fn a_warning_quotes_nothing_of_a_hidden_test() {
        let mut class = class(&[Wa, Wa, Wa]);
        for result in &mut class.results {
            result.tests[0].hidden = true;
        }
        assert!(consensus_warnings(&class)[0].ends_with("test 2 (3 of 3 agree)"));
    }

    #[test]
    fn a_refresh_replaces_only_the_consensus_warnings() {
        let mut class = class(&[Wa, Wa, Wa]);
        class.warnings.push("other".into());
        refresh_consensus_warnings(&mut class);
        assert_eq!(class.warnings, ["other", &class.consensus_warnings[0]]);

        class.results.pop();
        refresh_consensus_warnings(&mut class);
        assert_eq!(class.warnings, ["other"]);
        assert!(class.consensus_warnings.is_empty());
    }
}
