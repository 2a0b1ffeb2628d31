//! What a problem is, whatever format it was read from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Expectation, Group};
pub use crate::model::Include;
use crate::model::{Comparison, Data, Limits, Source, SourceFile};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    /// The reader that made it, as `list` shows it.
    pub format: &'static str,
    /// Whether it is laid out as a workspace's own problem, so that `regen` and `--save` may write into it.
    pub writable: bool,
    pub limits: Limits,
    /// Set where the package leaves the time limit to be derived from its solutions.
    pub derived_time: Option<DerivedTime>,
    /// In running order. A test that several groups share stands here once.
    pub tests: Vec<Test>,
    pub scoring: Group,
    pub max_score: f64,
    /// Test files are used byte for byte, not mended as text.
    pub binary: bool,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// All must accept. With none, and no interactor, each test's `comparison` decides.
    pub checkers: Vec<Jury>,
    /// Under testlib a checker, if there is one, then judges the file that the interactor wrote.
    pub interactor: Option<Jury>,
    /// Above 1, a Kattis checker or interactor may ask for another pass with `nextpass.in`.
    pub most_passes: u32,
    pub validators: Vec<Jury>,
    pub reference: Option<Source>,
    /// The generator for `stress`.
    pub generator: Option<Arc<Source>>,
    pub stress_args: Vec<String>,
    /// The comparison and files that the settings give to every test, for inputs that belong to none.
    pub blank_test: Test,
    pub solutions: Vec<Solution>,
    /// The setter's files that are built together with a submission.
    pub includes: Vec<Include>,
    /// The ids of the only languages that it allows or has a driver for. Empty for all.
    pub languages: Vec<String>,
    /// Why some of the setter's solutions and validators are not among those above. It concerns only `verify`.
    pub left_out: Vec<String>,
    /// Files in the tests' folders that belong to no test.
    pub stray_files: Vec<PathBuf>,
}

impl Problem {
    /// Whether it is another tool's package, made and timed elsewhere.
    pub fn is_foreign(&self) -> bool {
        !matches!(self.format, "native" | "loose")
    }

    /// A problem with the default limits and 100 points, and as yet no tests or programs.
    pub fn new(name: &str, folder: &Path, format: &'static str) -> Self {
        Self {
            name: name.into(),
            folder: folder.into(),
            format,
            writable: false,
            limits: Limits::default(),
            derived_time: None,
            tests: Vec::new(),
            scoring: Group::default(),
            max_score: 100.0,
            binary: false,
            input_file: None,
            output_file: None,
            checkers: Vec::new(),
            interactor: None,
            most_passes: 1,
            validators: Vec::new(),
            reference: None,
            generator: None,
            stress_args: vec!["{seed}".into()],
            blank_test: Test::default(),
            solutions: Vec::new(),
            includes: Vec::new(),
            languages: Vec::new(),
            left_out: Vec::new(),
            stray_files: Vec::new(),
        }
    }
}

/// The limit is the slowest accepted solution's time × `multiplier`, rounded up to `resolution` seconds.
#[derive(Clone, Copy, Debug)]
pub struct DerivedTime {
    pub multiplier: f64,
    pub resolution: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: Arc<str>,
    /// Absent where the recipe has yet to make it.
    pub input: Option<Data>,
    pub recipe: Option<GeneratorCall>,
    /// Absent where the reference supplies it.
    pub answer: Option<Data>,
    pub comparison: Comparison,
    pub hidden: bool,
    /// The submission's command-line arguments.
    pub args: Vec<String>,
    /// Put into the submission's working folder.
    pub files: Vec<SourceFile>,
    /// Given to the checkers and the interactor after their files.
    pub checker_args: Vec<String>,
    pub validator_args: Vec<String>,
    /// In place of `validator_args`, where validators differ or groups share the test: an index into the
    /// problem's validators, and that validator's arguments.
    pub validations: Vec<(usize, Vec<String>)>,
}

impl Test {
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
            vec![&self.validator_args]
        } else {
            runs
        }
    }
}

/// How a test's input is made.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: Arc<Source>,
    pub args: Vec<String>,
    /// The file in which the generator leaves the input, if it does not print it.
    pub output_file: Option<String>,
    /// The generator's standard input, if it has any.
    pub stdin: Option<Data>,
    /// All that the generator prints on standard error is the test's answer (DMOJ).
    pub answer_on_stderr: bool,
}

impl GeneratorCall {
    pub fn new(generator: Arc<Source>, args: Vec<String>) -> Self {
        Self {
            generator,
            args,
            output_file: None,
            stdin: None,
            answer_on_stderr: false,
        }
    }
}

/// A checker, interactor or validator.
#[derive(Clone, Debug)]
pub struct Jury {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    /// DMOJ's bridged `default` and `coci` types: as testlib, but an interactor is given `INPUT ANSWER`,
    /// and part of the points is `partial X/Y`.
    Dmoj,
}

/// One of the setter's own solutions.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Its path inside the problem.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
}
