//! Groups the students who failed a problem in the same way, for "What went wrong in this class".

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::wording::failure_reason;
use crate::results::{Document, SubmissionResult, TestResult, Verdict};
use crate::text::{abbreviated_list, natural_order};

/// The most tests that the description of a mistake names.
const MAX_NAMED_TESTS: usize = 5;

/// Two or more submissions for one problem that have the same verdicts on the same tests, and the
/// same wrong answers or classes of exception.
pub struct SharedMistake<'a> {
    /// One of the submissions, which stands for all of them.
    pub example: &'a SubmissionResult,
    pub students: Vec<&'a str>,
    has_one_reason: bool,
}

impl SharedMistake<'_> {
    /// Why the example failed. It is called an example unless it holds for all, word for word.
    pub fn reason(&self) -> String {
        let reason = failure_reason(self.example);
        if self.has_one_reason {
            reason
        } else {
            format!("for example, {reason}")
        }
    }

    /// Names the verdicts and the tests, as in `WA on tests 2, 5`.
    pub fn describe(&self) -> String {
        let failed = || failed_tests(self.example);
        let tests: Vec<&str> = failed().map(|test| &*test.name).collect();
        let verdicts: BTreeSet<Verdict> = failed().map(|test| test.verdict).collect();
        let verdicts: Vec<&str> = verdicts.into_iter().map(Verdict::code).collect();
        let tests = match tests[..] {
            [only] => format!("test {only}"),
            _ if tests.len() == self.example.tests.len() => "every test".into(),
            _ => format!("tests {}", abbreviated_list(&tests, MAX_NAMED_TESTS)),
        };
        format!("{} on {tests}", verdicts.join(" and "))
    }
}

/// The mistakes that students share, with the most common first.
pub fn shared_mistakes(document: &Document) -> Vec<SharedMistake<'_>> {
    let mut groups = BTreeMap::new();
    for result in &document.results {
        let failures: Vec<_> = failed_tests(result)
            .map(|test| {
                (
                    &test.name,
                    test.verdict,
                    test.wrong_answer(),
                    exception_class(test),
                )
            })
            .collect();
        if failures.is_empty() || result.is_solution() || result.verdict == Verdict::Je {
            continue;
        }
        let key = (&result.problem, failures);
        let group = groups.entry(key).or_insert_with(|| SharedMistake {
            example: result,
            students: Vec::new(),
            has_one_reason: true,
        });
        group.has_one_reason &= failure_reason(result) == failure_reason(group.example);
        group.students.push(&result.student);
    }
    let mut mistakes = Vec::from_iter(groups.into_values());
    mistakes.retain(|mistake| mistake.students.len() > 1);
    for mistake in &mut mistakes {
        mistake.students.sort_by(|a, b| natural_order(a, b));
    }
    mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
    mistakes
}

/// The class of the exception that ended the test, as the language's runtime named it.
fn exception_class(test: &TestResult) -> Option<&str> {
    let message = test
        .message
        .as_ref()
        .filter(|_| test.verdict == Verdict::Re)?;
    let mut words = message.split(|c: char| !c.is_alphanumeric());
    words.find(|word| word.ends_with("Error") || word.ends_with("Exception"))
}

fn failed_tests(result: &SubmissionResult) -> impl Iterator<Item = &TestResult> {
    result.tests.iter().filter(|test| test.verdict.is_failure())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{document, graded};
    use crate::results::Verdict::{Ac, Re, Tle, Wa};

    /// Everyone passes the first test, and gets the given verdict on the second.
    fn class(verdicts: &[Verdict]) -> Document {
        let result = |(number, &verdict)| graded(&format!("s{number}"), "sum", &[Ac, verdict]);
        document((1..).zip(verdicts).map(result))
    }

    #[test]
    fn crashes_are_grouped_by_their_exception_and_one_message_is_only_an_example() {
        let mut class = class(&[Re, Re, Re, Re]);
        let messages = [
            "NameError: a",
            "ImportError: b",
            "NameError: c",
            "it reads input",
        ];
        for (result, message) in class.results.iter_mut().zip(messages) {
            result.tests[1].message = Some(message.into());
        }
        let mistakes = shared_mistakes(&class);
        assert_eq!(mistakes.len(), 1);
        assert_eq!(mistakes[0].students, ["s1", "s3"]);
        assert_eq!(mistakes[0].reason(), "for example, test 2: NameError: a");
    }

    #[test]
    fn groups_need_the_same_output_and_the_largest_comes_first() {
        let mut class = class(&[Wa, Wa, Wa, Tle, Tle, Tle, Ac, Ac]);
        class.results[1].tests[1].output_digest = Some("other".into());
        let mistakes = shared_mistakes(&class);
        assert_eq!(mistakes.len(), 2);
        assert_eq!(mistakes[0].describe(), "TLE on test 2");
        assert_eq!(mistakes[0].students, ["s4", "s5", "s6"]);
        assert_eq!(mistakes[1].describe(), "WA on test 2");
        assert_eq!(mistakes[1].students, ["s1", "s3"]);
    }

    #[test]
    fn groups_need_the_same_difference_on_whichever_line() {
        let mut class = class(&[Wa, Wa, Wa]);
        class.results[1].tests[1].difference.as_mut().unwrap().line = 9;
        class.results[2].tests[1]
            .difference
            .as_mut()
            .unwrap()
            .actual = "9".into();
        assert_eq!(shared_mistakes(&class)[0].students, ["s1", "s2"]);
    }
}
