//! The exit statuses.

use crate::results::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Whatever the students' verdicts.
    Done = 0,
    CheckFailed = 1,
    NothingDone = 2,
    JudgeError = 3,
    Interrupted = 130,
}

impl Status {
    /// A judge error outranks a failed check.
    pub fn of(document: &Document, checks_hold: bool) -> Self {
        match (document.has_judge_error(), checks_hold) {
            (true, _) => Self::JudgeError,
            (false, false) => Self::CheckFailed,
            (false, true) => Self::Done,
        }
    }
}
