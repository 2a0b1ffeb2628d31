//! One student's work: the program that was chosen for each problem, and why others are missing.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::refusal::Fault;
use super::upload::UploadRecord;
use crate::model::Source;
use crate::results::MissingReason;

#[derive(Default)]
pub struct Work {
    /// The programs to grade, by the problem's name.
    pub programs: BTreeMap<String, ChosenProgram>,
    /// Those of earlier attempts, if the best attempt counts.
    pub earlier: BTreeMap<String, Vec<ChosenProgram>>,
    /// The indices of all problems for which there is a program, selected or not.
    pub problems: HashSet<usize>,
    /// Why a problem may have no program.
    pub missing: Vec<MissingReason>,
    /// Whose fault it is if a problem has no program.
    pub fault: Fault,
    /// The labels of the files, folders and archives that the student handed in.
    pub uploads: Vec<String>,
}

/// The other programs that may be the one that the student meant.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Alternatives {
    /// The likeliest is first. Each has a label of its own, by which a result's `path` names it.
    pub sources: Vec<Source>,
    /// How many more there are, which are not tried.
    pub untried: usize,
    /// The doubts that the tests cannot settle, each as the message of a review mark.
    #[serde(skip)]
    pub doubts: Vec<String>,
}

#[derive(Clone)]
pub struct ChosenProgram {
    pub alternatives: Alternatives,
    pub source: Source,
    /// The record of the latest of its files.
    pub record: UploadRecord,
}
