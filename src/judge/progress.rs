//! Progress reporting, from long-running jobs to the command line.

use crate::results::TestResult;

/// Its methods may be called from any thread.
pub trait Progress: Sync {
    /// Starts a new stage of the job, with this many steps.
    fn begin(&self, _stage: &str, _steps: usize) {}

    fn step(&self) {}

    /// A test that failed in the previous round of `grader watch` has been run again.
    fn retested(&self, _student: &str, _problem: &str, _test: &TestResult) {}
}

/// Reports nothing.
pub struct NoProgress;

impl Progress for NoProgress {}
