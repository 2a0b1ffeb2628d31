//! Finds who handed in what: folders, archives and course platforms' downloads.

use std::collections::BTreeMap;

use crate::model::Source;
use crate::model::results::{Gradebook, Identity, Unmatched};

/// All that was found under the paths given.
#[derive(Debug, Default)]
pub struct Class {
    /// Everyone who handed in anything, or is on the roster, by a name that no one else has.
    pub students: BTreeMap<String, Student>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
    pub gradebook: Option<Gradebook>,
}

#[derive(Debug, Default)]
pub struct Student {
    pub identity: Identity,
    /// By the problem's name.
    pub submissions: BTreeMap<String, Submission>,
    /// Why problems may be missing: a damaged archive, a PDF, a file that names no problem.
    pub trouble: Option<String>,
    /// The trouble is ours or the machine's, such as a folder that cannot be read, so what is missing is `JE`.
    pub trouble_is_ours: bool,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: Source,
}
