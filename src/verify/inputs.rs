//! Every test can be made, is valid, and is what its generator prints.

use std::collections::HashSet;

use anyhow::Result;

use super::{Audit, tidiness};
use crate::cache::Key;
use crate::judge::Maker;
use crate::judge::survey::{Surveyed, survey};
use crate::model::Data;
use crate::regen::UNSTEADY_GENERATOR;
use crate::results::Finding;
use crate::text::abbreviated_list;

/// A test's input, by its digest, and what its generator prints now.
struct Read {
    digest: Key,
    generated: Option<Data>,
    is_stale: bool,
}

impl Audit<'_> {
    pub(super) fn check_inputs(&mut self) -> Result<()> {
        let (judge, problems) = (self.judge, self.problems.clone());
        let all = survey(
            judge,
            &problems,
            ("reading tests", self.progress),
            |worker, at, index| {
                let (prepared, problem) = (problems[at], problems[at].problem);
                // Where there is a reference, its own result tells of an answer that cannot be made.
                let input = match problem.reference {
                    Some(_) => judge.input(worker, prepared, index)?,
                    None => judge.case(worker, prepared, index)?.input,
                };
                let test = &problem.tests[index];
                let generated = match test.generator.as_ref().filter(|_| !problem.is_foreign()) {
                    Some(recipe) if test.input.is_some() => {
                        Some(judge.generate(worker, recipe, judge.options.reuse_results)?)
                    }
                    Some(_) => Some(input.clone()),
                    None => None,
                };
                let digest_of = |data| Key::of_stream(prepared.read_input(data)?);
                let digest = digest_of(&input)?;
                let is_stale = generated
                    .as_ref()
                    .map(digest_of)
                    .transpose()?
                    .is_some_and(|made| made != digest);
                Ok(Read {
                    digest,
                    generated,
                    is_stale,
                })
            },
        )?;
        for (at, Surveyed { done, fault }) in all.iter().enumerate() {
            let problem = problems[at].problem;
            fault.iter().for_each(|fault| self.fail(at, fault.clone()));
            self.warnings.extend(tidiness::duplicates(
                problem,
                done.iter().map(|read| read.digest),
            ));
            let stale = problem
                .tests
                .iter()
                .zip(done)
                .filter(|(_, read)| read.is_stale);
            let stale =
                abbreviated_list(&stale.map(|(test, _)| &*test.name).collect::<Vec<_>>(), 5);
            if !stale.is_empty() {
                let name = &problem.name;
                self.warnings.push(format!(
                    "{name}: the generator no longer prints {stale}; run `grader regen`"
                ));
            }
        }
        self.repeat_generators(&all)?;
        self.validate(&all)
    }

    fn repeat_generators(&mut self, all: &[Surveyed<Read>]) -> Result<()> {
        let (mut runs, mut places) = (Vec::new(), Vec::new());
        for (at, (prepared, surveyed)) in self.problems.iter().zip(all).enumerate() {
            for (test, read) in prepared.problem.tests.iter().zip(&surveyed.done) {
                runs.extend(
                    test.generator
                        .as_ref()
                        .map(Maker::Generator)
                        .zip(read.generated.as_ref()),
                );
                places.resize(runs.len(), (at, &prepared.problem.name, &test.name));
            }
        }
        for ((at, problem, test), second) in places
            .into_iter()
            .zip(self.judge.repeat(&runs, self.progress)?)
        {
            match second {
                Ok(None) => {}
                Ok(Some(_)) => self.fail(at, Finding::failed(problem, test, UNSTEADY_GENERATOR)),
                Err(error) => self.fail(at, Finding::broken(problem, Some(test), error)),
            }
        }
        Ok(())
    }

    /// Each validator on its own, so that one that cannot run here does not stop the others.
    fn validate(&mut self, all: &[Surveyed<Read>]) -> Result<()> {
        let validators_of = |at: usize| {
            (0..self.problems[at].problem.authoring.validators.len()).map(move |index| (at, index))
        };
        let validators: Vec<_> = (0..all.len()).flat_map(validators_of).collect();
        let (judge, problems) = (
            self.judge,
            Vec::from_iter(validators.iter().map(|&(at, _)| self.problems[at])),
        );
        let reasons = survey(
            judge,
            &problems,
            ("validating", self.progress),
            |worker, turn, index| {
                let prepared = problems[turn];
                // A test that cannot be made has been reported.
                let input = (index < all[validators[turn].0].done.len())
                    .then(|| judge.input(worker, prepared, index));
                let Some(input) = input.transpose()? else {
                    return Ok(None);
                };
                judge.validate_test(
                    worker,
                    prepared,
                    validators[turn].1,
                    &prepared.problem.tests[index],
                    &input,
                )
            },
        )?;
        let mut invalid = vec![HashSet::new(); all.len()];
        for ((at, validator), Surveyed { done, fault }) in validators.into_iter().zip(reasons) {
            let problem = self.problems[at].problem;
            let label = &problem.authoring.validators[validator].source.label;
            let by = if problem.authoring.validators.len() > 1 {
                format!(" ({label})")
            } else {
                String::new()
            };
            for (index, reason) in done.iter().enumerate() {
                if let Some(reason) = reason.as_ref().filter(|_| invalid[at].insert(index)) {
                    let message = format!("the input is invalid: {reason}{by}");
                    self.fail(
                        at,
                        Finding::failed(&problem.name, &problem.tests[index].name, message),
                    );
                }
            }
            match fault {
                Some(fault) => self.fail_unless_foreign(at, fault),
                None => self.verifications[at].valid_inputs = Some(0),
            }
        }
        for ((verification, surveyed), invalid) in
            self.verifications.iter_mut().zip(all).zip(invalid)
        {
            verification.valid_inputs = verification
                .valid_inputs
                .map(|_| surveyed.done.len() - invalid.len());
        }
        Ok(())
    }
}
