//! Supplies a search with inputs: a problem's stored tests, and new inputs that its validators
//! have accepted and its reference has answered.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use super::sample::{Origin, Sample};
use crate::authoring::validate;
use crate::judge::{
    Caching, Case, Judge, TestData, Worker, generate, read_input, with_observed_effects,
};
use crate::model::{Data, MIB};
use crate::problem::{GeneratorCall, Problem, Test};

/// The largest generated input or answer, and the largest input that is shrunk.
pub const MAX_INPUT_BYTES: u64 = 64 * MIB;
/// Generated inputs and their answers are kept for the next program, up to this many bytes.
const MAX_POOL_BYTES: u64 = 64 * MIB;
/// What each entry of the pool is counted as, besides its data.
const POOL_ENTRY_BYTES: u64 = 1024;
const SEED_PLACEHOLDER: &str = "{seed}";

/// A new input, after the validators have seen it.
#[derive(Clone)]
pub enum CandidateInput {
    Valid(Sample),
    /// Holds the validator's reason.
    Invalid(String),
    /// It is larger than was asked for, or equals a hidden test.
    Excluded,
}

pub struct Inputs<'a> {
    pub data: TestData<'a>,
    /// The test whose arguments, files and comparison rules a generated input is run with.
    template: Arc<Test>,
    first_seed: u64,
    /// The digests of the inputs that must never be used.
    excluded: HashSet<blake3::Hash>,
    /// Generated inputs by their number.
    pool: Mutex<HashMap<usize, CandidateInput>>,
    pool_bytes: AtomicU64,
}

impl<'a> Inputs<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, first_seed: u64) -> Self {
        let mut template = template(problem);
        template.name = "from the generator".into();
        Self {
            data: TestData::new(judge, problem),
            template: Arc::new(template),
            first_seed,
            excluded: HashSet::new(),
            pool: Mutex::default(),
            pool_bytes: AtomicU64::new(0),
        }
    }

    /// From now on, no new input equals that of a hidden test, whatever its white space.
    pub fn exclude_hidden_tests(&mut self) -> Result<()> {
        let tests = &self.data.problem.tests;
        let hidden = Vec::from_iter((0..tests.len()).filter(|&index| tests[index].hidden));
        let digests = self.data.judge.scheduler.map(&hidden, |worker, &index| {
            anyhow::Ok(self.digest(&self.data.input(worker, index)?)?)
        })?;
        self.excluded = digests.into_iter().collect::<Result<_>>()?;
        Ok(())
    }

    /// Whether an input that is not a stored test can be judged.
    pub fn can_answer(&self) -> bool {
        let problem = self.data.problem;
        (problem.reference.is_some() && !self.expects_patterns())
            || !problem.rules.task.needs_answers()
    }

    fn expects_patterns(&self) -> bool {
        let problem = self.data.problem;
        let comparison = problem.authoring.test_defaults.comparison;
        problem.rules.task.uses_comparison() && comparison.mode.expects_pattern()
    }

    /// How many different inputs the generator might give.
    pub fn seed_count(&self) -> usize {
        let authoring = &self.data.problem.authoring;
        let mut args = authoring.stress_args.iter();
        if authoring.generator.is_none() || !self.can_answer() {
            0
        } else if args.any(|arg| arg.contains(SEED_PLACEHOLDER)) {
            usize::MAX
        } else {
            1
        }
    }

    /// Why only a few inputs can be tried, if that is so.
    pub fn limitation(&self) -> Option<String> {
        let name = &self.data.problem.name;
        Some(match self.seed_count() {
            0 if self.data.problem.solution_rules().library.is_some() => {
                format!("{name} has only unit tests, so look at each survivor yourself")
            }
            0 if self.expects_patterns() => {
                format!("the answers of {name} are written by hand, so only its tests were tried")
            }
            0 if !self.can_answer() => {
                format!(
                    "{name} has no reference to answer new inputs; add reference.<ext>, or give --reference"
                )
            }
            0 => format!(
                "{name} has no generator, so only its tests were tried; add generator.<ext>, or give --generator"
            ),
            1 => format!(
                "the `stress_args` of {name} hold no {{seed}}, so only one input was generated"
            ),
            _ => return None,
        })
    }

    /// Builds the setter's programs in parallel, so that no time budget is spent on that.
    pub fn build_programs(&self) -> Result<()> {
        let TestData { judge, problem, .. } = self.data;
        // `None` stands for the reference, which is built with the problem's included files.
        let mut programs = Vec::from_iter(problem.reference.iter().map(|_| None));
        if let Some(source) = &problem.authoring.generator {
            programs.push(Some(("generator", &**source)));
        }
        for validator in &problem.authoring.validators {
            programs.push(Some(("validator", &validator.source)));
        }
        for checker in problem.rules.task.checkers() {
            programs.push(Some(("checker", &checker.source)));
        }
        let built = judge
            .scheduler
            .map(&programs, |worker, program| match program {
                Some((role, source)) => judge.setter_program(worker, role, source).map(drop),
                None => self.data.reference(worker).map(drop),
            });
        built?.into_iter().collect()
    }

    /// The stored test with this index.
    pub fn stored(&self, worker: &mut Worker, index: usize) -> Result<Sample> {
        let Case {
            test,
            input,
            answer,
        } = self.data.case(worker, index)?;
        Ok(Sample {
            origin: Origin::Test(test.name.clone()),
            test: Arc::new(test.clone()),
            input,
            answer,
        })
    }

    /// The generator's input with this number. It is excluded unless it is smaller than `below`.
    pub fn generated(
        &self,
        worker: &mut Worker,
        number: usize,
        below: u64,
    ) -> Result<CandidateInput> {
        match self.pool.lock().get(&number) {
            Some(CandidateInput::Valid(sample)) if sample.size() >= below => {
                return Ok(CandidateInput::Excluded);
            }
            Some(candidate) => return Ok(candidate.clone()),
            None => {}
        }
        let seed = self.first_seed.wrapping_add(number as u64);
        let input = self.run_generator(worker, seed)?;
        if input.size()? >= below {
            return Ok(CandidateInput::Excluded);
        }
        let sample = Sample {
            test: Arc::clone(&self.template),
            input,
            answer: None,
            origin: Origin::Seed(seed),
        };
        let candidate = self.validate_and_answer(worker, sample);
        let candidate = candidate.with_context(|| format!("with the seed {seed}"))?;
        let mut bytes = POOL_ENTRY_BYTES;
        if let CandidateInput::Valid(sample) = &candidate {
            bytes += sample.size() + sample.answer.as_ref().map_or(Ok(0), Data::size)?;
        }
        if self.pool_bytes.fetch_add(bytes, Ordering::Relaxed) < MAX_POOL_BYTES {
            self.pool.lock().insert(number, candidate.clone());
        }
        Ok(candidate)
    }

    fn run_generator(&self, worker: &mut Worker, seed: u64) -> Result<Data> {
        let authoring = &self.data.problem.authoring;
        let with_seed = |arg: &String| arg.replace(SEED_PLACEHOLDER, &seed.to_string());
        let args = authoring.stress_args.iter().map(with_seed).collect();
        let source = authoring.generator.clone();
        let call = GeneratorCall::new(source.context("the problem has no generator")?, args);
        into_memory(generate(self.data.judge, worker, &call, Caching::Off)?)
    }

    /// Replaces the sample's answer. The validators go first, since they reject most of the inputs
    /// that shrinking proposes.
    pub fn validate_and_answer(
        &self,
        worker: &mut Worker,
        sample: Sample,
    ) -> Result<CandidateInput> {
        let Sample { test, input, .. } = &sample;
        let mut test = Arc::clone(test);
        if !self.excluded.is_empty() && self.excluded.contains(&self.digest(input)?) {
            return Ok(CandidateInput::Excluded);
        }
        if let Some(reason) = validate(&self.data, worker, &test, input)? {
            return Ok(CandidateInput::Invalid(reason));
        }
        let mut answer = None;
        if self.data.problem.rules.task.needs_answers() {
            if !test.effects.is_empty() {
                test = Arc::new(with_observed_effects(&self.data, worker, &test, input)?);
            }
            let output = self.data.solve(worker, &test, input, Caching::Off)?;
            answer = Some(into_memory(output)?);
        }
        Ok(CandidateInput::Valid(Sample {
            test,
            answer,
            ..sample
        }))
    }

    /// A hash of the input's tokens.
    fn digest(&self, input: &Data) -> io::Result<blake3::Hash> {
        let bytes = read_input(self.data.problem, input)?;
        let mut tokens = Vec::from_iter(bytes.split(u8::is_ascii_whitespace));
        tokens.retain(|token| !token.is_empty());
        Ok(blake3::hash(&tokens.join(&b' ')))
    }
}

/// The first visible test, preferably one that runs the program on a valid input. If all are hidden, their arguments and files are as secret as their
/// inputs, so only the settings for judging are taken from the first.
fn template(problem: &Problem) -> Test {
    let visible = problem.tests.iter().filter(|test| !test.hidden);
    if let Some(visible) =
        visible.min_by_key(|test| (test.skips_validation, test.command.is_some()))
    {
        return visible.clone();
    }
    let mut template = problem.authoring.test_defaults.clone();
    if let Some(hidden) = problem.tests.first() {
        template.comparison = hidden.comparison;
        template.checker_args = hidden.checker_args.clone();
        template.validator_args = hidden.validator_args.clone();
        template.validations = hidden.validations.clone();
    }
    template
}

/// Moves a program's output out of its scratch file. Thousands of those would fill the disk.
fn into_memory(output: Data) -> Result<Data> {
    let Some(path) = output.path() else {
        return Ok(output);
    };
    let bytes = output.head(MAX_INPUT_BYTES + 1)?;
    std::fs::remove_file(path)?;
    ensure!(
        bytes.len() as u64 <= MAX_INPUT_BYTES,
        "an input or its answer is over {} MiB; ask for less in `stress_args`",
        MAX_INPUT_BYTES / MIB
    );
    Ok(bytes.into())
}
