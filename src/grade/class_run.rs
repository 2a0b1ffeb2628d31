//! Makes the results document of a class: one result for every student and problem.

use anyhow::Result;

use super::best_attempt::keep_best_attempts;
use super::build_failures::{
    errors_of_older_tools, shared_build_errors, shared_check_failures, shared_missing_modules,
};
use super::choice::{Candidates, choose_programs};
use super::source_text::record_source;
use super::unfinished::{Tracker, score_so_far};
use crate::class::{Class, Student, student_warnings};
use crate::course::Course;
use crate::judge::{FirstTest, Graded, GradingRequest, Judge, Progress, TestData, grade_all};
use crate::problem::Problem;
use crate::results::{
    Document, Identity, LatePenalty, SubmissionResult, TestResult, UnmatchedFile, Verdict,
};

/// The maximum score that is assumed for a problem that could not be read.
const BROKEN_PROBLEM_SCORE: f64 = 100.0;

type SaveInterim<'a> = &'a (dyn Fn(&Document) + Sync);

/// What becomes of the submissions that an interrupt leaves unfinished.
#[derive(Clone, Copy)]
enum Unfinished<'a> {
    LeftOut,
    Kept(Option<SaveInterim<'a>>),
}

/// `previous` is an earlier run of the same class, whose failing tests then run first.
pub fn grade(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    previous: Option<&Document>,
    progress: &dyn Progress,
) -> Result<Document> {
    grade_selected(course, judge, class, &|_, _| true, previous, progress)
}

/// Grades only the pairs of a student's name and a problem's name for which `is_selected` holds.
pub fn grade_selected(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    is_selected: &dyn Fn(&str, &str) -> bool,
    previous: Option<&Document>,
    progress: &dyn Progress,
) -> Result<Document> {
    grade_class(
        course,
        judge,
        class,
        is_selected,
        previous,
        Unfinished::LeftOut,
        progress,
    )
}

/// As [`grade`], but a submission that an interrupt leaves unfinished is `JE`, with the tests that
/// were run. `save` gets the results as they stand while the run goes on.
pub fn grade_keeping_unfinished(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    save: Option<SaveInterim>,
    progress: &dyn Progress,
) -> Result<Document> {
    grade_class(
        course,
        judge,
        class,
        &|_, _| true,
        None,
        Unfinished::Kept(save),
        progress,
    )
}

fn grade_class(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    is_selected: &dyn Fn(&str, &str) -> bool,
    previous: Option<&Document>,
    unfinished: Unfinished,
    progress: &dyn Progress,
) -> Result<Document> {
    let tracker = Tracker::default();
    let has_submissions = |problem: &Problem| {
        class.students.iter().any(|(name, student)| {
            student.submissions.contains_key(&problem.name) && is_selected(name, &problem.name)
        })
    };
    course.prepare(judge, has_submissions, progress)?;
    let problems = course.test_data(judge);
    let (mut requests, mut authors, mut results) = (Vec::new(), Vec::new(), Vec::new());
    let mut candidates = Vec::new();
    for (name, student) in &class.students {
        for data in &problems {
            let problem = data.problem;
            if !is_selected(name, &problem.name) {
                continue;
            }
            let Some(submission) = student.submissions.get(&problem.name) else {
                results.push(missing(name, student, problem));
                continue;
            };
            for attempt in submission.attempts() {
                let mut request = GradingRequest::new(data, &attempt.source);
                request.first_test =
                    previous.and_then(|old| last_failure(old, name, data, progress));
                requests.push(request);
                authors.push((name, &attempt.late));
                candidates.push(Candidates::new(&attempt.source, &attempt.alternatives));
            }
        }
        let broken = course
            .catalog
            .broken
            .iter()
            .filter(|own| is_selected(name, &own.name));
        results.extend(broken.map(|own| of_broken_problem(name, &own.name, &own.reason)));
    }
    progress.begin("grading", requests.len());
    choose_programs(judge, &mut requests, &candidates);
    let is_tracked = matches!(unfinished, Unfinished::Kept(_));
    if is_tracked {
        tracker.listen_to(&mut requests);
    }
    let finish = |index: usize, graded: Graded| {
        let (name, late) = authors[index];
        let source = graded.source.clone();
        let problem = requests[index].data.problem;
        let scorecard = graded
            .scorecard
            .as_ref()
            .filter(|_| graded.verdict == Verdict::Je);
        let so_far = scorecard.map(|own| score_so_far(problem, &own.outcomes, &own.checks));
        let mut result = requests[index].result(name, graded);
        record_source(&mut result, &source, &course.languages);
        result.score_so_far = so_far.map(|scorecard| scorecard.score);
        candidates[index].mark_for_review(&mut result, problem, &course.languages);
        if let Some(late) = late {
            apply_late_penalty(&mut result, late);
        }
        if is_tracked {
            tracker.record_result(index, &result);
        }
        progress.step();
        result
    };
    let tracked_results = || {
        let mut all = results.clone();
        for (index, &(name, late)) in authors.iter().enumerate() {
            let mut result = tracker.result(index, &requests[index], name);
            if let (true, Some(late)) = (result.unfinished, late) {
                apply_late_penalty(&mut result, late);
            }
            all.push(result);
        }
        all
    };
    let run = || grade_all(judge, &requests, finish);
    let graded = match unfinished {
        Unfinished::Kept(Some(save)) => {
            let interim = || with_class(course.interim_document(tracked_results()), class);
            tracker.saving_during(&|| save(&interim()), run)?
        }
        _ => run()?,
    };
    match unfinished {
        Unfinished::Kept(_) => results = tracked_results(),
        Unfinished::LeftOut => results.extend(graded),
    }
    let warnings = errors_of_older_tools(&results, judge.builder.toolchains());
    let mut document = with_class(course.document(judge, results), class);
    document.warnings.extend(warnings);
    Ok(document)
}

fn with_class(mut document: Document, class: &Class) -> Document {
    keep_best_attempts(&mut document.results);
    for (name, student) in &class.students {
        if student.identity != Identity::default() {
            document
                .students
                .insert(name.clone(), student.identity.clone());
        }
    }
    document.unmatched = class.unmatched.clone();
    let mut overtaken = Vec::new();
    for result in &mut document.results {
        let Some(student) = class.students.get(&result.student) else {
            continue;
        };
        result.team = student.team.clone();
        result.uploads = student.uploads.clone();
        result
            .review
            .extend_from_slice(student.reviews_of(&result.problem));
        result.review.extend(class.layout.doubt.clone());
        if let Some(submission) = student.submissions.get(&result.problem) {
            let attempt = submission.attempt_with(result.path.as_ref());
            let (graded, latest) = (&attempt.source.label, &submission.source.label);
            if graded != latest {
                overtaken.push([graded, latest]);
                document
                    .unmatched
                    .retain(|file| ![graded, latest].contains(&&file.path));
                let reason =
                    format!("the earlier attempt {graded} scores higher, and counts instead");
                document.unmatched.push(UnmatchedFile {
                    path: latest.clone(),
                    reason,
                });
            }
            let candidates = Candidates::new(&attempt.source, &attempt.alternatives);
            candidates.correct_unmatched(&mut document.unmatched, result);
        }
    }
    document.gradebook = class.gradebook.clone();
    // What discovery has said about two attempts no longer holds if the earlier one counts.
    let holds = |message: &String| {
        !overtaken
            .iter()
            .any(|labels| labels.iter().all(|label| message.contains(*label)))
    };
    document
        .warnings
        .extend(class.warning_messages().into_iter().filter(holds));
    document.student_warnings = student_warnings(class);
    document
        .student_warnings
        .retain(|warning| holds(&warning.message));
    document
        .warnings
        .extend(shared_build_errors(&document.results));
    document
        .warnings
        .extend(shared_missing_modules(&document.results));
    document
        .warnings
        .extend(shared_check_failures(&document.results));
    document
}

/// The test that decided the student's verdict in the previous run, if it still exists.
fn last_failure<'a>(
    previous: &Document,
    student: &'a str,
    data: &TestData<'a>,
    progress: &'a dyn Progress,
) -> Option<FirstTest<'a>> {
    let Problem { name, tests, .. } = data.problem;
    let is_same = |old: &&SubmissionResult| old.student == student && old.problem == *name;
    let failed = previous.results.iter().find(is_same)?.deciding_test()?;
    Some(FirstTest {
        index: tests.iter().position(|test| test.name == failed.name)?,
        report: Box::new(move |test: &TestResult| progress.retested(student, name, test)),
    })
}

fn of_broken_problem(student: &str, problem: &str, reason: &str) -> SubmissionResult {
    let reason = Some(reason.into());
    SubmissionResult::untested(student, problem, BROKEN_PROBLEM_SCORE, Verdict::Je, reason)
}

/// The result of a student who has no submission for the problem.
pub fn missing(name: &str, student: &Student, problem: &Problem) -> SubmissionResult {
    let verdict = if student.has_grader_fault {
        Verdict::Je
    } else {
        Verdict::Missing
    };
    let reasons = &student.missing;
    SubmissionResult::without_submission(name, &problem.name, problem.max_score, verdict, reasons)
}

fn apply_late_penalty(result: &mut SubmissionResult, late: &LatePenalty) {
    result.late = Some(LatePenalty {
        score_before: result.score,
        ..late.clone()
    });
    let kept_percent = (100.0 - late.penalty_percent).clamp(0.0, 100.0);
    // Rounded to nine decimals, which removes the error of floating point.
    let reduced = |score: f64| (score * kept_percent * 1e7).round() / 1e9;
    result.score = result.score.map(reduced);
    result.score_so_far = result.score_so_far.map(reduced);
}
