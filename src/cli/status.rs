//! The exit statuses of the grader. Scripts rely on their numbers.

use crate::results::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The command did its work, whatever verdicts the students got.
    Done = 0,
    /// Something that the user asked to check does not hold, such as `--fail-under`.
    CheckFailed = 1,
    /// An error stopped the command. clap uses the same status for an invalid command line.
    NothingDone = 2,
    /// A problem, the machine or the grader itself kept something from being judged.
    JudgeError = 3,
    /// By the shells' convention, this is 128 plus the number of SIGINT.
    Interrupted = 130,
}

impl Status {
    pub fn of_check(holds: bool) -> Self {
        if holds { Self::Done } else { Self::CheckFailed }
    }

    /// A judge error in the document takes precedence over a failed check.
    pub fn of(document: &Document, checks_hold: bool) -> Self {
        if document.has_judge_error() {
            return Self::JudgeError;
        }
        Self::of_check(checks_hold)
    }
}
