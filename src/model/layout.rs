//! The ways in which a folder of submissions can be laid out.

use std::fmt;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// A folder or archive for each student
    ByStudent,
    /// A folder for each problem, with a file or folder for each student
    ByProblem,
    /// One file for each student, named after the student
    FilePerStudent,
    /// Everything is one student's work
    OneStudent,
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().unwrap_or_default();
        formatter.write_str(value.get_name())
    }
}
