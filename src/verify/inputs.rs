//! Checks that every test's input can be made, is valid, and is what its generator prints.

use std::collections::HashSet;

use anyhow::Result;

use super::lint;
use super::verifier::Verifier;
use crate::authoring::{
    NONDETERMINISTIC_GENERATOR, PerTest, Producer, for_each_test, rerun_all, validate_cached,
};
use crate::cache::Key;
use crate::judge::{Caching, TestData, Worker, generate, open_input};
use crate::model::Data;
use crate::results::Finding;
use crate::text::abbreviated_list;

/// What is known of one test's input.
struct Input {
    digest: Key,
    /// What its generator prints now.
    generated: Option<Data>,
    /// The stored input differs from `generated`.
    is_stale: bool,
}

pub fn check(verifier: &mut Verifier<'_>) -> Result<()> {
    let Verifier {
        judge,
        problems,
        progress,
        ..
    } = *verifier;
    let read = |worker: &mut _, problem: usize, test| read_input(problems[problem], worker, test);
    let inputs = for_each_test(judge, problems, "reading tests", progress, read)?;
    for (index, PerTest { values, error }) in inputs.iter().enumerate() {
        let problem = problems[index].problem;
        if let Some(error) = error {
            verifier.fail(index, error.clone());
        }
        let digests = values.iter().map(|input| input.digest);
        verifier.warnings.extend(lint::duplicates(problem, digests));
        let tests = problem.tests.iter().zip(values);
        let stale = tests.filter_map(|(test, input)| input.is_stale.then_some(&*test.name));
        let (name, stale) = (&problem.name, abbreviated_list(&Vec::from_iter(stale), 5));
        if !stale.is_empty() {
            let warning =
                format!("{name}: the generator no longer prints {stale}; run `grader regen`");
            verifier.warnings.push(warning);
        }
    }
    check_generators(verifier, &inputs)?;
    run_validators(verifier, &inputs)
}

fn read_input(data: &TestData<'_>, worker: &mut Worker, index: usize) -> Result<Input> {
    let problem = data.problem;
    // If there is a reference, its own result reports an answer that cannot be made.
    let input = match problem.reference {
        Some(_) => data.input(worker, index)?,
        None => data.case(worker, index)?.input,
    };
    let test = &problem.tests[index];
    let generated = match &test.generator {
        Some(call) if !problem.is_foreign() => Some(match test.input {
            Some(_) => generate(data.judge, worker, call, Caching::Allowed)?,
            None => input.clone(),
        }),
        _ => None,
    };
    let digest_of = |input| Key::of_stream(open_input(problem, input)?);
    let digest = digest_of(&input)?;
    let is_stale = match &generated {
        Some(generated) => digest_of(generated)? != digest,
        None => false,
    };
    Ok(Input {
        digest,
        generated,
        is_stale,
    })
}

/// Checks that each generator prints the same input when it runs again.
fn check_generators(verifier: &mut Verifier<'_>, inputs: &[PerTest<Input>]) -> Result<()> {
    let (mut runs, mut origins) = (Vec::new(), Vec::new());
    for (index, data) in verifier.problems.iter().enumerate() {
        for (test, input) in data.problem.tests.iter().zip(&inputs[index].values) {
            if let (Some(call), Some(generated)) = (&test.generator, &input.generated) {
                runs.push((Producer::Generator(call), generated));
                origins.push((index, &test.name));
            }
        }
    }
    let second_outputs = rerun_all(verifier.judge, &runs, verifier.progress)?;
    for ((index, test), second) in origins.into_iter().zip(second_outputs) {
        let name = &verifier.problems[index].problem.name;
        let finding = match second {
            Ok(None) => continue,
            Ok(Some(_)) => Finding::failed(name, test, NONDETERMINISTIC_GENERATOR),
            Err(error) => Finding::broken(name, Some(test), error),
        };
        verifier.fail(index, finding);
    }
    Ok(())
}

/// Runs each validator on its own, so that one that cannot run here does not stop the others.
fn run_validators(verifier: &mut Verifier<'_>, inputs: &[PerTest<Input>]) -> Result<()> {
    let Verifier {
        judge,
        problems,
        progress,
        ..
    } = *verifier;
    let mut pairs = Vec::new();
    for (index, data) in problems.iter().enumerate() {
        let validators = 0..data.problem.authoring.validators.len();
        pairs.extend(validators.map(|validator| (index, validator)));
    }
    let data_of_pairs: Vec<_> = pairs.iter().map(|&(index, _)| problems[index]).collect();
    let validate = |worker: &mut Worker, pair: usize, test| {
        let ((index, validator), data) = (pairs[pair], data_of_pairs[pair]);
        // A test that cannot be made has already been reported.
        if test >= inputs[index].values.len() {
            return Ok(None);
        }
        let input = data.input(worker, test)?;
        validate_cached(data, worker, validator, &data.problem.tests[test], &input)
    };
    let reasons = for_each_test(judge, &data_of_pairs, "validating", progress, validate)?;
    let mut invalid = vec![HashSet::new(); problems.len()];
    let mut validated = HashSet::new();
    for (&(index, validator), reasons) in pairs.iter().zip(reasons) {
        let problem = problems[index].problem;
        let which = match &problem.authoring.validators[..] {
            [_] => String::new(),
            several => format!(" ({})", several[validator].source.label),
        };
        for (test, reason) in problem.tests.iter().zip(reasons.values) {
            if let Some(reason) = reason
                && invalid[index].insert(&test.name)
            {
                let message = format!("the input is invalid: {reason}{which}");
                verifier.fail(index, Finding::failed(&problem.name, &test.name, message));
            }
        }
        match reasons.error {
            Some(error) => verifier.fail_unless_foreign(index, error),
            None => drop(validated.insert(index)),
        }
    }
    for index in validated {
        let count = inputs[index].values.len() - invalid[index].len();
        verifier.verifications[index].valid_inputs = Some(count);
    }
    Ok(())
}
