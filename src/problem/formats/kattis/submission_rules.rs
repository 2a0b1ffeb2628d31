//! Works out what is expected of a Kattis solution, from its folder and from `submissions.yaml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::glob;
use super::metadata::Version;
use super::test_groups::TestGroup;
use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::yaml;
use crate::problem::{Expectation, Requirement, Scope};
use crate::results::Verdict::{self, *};

/// How many patterns for solutions and for tests `submissions.yaml` may have in all.
const MAX_PATTERNS: usize = 2000;

/// The keys under one pattern of `submissions.yaml`, or those that a folder's name implies.
#[derive(Clone, Default, Deserialize)]
pub struct RuleKeys {
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub model_solution: Option<bool>,
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    score: Option<Value>,
    message: Option<String>,
    use_for_time_limit: Option<Value>,
    /// Patterns for tests, and keys that do not concern grading, such as `authors`.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// One pattern of `submissions.yaml`.
pub struct Rule {
    pattern: String,
    regex: Regex,
    pub keys: RuleKeys,
    /// The keys that concern only some of the tests.
    scoped_keys: Vec<(Scope, RuleKeys)>,
}

pub struct SubmissionRules {
    rules: Vec<Rule>,
    version: Version,
    best_score: Option<f64>,
}

impl SubmissionRules {
    pub fn read(
        submissions: &FolderListing,
        root: &TestGroup,
        version: Version,
        best_score: Option<f64>,
    ) -> Result<Self> {
        let mut rules = Vec::new();
        if let Some(path) = submissions.file("submissions.yaml") {
            let file: BTreeMap<String, Option<RuleKeys>> = yaml::read(path)?;
            let path = path.display();
            let counts = file.values().flatten().map(|keys| 1 + keys.others.len());
            if counts.sum::<usize>() > MAX_PATTERNS {
                bail!("{path} has over {MAX_PATTERNS} patterns; use wildcards");
            }
            for (pattern, keys) in file {
                let rule = Rule::new(&pattern, keys.unwrap_or_default(), root);
                rules.push(rule.with_context(|| format!("{path}: {pattern}"))?);
            }
        }
        Ok(Self {
            rules,
            version,
            best_score,
        })
    }

    /// The rules for the solution whose path below `submissions/` is `name`.
    pub fn matching(&self, name: &str) -> impl Iterator<Item = &Rule> {
        let rules = self.rules.iter();
        rules.filter(move |rule| rule.regex.is_match(name))
    }

    /// The result has no rules if nothing is expected of the solution.
    pub fn expectation(&self, folder: &str, name: &str) -> Result<Expectation> {
        let mut expectation = Expectation::labelled(folder);
        let kind = standard_folder_name(folder);
        let mut folder_keys = RuleKeys::implied_by(&kind, self.version);
        for rule in self.matching(name) {
            // A folder's bare name replaces its implied keys. Any other pattern adds to them.
            if rule.pattern == folder {
                folder_keys = rule.keys.clone().or(folder_keys);
            } else {
                rule.keys.add_to(&mut expectation, &Scope::All)?;
            }
            for (scope, keys) in &rule.scoped_keys {
                keys.add_to(&mut expectation, scope)?;
            }
        }
        folder_keys.add_to(&mut expectation, &Scope::All)?;
        let only_implied = !self.matching(name).any(|rule| rule.keys.states_result());
        if kind == "partially_accepted" && (only_implied || expectation.rules.is_empty()) {
            self.require_partial_score(&mut expectation);
        } else if self.version == Version::Legacy && only_implied {
            expectation.alternative = self.legacy_requirements(&kind, &folder_keys)?;
        }
        Ok(expectation)
    }

    fn require_partial_score(&self, expectation: &mut Expectation) {
        let has_score = match self.version {
            Version::Legacy => Requirement::Package(vec![Ac]),
            Version::Modern => Requirement::Any(vec![Ac, Partial]),
        };
        expectation.require(&Scope::All, has_score);
        if let Some(best) = self.best_score {
            expectation.require(&Scope::All, Requirement::NotBestScore(best));
        }
    }

    /// Legacy tools look only at the result that the graders give.
    fn legacy_requirements(&self, kind: &str, keys: &RuleKeys) -> Result<Vec<Requirement>> {
        let mut requirements = Vec::new();
        if let Some(required) = &keys.required {
            requirements.push(Requirement::Package(parse_verdicts(required)?));
        } else if kind == "accepted" {
            requirements.push(Requirement::Package(vec![Ac]));
            requirements.extend(self.best_score.map(|best| Requirement::Score(best, best)));
        }
        Ok(requirements)
    }
}

/// The standard name for a folder of solutions, which packages spell in several ways.
pub fn standard_folder_name(folder: &str) -> String {
    match folder.to_lowercase().replace('-', "_").as_str() {
        "runtime_error" | "run_error" | "memory_limit_exceeded" => "run_time_error".into(),
        "partial" | "partially_correct" => "partially_accepted".into(),
        "correct" => "accepted".into(),
        "timelimit" | "time_limit" => "time_limit_exceeded".into(),
        other => other.into(),
    }
}

impl Rule {
    fn new(pattern: &str, keys: RuleKeys, root: &TestGroup) -> Result<Self> {
        keys.validate()?;
        let mut scoped_keys = Vec::new();
        for (name, value) in &keys.others {
            if name != "authors" && value.is_object() {
                let regex = glob::compile(name)?;
                let tests = root.tests_where(&|test| regex.is_match(test));
                let keys = RuleKeys::deserialize(value).context(name.clone())?;
                keys.validate().context(name.clone())?;
                scoped_keys.push((Scope::part(name, tests), keys));
            }
        }
        Ok(Self {
            pattern: pattern.into(),
            regex: glob::compile(pattern)?,
            keys,
            scoped_keys,
        })
    }
}

impl RuleKeys {
    /// The keys for a folder with this standard name.
    fn implied_by(folder: &str, version: Version) -> Self {
        let (permitted, required) = match (folder, version) {
            ("accepted", _) => ("AC", ""),
            ("wrong_answer" | "no_output" | "output_limit", _) => ("AC WA", "WA"),
            ("time_limit_exceeded", Version::Legacy) => ("AC WA TLE", "TLE"),
            ("time_limit_exceeded", Version::Modern) => ("AC TLE", "TLE"),
            ("run_time_error", Version::Legacy) => ("", "RTE"),
            ("run_time_error", Version::Modern) => ("AC RTE", "RTE"),
            ("rejected", _) => ("", "WA TLE RTE"),
            ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
            ("slow_accepted", _) => ("AC TLE", ""),
            _ => ("", ""),
        };
        let list =
            |text: &str| (!text.is_empty()).then(|| text.split(' ').map(Into::into).collect());
        Self {
            permitted: list(permitted),
            required: list(required),
            use_for_time_limit: Some(Value::Bool(
                version == Version::Modern || folder == "accepted",
            )),
            ..Self::default()
        }
    }

    /// These keys, with the `implied` ones for those that are not set.
    fn or(self, implied: Self) -> Self {
        Self {
            permitted: self.permitted.or(implied.permitted),
            required: self.required.or(implied.required),
            use_for_time_limit: self.use_for_time_limit.or(implied.use_for_time_limit),
            ..self
        }
    }

    fn states_result(&self) -> bool {
        self.permitted.is_some() || self.required.is_some() || self.score.is_some()
    }

    /// Finds a bad value even if no solution matches its pattern.
    fn validate(&self) -> Result<()> {
        self.add_to(&mut Expectation::default(), &Scope::All)
    }

    fn add_to(&self, expectation: &mut Expectation, scope: &Scope) -> Result<()> {
        let permitted = parse_verdicts(self.permitted.as_deref().unwrap_or_default())?;
        let required = parse_verdicts(self.required.as_deref().unwrap_or_default())?;
        expectation.require_verdicts(scope, &permitted, &required);
        let mut is_timed = !permitted.is_empty() && !permitted.contains(&Tle);
        match &self.use_for_time_limit {
            None | Some(Value::Bool(true)) => {}
            Some(Value::Bool(false)) => is_timed = false,
            Some(bound) if bound == "upper" => expectation.require_verdicts(scope, &[], &[Tle]),
            Some(bound) if bound == "lower" => {
                expectation.require_verdicts(scope, &[Ac, Partial, Wa, Ole, Re, Mle], &[]);
                is_timed = true;
            }
            Some(other) => bail!("use_for_time_limit is {other}; make it false, lower or upper"),
        }
        if is_timed {
            expectation.timed.push(scope.clone());
        }
        if let Some(score) = &self.score {
            let exact = score.as_f64().map(|score| (score, score));
            let range = exact.or(Deserialize::deserialize(score).ok());
            let (min, max) = range.context("score must be a number or a list of two")?;
            expectation.require(scope, Requirement::Score(min, max));
        }
        if let Some(text) = self.message.clone().filter(|text| !text.is_empty()) {
            expectation.require(scope, Requirement::Message(text));
        }
        Ok(())
    }
}

/// The verdicts that Kattis's four stand for. It has none for too much memory or output, and it
/// accepts with any score.
fn parse_verdicts(codes: &[String]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for code in codes {
        verdicts.extend_from_slice(match code.as_str() {
            "AC" => &[Ac, Partial],
            "WA" => &[Wa, Ole],
            "TLE" => &[Tle],
            "RTE" => &[Re, Mle, Ole],
            other => bail!("`{other}` is no verdict; use AC, WA, TLE or RTE"),
        });
    }
    Ok(verdicts)
}
