//! Grades a class: one result for every student and problem.

mod inspect;

use std::sync::{Mutex, PoisonError};

use anyhow::Result;

pub use inspect::{find_test, inspect};

use crate::class::{Class, Student};
use crate::course::Course;
use crate::judge::{Entry, Judge, Prepared, Progress};
use crate::model::Source;
use crate::results::{Document, Identity, Late, SourceText, SubmissionResult, Verdict};
use crate::text::decode;

/// Of one submission's text in the results.
const SOURCE_BYTES: usize = 48 << 10;
/// What a problem that could not be read is taken to be worth.
const BROKEN_WORTH: f64 = 100.0;

/// `previous` is an earlier result of the same class, whose failing tests then run first.
pub fn grade(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    previous: Option<&Document>,
    progress: &dyn Progress,
) -> Result<Document> {
    grade_chosen(course, judge, class, &|_, _| true, previous, progress)
}

/// `is_chosen` is asked with a student and a problem.
pub fn grade_chosen(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    is_chosen: &dyn Fn(&str, &str) -> bool,
    previous: Option<&Document>,
    progress: &dyn Progress,
) -> Result<Document> {
    let is_handed_in = |problem: &str| {
        class.students.iter().any(|(name, student)| {
            student.submissions.contains_key(problem) && is_chosen(name, problem)
        })
    };
    course.derive_time_limits(judge, |problem| is_handed_in(&problem.name), progress)?;
    let prepared: Vec<_> = course.catalog.problems.iter().map(Prepared::new).collect();
    let (mut entries, mut lateness, mut results) = (Vec::new(), Vec::new(), Vec::new());
    for (name, student) in &class.students {
        for prepared in prepared
            .iter()
            .filter(|prepared| is_chosen(name, &prepared.problem.name))
        {
            let problem = prepared.problem;
            let Some(submission) = student.submissions.get(&problem.name) else {
                results.push(missing(name, student, &problem.name, problem.max_score));
                continue;
            };
            let failed = previous.and_then(|previous| {
                previous
                    .results
                    .iter()
                    .find(|old| old.student == *name && old.problem == problem.name)?
                    .deciding_test()
            });
            let first_test = failed.and_then(|failed| {
                problem
                    .tests
                    .iter()
                    .position(|test| test.name == failed.name)
            });
            let first_test = first_test.map(|index| (index, progress));
            entries.push(Entry {
                student: name,
                prepared,
                source: &submission.source,
                first_test,
            });
            lateness.push(submission.late.as_ref());
        }
        results.extend(
            course
                .catalog
                .broken
                .iter()
                .filter(|broken| is_chosen(name, &broken.name))
                .map(|broken| {
                    SubmissionResult::untested(
                        name,
                        &broken.name,
                        BROKEN_WORTH,
                        Verdict::Je,
                        Some(broken.reason.clone()),
                    )
                }),
        );
    }
    progress.begin("grading", entries.len());
    let results = Mutex::new(results);
    judge.grade(&entries, |at, graded| {
        let mut result = SubmissionResult {
            sources: texts(entries[at].source),
            ..graded.result
        };
        if let Some(late) = lateness[at] {
            penalise(&mut result, late);
        }
        progress.finished(&result);
        results
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(result);
    })?;
    let known = class
        .students
        .iter()
        .filter(|(_, student)| student.identity != Identity::default());
    let mut document = Document {
        results: results.into_inner().unwrap_or_else(PoisonError::into_inner),
        unmatched: class.unmatched.clone(),
        students: known
            .map(|(name, student)| (name.clone(), student.identity.clone()))
            .collect(),
        gradebook: class.gradebook.clone(),
        ..course.document(judge)
    };
    document.warnings.extend_from_slice(&class.warnings);
    document.sort();
    Ok(document)
}

fn missing(name: &str, student: &Student, problem: &str, max_score: f64) -> SubmissionResult {
    let verdict = if student.has_grader_fault {
        Verdict::Je
    } else {
        Verdict::Missing
    };
    SubmissionResult::without_submission(name, problem, max_score, verdict, &student.missing)
}

fn penalise(result: &mut SubmissionResult, late: &Late) {
    result.late = Some(Late {
        score_before: result.score,
        ..late.clone()
    });
    let kept = (100.0 - late.penalty_percent).clamp(0.0, 100.0);
    result.score = result.score.map(|score| (score * kept * 1e7).round() / 1e9);
}

/// Binary files are left out.
fn texts(source: &Source) -> Vec<SourceText> {
    let mut room = SOURCE_BYTES;
    let text = |file: &crate::model::SourceFile| {
        let bytes = file.data.head(room as u64 + 1).ok().filter(|_| room > 0)?;
        let is_cut = bytes.len() > room;
        let whole_lines = if is_cut {
            memchr::memrchr(b'\n', &bytes).unwrap_or(room)
        } else {
            bytes.len()
        };
        let text = Some(decode(&bytes[..whole_lines])).filter(|text| !text.contains('\0'))?;
        room = room.saturating_sub(bytes.len());
        Some(SourceText {
            name: file.name.to_string_lossy().into(),
            text: if is_cut { text + "\n…\n" } else { text },
        })
    };
    source.files.iter().filter_map(text).collect()
}
