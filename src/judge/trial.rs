//! Asks the tests which of several programs a student meant.

use super::grading::Grading;
use super::request::GradingRequest;
use super::scheduler::Worker;
use super::test_data::TestData;
use crate::build::BuildError;
use crate::model::Source;
use crate::problem::Credit;
use crate::results::Verdict;

/// How many of the first tests are used if none is visible.
const HIDDEN_TRIAL_TESTS: usize = 3;

/// How well a program did. The fields compare in order, and greater is better.
#[derive(Default, PartialEq, PartialOrd)]
struct TrialScore {
    /// The sum of the credit for each accepted test.
    credit: f64,
    /// A program that could not be judged may be right, so it goes before one that is wrong.
    has_judge_error: bool,
    is_built: bool,
}

/// The index of the one among `sources` that does best on the visible tests, or on the first tests
/// if none is visible. Of equals, the earliest wins.
pub fn best_source(data: &TestData<'_>, worker: &mut Worker, sources: &[&Source]) -> usize {
    let mut tests = data.order.clone();
    tests.retain(|&index| !data.problem.tests[index].hidden);
    if tests.is_empty() {
        tests.extend(data.order.iter().take(HIDDEN_TRIAL_TESTS));
    }
    let mut best = (0, TrialScore::default());
    for (index, source) in sources.iter().enumerate() {
        let (score, is_perfect) = try_source(data, worker, source, &tests);
        if score > best.1 {
            best = (index, score);
        }
        if is_perfect {
            break;
        }
    }
    best.0
}

/// Returns the program's score, and whether it earned full credit on every test.
fn try_source(
    data: &TestData<'_>,
    worker: &mut Worker,
    source: &Source,
    tests: &[usize],
) -> (TrialScore, bool) {
    let request = GradingRequest::new(data, source);
    let mut score = TrialScore::default();
    let grading = match Grading::start(worker, &request, source.clone()) {
        Ok(grading) => grading,
        Err(error) => {
            score.has_judge_error = matches!(error, BuildError::Internal(_));
            return (score, false);
        }
    };
    score.is_built = true;
    let mut is_perfect = true;
    for &index in tests {
        let case = grading.result_of(worker, index);
        let verdict = case.result.verdict;
        let (Credit::Share(credit) | Credit::Points(credit)) = case.credit;
        if verdict == Verdict::Ac {
            score.credit += credit;
        }
        score.has_judge_error |= verdict == Verdict::Je;
        is_perfect &= verdict == Verdict::Ac && case.credit == Credit::Share(1.0);
    }
    (score, is_perfect)
}
