//! The verdicts that a solution's folder and `submissions.yaml` ask of it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::cases::Tree;
use super::glob;
use crate::problem::listing::Listing;
use crate::problem::{Expectation, Requirement, Scope, yaml};
use crate::results::Verdict::{self, *};

const MAX_PATTERNS: usize = 2000;

/// Our verdicts for Kattis's four. It has no word for too much memory or output, and accepts with any score.
fn verdicts_of(codes: &[impl AsRef<str>]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for code in codes {
        verdicts.extend_from_slice(match code.as_ref() {
            "AC" => &[Ac, Partial],
            "WA" => &[Wa, Ole],
            "TLE" => &[Tle],
            "RTE" => &[Re, Mle, Ole],
            other => bail!("`{other}` is no verdict; use AC, WA, TLE or RTE"),
        });
    }
    Ok(verdicts)
}

/// What one key of `submissions.yaml` says, or a folder by its name.
#[derive(Clone, Default, Deserialize)]
pub struct Entry {
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub model_solution: Option<bool>,
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    score: Option<Value>,
    message: Option<String>,
    use_for_time_limit: Option<Value>,
    /// Patterns of tests, and keys that do not concern us, such as `authors`.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

pub struct Rule {
    key: String,
    pattern: Regex,
    pub entry: Entry,
    parts: Vec<(Scope, Entry)>,
}

pub struct Rules {
    all: Vec<Rule>,
    is_legacy: bool,
    best_score: Option<f64>,
}

impl Rules {
    pub fn read(
        submissions: &Listing,
        tree: &Tree,
        is_legacy: bool,
        best_score: Option<f64>,
    ) -> Result<Self> {
        let mut rules = Self {
            all: Vec::new(),
            is_legacy,
            best_score,
        };
        if let Some(path) = submissions.file("submissions.yaml") {
            rules.load(path, tree)?;
        }
        Ok(rules)
    }

    fn load(&mut self, path: &Path, tree: &Tree) -> Result<()> {
        let entries: BTreeMap<String, Option<Entry>> = yaml::read(path)?;
        let count: usize = entries
            .values()
            .flatten()
            .map(|entry| 1 + entry.others.len())
            .sum();
        ensure!(
            count <= MAX_PATTERNS,
            "{} has over {MAX_PATTERNS} patterns; use wildcards",
            path.display()
        );
        for (key, entry) in entries {
            let context = format!("{}: {key}", path.display());
            self.all
                .push(Rule::new(key, entry.unwrap_or_default(), tree).context(context)?);
        }
        Ok(())
    }

    /// `name` is the path below `submissions/`.
    pub fn matching<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Rule> {
        self.all
            .iter()
            .filter(move |rule| rule.pattern.is_match(name))
    }

    /// It has no rules if nothing is asked of the solution.
    pub fn expectation(&self, folder: &str, name: &str) -> Result<Expectation> {
        let mut expectation = Expectation {
            label: folder.into(),
            ..Expectation::default()
        };
        let kind = kind_of(folder);
        let mut own = self.usual(&kind);
        for rule in self.matching(name) {
            if rule.key == folder {
                // A folder's bare name replaces its usual keys; any other pattern adds to them.
                let entry = rule.entry.clone();
                own = Entry {
                    permitted: entry.permitted.or(own.permitted),
                    required: entry.required.or(own.required),
                    use_for_time_limit: entry.use_for_time_limit.or(own.use_for_time_limit),
                    ..entry
                };
            } else {
                rule.entry.add_to(&mut expectation, &Scope::All)?;
            }
            for (scope, entry) in &rule.parts {
                entry.add_to(&mut expectation, scope)?;
            }
        }
        own.add_to(&mut expectation, &Scope::All)?;
        let is_usual = self.matching(name).all(|rule| !rule.demands());
        if kind == "partially_accepted" && (is_usual || expectation.rules.is_empty()) {
            let has_score = if self.is_legacy {
                Requirement::Package(vec![Ac])
            } else {
                Requirement::Any(vec![Ac, Partial])
            };
            let demands = [Some(has_score), self.best_score.map(Requirement::ShortOf)];
            expectation.rules.extend(
                demands
                    .into_iter()
                    .flatten()
                    .map(|demand| (Scope::All, demand)),
            );
        } else if self.is_legacy && is_usual {
            expectation.otherwise = self.by_package(&kind, &own)?;
        }
        Ok(expectation)
    }

    fn usual(&self, kind: &str) -> Entry {
        let (permitted, required) = match (kind, self.is_legacy) {
            ("accepted", _) => ("AC", ""),
            ("wrong_answer" | "no_output" | "output_limit", _) => ("AC WA", "WA"),
            ("time_limit_exceeded", true) => ("AC WA TLE", "TLE"),
            ("time_limit_exceeded", false) => ("AC TLE", "TLE"),
            ("run_time_error", true) => ("", "RTE"),
            ("run_time_error", false) => ("AC RTE", "RTE"),
            ("rejected", _) => ("", "WA TLE RTE"),
            ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
            ("slow_accepted", _) => ("AC TLE", ""),
            _ => ("", ""),
        };
        let list =
            |codes: &str| (!codes.is_empty()).then(|| codes.split(' ').map(Into::into).collect());
        let use_for_time_limit =
            (self.is_legacy && kind != "accepted").then_some(Value::Bool(false));
        Entry {
            permitted: list(permitted),
            required: list(required),
            use_for_time_limit,
            ..Entry::default()
        }
    }

    /// Legacy tools look only at the verdict that the graders give.
    fn by_package(&self, kind: &str, usual: &Entry) -> Result<Vec<Requirement>> {
        Ok(match (&usual.required, self.best_score) {
            (Some(required), _) => vec![Requirement::Package(verdicts_of(required)?)],
            (None, Some(best)) if kind == "accepted" => {
                vec![
                    Requirement::Package(vec![Ac]),
                    Requirement::Score(best, best),
                ]
            }
            (None, None) if kind == "accepted" => vec![Requirement::Package(vec![Ac])],
            (None, _) => Vec::new(),
        })
    }
}

/// The usual name of a folder of solutions.
pub fn kind_of(folder: &str) -> String {
    match folder.to_lowercase().replace('-', "_").as_str() {
        "runtime_error" | "run_error" | "memory_limit_exceeded" => "run_time_error".into(),
        "partial" | "partially_correct" => "partially_accepted".into(),
        "correct" => "accepted".into(),
        "timelimit" | "time_limit" => "time_limit_exceeded".into(),
        other => other.into(),
    }
}

impl Rule {
    fn new(key: String, entry: Entry, tree: &Tree) -> Result<Self> {
        entry.add_to(&mut Expectation::default(), &Scope::All)?;
        let mut parts = Vec::new();
        for (name, value) in entry
            .others
            .iter()
            .filter(|(name, value)| *name != "authors" && value.is_object())
        {
            let pattern = glob::compile(name)?;
            let named = tree
                .named_tests()
                .into_iter()
                .filter(|(test, _)| pattern.is_match(test));
            let mut tests: Vec<_> = named.map(|(_, index)| index).collect();
            tests.sort_unstable();
            let part = Entry::deserialize(value).context(name.clone())?;
            part.add_to(&mut Expectation::default(), &Scope::All)
                .context(name.clone())?;
            parts.push((Scope::Part(name.clone(), tests), part));
        }
        Ok(Self {
            pattern: glob::compile(&key)?,
            key,
            entry,
            parts,
        })
    }

    fn demands(&self) -> bool {
        self.entry.permitted.is_some()
            || self.entry.required.is_some()
            || self.entry.score.is_some()
    }
}

impl Entry {
    fn add_to(&self, expectation: &mut Expectation, scope: &Scope) -> Result<()> {
        let permitted = verdicts_of(self.permitted.as_deref().unwrap_or_default())?;
        expectation.limit(
            scope.clone(),
            &permitted,
            &verdicts_of(self.required.as_deref().unwrap_or_default())?,
        );
        let mut demands = Vec::new();
        let mut is_timed = !permitted.is_empty() && !permitted.contains(&Tle);
        match &self.use_for_time_limit {
            None | Some(Value::Bool(true)) => {}
            Some(Value::Bool(false)) => is_timed = false,
            Some(bound) if bound == "upper" => demands.push(Requirement::Any(vec![Tle])),
            Some(bound) if bound == "lower" => {
                demands.push(Requirement::Every(verdicts_of(&["AC", "WA", "RTE"])?));
                is_timed = true;
            }
            Some(other) => bail!("use_for_time_limit is {other}; make it false, lower or upper"),
        }
        if let Some(score) = &self.score {
            let range = score
                .as_f64()
                .map(|score| (score, score))
                .or(<(f64, f64)>::deserialize(score).ok());
            let (least, most) = range.context("score must be a number or a list of two")?;
            demands.push(Requirement::Score(least, most));
        }
        demands.extend(
            self.message
                .clone()
                .filter(|text| !text.is_empty())
                .map(Requirement::Message),
        );
        expectation
            .rules
            .extend(demands.into_iter().map(|demand| (scope.clone(), demand)));
        expectation.timed.extend(is_timed.then(|| scope.clone()));
        Ok(())
    }
}
