//! Holds each problem's own solutions to the verdicts that they are filed under.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::course::Course;
use crate::judge::{Entry, Graded, Judge, Prepared, Progress};
use crate::model::Verdict;
use crate::model::results::{Document, SubmissionResult};

pub fn verify(course: &mut Course, judge: &Judge, progress: &dyn Progress) -> Result<Document> {
    course.derive_time_limits(judge, |_| true, progress)?;
    let prepared: Vec<_> = course.catalog.problems.iter().map(Prepared::new).collect();
    let (mut entries, mut expectations) = (Vec::new(), Vec::new());
    for prepared in &prepared {
        for solution in &prepared.problem.solutions {
            entries.push(Entry { student: &solution.name, prepared, source: &solution.source, first_test: None });
            expectations.push(&solution.expectation);
        }
    }
    let broken = course.catalog.broken.iter().map(|broken| SubmissionResult {
        as_expected: Some(false),
        ..SubmissionResult::untested(".", &broken.name, 0.0, Verdict::Je, Some(broken.reason.clone()))
    });
    let results = Mutex::new(broken.collect::<Vec<_>>());
    progress.begin("verifying", entries.len());
    judge.grade(&entries, |at, Graded { mut result, tally }| {
        let messages: Vec<_> = result.tests.iter().map(|test| test.message.as_deref()).collect();
        let checked = tally.map(|tally| expectations[at].check(entries[at].prepared.problem, &tally, &messages));
        result.as_expected = Some(checked == Some(Ok(())));
        result.message = result.message.take().or(checked.and_then(Result::err));
        progress.finished(&result);
        results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
    })?;
    let mut document =
        Document { results: results.into_inner().unwrap_or_else(PoisonError::into_inner), ..course.document(judge) };
    document.warnings.extend(course.catalog.problems.iter().flat_map(|problem| problem.left_out.clone()));
    document.sort();
    Ok(document)
}
