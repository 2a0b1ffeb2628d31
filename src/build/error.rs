//! Why a program could not be built, and which verdict that earns.

use std::fmt;

use crate::results::Verdict;
use crate::submission::{Fault, Refusal};

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault.
    Rejected(String),
    /// The grader or the machine is at fault.
    Internal(String),
}

impl BuildError {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Rejected(_) => Verdict::Ce,
            Self::Internal(_) => Verdict::Je,
        }
    }

    pub(super) fn internal(error: impl Into<anyhow::Error>) -> Self {
        Self::Internal(format!("{:#}", error.into()))
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Rejected(message) | Self::Internal(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for BuildError {}

impl From<Refusal> for BuildError {
    fn from(refusal: Refusal) -> Self {
        match refusal.fault {
            Fault::Grader => Self::Internal(refusal.reason),
            Fault::Submitter | Fault::ArchiveCreator => Self::Rejected(refusal.reason),
        }
    }
}
