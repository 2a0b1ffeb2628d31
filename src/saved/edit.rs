//! Edits saved results: narrows them to some problems and students, or matches them to a roster.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::class::{enrol_graded, find_students};
use crate::results::{Document, Identity, SubmissionResult, Verdict};
use crate::text::{abbreviated_list, name_key};

/// Keeps the results of the named problems and students. An empty list keeps them all.
pub fn narrow(document: &mut Document, problems: &[String], students: &[String]) -> Result<()> {
    check_problems_exist(document, problems)?;
    let graded = identities(document);
    let chosen = find_students(students, graded.iter(), document.gradebook.as_ref())?;
    let keys: Vec<String> = problems.iter().map(|name| name_key(name)).collect();
    let has_problem = |name: &str| keys.is_empty() || keys.contains(&name_key(name));
    let has_student = |name: &String| students.is_empty() || chosen.contains(name);
    let results = &mut document.results;
    results.retain(|result| has_problem(&result.problem) && has_student(&result.student));
    document.problems.retain(|own| has_problem(&own.name));
    document
        .verifications
        .retain(|own| has_problem(&own.problem));
    document.mutations.retain(|own| has_problem(&own.problem));
    document.students.retain(|name, _| has_student(name));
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
pub fn enrol(document: &mut Document, roster: &Path) -> Result<()> {
    let graded = identities(document);
    let class = enrol_graded(&graded, roster)?;
    let mut max_scores = BTreeMap::new();
    for result in &document.results {
        let problem = result.problem.clone();
        max_scores.entry(problem).or_insert(result.max_score);
    }
    let mut warnings = class.warning_messages();
    warnings.retain(|new| !document.warnings.contains(new));
    document.warnings.extend(warnings);
    document.students.clear();
    for (name, student) in class.students {
        if !graded.contains_key(&name) {
            for (problem, &max_score) in &max_scores {
                document.results.push(SubmissionResult::without_submission(
                    &name,
                    problem,
                    max_score,
                    Verdict::Missing,
                    &student.missing,
                ));
            }
        }
        document.students.insert(name, student.identity);
    }
    document.gradebook = class.gradebook;
    document.sort();
    Ok(())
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
