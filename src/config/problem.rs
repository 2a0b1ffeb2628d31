//! One problem's `problem.toml`.

use std::path::Path;

use super::Settings;
use super::file::{BadSettings, SettingsFile};

/// Keeps the file, so that a fault that only the problem's folder shows can still name its line.
#[derive(Debug, Default)]
pub struct ProblemSettings {
    /// Without the workspace's defaults.
    pub own: Settings,
    file: SettingsFile,
}

impl ProblemSettings {
    pub fn read(path: &Path) -> Result<Self, BadSettings> {
        let file = SettingsFile::read(path)?;
        let own: Settings = file.parse()?;
        own.check(&file, &[])?;
        Ok(Self { own, file })
    }

    pub fn error_at(&self, keys: &[&str], cause: &str) -> BadSettings {
        self.file.error_at(keys, cause)
    }
}
