//! Edits saved results: narrows them to some problems and students, or matches them to a roster.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use super::upgrade::infer_owners;
use crate::class::{GradedStudent, Student, enrol_graded, find_students};
use crate::config::Classroom;
use crate::results::{
    Document, Identity, MissingReason, ReviewReason, StudentWarning, SubmissionResult, Verdict,
    refresh_consensus_warnings, withhold_classmates,
};
use crate::text::{abbreviated_list, name_key};

/// Keeps the results of the named problems and students. An empty list keeps them all.
pub fn narrow(document: &mut Document, problems: &[String], students: &[String]) -> Result<()> {
    check_problems_exist(document, problems)?;
    let graded = identities(document);
    let chosen = find_students(students, graded.iter(), document.gradebook.as_ref())?;
    let keys: Vec<String> = problems.iter().map(|name| name_key(name)).collect();
    let has_problem = |name: &str| keys.is_empty() || keys.contains(&name_key(name));
    if !students.is_empty() {
        infer_owners(document);
    }
    let has_student = |name: &String| students.is_empty() || chosen.contains(name);
    let results = &mut document.results;
    results.retain(|result| has_problem(&result.problem) && has_student(&result.student));
    document.problems.retain(|own| has_problem(&own.name));
    document
        .verifications
        .retain(|own| has_problem(&own.problem));
    document.mutations.retain(|own| has_problem(&own.problem));
    document.students.retain(|name, _| has_student(name));
    if !students.is_empty() {
        document.partial_class = true;
        withhold_classmates(document);
    }
    if !(students.is_empty() && problems.is_empty()) {
        refresh_consensus_warnings(document);
    }
    Ok(())
}

fn check_problems_exist(document: &Document, wanted: &[String]) -> Result<()> {
    let mut known: BTreeSet<&str> = BTreeSet::new();
    known.extend(document.results.iter().map(|result| &*result.problem));
    known.extend(document.problems.iter().map(|problem| &*problem.name));
    for name in wanted {
        ensure!(
            known.iter().any(|known| name_key(known) == name_key(name)),
            "there is no problem `{name}`; there are: {}",
            abbreviated_list(&Vec::from_iter(known), 20)
        );
    }
    Ok(())
}

/// Matches the students to `roster` in place of any earlier one. A student who is only on the
/// roster gets `MISSING` for each problem.
pub fn enrol(
    document: &mut Document,
    roster: &Path,
    teams: Option<&Path>,
    classroom: &Classroom,
) -> Result<()> {
    let mut max_scores = BTreeMap::new();
    for result in &document.results {
        let problem = result.problem.clone();
        max_scores.entry(problem).or_insert(result.max_score);
    }
    let problems = Vec::from_iter(max_scores.keys().cloned());
    let graded = graded_students(document, &problems);
    let (class, graded_as) = enrol_graded(graded, &problems, (roster, teams), classroom)?;
    let mut warnings = class.warning_messages();
    warnings.retain(|new| !document.warnings.contains(new));
    for message in warnings {
        document.warnings.push(message.clone());
        let upload = None;
        document
            .student_warnings
            .push(StudentWarning { message, upload });
    }
    let earlier = take_results(document);
    document.students.clear();
    for (name, student) in class.students {
        let own = graded_as[&name].iter().flat_map(|old| &earlier[old]);
        let mut results = one_for_each_problem(&name, own)?;
        if results.is_empty() {
            let absent = |(problem, &max_score): (&String, &f64)| {
                let (verdict, reasons) = (Verdict::Missing, &student.missing);
                SubmissionResult::without_submission(&name, problem, max_score, verdict, reasons)
            };
            results.extend(max_scores.iter().map(absent));
        }
        for result in results {
            document.results.push(given_to(result, &name, &student));
        }
        document.students.insert(name, student.identity);
    }
    document.gradebook = class.gradebook;
    document.sort();
    Ok(())
}

/// `problems` are all those in the results, in order.
fn graded_students(document: &Document, problems: &[String]) -> BTreeMap<String, GradedStudent> {
    let mut graded = BTreeMap::new();
    for (name, identity) in identities(document) {
        let student = GradedStudent {
            identity,
            is_only_on_roster: true,
            ..GradedStudent::default()
        };
        graded.insert(name, student);
    }
    for result in &document.results {
        let student = graded.entry(result.student.clone()).or_default();
        student.is_only_on_roster &= matches!(
            result.missing[..],
            [MissingReason::NothingSubmitted | MissingReason::UncertainMatch]
        );
        if result.verdict != Verdict::Missing {
            student
                .problems
                .extend(problems.binary_search(&result.problem));
        }
    }
    graded
}

/// Removes the results and returns them by student, without the doubts that the old roster raised.
fn take_results(document: &mut Document) -> BTreeMap<String, Vec<SubmissionResult>> {
    let mut by_student: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for mut result in std::mem::take(&mut document.results) {
        let identity = document.students.get(&result.student);
        let was_listed =
            identity.is_some_and(|own| own.roster_name.is_some() || own.roster_id.is_some());
        let is_missing = result.verdict == Verdict::Missing;
        result.review.retain(|review| match review.reason {
            // A listed student's work has this mark if they handed in two programs.
            ReviewReason::Identity => was_listed && !is_missing,
            ReviewReason::Team => false,
            ReviewReason::Extension => !is_missing,
            _ => true,
        });
        let results = by_student.entry(result.student.clone()).or_default();
        results.push(result);
    }
    by_student
}

/// Joins the results that one student has under several names. Work takes the place of `MISSING`.
fn one_for_each_problem<'a>(
    student: &str,
    results: impl Iterator<Item = &'a SubmissionResult>,
) -> Result<Vec<SubmissionResult>> {
    let mut by_problem = BTreeMap::new();
    for result in results {
        let chosen = by_problem.entry(&result.problem).or_insert(result);
        if chosen.verdict == Verdict::Missing {
            *chosen = result;
        }
        ensure!(
            result.verdict == Verdict::Missing || result.path == chosen.path,
            "{student} has two results for {}, as {} and as {}; grade both in one run",
            result.problem,
            chosen.student,
            result.student
        );
    }
    Ok(by_problem.into_values().cloned().collect())
}

fn given_to(mut result: SubmissionResult, name: &str, student: &Student) -> SubmissionResult {
    result.student = name.into();
    result.team = student.team.clone().or(result.team);
    for review in student.reviews_of(&result.problem) {
        if !result.review.contains(review) {
            result.review.push(review.clone());
        }
    }
    result
}

/// The identity of each student who has a result.
fn identities(document: &Document) -> BTreeMap<String, Identity> {
    let mut identities = BTreeMap::new();
    for result in &document.results {
        let identity = document.students.get(&result.student).cloned();
        identities.insert(result.student.clone(), identity.unwrap_or_default());
    }
    identities
}
