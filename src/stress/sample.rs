//! An input with its answer, whether it is a stored test, generated, or made by shrinking.

use std::sync::Arc;

use crate::judge::Case;
use crate::model::Data;
use crate::problem::Test;

#[derive(Clone)]
pub struct Sample {
    /// Gives the arguments, files and comparison rules.
    pub test: Arc<Test>,
    pub input: Data,
    pub answer: Option<Data>,
    pub origin: Origin,
}

/// The stored test or the generator's seed that the input came from, before any shrinking.
#[derive(Clone, Debug)]
pub enum Origin {
    Test(Arc<str>),
    Seed(u64),
}

impl Sample {
    pub fn case(&self) -> Case<'_> {
        Case {
            test: &self.test,
            input: self.input.clone(),
            answer: self.answer.clone(),
        }
    }

    /// The size of the input in bytes.
    pub fn size(&self) -> u64 {
        self.input.size().unwrap_or(u64::MAX)
    }
}
