//! What `grader doctor` found: which languages and sandbox protections work on this machine.

use serde::Serialize;

use super::machine::Machine;

#[derive(Debug, Serialize)]
pub struct Health {
    pub machine: Machine,
    pub languages: Vec<HealthCheck>,
    pub frameworks: Vec<HealthCheck>,
    pub protections: Vec<HealthCheck>,
}

#[derive(Debug, Serialize)]
pub struct HealthCheck {
    pub name: String,
    pub state: HealthStatus,
    /// The version, or what is wrong.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HealthStatus {
    Ok,
    /// The language or the framework is not installed.
    Absent,
    Fails,
}
