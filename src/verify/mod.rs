//! `grader verify`: checks the problems' inputs, checkers, solutions and time limits.
//!
//! Another tool's package must pass only what its own tool demands. The rest is a warning there.

mod checkers;
mod inputs;
mod lint;
mod solutions;
mod timing;
mod unit_tests;
mod verifier;

use anyhow::Result;

use crate::authoring::build_programs;
use crate::course::Course;
use crate::judge::{Judge, Progress};
use crate::results::Document;
use verifier::Verifier;

pub fn verify(course: &mut Course, judge: &Judge, progress: &dyn Progress) -> Result<Document> {
    course.prepare(judge, |_| true, progress)?;
    let problems = course.test_data(judge);
    let problems = Vec::from_iter(&problems);
    let mut verifier = Verifier::new(judge, &problems, progress);
    build_programs(judge, &problems, progress)?;
    inputs::check(&mut verifier)?;
    checkers::check(&mut verifier)?;
    let solutions = solutions::check(&mut verifier)?;
    if !judge.scheduler.is_interrupted() {
        timing::suggest_limits(&mut verifier, &solutions)?;
        verifier.warnings.extend(
            solutions
                .iter()
                .filter_map(|own| timing::doubt(own, problems[own.problem].problem)),
        );
        for data in &problems {
            verifier.warnings.extend(unit_tests::warnings(data)?);
        }
    }
    let results = solutions::into_results(solutions, &problems, &course.catalog.broken);
    let mut document = course.document(judge, results);
    document.verifications = verifier.verifications;
    document.warnings.extend(verifier.warnings);
    for problem in &course.catalog.problems {
        let skipped = &problem.authoring.skipped_programs;
        document.warnings.extend_from_slice(skipped);
        document.warnings.extend(problem.visible_secrets_warning());
        document.warnings.extend(lint::stray_files(problem, course));
    }
    Ok(document)
}
