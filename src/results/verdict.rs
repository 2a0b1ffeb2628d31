//! The verdict of one test or one submission.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// Accepted.
    Ac,
    /// Wrong answer.
    Wa,
    /// Time limit exceeded.
    Tle,
    /// Memory limit exceeded.
    Mle,
    /// Output limit exceeded.
    Ole,
    /// Run-time error.
    Re,
    /// Compile error.
    Ce,
    /// A checker gave part of the points.
    Partial,
    /// A test that was not run.
    Skipped,
    /// The student has no file for this problem.
    Missing,
    /// Judge error: the fault is the problem's, the machine's or the grader's.
    Je,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Partial => "PARTIAL",
            Self::Skipped => "SKIPPED",
            Self::Missing => "MISSING",
            Self::Je => "JE",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skipped)
    }

    /// Whether a test with this verdict says anything about the program.
    pub fn is_judged(self) -> bool {
        !matches!(self, Self::Skipped | Self::Je)
    }

    /// A submission's verdict from those of its tests: any `JE`, or else the first failure.
    pub fn overall(mut tests: impl Iterator<Item = Self> + Clone) -> Self {
        if tests.clone().any(|verdict| verdict == Self::Je) {
            return Self::Je;
        }
        let first_failure = tests.find(|verdict| verdict.is_failure());
        first_failure.unwrap_or(Self::Ac)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
