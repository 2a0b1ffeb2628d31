//! Checks that each of the setter's solutions gets the result that it is filed under.

use anyhow::Result;

use super::verifier::Verifier;
use crate::judge::{Graded, GradingRequest, TestData, grade_all};
use crate::problem::{BrokenProblem, Expectation, Solution, Test};
use crate::results::{BROKEN_PROBLEM, SubmissionResult, Verdict};

pub struct CheckedSolution {
    /// An index into the verifier's problems.
    pub problem: usize,
    pub solution: Solution,
    pub graded: Graded,
    as_expected: bool,
}

/// The solutions that were not interrupted, in the order of their problems.
pub fn check(verifier: &mut Verifier<'_>) -> Result<Vec<CheckedSolution>> {
    let Verifier {
        judge,
        problems,
        progress,
        ..
    } = *verifier;
    let mut solutions = Vec::new();
    for (index, data) in problems.iter().enumerate() {
        let own = data.problem.solutions_with_reference();
        if own.is_empty() {
            let name = &data.problem.name;
            let warning =
                format!("{name} has no reference and no solutions, so its answers are unchecked");
            verifier.warnings.push(warning);
        }
        solutions.extend(own.into_iter().map(|solution| (index, solution)));
    }
    let mut requests = Vec::new();
    for (index, solution) in &solutions {
        requests.push(GradingRequest::new(problems[*index], &solution.source));
    }
    progress.begin("verifying", requests.len());
    let mut all_graded = grade_all(judge, &requests, |index, graded| {
        progress.step();
        (index, graded)
    })?;
    all_graded.sort_by_key(|(index, _)| *index);
    let mut checked = Vec::new();
    for (index, mut graded) in all_graded {
        let (problem, solution) = solutions[index].clone();
        let (expectation, tests) = (&solution.expectation, &problems[problem].problem.tests);
        let mut as_expected = meets(expectation, tests, &mut graded);
        // Legacy Kattis lets a slow solution fail first, and its group then skips the slow test.
        let may_change = |scorecard| expectation.awaits_skipped_tests(tests, scorecard);
        if !as_expected
            && graded.scorecard.as_ref().is_some_and(may_change)
            && let Some(mut complete) = run_every_test(verifier, problem, &solution)?
        {
            as_expected = meets(expectation, tests, &mut complete);
            // The score is still the one that the package's own rules give.
            graded = Graded {
                scorecard: graded.scorecard,
                ..complete
            };
        }
        if !as_expected
            && solution.source.is_reference
            && let Some((_, test)) = graded
                .tests
                .iter()
                .zip(tests)
                .find(|(run, _)| run.verdict == Verdict::Re)
            && let Some(advice) = problems[problem].problem.status_advice(test)
            && let Some(message) = &mut graded.message
        {
            *message += &format!("; {advice}");
        }
        checked.push(CheckedSolution {
            problem,
            solution,
            graded,
            as_expected,
        });
    }
    Ok(checked)
}

/// The rows of the results document. Its `student` field holds the solution's name.
pub fn into_results(
    solutions: Vec<CheckedSolution>,
    problems: &[&TestData<'_>],
    broken: &[BrokenProblem],
) -> Vec<SubmissionResult> {
    let mut results = Vec::new();
    for checked in solutions {
        let request = GradingRequest::new(problems[checked.problem], &checked.solution.source);
        let mut result = request.result(&checked.solution.name, checked.graded);
        result.as_expected = Some(checked.as_expected);
        results.push(result);
    }
    for problem in broken {
        let reason = Some(problem.reason.clone());
        let mut result =
            SubmissionResult::untested(BROKEN_PROBLEM, &problem.name, 0.0, Verdict::Je, reason);
        result.as_expected = Some(false);
        results.push(result);
    }
    results
}

/// Whether the result is as expected. If not, the reason becomes its message, unless it has one.
fn meets(expectation: &Expectation, tests: &[Test], graded: &mut Graded) -> bool {
    let Some(scorecard) = &graded.scorecard else {
        return false;
    };
    let messages = Vec::from_iter(graded.tests.iter().map(|test| test.message.as_deref()));
    let Err(reason) = expectation.check(tests, scorecard, &messages) else {
        return true;
    };
    graded.message.get_or_insert(reason);
    false
}

/// Grades a solution again, with no group stopping at a failure. `None` after an interrupt.
fn run_every_test(
    verifier: &Verifier<'_>,
    problem: usize,
    solution: &Solution,
) -> Result<Option<Graded>> {
    let mut problem = verifier.problems[problem].problem.clone();
    problem.scoring.never_stop();
    let data = TestData::new(verifier.judge, &problem);
    let requests = [GradingRequest::new(&data, &solution.source)];
    verifier.progress.begin("running the skipped tests", 1);
    let mut graded = grade_all(verifier.judge, &requests, |_, graded| graded)?;
    verifier.progress.step();
    Ok(graded.pop())
}
