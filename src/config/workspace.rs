//! Finds the workspace's root folder and reads its `grader.toml`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::classroom::Classroom;
use super::file::SettingsFile;
use super::framework::FrameworkSettings;
use super::language::LanguageSettings;
use super::overrides::Overrides;
use super::settings::Settings;
use super::validate::{validate, validate_languages};

const FILE_NAMES: [&str; 3] = ["grader.toml", "Grader.toml", "GRADER.TOML"];

/// The settings of a whole workspace.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Workspace {
    /// The canonical path of the root folder.
    #[serde(skip)]
    pub root: PathBuf,
    #[serde(skip)]
    pub overrides: Overrides,
    /// The settings of every problem that does not give its own.
    pub defaults: Settings,
    /// Changes to the built-in languages, and new ones, by id.
    pub languages: BTreeMap<String, LanguageSettings>,
    /// Changes to the built-in frameworks for unit tests, and new ones, by id.
    pub frameworks: BTreeMap<String, FrameworkSettings>,
    /// The deadline, the late penalty and extensions.
    pub classroom: Classroom,
}

impl Workspace {
    /// Opens the workspace in the folder `given`. By default, that is the nearest folder with a
    /// `grader.toml` from the current folder upward, or else the current folder.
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
        let search_depth = if given.is_some() { 1 } else { usize::MAX };
        for root in start.ancestors().take(search_depth) {
            if let Some(path) = find_settings_file(root) {
                let file = SettingsFile::read(&path)?;
                let mut workspace: Self = file.parse()?;
                workspace.root = root.into();
                validate(&workspace.defaults, &file, &["defaults"])?;
                let error = |path: &[&str], cause: &str| file.error_at(path, cause);
                validate_languages(&workspace.languages, error)?;
                return Ok(workspace);
            }
        }
        Ok(Self {
            root: start,
            ..Self::default()
        })
    }
}

/// A dangling symbolic link, and a path that cannot be looked at, count as a file, so that they are
/// reported rather than ignored.
fn find_settings_file(folder: &Path) -> Option<PathBuf> {
    let mut paths = FILE_NAMES.iter().map(|name| folder.join(name));
    paths.find(|path| {
        !path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == ErrorKind::NotFound)
    })
}
