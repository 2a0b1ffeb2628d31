//! The keys of a problem's settings, in `problem.toml` or under `[defaults]` in `grader.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Argument, FileName, Fraction, Points, Selection, Size, TestName, Time};
use crate::model::{CompareMode, Comparison, Limits, Tolerance};

/// How a problem is judged.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
pub struct Settings {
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
    /// Whether test files are used byte for byte, and not normalized as text. Default: false.
    pub binary: Option<bool>,
    /// A file that the program may read instead of standard input.
    pub input_file: Option<FileName>,
    /// A file that the program may write instead of standard output.
    pub output_file: Option<FileName>,
    /// How the checker, interactor and validator are called. Default: "testlib".
    pub protocol: Option<Convention>,
    /// Shared equally among the tests where no group has points. Default: 100.
    pub points: Option<Points>,
    /// The tests hidden from students: true, or names of tests or groups, with `*` as a wildcard.
    pub hidden: Option<Selection>,
    /// The rules for the sub-folders of `tests/`.
    pub groups: Option<BTreeMap<String, GroupSettings>>,
    /// Tests whose inputs the generator makes.
    pub generate: Option<Vec<Generate>>,
    /// The generator's arguments in a search for failing inputs. Default: ["{seed}"].
    pub stress_args: Option<Vec<Argument>>,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points are given only if every test passes.
    All,
    /// Each test earns an equal share.
    Each,
}

/// One generated test.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[generate]] table")]
pub struct Generate {
    /// The test's name.
    pub name: TestName,
    /// The generator's arguments.
    #[serde(default)]
    pub args: Vec<Argument>,
}

impl Settings {
    /// Returns these settings, with the values of `defaults` for the keys that are not set.
    pub fn or(&self, defaults: &Self) -> Self {
        let (own, defaults) = (self.clone(), defaults.clone());
        Self {
            time_limit: own.time_limit.or(defaults.time_limit),
            memory_limit: own.memory_limit.or(defaults.memory_limit),
            output_limit: own.output_limit.or(defaults.output_limit),
            compare: own.compare.or(defaults.compare),
            float_tolerance: own.float_tolerance.or(defaults.float_tolerance),
            ignore_case: own.ignore_case.or(defaults.ignore_case),
            binary: own.binary.or(defaults.binary),
            input_file: own.input_file.or(defaults.input_file),
            output_file: own.output_file.or(defaults.output_file),
            protocol: own.protocol.or(defaults.protocol),
            points: own.points.or(defaults.points),
            hidden: own.hidden.or(defaults.hidden),
            groups: own.groups.or(defaults.groups),
            generate: own.generate.or(defaults.generate),
            stress_args: own.stress_args.or(defaults.stress_args),
        }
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
        });
        let tolerance = |Fraction(error)| Tolerance {
            absolute: error,
            relative: error,
            integers_exact: true,
        };
        Comparison {
            mode,
            ignore_case: self.ignore_case.unwrap_or(base.ignore_case),
            tolerance: self.float_tolerance.map(tolerance).or(base.tolerance),
            ..base
        }
    }
}
