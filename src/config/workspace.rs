//! The workspace: its root folder and its `grader.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::file::{BadSettings, SettingsFile};
use super::{Classroom, LanguageSettings, Settings};

const FILE_NAMES: [&str; 3] = ["grader.toml", "Grader.toml", "GRADER.TOML"];

/// The settings of a whole workspace.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Workspace {
    /// Absolute, with no link in it.
    #[serde(skip)]
    pub root: PathBuf,
    /// The settings of every problem that does not give its own.
    pub defaults: Settings,
    /// Changes to the built-in languages, and new ones, by id.
    pub languages: BTreeMap<String, LanguageSettings>,
    /// The deadline, the late penalty and extensions.
    pub classroom: Classroom,
}

impl Workspace {
    /// The workspace at `given`, else at the nearest `grader.toml` upward, else here.
    pub fn open(given: Option<&Path>) -> Result<Self> {
        let start = given.unwrap_or(Path::new("."));
        let start = start
            .canonicalize()
            .with_context(|| format!("cannot open the workspace {}", start.display()))?;
        ensure!(
            start.is_dir(),
            "{} is not a folder; give -C the folder that holds `problems`",
            start.display()
        );
        let mut candidates = start
            .ancestors()
            .take(if given.is_some() { 1 } else { usize::MAX });
        let Some((root, path)) = candidates.find_map(|root| Some((root, settings_file_in(root)?)))
        else {
            return Ok(Self {
                root: start,
                ..Self::default()
            });
        };
        let file = SettingsFile::read(&path)?;
        let workspace = Self {
            root: root.into(),
            ..file.parse()?
        };
        workspace.defaults.check(&file, &["defaults"])?;
        workspace.check_languages(&file)?;
        Ok(workspace)
    }

    fn check_languages(&self, file: &SettingsFile) -> Result<(), BadSettings> {
        for (id, language) in &self.languages {
            let fault = |key, cause| Err(file.error_at(&["languages", id, key], cause));
            if language
                .time_multiplier
                .is_some_and(|factor| !(0.001..=1000.0).contains(&factor))
            {
                return fault("time_multiplier", "it must be a number from 0.001 to 1000");
            }
            for (key, command) in [("compile", &language.compile), ("run", &language.run)] {
                if command
                    .as_ref()
                    .is_some_and(|command| command.words().is_none())
                {
                    return fault(key, "a quote in the command is not closed");
                }
            }
        }
        Ok(())
    }
}

/// A dangling link counts, so that it is reported and not taken for an absent file.
fn settings_file_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES
        .iter()
        .map(|name| folder.join(name))
        .find(|path| path.symlink_metadata().is_ok())
}
