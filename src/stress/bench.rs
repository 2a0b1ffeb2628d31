//! A problem as a source of inputs with their answers: stored, generated or made up.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::judge::{Case, Judge, Prepared, Worker};
use crate::model::{Data, MIB};
use crate::problem::{GeneratorCall, Problem, Test};

pub const MAX_INPUT: u64 = 64 * MIB;
/// Of generated inputs and answers, kept for the next program.
const POOL_BYTES: usize = 64 << 20;
const SEED: &str = "{seed}";

/// An input with its answer.
#[derive(Clone)]
pub struct Sample {
    /// Gives the arguments, files and comparison.
    pub test: Arc<Test>,
    pub input: Data,
    pub answer: Option<Data>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Test(Arc<str>),
    Seed(u64),
}

#[derive(Clone)]
pub enum Drawn {
    Valid(Sample),
    /// With the validator's reason.
    Invalid(String),
    /// It is larger than was asked for, or a hidden test.
    Unwanted,
}

pub struct Bench<'a> {
    pub judge: &'a Judge,
    pub prepared: Prepared<'a>,
    /// What a generated input is taken to be like.
    pattern: Arc<Test>,
    first_seed: u64,
    /// The inputs that must never be used.
    secrets: HashSet<blake3::Hash>,
    pool: Mutex<HashMap<usize, Drawn>>,
    pooled_bytes: AtomicUsize,
    pub(super) reference: OnceLock<Result<crate::build::Program, String>>,
}

impl Sample {
    pub fn case(&self) -> Case<'_> {
        Case {
            test: &self.test,
            input: self.input.clone(),
            answer: self.answer.clone(),
        }
    }

    pub fn size(&self) -> u64 {
        self.input.size().unwrap_or(u64::MAX)
    }
}

impl<'a> Bench<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, first_seed: u64) -> Self {
        // A hidden test's arguments and files are as secret as its input.
        let plain = |test: &Test| Test {
            comparison: test.comparison,
            checker_args: test.checker_args.clone(),
            validator_args: test.validator_args.clone(),
            validations: test.validations.clone(),
            ..problem.authoring.test_defaults.clone()
        };
        let open = problem.tests.iter().find(|test| !test.hidden).cloned();
        let pattern = open
            .or_else(|| problem.tests.first().map(plain))
            .unwrap_or_else(|| problem.authoring.test_defaults.clone());
        Self {
            judge,
            prepared: Prepared::new(problem),
            pattern: Arc::new(Test {
                name: "from the generator".into(),
                ..pattern
            }),
            first_seed,
            secrets: HashSet::new(),
            pool: Mutex::default(),
            pooled_bytes: AtomicUsize::new(0),
            reference: OnceLock::new(),
        }
    }

    /// From now on no generated or made-up input equals a hidden test's, however it is spaced.
    pub fn guard_hidden_tests(&mut self) -> Result<()> {
        let hidden: Vec<_> = (0..self.problem().tests.len())
            .filter(|&at| self.problem().tests[at].hidden)
            .collect();
        let digests = self.judge.map(&hidden, |worker, &index| {
            anyhow::Ok(self.digest(&self.judge.input(worker, &self.prepared, index)?)?)
        })?;
        self.secrets = digests.into_iter().collect::<Result<_>>()?;
        Ok(())
    }

    pub fn problem(&self) -> &'a Problem {
        self.prepared.problem
    }

    fn needs_answers(&self) -> bool {
        self.problem().rules.task.interactor().is_none()
            || !self.problem().rules.task.checkers().is_empty()
    }

    /// Whether it can judge an input that is no test.
    pub fn can_answer(&self) -> bool {
        self.problem().reference.is_some() || !self.needs_answers()
    }

    /// How many different inputs the generator might give.
    pub fn seeds(&self) -> usize {
        match self.problem().authoring.generator.is_some() && self.can_answer() {
            true if self
                .problem()
                .authoring
                .stress_args
                .iter()
                .any(|word| word.contains(SEED)) =>
            {
                usize::MAX
            }
            is_able => is_able.into(),
        }
    }

    /// Builds the setter's programs side by side, so that no budget is spent on that.
    pub fn build_programs(&self) -> Result<()> {
        let problem = self.problem();
        let generator = problem
            .authoring
            .generator
            .as_deref()
            .map(|source| ("generator", source));
        let validators = problem
            .authoring
            .validators
            .iter()
            .map(|jury| ("validator", &jury.source));
        let checkers = problem
            .rules
            .task
            .checkers()
            .iter()
            .map(|jury| ("checker", &jury.source));
        let others = generator
            .into_iter()
            .chain(validators)
            .chain(checkers)
            .map(Some);
        let all: Vec<_> = problem
            .reference
            .iter()
            .map(|_| None)
            .chain(others)
            .collect();
        let built = self.judge.map(&all, |worker, program| match program {
            Some((role, source)) => self.judge.setter_program(worker, role, source).map(drop),
            None => self.reference(worker).map(drop),
        });
        built?.into_iter().collect()
    }

    pub fn stored(&self, worker: &mut Worker, index: usize) -> Result<Sample> {
        let Case {
            test,
            input,
            answer,
        } = self.judge.case(worker, &self.prepared, index)?;
        Ok(Sample {
            origin: Origin::Test(test.name.clone()),
            test: Arc::new(test.clone()),
            input,
            answer,
        })
    }

    /// The generator's input of this number, if it has fewer bytes than `below`.
    pub fn generated(&self, worker: &mut Worker, number: usize, below: u64) -> Result<Drawn> {
        let pool = || self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        match pool().get(&number) {
            Some(Drawn::Valid(sample)) if sample.size() >= below => return Ok(Drawn::Unwanted),
            Some(drawn) => return Ok(drawn.clone()),
            None => {}
        }
        let (problem, seed) = (self.problem(), self.first_seed.wrapping_add(number as u64));
        let args: Vec<_> = problem
            .authoring
            .stress_args
            .iter()
            .map(|word| word.replace(SEED, &seed.to_string()))
            .collect();
        let recipe = GeneratorCall::new(
            problem
                .authoring
                .generator
                .clone()
                .context("the problem has no generator")?,
            args,
        );
        let input = self
            .judge
            .generate(worker, &recipe, false)
            .and_then(in_memory)?;
        if input.size()? >= below {
            return Ok(Drawn::Unwanted);
        }
        let blank = Sample {
            test: Arc::clone(&self.pattern),
            input,
            answer: None,
            origin: Origin::Seed(seed),
        };
        let drawn = self
            .answered(worker, blank)
            .with_context(|| format!("with the seed {seed}"))?;
        let bytes = match &drawn {
            Drawn::Valid(sample) => {
                sample.size() + sample.answer.as_ref().map_or(Ok(0), Data::size)?
            }
            _ => 0,
        };
        // An entry has some weight of its own.
        if self
            .pooled_bytes
            .fetch_add(bytes as usize + 1024, Ordering::Relaxed)
            < POOL_BYTES
        {
            pool().insert(number, drawn.clone());
        }
        Ok(drawn)
    }

    /// The validator goes first, since it turns most made-up inputs away.
    pub fn answered(&self, worker: &mut Worker, sample: Sample) -> Result<Drawn> {
        if !self.secrets.is_empty() && self.secrets.contains(&self.digest(&sample.input)?) {
            return Ok(Drawn::Unwanted);
        }
        if let Some(reason) = self.validate(worker, &sample)? {
            return Ok(Drawn::Invalid(reason));
        }
        let mut solve = || {
            self.judge
                .solve(worker, &self.prepared, &sample.test, &sample.input, false)
        };
        let answer = self
            .needs_answers()
            .then(|| solve().and_then(in_memory))
            .transpose()?;
        Ok(Drawn::Valid(Sample { answer, ..sample }))
    }

    pub fn validate(&self, worker: &mut Worker, sample: &Sample) -> Result<Option<String>> {
        self.judge
            .validate(worker, &self.prepared, &sample.test, &sample.input)
    }

    /// As a program reads it.
    pub fn bytes_of(&self, input: &Data) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.prepared
            .read_input(input)?
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    }

    fn digest(&self, input: &Data) -> io::Result<blake3::Hash> {
        let bytes = self.bytes_of(input)?;
        let words: Vec<_> = bytes
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .collect();
        Ok(blake3::hash(&words.join(&b' ')))
    }
}

/// For what a setter's program has just printed. Thousands of scratch files would fill the disk.
fn in_memory(made: Data) -> Result<Data> {
    let Some(path) = made.path() else {
        return Ok(made);
    };
    let bytes = made.head(MAX_INPUT + 1)?;
    std::fs::remove_file(path)?;
    let most = MAX_INPUT / MIB;
    ensure!(
        bytes.len() as u64 <= MAX_INPUT,
        "an input or its answer is over {most} MiB; ask for less in `stress_args`"
    );
    Ok(bytes.into())
}
