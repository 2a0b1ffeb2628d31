//! `problem.yaml`, and DOMjudge's `.timelimit` and `domjudge-problem.ini`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::values::{Constants, Loose, words};
use crate::model::{Limits, MIB};
use crate::problem::foreign_code::language_id;
use crate::problem::listing::Listing;
use crate::problem::{DerivedTime, yaml};
use crate::text::read_text;

const MAX_SETTING: f64 = 1e6;

pub struct Metadata {
    /// Of `problem.yaml`, for messages; a package may lack it.
    pub path: PathBuf,
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub most_passes: u32,
    /// The words of legacy's `validation`, or DOMjudge's equivalent.
    pub validation: Vec<String>,
    /// A program on a DOMjudge server that the package names.
    pub server_program: Option<String>,
    pub validator_flags: Vec<String>,
    /// The ids of those allowed; empty for all.
    pub languages: Vec<String>,
    pub minimises: bool,
    /// What a pass-fail problem is worth.
    pub points: f64,
    pub limits: Limits,
    /// Set where no time limit is given.
    pub derived_time: Option<DerivedTime>,
    pub constants: Constants,
}

#[derive(Default, Deserialize)]
struct File {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Loose>,
    validation: Option<Loose>,
    validator_flags: Option<Loose>,
    /// The oldest packages have this one key for the two above.
    validator: Option<Loose>,
    grading: Option<Grading>,
    scoring: Option<Grading>,
    limits: Option<LimitKeys>,
    languages: Option<Loose>,
    constants: Option<BTreeMap<String, Loose>>,
}

#[derive(Deserialize)]
struct Grading {
    objective: Option<String>,
}

#[derive(Default, Deserialize)]
struct LimitKeys {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    validation_passes: Option<f64>,
}

#[derive(Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

impl Metadata {
    pub fn read(folder: &Path, package: &Listing, warnings: &mut Vec<String>) -> Result<Self> {
        let file: File = package
            .file("problem.yaml")
            .map(yaml::read)
            .transpose()?
            .unwrap_or_default();
        let path = package
            .file("problem.yaml")
            .map_or_else(|| folder.join("problem.yaml"), Into::into);
        let domjudge = Domjudge::read(folder, package)?;
        if package.folder("static_validator").is_some() {
            bail!(
                "{}: static validators are not supported; remove static_validator/ to do without",
                folder.display()
            );
        }
        let metadata =
            Self::new(path.clone(), file, domjudge).with_context(|| path.display().to_string())?;
        if metadata.minimises {
            warnings.push(format!(
                "{}: the objective is `min`, so a lower score is better",
                path.display()
            ));
        }
        Ok(metadata)
    }

    fn new(path: PathBuf, mut file: File, domjudge: Domjudge) -> Result<Self> {
        if let Some(either) = file.validator.take() {
            let is_validation = either
                .words()
                .first()
                .is_some_and(|word| word == "custom" || word == "default");
            if is_validation {
                &mut file.validation
            } else {
                &mut file.validator_flags
            }
            .get_or_insert(either);
        }
        let is_legacy = match file.problem_format_version.as_deref().unwrap_or("legacy") {
            "legacy" | "legacy-icpc" | "icpc-legacy" => true,
            "2023-07-draft" | "2023-07" | "draft" | "2025-09" | "2025-09-draft" => false,
            other => bail!(
                "format version `{other}` is not supported; these are: legacy, 2023-07-draft, 2025-09"
            ),
        };
        let (kinds, mut validation) = (words(&file.kind), words(&file.validation));
        let known = [
            "pass-fail",
            "scoring",
            "interactive",
            "multi-pass",
            "default",
            "custom",
            "score",
        ];
        if let Some(other) = kinds
            .iter()
            .chain(&validation)
            .find(|word| !known.contains(&word.as_str()))
        {
            bail!(
                "`{other}` problems are not supported; these are: pass-fail, scoring, interactive, multi-pass"
            );
        }
        if validation.is_empty() && domjudge.server_program.is_some() {
            validation.push("custom".into());
            validation.extend(domjudge.runs_specially.then(|| "interactive".into()));
        }
        let is = |kind: &str| kinds.iter().chain(&validation).any(|word| word == kind);

        let keys = file.limits.unwrap_or_default();
        let time = positive("time_limit", keys.time_limit)?.or(domjudge.time);
        let multiplier = keys
            .time_multipliers
            .and_then(|keys| keys.ac_to_time_limit)
            .or(keys.time_multiplier);
        let derived_time = DerivedTime {
            multiplier: positive("the time multiplier", multiplier)?.unwrap_or(if is_legacy {
                5.0
            } else {
                2.0
            }),
            resolution: positive("time_resolution", keys.time_resolution)?.unwrap_or(1.0),
        };
        let bytes = |mebibytes: f64| (mebibytes * MIB as f64) as u64;
        let limits = Limits {
            time: time.map_or(Limits::default().time, Duration::from_secs_f64),
            memory: bytes(positive("memory", keys.memory)?.unwrap_or(2048.0)),
            output: bytes(positive("output", keys.output)?.unwrap_or(8.0)),
        };
        let passes = positive("validation_passes", keys.validation_passes)?
            .unwrap_or(2.0)
            .max(2.0) as u32;
        let objective = file
            .grading
            .or(file.scoring)
            .and_then(|grading| grading.objective);
        Ok(Self {
            path,
            is_legacy,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            most_passes: if is("multi-pass") { passes } else { 1 },
            validation,
            server_program: domjudge.server_program,
            validator_flags: file
                .validator_flags
                .map_or(domjudge.validator_flags, |flags| flags.words()),
            languages: allowed_languages(&words(&file.languages)),
            minimises: objective.is_some_and(|objective| objective == "min"),
            points: domjudge.points.unwrap_or(100.0),
            limits,
            derived_time: time.is_none().then_some(derived_time),
            constants: Constants::new(&file.constants.unwrap_or_default())?,
        })
    }

    pub fn validation_is(&self, word: &str) -> bool {
        self.validation.iter().any(|own| own == word)
    }
}

fn allowed_languages(codes: &[String]) -> Vec<String> {
    let mut ids: Vec<_> = codes
        .iter()
        .filter(|code| *code != "all")
        .map(|code| language_id(code))
        .collect();
    if ids.iter().any(|id| id == "python") {
        ids.push("pypy".into());
    }
    ids
}

fn positive(key: &str, value: Option<f64>) -> Result<Option<f64>> {
    let is_sane = |number| (1e-3..=MAX_SETTING).contains(&number);
    ensure!(
        value.is_none_or(is_sane),
        "{key} must be a number from 0.001 to {MAX_SETTING}"
    );
    Ok(value)
}

#[derive(Default)]
struct Domjudge {
    time: Option<f64>,
    points: Option<f64>,
    server_program: Option<String>,
    runs_specially: bool,
    validator_flags: Vec<String>,
}

impl Domjudge {
    fn read(folder: &Path, package: &Listing) -> Result<Self> {
        let mut read = Self::default();
        if let Some(path) = package.file("domjudge-problem.ini") {
            for (key, value) in read_text(path)?
                .lines()
                .filter_map(|line| line.split_once('='))
            {
                read.set(key.trim(), ini_value(value))
                    .with_context(|| path.display().to_string())?;
            }
        }
        let path = folder.join(".timelimit");
        if path.exists() {
            read.set("timelimit", read_text(&path)?.trim())
                .with_context(|| path.display().to_string())?;
        }
        Ok(read)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let number = || positive(key, Some(value.parse().unwrap_or(f64::NAN)));
        match (key, value) {
            (_, "") | ("special_run", "run") | ("special_compare", "compare") | ("points", "0") => {
            }
            ("timelimit", _) => self.time = number()?,
            ("points", _) => self.points = number()?,
            ("special_run" | "special_compare", _) => {
                self.server_program = Some(format!("{key} = {value}"));
                self.runs_specially |= key == "special_run";
            }
            ("special_compare_args", _) => self.validator_flags = Loose::Text(value.into()).words(),
            _ => {}
        }
        Ok(())
    }
}

fn ini_value(text: &str) -> &str {
    let text = text.trim();
    let quoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    quoted
        .or(text.split_once(';'))
        .map_or(text, |(value, _)| value)
        .trim()
}
