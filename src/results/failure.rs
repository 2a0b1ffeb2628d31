//! Why a test failed, as data. A test's `message` says the same in words.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The first difference between a program's output and the expected output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// The line of the output, from 1.
    pub line: u64,
    /// A short, printable description of what was expected there.
    pub expected: String,
    /// The same for what the program printed.
    pub actual: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            line,
            expected,
            actual,
        } = self;
        write!(f, "line {line}: expected {expected}, got {actual}")
    }
}
