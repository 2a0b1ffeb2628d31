//! Reads one problem's `problem.toml`.

use std::path::Path;

use super::file::{SettingsError, SettingsFile};
use super::settings::Settings;
use super::validate::validate;

#[derive(Debug, Default)]
pub struct ProblemSettings {
    /// The settings in this file alone, without the workspace's defaults.
    pub own: Settings,
    /// Kept so that an error found later, in the problem's folder, can still name its line.
    file: SettingsFile,
}

impl ProblemSettings {
    pub fn read(path: &Path) -> Result<Self, SettingsError> {
        let file = SettingsFile::read(path)?;
        let own: Settings = file.parse()?;
        validate(&own, &file, &[])?;
        Ok(Self { own, file })
    }

    /// Makes an error that points at the key with this path.
    pub fn error_at(&self, path: &[&str], cause: &str) -> SettingsError {
        self.file.error_at(path, cause)
    }
}
