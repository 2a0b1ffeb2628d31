//! Narrows saved results to some problems and students, or gives them a roster.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::class::{Class, Student, enrol_graded, students_called};
use crate::results::{Document, Identity, SubmissionResult, Verdict};
use crate::text::{abbreviated_list, name_key};

/// Keeps the results of the problems and students that are named, or of all where none is.
pub fn narrow(document: &mut Document, problems: &[String], students: &[String]) -> Result<()> {
    let graded = document
        .results
        .iter()
        .map(|result| result.problem.as_str());
    let known: BTreeSet<_> = graded
        .chain(
            document
                .problems
                .iter()
                .map(|problem| problem.name.as_str()),
        )
        .collect();
    for wanted in problems {
        let is_known = known.iter().any(|name| name_key(name) == name_key(wanted));
        ensure!(
            is_known,
            "there is no problem `{wanted}`; there are: {}",
            abbreviated_list(&Vec::from_iter(known), 20)
        );
    }
    let everyone = identities(document).into_iter().map(|(name, identity)| {
        (
            name,
            Student {
                identity,
                ..Student::default()
            },
        )
    });
    let everyone = Class {
        students: everyone.collect(),
        gradebook: document.gradebook.clone(),
        ..Class::default()
    };
    let chosen = students
        .iter()
        .map(|wanted| students_called(&everyone, wanted))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let has_problem = |name: &str| {
        problems.is_empty() || problems.iter().any(|it| name_key(it) == name_key(name))
    };
    let has_student = |name: &String| students.is_empty() || chosen.contains(name);
    document
        .results
        .retain(|result| has_problem(&result.problem) && has_student(&result.student));
    document
        .problems
        .retain(|problem| has_problem(&problem.name));
    document
        .verifications
        .retain(|verification| has_problem(&verification.problem));
    document
        .mutations
        .retain(|mutation| has_problem(&mutation.problem));
    document.students.retain(|name, _| has_student(name));
    Ok(())
}

/// Matches the students to `roster` in place of any earlier one. Those who are only on it get `MISSING`.
pub fn enrol(document: &mut Document, roster: &Path) -> Result<()> {
    let graded = identities(document);
    let class = enrol_graded(graded.clone().into_iter(), roster)?;
    let mut seen = BTreeSet::new();
    let worths = document
        .results
        .iter()
        .filter(|result| seen.insert(&result.problem));
    let worths: Vec<_> = worths
        .map(|result| (result.problem.clone(), result.max_score))
        .collect();
    for (name, student) in class
        .students
        .iter()
        .filter(|(name, _)| !graded.contains_key(*name))
    {
        document
            .results
            .extend(worths.iter().map(|(problem, worth)| {
                SubmissionResult::without_submission(
                    name,
                    problem,
                    *worth,
                    Verdict::Missing,
                    &student.missing,
                )
            }));
    }
    document.students = class
        .students
        .into_iter()
        .map(|(name, student)| (name, student.identity))
        .collect();
    document.gradebook = class.gradebook;
    let fresh: Vec<_> = class
        .warnings
        .into_iter()
        .filter(|warning| !document.warnings.contains(warning))
        .collect();
    document.warnings.extend(fresh);
    document.sort();
    Ok(())
}

/// Of everyone who has a result.
fn identities(document: &Document) -> BTreeMap<String, Identity> {
    let names = document.results.iter().map(|result| &result.student);
    names
        .map(|name| {
            (
                name.clone(),
                document.students.get(name).cloned().unwrap_or_default(),
            )
        })
        .collect()
}
