//! Reads a Kattis package's `problem.yaml`, and merges DOMjudge's settings into it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::constants::Constants;
use super::domjudge::{DomjudgeSettings, check_positive};
use super::loose_value::{LooseValue, words};
use crate::model::{Limits, MIB};
use crate::problem::DerivedTime;
use crate::problem::reader::program_language::language_id;
use crate::problem::reader::{ReadContext, yaml};

/// The words that `type` and `validation` may contain. Packages mix the two keys up.
const KNOWN_KINDS: [&str; 7] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "default",
    "custom",
    "score",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    /// The 2023-07 draft, or anything later.
    Modern,
}

pub struct Metadata {
    /// The path of `problem.yaml`, for messages. The file may not exist.
    pub path: PathBuf,
    pub title: Option<String>,
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// Set if the problem is multi-pass.
    pub max_passes: Option<u32>,
    /// The words of the legacy key `validation`, or of DOMjudge's equivalent.
    validation: Vec<String>,
    /// The setting that names a program on a DOMjudge server.
    pub server_program: Option<String>,
    pub validator_flags: Vec<String>,
    /// The ids of the allowed languages. If there are none, all are allowed.
    pub languages: Vec<String>,
    pub lower_is_better: bool,
    pub pass_fail_points: f64,
    pub limits: Limits,
    /// The limits of the output validators.
    pub validation_limits: Limits,
    /// An answer file is what a right solution prints (BAPCtools).
    pub answer_is_output: bool,
    /// Set if no time limit is given.
    pub derived_time: Option<DerivedTime>,
    pub constants: Constants,
}

/// The keys of `problem.yaml`, of every version.
#[derive(Default, Deserialize)]
struct ProblemYaml {
    problem_format_version: Option<String>,
    name: Option<LooseValue>,
    ans_is_output: Option<bool>,
    #[serde(rename = "type")]
    kind: Option<LooseValue>,
    validation: Option<LooseValue>,
    validator_flags: Option<LooseValue>,
    /// The oldest packages have this one key in place of either of the two above.
    validator: Option<LooseValue>,
    grading: Option<GradingKeys>,
    scoring: Option<GradingKeys>,
    limits: Option<LimitKeys>,
    languages: Option<LooseValue>,
    constants: Option<BTreeMap<String, LooseValue>>,
}

#[derive(Deserialize)]
struct GradingKeys {
    objective: Option<String>,
}

/// Times are in seconds, and sizes in mebibytes.
#[derive(Default, Deserialize)]
struct LimitKeys {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<MultiplierKeys>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    validation_passes: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct MultiplierKeys {
    ac_to_time_limit: Option<f64>,
}

impl Metadata {
    pub fn read(context: &ReadContext) -> Result<Self> {
        let package = &context.listing;
        let found = package.file("problem.yaml");
        let file = found.map_or(Ok(ProblemYaml::default()), yaml::read)?;
        let path = found.map_or(package.path.join("problem.yaml"), Into::into);
        let domjudge = DomjudgeSettings::read(package)?;
        if package.has_folder("static_validator") {
            bail!(
                "{}: static validators are not supported; remove static_validator/ to do without",
                package.path.display()
            );
        }
        let metadata =
            Self::new(path.clone(), file, domjudge).context(path.display().to_string())?;
        if metadata.lower_is_better {
            context.warn_in(&path, "the objective is `min`, so a lower score is better");
        }
        Ok(metadata)
    }

    fn new(path: PathBuf, mut file: ProblemYaml, domjudge: DomjudgeSettings) -> Result<Self> {
        file.rename_validator_key();
        let version = file.version()?;
        let validation = file.validation(&domjudge);
        let kinds = [words(file.kind.as_ref()), validation.clone()].concat();
        if let Some(other) = kinds
            .iter()
            .find(|kind| !KNOWN_KINDS.contains(&kind.as_str()))
        {
            bail!(
                "`{other}` problems are not supported; these are: pass-fail, scoring, interactive, \
                 multi-pass"
            );
        }
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        let keys = file.limits.unwrap_or_default();
        let seconds = check_positive("time_limit", keys.time_limit)?.or(domjudge.time_limit);
        let derived_time = keys.derived_time(version)?;
        let limits = keys.limits(seconds)?;
        let passes = check_positive("validation_passes", keys.validation_passes)?.unwrap_or(2.0);
        let objective = file
            .grading
            .or(file.scoring)
            .and_then(|keys| keys.objective);
        let flags = file.validator_flags.as_ref().map(LooseValue::words);
        Ok(Self {
            path,
            title: file.name.as_ref().and_then(LooseValue::english_text),
            validation_limits: keys.validation_limits()?,
            answer_is_output: file.ans_is_output.unwrap_or(true),
            version,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            max_passes: is("multi-pass").then_some(passes.max(2.0) as u32),
            validation,
            server_program: domjudge.server_program,
            validator_flags: flags.unwrap_or(domjudge.validator_flags),
            languages: allowed_languages(words(file.languages.as_ref())),
            lower_is_better: objective.as_deref() == Some("min"),
            pass_fail_points: domjudge.points.unwrap_or(100.0),
            limits,
            derived_time: seconds.is_none().then_some(derived_time),
            constants: Constants::new(file.constants.unwrap_or_default())?,
        })
    }

    pub fn validation_is(&self, word: &str) -> bool {
        self.validation.iter().any(|own| own == word)
    }

    /// Whether the kind of problem cannot be judged without an output validator.
    pub fn is_interactive_or_multi_pass(&self) -> bool {
        self.is_interactive || self.max_passes.is_some()
    }
}

impl ProblemYaml {
    /// Moves the value of `validator` to the newer key that it stands for, unless that is set.
    fn rename_validator_key(&mut self) {
        let Some(value) = self.validator.take() else {
            return;
        };
        match value.words().first().map(String::as_str) {
            Some("custom" | "default") => self.validation.get_or_insert(value),
            _ => self.validator_flags.get_or_insert(value),
        };
    }

    fn version(&self) -> Result<Version> {
        match self.problem_format_version.as_deref().unwrap_or("legacy") {
            "legacy" | "legacy-icpc" | "icpc-legacy" => Ok(Version::Legacy),
            "2023-07-draft" | "2023-07" | "draft" => Ok(Version::Modern),
            "2025-09-draft" | "2025-09" => Ok(Version::Modern),
            other => bail!(
                "format version `{other}` is not supported; these are: legacy, 2023-07-draft, \
                 2025-09"
            ),
        }
    }

    fn validation(&self, domjudge: &DomjudgeSettings) -> Vec<String> {
        let mut validation = words(self.validation.as_ref());
        if validation.is_empty() && domjudge.server_program.is_some() {
            validation.push("custom".into());
            if domjudge.is_interactive {
                validation.push("interactive".into());
            }
        }
        validation
    }
}

impl LimitKeys {
    fn derived_time(&self, version: Version) -> Result<DerivedTime> {
        let modern = self.time_multipliers.and_then(|keys| keys.ac_to_time_limit);
        let multiplier = check_positive("the time multiplier", modern.or(self.time_multiplier))?;
        Ok(DerivedTime {
            multiplier: multiplier.unwrap_or(if version == Version::Legacy { 5.0 } else { 2.0 }),
            resolution: check_positive("time_resolution", self.time_resolution)?.unwrap_or(1.0),
        })
    }

    fn validation_limits(&self) -> Result<Limits> {
        let seconds = check_positive("validation_time", self.validation_time)?;
        let mebibytes = check_positive("validation_memory", self.validation_memory)?;
        Ok(Limits {
            time: Duration::from_secs_f64(seconds.unwrap_or(60.0)),
            memory: (mebibytes.unwrap_or(2048.0) * MIB as f64) as u64,
            ..Limits::default()
        })
    }

    fn limits(&self, seconds: Option<f64>) -> Result<Limits> {
        let bytes = |mebibytes: f64| (mebibytes * MIB as f64) as u64;
        Ok(Limits {
            time: seconds.map_or(Limits::default().time, Duration::from_secs_f64),
            memory: bytes(check_positive("memory", self.memory)?.unwrap_or(2048.0)),
            output: bytes(check_positive("output", self.output)?.unwrap_or(8.0)),
        })
    }
}

fn allowed_languages(mut codes: Vec<String>) -> Vec<String> {
    codes.retain(|code| code != "all");
    let mut ids: Vec<_> = codes.iter().map(|code| language_id(code)).collect();
    if ids.iter().any(|id| id == "python") {
        ids.push("pypy".into());
    }
    ids
}
