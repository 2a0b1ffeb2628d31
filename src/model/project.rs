//! The teacher's commands for a problem whose solutions are projects with a build of their own.

use serde::Serialize;

/// Both are `sh` commands, which run in a copy of the project.
#[derive(Clone, Debug, Serialize)]
pub struct ProjectCommands {
    pub build: Option<String>,
    /// Absent if every test has a command of its own.
    pub run: Option<String>,
}
