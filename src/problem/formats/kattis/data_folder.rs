//! Reads a Kattis package's `data/` from disk: its folders, their files and their settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::constants::Constants;
use super::generators::Described;
use super::loose_value::LooseValue;
use super::names::{has_valid_name, warn_of_ignored};
use crate::problem::Test;
use crate::problem::reader::listing::{FolderEntry, walk};
use crate::problem::reader::{ReadContext, yaml};
use crate::text::read_text;

/// The files of one test, by their extensions in lower case.
pub type TestPaths = BTreeMap<String, PathBuf>;

#[derive(Default)]
pub struct DataFolder {
    /// Its path below `data/`.
    pub name: String,
    pub settings_file: Option<PathBuf>,
    pub settings: DataSettings,
    /// The files in it, by their names without the extension.
    pub files: BTreeMap<String, TestPaths>,
    /// The cases that `generators.yaml` describes in it, by the same names.
    pub cases: BTreeMap<String, Test>,
    pub folders: BTreeMap<String, DataFolder>,
}

/// The keys of `testdata.yaml`, `test_group.yaml` and a test's own `.yaml`, of every version.
#[derive(Clone, Default, Deserialize)]
pub struct DataSettings {
    pub args: Option<LooseValue>,
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<LooseValue>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<LooseValue>,
    pub full_feedback: Option<bool>,

    // These keys are for legacy scoring.
    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<LooseValue>,
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<LooseValue>,

    // These keys are for modern scoring.
    pub max_score: Option<LooseValue>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<LooseValue>,
    pub scoring: Option<DraftScoring>,
}

/// How the 2023-07 draft spells the keys for modern scoring.
#[derive(Clone, Default, Deserialize)]
pub struct DraftScoring {
    pub score: Option<LooseValue>,
    pub max_score: Option<LooseValue>,
    pub aggregation: Option<String>,
    #[serde(alias = "require-pass")]
    pub require_pass: Option<LooseValue>,
}

impl DataSettings {
    /// Takes the keys that are inherited, and not set here, from `parent`.
    pub fn inherit(self, parent: &Self) -> Self {
        let parent = parent.clone();
        Self {
            args: self.args.or(parent.args),
            input_validator_args: self.input_validator_args.or(parent.input_validator_args),
            output_validator_args: self.output_validator_args.or(parent.output_validator_args),
            full_feedback: self.full_feedback.or(parent.full_feedback),
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            ..self
        }
    }
}

impl DataFolder {
    pub fn read(context: &ReadContext, constants: &Constants) -> Result<Self> {
        let mut root = Self::default();
        let Some(data) = context.listing.folder("data") else {
            return Ok(root);
        };
        for entry in walk(data, &holds_tests)? {
            if has_valid_name(&entry) {
                let (folder, file) = entry.name.rsplit_once('/').unwrap_or(("", &entry.name));
                root.descendant(folder).add(file, entry.path, constants)?;
            } else if entry.name.contains('/') && (entry.is_folder || entry.extension() == "in") {
                warn_of_ignored(context, &entry);
            }
        }
        Ok(root)
    }

    /// Adds the graded cases of `generators.yaml`, and its settings where none are stored.
    pub fn add_described(&mut self, described: &Described, constants: &Constants) -> Result<()> {
        let is_graded =
            |path: &str| matches!(path.split('/').next(), Some("" | "sample" | "secret"));
        for case in described.cases.iter().filter(|case| is_graded(&case.name)) {
            let (folder, stem) = case.name.rsplit_once('/').unwrap_or(("", &case.name));
            self.descendant(folder)
                .cases
                .insert(stem.into(), case.clone());
        }
        for (group, text) in described
            .group_settings
            .iter()
            .filter(|(own, _)| is_graded(own))
        {
            let folder = self.descendant(group);
            if folder.settings_file.is_none() {
                folder.settings = parse_settings(text, &described.path, constants)?;
                folder.settings_file = Some(described.path.clone());
            }
        }
        Ok(())
    }

    /// The folder at this path below the root. It is added if it is new.
    fn descendant(&mut self, path: &str) -> &mut Self {
        let mut folder = self;
        for part in path.split_terminator('/') {
            // `sample` and `secret` may be spelt in any letter case.
            let (key, name) = match folder.name.as_str() {
                "" => (part.to_lowercase(), part.to_lowercase()),
                parent => (part.into(), format!("{parent}/{part}")),
            };
            folder = folder.folders.entry(key).or_default();
            folder.name = name;
        }
        folder
    }

    fn add(&mut self, file_name: &str, path: PathBuf, constants: &Constants) -> Result<()> {
        match file_name.to_ascii_lowercase().as_str() {
            // If a folder has both files of settings, the newer one counts.
            "testdata.yaml" if self.settings_file.is_some() => {}
            "testdata.yaml" | "test_group.yaml" => {
                self.settings = parse_settings(&read_text(&path)?, &path, constants)?;
                self.settings_file = Some(path);
            }
            _ => {
                if let Some((stem, extension)) = file_name.rsplit_once('.') {
                    let files = self.files.entry(stem.into()).or_default();
                    files.insert(extension.to_lowercase(), path);
                }
            }
        }
        Ok(())
    }

    pub fn has_inputs(&self) -> bool {
        self.files.values().any(|files| files.contains_key("in"))
            || self.folders.values().any(Self::has_inputs)
    }

    /// Whether this folder, or one below it, sets a key that only legacy scoring has.
    pub fn has_legacy_scoring(&self) -> bool {
        self.settings.on_reject.is_some()
            || self.settings.grading.is_some()
            || self.settings.grader_flags.is_some()
            || self.settings.accept_score.is_some()
            || self.settings.range.is_some()
            || self.folders.values().any(Self::has_legacy_scoring)
    }
}

fn holds_tests(folder: &FolderEntry) -> bool {
    let is_test_data = folder.name.contains('/') || folder.is_named(&["sample", "secret"]);
    is_test_data && !folder.name.ends_with(".files") && has_valid_name(folder)
}

fn parse_settings(text: &str, path: &Path, constants: &Constants) -> Result<DataSettings> {
    let text = constants.substitute(text.as_bytes());
    let text = text.with_context(|| path.display().to_string())?;
    yaml::parse(str::from_utf8(&text)?, path)
}
