//! Reads the setter's programs: reference, checker, interactor, validator, generator and solutions.

use std::sync::Arc;

use anyhow::Result;

use crate::config::{Convention, closest_match};
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::{FolderEntry, FolderListing};
use crate::problem::reader::programs::{find_program, programs_in, source_with_headers};
use crate::problem::{
    Expectation, Problem, Protocol, Requirement, Scope, SetterProgram, Solution, Task,
};
use crate::results::Verdict::{self, *};

/// The folders under `solutions/`, and the verdicts that a solution in each may get.
const SOLUTION_FOLDERS: [(&str, &[Verdict]); 5] = [
    ("accepted", &[Ac]),
    ("wrong_answer", &[Wa, Partial]),
    ("time_limit_exceeded", &[Tle]),
    ("memory_limit_exceeded", &[Mle]),
    ("run_time_error", &[Re]),
];

pub fn add_programs(
    context: &ReadContext,
    convention: Option<Convention>,
    problem: &mut Problem,
) -> Result<()> {
    let protocol = match convention {
        None | Some(Convention::Testlib) => Protocol::Testlib,
        Some(Convention::Kattis) => Protocol::Kattis,
        Some(Convention::Cms) => Protocol::Cms,
    };
    let with_protocol = |source| SetterProgram { source, protocol };
    let find = |role| find_program(context, &context.listing, role);
    problem.reference = find("reference")?;
    problem.authoring.generator = find("generator")?.map(Arc::new);
    let checker = find("checker")?.map(with_protocol);
    let interactor = find("interactor")?.map(with_protocol);
    problem.authoring.validators = Vec::from_iter(find("validator")?.map(with_protocol));
    if checker.is_none() {
        warn_of_misnamed_checker(context, problem);
    }
    problem.rules.task = Task::new(Vec::from_iter(checker), interactor);
    problem.authoring.solutions = read_solutions(context)?;
    Ok(())
}

fn warn_of_misnamed_checker(context: &ReadContext, problem: &mut Problem) {
    let is_misnamed = |file: &&FolderEntry| {
        let stem = file.stem().to_lowercase();
        ["check", "chk", "spj", "cheker"].contains(&stem.as_str()) && context.is_source(&file.path)
    };
    if let Some(FolderEntry { path, .. }) = context.listing.files().find(is_misnamed) {
        context.warn_that(path, "is not used; if it is the checker, name it checker.*");
        problem.authoring.reported_files.insert(path.clone());
    }
}

fn read_solutions(context: &ReadContext) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    for entry in programs_in(context, &context.listing.subfolder("solutions")?) {
        let (true, Some(expectation)) = (entry.is_folder, expectation_of_folder(&entry.name))
        else {
            warn_of_misplaced_solution(context, entry);
            continue;
        };
        let folder = FolderListing::of(&entry.path)?;
        for program in programs_in(context, &folder) {
            solutions.push(Solution {
                name: format!("solutions/{}/{}", entry.name, program.name),
                source: source_with_headers(context, &folder, &program.path)?,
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
fn expectation_of_folder(name: &str) -> Option<Expectation> {
    let key = name.to_lowercase().replace(['-', ' '], "_");
    if key == "accepted" {
        return Some(Expectation::accepted(name));
    }
    let (_, verdicts) = SOLUTION_FOLDERS.iter().find(|(known, _)| *known == key)?;
    let mut expectation = Expectation::labelled(name);
    expectation.require(&Scope::All, Requirement::Overall(verdicts.to_vec()));
    Some(expectation)
}
