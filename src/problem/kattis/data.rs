//! What lies under `data/`: its folders, their files and their settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::values::{Constants, Loose};
use crate::problem::listing::{Entry, Listing, walk};
use crate::problem::yaml;
use crate::text::read_text;

#[derive(Default)]
pub struct Folder {
    /// Its path below `data/`.
    pub name: String,
    /// The file of its settings, if it has one.
    pub file: Option<PathBuf>,
    pub settings: Settings,
    /// By base name, then by extension.
    pub files: BTreeMap<String, BTreeMap<String, Entry>>,
    pub folders: BTreeMap<String, Folder>,
}

/// The keys of `testdata.yaml`, `test_group.yaml` and a test's own file, of every version.
#[derive(Clone, Default, Deserialize)]
pub struct Settings {
    pub args: Option<Loose>,
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<Loose>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Loose>,
    pub full_feedback: Option<bool>,

    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<Loose>,
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<Loose>,

    pub max_score: Option<Loose>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<Loose>,
    pub scoring: Option<DraftScoring>,
}

/// The draft's spelling of the last three keys.
#[derive(Clone, Default, Deserialize)]
pub struct DraftScoring {
    pub score: Option<Loose>,
    pub max_score: Option<Loose>,
    pub aggregation: Option<String>,
    #[serde(alias = "require-pass")]
    pub require_pass: Option<Loose>,
}

impl Settings {
    /// Each key that is inherited and not set here takes its value from `above`.
    pub fn under(&self, above: &Self) -> Self {
        let (own, above) = (self.clone(), above.clone());
        Self {
            args: own.args.or(above.args),
            input_validator_args: own.input_validator_args.or(above.input_validator_args),
            output_validator_args: own.output_validator_args.or(above.output_validator_args),
            full_feedback: own.full_feedback.or(above.full_feedback),
            on_reject: own.on_reject.or(above.on_reject),
            grading: own.grading.or(above.grading),
            grader_flags: own.grader_flags.or(above.grader_flags),
            accept_score: own.accept_score.or(above.accept_score),
            reject_score: own.reject_score.or(above.reject_score),
            ..own
        }
    }
}

impl Folder {
    pub fn has_inputs(&self) -> bool {
        self.files.values().any(|files| files.contains_key("in"))
            || self.folders.values().any(Self::has_inputs)
    }

    /// Contests that moved to a newer version often kept their `testdata.yaml`.
    pub fn has_legacy_scoring(&self) -> bool {
        let Settings {
            on_reject,
            grading,
            grader_flags,
            accept_score,
            range,
            ..
        } = &self.settings;
        [
            on_reject.is_some(),
            grading.is_some(),
            grader_flags.is_some(),
            accept_score.is_some(),
            range.is_some(),
        ]
        .contains(&true)
            || self.folders.values().any(Self::has_legacy_scoring)
    }
}

pub fn read(package: &Listing, constants: &Constants) -> Result<Folder> {
    let mut root = Folder::default();
    let Some(data) = package.folder("data") else {
        return Ok(root);
    };
    let is_skipped = |entry: &Entry| {
        entry
            .name
            .rsplit('/')
            .next()
            .is_some_and(|name| name.starts_with('-'))
    };
    let enters = |entry: &Entry| {
        let holds_tests = entry.name.contains('/') || entry.is_among(&["sample", "secret"]);
        holds_tests && !entry.name.ends_with(".files") && !is_skipped(entry)
    };
    for entry in walk(data, &enters)?
        .into_iter()
        .filter(|entry| !is_skipped(entry))
    {
        let mut folder = &mut root;
        let (path, file) = entry.name.rsplit_once('/').unwrap_or(("", &entry.name));
        for part in path.split_terminator('/') {
            let (key, name) = match folder.name.as_str() {
                "" => (part.to_lowercase(), part.to_lowercase()),
                above => (part.into(), format!("{above}/{part}")),
            };
            folder = folder.folders.entry(key).or_insert_with(|| Folder {
                name,
                ..Folder::default()
            });
        }
        let is_newer = file.eq_ignore_ascii_case("test_group.yaml");
        if is_newer || file.eq_ignore_ascii_case("testdata.yaml") {
            if is_newer || folder.file.is_none() {
                folder.settings = settings(&entry.path, constants)?;
                folder.file = Some(entry.path);
            }
        } else if let Some((base, extension)) = file.rsplit_once('.') {
            let (base, extension) = (base.to_string(), extension.to_lowercase());
            folder
                .files
                .entry(base)
                .or_default()
                .insert(extension, entry);
        }
    }
    Ok(root)
}

fn settings(path: &Path, constants: &Constants) -> Result<Settings> {
    let filled = constants
        .fill(read_text(path)?.as_bytes())
        .with_context(|| path.display().to_string())?;
    yaml::parse(&String::from_utf8_lossy(&filled), path)
}
