//! Reads the setter's solutions, each with what its folder under `solutions/` expects of it.

use anyhow::Result;

use crate::config::closest_match;
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::{FolderEntry, FolderListing};
use crate::problem::reader::programs::{programs_in, source_with_headers};
use crate::problem::{Expectation, Problem, Requirement, Scope, Solution};
use crate::results::Verdict::{self, *};
use crate::submission::OutputNames;

/// The folders under `solutions/`, and the verdicts that a solution in each may get.
const SOLUTION_FOLDERS: [(&str, &[Verdict]); 6] = [
    ("accepted", &[Ac]),
    ("partially_accepted", &[]),
    ("wrong_answer", &[Wa, Partial]),
    ("time_limit_exceeded", &[Tle]),
    ("memory_limit_exceeded", &[Mle]),
    ("run_time_error", &[Re]),
];

/// The problem must have its tests and its scoring already.
pub fn read_solutions(context: &ReadContext, problem: &Problem) -> Result<Vec<Solution>> {
    let outputs = problem
        .is_output_only
        .then(|| OutputNames::new(problem.test_names()));
    let mut solutions = Vec::new();
    for entry in programs_in(context, &context.listing.subfolder("solutions")?) {
        let expectation = expectation_of_folder(&entry.name, problem.max_score);
        let (true, Some(expectation)) = (entry.is_folder, expectation) else {
            warn_of_misplaced_solution(context, entry);
            continue;
        };
        let folder = FolderListing::of(&entry.path)?;
        for program in programs_in(context, &folder) {
            let mut source = source_with_headers(context, &folder, &program.path)?;
            let has_code = source
                .files
                .iter()
                .any(|file| context.is_source(&file.name));
            if let Some(names) = outputs.as_ref().filter(|_| program.is_folder && !has_code) {
                source = names.outputs_in(&source);
            }
            solutions.push(Solution {
                name: format!("solutions/{}/{}", entry.name, program.name),
                source,
                expectation: expectation.clone(),
            });
        }
    }
    Ok(solutions)
}

fn warn_of_misplaced_solution(context: &ReadContext, entry: &FolderEntry) {
    let example = match closest_match(&entry.name, SOLUTION_FOLDERS.map(|(name, _)| name)) {
        Some(similar) if entry.is_folder => similar,
        _ => "accepted",
    };
    let advice = format!("solutions lie in folders such as solutions/{example}");
    context.warn_that(&entry.path, &format!("is not verified; {advice}"));
}

/// What is expected of the solutions in the folder of this name under `solutions/`.
fn expectation_of_folder(name: &str, max_score: f64) -> Option<Expectation> {
    let key = name.to_lowercase().replace(['-', ' '], "_");
    let (_, verdicts) = SOLUTION_FOLDERS.iter().find(|(known, _)| *known == key)?;
    let requirements = match verdicts {
        [Ac] => return Some(Expectation::accepted(name)),
        [] => vec![
            Requirement::SomePoints,
            Requirement::NotBestScore(max_score),
        ],
        _ => vec![Requirement::Overall(verdicts.to_vec())],
    };
    let mut expectation = Expectation::labelled(name);
    for requirement in requirements {
        expectation.require(&Scope::All, requirement);
    }
    Some(expectation)
}
