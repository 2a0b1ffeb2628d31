//! Checks the problems themselves: their inputs, their checkers, their solutions and their time limits.
//!
//! Another tool's package is held only to what its own tool demands; the rest is at most a warning there.

mod inputs;
mod jury;
mod solutions;
mod tidiness;
mod timing;

use anyhow::Result;

use crate::course::Course;
use crate::judge::survey::build_ahead;
use crate::judge::{Judge, Prepared, Progress};
use crate::problem::Problem;
use crate::results::{Document, Finding, Verification};

/// The work in hand, and what has been found so far.
struct Audit<'a> {
    judge: &'a Judge,
    progress: &'a dyn Progress,
    problems: Vec<&'a Prepared<'a>>,
    /// One for each of `problems`.
    verifications: Vec<Verification>,
    warnings: Vec<String>,
}

pub fn verify(course: &mut Course, judge: &Judge, progress: &dyn Progress) -> Result<Document> {
    course.derive_time_limits(judge, |_| true, progress)?;
    let prepared: Vec<_> = course.catalog.problems.iter().map(Prepared::new).collect();
    let blank = |problem: &Problem| Verification {
        problem: problem.name.clone(),
        ..Verification::default()
    };
    let verifications = course.catalog.problems.iter().map(blank).collect();
    let mut audit = Audit {
        judge,
        progress,
        problems: prepared.iter().collect(),
        verifications,
        warnings: Vec::new(),
    };
    build_ahead(judge, &audit.problems, progress)?;
    audit.check_inputs()?;
    audit.check_juries()?;
    let solutions: Vec<_> = course
        .catalog
        .problems
        .iter()
        .map(solutions::with_reference)
        .collect();
    let mut results = audit.judge_solutions(&solutions)?;
    if !judge.is_interrupted() {
        audit.weigh_time_limits(&solutions, &results, &course.languages)?;
    }
    results.extend(course.catalog.broken.iter().map(solutions::of_broken));
    let mut document = Document {
        results,
        verifications: audit.verifications,
        ..course.document(judge)
    };
    document.warnings.extend(audit.warnings);
    for problem in &course.catalog.problems {
        document
            .warnings
            .extend_from_slice(&problem.authoring.skipped_programs);
        document
            .warnings
            .extend(tidiness::stray_files(problem, course));
    }
    document.sort();
    Ok(document)
}

impl Audit<'_> {
    fn fail(&mut self, at: usize, finding: Finding) {
        let findings = &mut self.verifications[at].findings;
        // A broken generator, say, stands in the way of several checks.
        if !finding.judge_error
            || findings
                .iter()
                .all(|known| known.message != finding.message)
        {
            findings.push(finding);
        }
    }

    fn fail_unless_foreign(&mut self, at: usize, finding: Finding) {
        if self.problems[at].problem.is_foreign() {
            self.warnings.push(finding.to_string())
        } else {
            self.fail(at, finding)
        }
    }
}
