//! The keys of a problem's settings, in `problem.toml` or under `[defaults]` in `grader.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::authoring::{Generate, SolutionSettings};
use super::check_settings::CheckSettings;
use super::classroom::Moment;
use super::language::LanguageSettings;
use super::test_settings::TestTables;
use super::values::{Argument, FileName, Fraction, Points, Selection, Size, Time};
use crate::model::{CompareMode, Comparison, Limits, Tolerance};

/// How a problem is judged.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
pub struct Settings {
    /// The name that statements and exported packages show. Default: the statement's heading.
    pub title: Option<String>,
    /// CPU seconds for one test, all threads and children together. Default: 2.
    pub time_limit: Option<Time>,
    /// MiB really used, the stack included. Default: 256.
    pub memory_limit: Option<Size>,
    /// MiB of output, or twice the expected output if that is more. Default: 64.
    pub output_limit: Option<Size>,
    /// How an output is compared with the expected one. Default: "tokens".
    pub compare: Option<Compare>,
    /// The absolute or relative error allowed in decimal numbers. Default: none.
    pub float_tolerance: Option<Fraction>,
    /// Whether letter case is ignored. Default: false.
    pub ignore_case: Option<bool>,
    /// Whether an unfinished line is dropped when the program asks for input. Default: false.
    pub ignore_prompts: Option<bool>,
    /// Whether test files are used byte for byte, and not normalized as text. Default: false.
    pub binary: Option<bool>,
    /// A file that the program may read instead of standard input.
    pub input_file: Option<FileName>,
    /// A file that the program may write instead of standard output.
    pub output_file: Option<FileName>,
    /// Whether students hand in `<test>.out` for each test in place of a program. Default: false.
    pub output_only: Option<bool>,
    /// The framework of the files in `unit_tests/`. Default: it is told from the files.
    pub framework: Option<String>,
    /// A `sh` command that builds a solution, in a copy of its project.
    pub build: Option<String>,
    /// The `sh` command that starts the program of a project. A test's arguments follow it.
    pub run: Option<String>,
    /// The languages in which a solution may be written. Default: all.
    pub allowed_languages: Option<Vec<String>>,
    /// Changes to the workspace's languages, and new ones, for the solutions of this problem.
    pub languages: Option<BTreeMap<String, LanguageSettings>>,
    /// How the checker, interactor and validator are called. Default: "testlib".
    pub protocol: Option<Convention>,
    /// Shared equally among the tests where no group has points. Default: 100.
    pub points: Option<Points>,
    /// The items that are marked by hand, each with its most points. These add to the problem's.
    pub rubric: Option<BTreeMap<String, Points>>,
    /// The problem's factor in a student's total. Default: 1.
    pub weight: Option<Points>,
    /// The problem's own deadline, in place of that in [classroom].
    #[schemars(with = "Option<String>")]
    pub deadline: Option<Moment>,
    /// The tests hidden from students: true, or names of tests or groups, with `*` as a wildcard.
    pub hidden: Option<Selection>,
    /// The rules for the sub-folders of `tests/`.
    pub groups: Option<BTreeMap<String, GroupSettings>>,
    /// Settings for the tests whose names match a pattern. The later table wins.
    pub tests: Option<TestTables>,
    /// Marks for memory errors, warnings, names in the code, or the result of a command.
    pub checks: Option<BTreeMap<String, CheckSettings>>,
    /// Tests whose inputs the generator makes.
    pub generate: Option<Vec<Generate>>,
    /// The generator's arguments in a search for failing inputs. Default: ["{seed}"].
    pub stress_args: Option<Vec<Argument>>,
    /// What holds for the setter's solutions whose paths match a pattern.
    pub solutions: Option<BTreeMap<String, SolutionSettings>>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    /// Any run of white space matches any other.
    Tokens,
    /// Line breaks matter; trailing space, trailing blank lines and CRLF do not.
    Lines,
    /// Every byte matters.
    Exact,
    /// Only words and numbers count, in any letter case.
    Words,
    /// Only the numbers count, in order, by value.
    Numbers,
    /// Each expected line must occur in the output, in order.
    Contains,
    /// The expected output is a regular expression that must be found in the output.
    Regex,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER` exits 0 to accept, 1 or 2 to reject.
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK_DIR < OUTPUT` exits 42 to accept, 43 to reject.
    Kattis,
    /// `checker INPUT ANSWER OUTPUT` prints a score from 0 to 1.
    Cms,
}

/// The rules for one sub-folder of `tests/`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as [groups.small]")]
pub struct GroupSettings {
    /// What the group is worth.
    pub points: Option<Points>,
    /// How its points are earned. Default: "all".
    pub scoring: Option<Scoring>,
    /// The groups that must have full marks for this one to be run.
    #[serde(default)]
    pub needs: Vec<String>,
    /// Whether its tests are hidden from students. Default: false.
    pub hidden: Option<bool>,
    /// The validator's arguments for its tests.
    pub validator_args: Option<Vec<Argument>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points are given only if every test passes.
    All,
    /// Each test earns an equal share.
    Each,
}

impl Settings {
    /// Returns these settings, with the values of `defaults` for the keys that are not set.
    pub fn or(&self, defaults: &Self) -> Self {
        let (own, defaults) = (self.clone(), defaults.clone());
        Self {
            title: own.title,
            output_only: own.output_only.or(defaults.output_only),
            solutions: own.solutions.or(defaults.solutions),
            time_limit: own.time_limit.or(defaults.time_limit),
            memory_limit: own.memory_limit.or(defaults.memory_limit),
            output_limit: own.output_limit.or(defaults.output_limit),
            compare: own.compare.or(defaults.compare),
            float_tolerance: own.float_tolerance.or(defaults.float_tolerance),
            ignore_case: own.ignore_case.or(defaults.ignore_case),
            ignore_prompts: own.ignore_prompts.or(defaults.ignore_prompts),
            framework: own.framework.or(defaults.framework),
            build: own.build.or(defaults.build),
            run: own.run.or(defaults.run),
            allowed_languages: own.allowed_languages.or(defaults.allowed_languages),
            languages: own.languages.or(defaults.languages),
            binary: own.binary.or(defaults.binary),
            input_file: own.input_file.or(defaults.input_file),
            output_file: own.output_file.or(defaults.output_file),
            protocol: own.protocol.or(defaults.protocol),
            points: own.points.or(defaults.points),
            rubric: own.rubric.or(defaults.rubric),
            weight: own.weight.or(defaults.weight),
            deadline: own.deadline.or(defaults.deadline),
            hidden: own.hidden.or(defaults.hidden),
            groups: own.groups.or(defaults.groups),
            tests: merged(own.tests, defaults.tests, TestTables::after),
            checks: merged(own.checks, defaults.checks, |own, defaults| {
                defaults.into_iter().chain(own).collect()
            }),
            generate: own.generate.or(defaults.generate),
            stress_args: own.stress_args.or(defaults.stress_args),
        }
    }

    /// Whether solutions are projects, which are built and run by the teacher's commands.
    pub fn describes_project(&self) -> bool {
        self.build.is_some() || self.run.is_some()
    }

    /// Returns `base`, overridden by the keys that are set.
    pub fn limits(&self, base: Limits) -> Limits {
        Limits {
            time: self.time_limit.map_or(base.time, |time| time.0),
            memory: self.memory_limit.map_or(base.memory, |size| size.0),
            output: self.output_limit.map_or(base.output, |size| size.0),
        }
    }

    /// Returns `base`, overridden by the keys that are set.
    pub fn comparison(&self, base: Comparison) -> Comparison {
        let mode = self.compare.map_or(base.mode, |compare| match compare {
            Compare::Tokens => CompareMode::Tokens,
            Compare::Lines => CompareMode::Lines,
            Compare::Exact => CompareMode::Exact,
            Compare::Words => CompareMode::Words,
            Compare::Numbers => CompareMode::Numbers,
            Compare::Contains => CompareMode::Contains,
            Compare::Regex => CompareMode::Regex,
        });
        let tolerance = |Fraction(error)| Tolerance::of(error);
        Comparison {
            mode,
            ignore_case: self.ignore_case.unwrap_or(base.ignore_case),
            tolerance: self.float_tolerance.map(tolerance).or(base.tolerance),
            ..base
        }
    }
}

/// Combines the two values if both are set.
fn merged<T>(own: Option<T>, default: Option<T>, combine: fn(T, T) -> T) -> Option<T> {
    own.into_iter().chain(default).reduce(combine)
}
