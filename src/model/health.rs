//! What `grader doctor` found.

use serde::Serialize;

use super::results::Machine;

#[derive(Debug, Serialize)]
pub struct Health {
    pub machine: Machine,
    pub languages: Vec<Checkup>,
    pub protections: Vec<Checkup>,
}

#[derive(Debug, Serialize)]
pub struct Checkup {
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
