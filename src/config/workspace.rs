//! The workspace: its root folder and its `grader.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::LanguageSettings;

#[derive(Clone, Debug, Default)]
pub struct Workspace {
    pub root: PathBuf,
    pub languages: BTreeMap<String, LanguageSettings>,
}
