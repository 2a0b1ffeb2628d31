//! What the command line sets for every problem, in place of the problem's own settings.

use std::path::PathBuf;

use super::values::{Size, Time};

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub generator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
}
