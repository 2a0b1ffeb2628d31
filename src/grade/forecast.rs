//! Finds the judge errors that are certain before any program is built or run, for `grader list`.

use super::choice::Candidates;
use crate::build::BuildError;
use crate::class::Submission;
use crate::judge::Judge;
use crate::problem::{AnswerSource, GeneratorCall, Problem};

/// Why no submission to the problem can be judged.
pub fn problem_error(judge: &Judge, problem: &Problem) -> Option<String> {
    let task = &problem.rules.task;
    let mut sources = Vec::from_iter(task.programs().map(|program| &program.source));
    let mut reference = None;
    for test in &problem.tests {
        let generator = test.generator.as_ref().filter(|_| test.input.is_none());
        sources.extend(generator.map(|call| &*call.source));
        if let Err(error) = test.effects.exit_status() {
            return Some(error.to_string());
        }
        let has_own_source = !matches!(test.answer_source, AnswerSource::Reference);
        if test.answer.is_some()
            || has_own_source
            || generator.is_some_and(GeneratorCall::may_make_answer)
        {
            continue;
        }
        reference = problem.reference.as_ref().filter(|_| task.needs_answers());
        if reference.is_none() && !test.has_expectation() && !task.is_interactive() {
            return Some(format!("test {} has no expected output", test.name));
        }
    }
    sources.dedup();
    let plans = sources
        .into_iter()
        .map(|own| (own, judge.builder.plan(own)));
    let mut plans = plans.chain(reference.map(|own| (own, judge.plan_solution(problem, own))));
    plans.find_map(|(source, plan)| Some(format!("{}: {}", source.label, plan.err()?)))
}

/// Why none of the student's programs can be built through no fault of theirs, as when a language
/// is not installed.
pub fn submission_error(
    judge: &Judge,
    problem: &Problem,
    submission: &Submission,
) -> Option<String> {
    let mut first = None;
    for source in Candidates::new(&submission.source, &submission.alternatives).all() {
        match judge.plan_solution(problem, source) {
            Err(BuildError::Internal(message)) => first.get_or_insert(message),
            _ => return None,
        };
    }
    first
}
