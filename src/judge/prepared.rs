//! A problem with what its tests need, each made when it is first asked for and then shared.

use std::collections::HashSet;
use std::io::{self, Read};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};

use super::{Case, Judge, Worker};
use crate::cache::{Key, KeyBuilder};
use crate::model::Data;
use crate::problem::{Problem, Test};
use crate::text::{NormalizedReader, normalized_input};

type Lazy<T> = OnceLock<Result<T, String>>;

pub struct Prepared<'a> {
    pub problem: &'a Problem,
    /// The tests in the order in which scoring asks for them.
    pub(super) order: Vec<usize>,
    tests: Vec<PreparedTest>,
    rules: Lazy<Key>,
}

#[derive(Default)]
struct PreparedTest {
    input: Lazy<Data>,
    answer: Lazy<Option<Data>>,
    key: Lazy<Key>,
}

impl<'a> Prepared<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut seen = HashSet::new();
        let order = problem
            .scoring
            .tests()
            .into_iter()
            .filter(|&test| seen.insert(test))
            .collect();
        Self {
            problem,
            order,
            tests: problem
                .tests
                .iter()
                .map(|_| PreparedTest::default())
                .collect(),
            rules: Lazy::new(),
        }
    }

    /// As a program reads it.
    pub fn read_input(&self, input: &Data) -> io::Result<Box<dyn Read>> {
        Ok(if self.problem.rules.binary {
            input.open()?
        } else {
            Box::new(normalized_input(input.open()?))
        })
    }

    pub fn read_answer(&self, answer: &Data) -> io::Result<Box<dyn Read>> {
        Ok(if self.problem.rules.binary {
            answer.open()?
        } else {
            Box::new(NormalizedReader::new(answer.open()?))
        })
    }
}

impl Judge {
    /// The test's input: stored, or else generated.
    pub fn input(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        index: usize,
    ) -> Result<Data> {
        let test = &prepared.problem.tests[index];
        lazily(&prepared.tests[index].input, || {
            match (&test.input, &test.generator) {
                (Some(input), _) => Ok(input.clone()),
                (None, Some(recipe)) => {
                    let (input, answer) = self.generate_test(worker, recipe)?;
                    if answer.is_some() && test.answer.is_none() {
                        prepared.tests[index].answer.get_or_init(|| Ok(answer));
                    }
                    Ok(input)
                }
                (None, None) => bail!("test {} has no input", test.name),
            }
        })
    }

    /// The test with its input and its answer: stored, or else the reference's.
    pub fn case<'a>(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'a>,
        index: usize,
    ) -> Result<Case<'a>> {
        let problem = prepared.problem;
        let (test, input) = (&problem.tests[index], self.input(worker, prepared, index)?);
        let is_dialogue_only =
            problem.rules.task.interactor().is_some() && problem.rules.task.checkers().is_empty();
        let answer = lazily(&prepared.tests[index].answer, || {
            match (&test.answer, &problem.reference) {
                (Some(answer), _) => Ok(Some(answer.clone())),
                (None, Some(_)) if !is_dialogue_only => self
                    .solve(worker, prepared, test, &input, self.options.reuse_results)
                    .map(Some),
                (None, _) if problem.rules.task.interactor().is_some() => Ok(None),
                (None, _) => {
                    let name = test
                        .input
                        .as_ref()
                        .and_then(Data::path)
                        .map_or(test.name.to_string(), |path| path.display().to_string());
                    bail!(
                        "{name} has no expected output; add its .out file, or a reference solver to the problem"
                    )
                }
            }
        })?;
        Ok(Case {
            test,
            input,
            answer,
        })
    }

    /// All of a problem that can change a result, its tests and its time limit aside.
    pub(super) fn rules_key(&self, prepared: &Prepared<'_>) -> Result<Key> {
        lazily(&prepared.rules, || {
            let mut rules = prepared.problem.rules.clone();
            rules.limits.time = Default::default();
            let settings = crate::model::Fingerprint::of(&rules)?;
            let mut key = Key::builder()
                .value(settings)
                .value(crate::sandbox::processor_name());
            for jury in rules.task.programs() {
                let blueprint = self
                    .builder
                    .plan(&jury.source)
                    .map_err(|error| anyhow!("{}", error.message()))?;
                key = key.key(blueprint.key).value(jury.protocol);
            }
            Ok(key.finish())
        })
    }

    /// All of one test that can change a result.
    pub(super) fn case_key(
        &self,
        prepared: &Prepared<'_>,
        index: usize,
        case: &Case<'_>,
    ) -> Result<Key> {
        lazily(&prepared.tests[index].key, || {
            let answer = case.answer.as_ref().map(Key::of_data).transpose()?;
            let Test {
                name,
                comparison,
                checker_args,
                ..
            } = case.test;
            Ok(given_key(case.test, &case.input)?
                .value((name, answer, comparison, checker_args))
                .finish())
        })
    }
}

/// What a program is given for a test.
pub(super) fn given_key(test: &Test, input: &Data) -> io::Result<KeyBuilder> {
    let key = Key::builder().key(Key::of_data(input)?).value(&test.args);
    test.files.iter().try_fold(key, |key, file| {
        Ok(key.value(&file.name).key(Key::of_data(&file.data)?))
    })
}

fn lazily<T: Clone>(slot: &Lazy<T>, make: impl FnOnce() -> Result<T>) -> Result<T> {
    slot.get_or_init(|| make().map_err(|error| format!("{error:#}")))
        .clone()
        .map_err(|message| anyhow!(message))
}
