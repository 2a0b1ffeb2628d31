//! What `grader doctor` found.

use serde::Serialize;

use super::Machine;

#[derive(Debug, Serialize)]
pub struct Health {
    pub machine: Machine,
    pub languages: Vec<HealthCheck>,
    pub protections: Vec<HealthCheck>,
}

#[derive(Debug, Serialize)]
pub struct HealthCheck {
    pub name: String,
    pub state: State,
    /// The version, or what is wrong.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Ok,
    /// A language that is not installed.
    Absent,
    Fails,
}
