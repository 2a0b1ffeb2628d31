//! One test of a problem, and how its input is generated.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::effects::Effects;
use super::generation::{AnswerSource, GeneratorCall, Recipe};
use super::unit_tests::UnitTest;
use crate::model::{CompareMode, Comparison, Data, Limits, SourceFile, serialize_files};

/// Every field is part of the test's fingerprint unless it is marked `skip`, so skip only what
/// cannot change the result of a program on the test's input.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Test {
    pub name: Arc<str>,
    /// Absent if it has yet to be generated.
    pub input: Option<Data>,
    #[serde(skip)]
    pub generator: Option<GeneratorCall>,
    /// The expected output. Absent if the reference supplies it, or none is needed.
    pub answer: Option<Data>,
    /// What supplies the answer if it is absent.
    pub answer_source: AnswerSource,
    /// Present in a package that describes its test files in its own way.
    #[serde(skip)]
    pub recipe: Option<Arc<Recipe>>,
    /// It has no expected output, so whatever the program prints is shown, and not checked.
    pub is_unchecked: bool,
    pub effects: Effects,
    pub comparison: Comparison,
    /// Students see only its name and verdict.
    pub hidden: bool,
    /// Its package says that the statement shows it, whatever its name.
    #[serde(skip)]
    pub is_marked_as_sample: bool,
    /// The teacher's advice to a student who fails it.
    #[serde(skip)]
    pub hint: Option<Arc<str>>,
    /// The points that the settings give it. Scoring uses those in `Problem::scoring`.
    #[serde(skip)]
    pub points: Option<f64>,
    /// Limits in place of the problem's.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// A `sh` command that runs in place of the program, in a copy of the built submission.
    pub command: Option<String>,
    /// Present if a framework runs it, and decides it.
    pub unit: Option<UnitTest>,
    /// The submission's command-line arguments.
    pub args: Vec<String>,
    /// Files to put into the submission's working folder.
    #[serde(serialize_with = "serialize_files")]
    pub files: Vec<SourceFile>,
    /// Arguments for the checkers and the interactor, after the names of their files.
    pub checker_args: Vec<String>,
    /// It has no input to validate, or is meant to make the program fail.
    #[serde(skip)]
    pub skips_validation: bool,
    #[serde(skip)]
    pub validator_args: Vec<String>,
    /// Replaces `validator_args` where validators take different arguments, or several groups
    /// share the test. Each entry is a validator's index and the arguments for one run of it.
    #[serde(skip)]
    pub validations: Vec<(usize, Vec<String>)>,
}

impl Test {
    /// A test with the default settings and no data yet.
    pub fn named(name: impl Into<Arc<str>>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Its limits, given those of the problem.
    pub fn limits(&self, usual: Limits) -> Limits {
        Limits {
            time: self.time_limit.unwrap_or(usual.time),
            memory: self.memory_limit.unwrap_or(usual.memory),
            ..usual
        }
    }

    /// Whether it expects anything of a run without the help of a reference.
    pub fn has_expectation(&self) -> bool {
        self.answer.is_some()
            || self.is_unchecked
            || !self.effects.is_empty()
            || self.unit.is_some()
    }

    /// Whether `expected`, one of its files, is a pattern that no program could write anew.
    pub fn is_written_by_hand(&self, expected: &Data) -> io::Result<bool> {
        Ok(match self.comparison.mode {
            CompareMode::Contains => expected.size()? > 0,
            mode => mode.expects_pattern(),
        })
    }

    /// Whether both run a program in the same way, apart from the input.
    pub fn runs_like(&self, other: &Self) -> bool {
        (&self.args, &self.files, &self.command) == (&other.args, &other.files, &other.command)
    }

    /// The arguments for each run of the problem's validator with this index.
    pub fn args_for_validator(&self, validator: usize) -> Vec<&[String]> {
        let own = self
            .validations
            .iter()
            .filter(|(index, _)| *index == validator);
        let mut runs: Vec<_> = own.map(|(_, args)| args.as_slice()).collect();
        runs.sort_unstable();
        runs.dedup();
        if runs.is_empty() {
            runs.push(&self.validator_args);
        }
        runs
    }
}
