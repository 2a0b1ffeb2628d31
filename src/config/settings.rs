//! A problem's settings: `problem.toml`, or `[defaults]` in `grader.toml`.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::file::{BadSettings, SettingsFile, nearest};
use super::values::{Argument, FileName, Fraction, Points, Selection, Size, TestName, Time};
use crate::model::{CompareMode, Comparison, Limits, MIB, Tolerance};
use crate::text::name_key;

const MAX_GROUPS: usize = 1_000;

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
    /// How an output is held against the expected one. Default: "tokens".
    pub compare: Option<Compare>,
    /// The absolute or relative error allowed in decimal numbers. Default: none.
    pub float_tolerance: Option<Fraction>,
    /// Whether letter case is ignored. Default: false.
    pub ignore_case: Option<bool>,
    /// Whether test files are used byte for byte, and not mended as text. Default: false.
    pub binary: Option<bool>,
    /// A file that the program may read instead of standard input.
    pub input_file: Option<FileName>,
    /// A file that the program may write instead of standard output.
    pub output_file: Option<FileName>,
    /// How the checker, interactor and validator are called. Default: "testlib".
    pub protocol: Option<Convention>,
    /// Shared equally among the tests where no group has points. Default: 100.
    pub points: Option<Points>,
    /// The tests of which students see nothing: true, or names of tests or groups, in which `*` stands for anything.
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
    /// Any run of white space is alike.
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
    /// Whether students see nothing of its tests. Default: false.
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
    /// These settings, with `defaults` for the keys that they lack.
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

    /// `base`, changed where a key is set.
    pub fn limits(&self, base: Limits) -> Limits {
        Limits {
            time: self.time_limit.map_or(base.time, |time| time.0),
            memory: self.memory_limit.map_or(base.memory, |size| size.0),
            output: self.output_limit.map_or(base.output, |size| size.0),
        }
    }

    /// `base`, changed where a key is set.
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

    /// Checks what no value shows by itself. `table` is the path of the table that holds these settings.
    pub(super) fn check(&self, file: &SettingsFile, table: &[&str]) -> Result<(), BadSettings> {
        let fault = |path: &[&str], cause: &str| Err(file.error_at(&[table, path].concat(), cause));
        if self.memory_limit.is_some_and(|size| size.0 < MIB) {
            return fault(
                &["memory_limit"],
                "no program fits in less than 1 MiB; write MiB, such as 256",
            );
        }
        let mut names = HashSet::new();
        for (
            index,
            Generate {
                name: TestName(name),
                ..
            },
        ) in self.generate.iter().flatten().enumerate()
        {
            if !names.insert(name.to_lowercase()) {
                let cause =
                    format!("an earlier entry is named {name:?} too; give each its own name");
                return fault(&["generate", &index.to_string(), "name"], &cause);
            }
        }
        let Some(groups) = &self.groups else {
            return Ok(());
        };
        if groups.len() > MAX_GROUPS {
            return fault(
                &["groups"],
                &format!("there are over {MAX_GROUPS} groups; use fewer"),
            );
        }
        let mut needs = BTreeMap::new();
        for (name, group) in groups {
            if needs
                .insert(
                    name_key(name),
                    group.needs.iter().map(|need| name_key(need)).collect(),
                )
                .is_some()
            {
                return fault(
                    &["groups", name],
                    "another group has this name, letter case aside; keep one",
                );
            }
        }
        for (name, group) in groups {
            if let Some(need) = group
                .needs
                .iter()
                .find(|need| !needs.contains_key(&name_key(need)))
            {
                let others = groups
                    .keys()
                    .filter(|other| *other != name)
                    .map(String::as_str);
                let guess =
                    nearest(need, others).map(|other| format!(", or did you mean `{other}`?"));
                let cause = format!(
                    "`{need}` is no group; add [groups.{need}]{}",
                    guess.unwrap_or_default()
                );
                return fault(&["groups", name, "needs"], &cause);
            }
        }
        let circle = circle_among(needs);
        match groups
            .keys()
            .find(|name| circle.first() == Some(&name_key(name)))
        {
            Some(name) => {
                let cause = format!(
                    "the groups need one another in a cycle ({}); drop a need",
                    circle.join(" -> ")
                );
                fault(&["groups", name, "needs"], &cause)
            }
            None => Ok(()),
        }
    }
}

/// A chain of needs that comes back to its start, or nothing.
fn circle_among(mut needs: BTreeMap<String, Vec<String>>) -> Vec<String> {
    while let Some(free) = needs
        .iter()
        .find(|(_, own)| own.iter().all(|need| !needs.contains_key(need)))
    {
        needs.remove(&free.0.clone());
    }
    let mut chain = Vec::new();
    let mut next = needs.keys().next();
    while let Some(name) = next {
        let start = chain.iter().position(|earlier| earlier == name);
        chain.push(name.clone());
        if let Some(start) = start {
            return chain.split_off(start);
        }
        next = needs[name].iter().find(|need| needs.contains_key(*need));
    }
    chain
}
