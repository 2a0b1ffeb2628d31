//! What the search for submissions has to tell the teacher: warnings, and files that are not
//! graded.

use crate::results::UnmatchedFile;

#[derive(Debug, Default)]
pub struct DiscoveryNotes {
    pub unmatched: Vec<UnmatchedFile>,
    pub warnings: Vec<Warning>,
}

/// A warning, with whom and what it is about. One about the whole class has neither.
#[derive(Clone, Debug)]
pub struct Warning {
    pub message: String,
    pub student: Option<String>,
    /// The labels of the files, folders and archives that it is about.
    pub paths: Vec<String>,
}

impl DiscoveryNotes {
    pub fn mark_ungraded(&mut self, path: &str, reason: impl Into<String>) {
        self.unmatched.push(UnmatchedFile {
            path: path.into(),
            reason: reason.into(),
        });
    }

    /// Adds a warning about the class as a whole.
    pub fn warn(&mut self, message: String) {
        self.warn_about(None, &[], message);
    }

    pub fn warn_about(&mut self, student: Option<&str>, paths: &[&str], message: String) {
        self.warnings.push(Warning {
            message,
            student: student.map(Into::into),
            paths: paths.iter().map(|&path| path.into()).collect(),
        });
    }
}
