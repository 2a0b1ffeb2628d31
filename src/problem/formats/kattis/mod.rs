//! Reads Kattis, ICPC and DOMjudge packages: legacy, 2023-07-draft, 2025-09, and their mixtures.

mod constants;
mod data_folder;
mod domjudge;
mod expectation_comments;
mod generators;
mod glob;
mod legacy_scoring;
mod loose_value;
mod metadata;
mod modern_scoring;
mod names;
mod programs;
mod python;
mod solutions;
mod stored_tests;
mod submission_rules;
mod test_groups;
#[cfg(test)]
mod tests;
mod validator_flags;

use anyhow::{Result, ensure};

use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::{PackageFormat, ReadContext};
use crate::problem::{Aggregation, Group, Problem};
use data_folder::DataFolder;
use generators::Described;
use metadata::{Metadata, Version};
use programs::ProgramReader;
use solutions::SolutionReader;
use submission_rules::SubmissionRules;
use test_groups::TestGroup;

pub const FORMAT: PackageFormat = PackageFormat {
    name: "kattis",
    recognises,
    read,
};

fn recognises(listing: &FolderListing) -> bool {
    // Other judges also have a `problem.yaml` or a `data/`, with their tests in another folder.
    let has_other_tests = listing.has_folder("tests");
    let has_description = listing.has_file("problem.yaml");
    let Some(data) = listing.folder("data") else {
        return has_description && !has_other_tests && !listing.has_folder("testdata");
    };
    has_description
        || listing.has_file("domjudge-problem.ini")
        || (!has_other_tests && data.join("secret").is_dir())
}

fn read(context: &ReadContext, problem: &mut Problem) -> Result<()> {
    let metadata = &Metadata::read(context)?;
    let programs = ProgramReader { context, metadata };
    problem.title.clone_from(&metadata.title);
    problem.rules.limits = metadata.limits;
    problem.rules.checker_limits = Some(metadata.validation_limits);
    problem.building.stages_all_includes = true;
    problem.supported_languages = metadata.languages.clone();
    programs.add_input_validators(problem)?;
    problem.includes = programs.includes()?;
    problem.rules.task = programs.task()?;

    let mut data = DataFolder::read(context, &metadata.constants)?;
    let described = read_generators(programs, &mut data)?;
    let root = test_groups::add_tests(context, &data, metadata, problem)?;
    // Contests that moved to a newer version often kept their `testdata.yaml`.
    let version = if metadata.is_scoring && data.has_legacy_scoring() {
        Version::Legacy
    } else {
        metadata.version
    };
    let best_score = set_scoring(programs, &root, version, problem)?;

    let submissions = context.listing.subfolder("submissions")?;
    let rules = SubmissionRules::read(&submissions, &root, version, best_score)?;
    let solutions = SolutionReader {
        programs,
        root: &root,
        rules,
    };
    solutions.add_solutions(&submissions, problem)?;
    set_time_limit(context, metadata, problem);
    problem.authoring.generation = described.map(|own| own.into_plan(problem));
    Ok(())
}

/// Returns the best score that a solution can get, if there is one.
fn set_scoring(
    programs: ProgramReader,
    root: &TestGroup,
    version: Version,
    problem: &mut Problem,
) -> Result<Option<f64>> {
    let metadata = programs.metadata;
    let best_score = match version {
        Version::Legacy => legacy_scoring::set_scoring(programs, root, problem)?,
        Version::Modern if metadata.is_scoring => modern_scoring::set_scoring(root, problem)?,
        Version::Modern => {
            // Every test runs, because a solution's expected verdicts may concern any of them.
            problem.scoring = Group::unscored("", root.tests());
            None
        }
    };
    if metadata.is_scoring {
        return Ok(best_score);
    }
    problem.scoring = Group::sum("", [std::mem::take(&mut problem.scoring)]);
    problem.scoring.aggregation = Aggregation::PassFail(metadata.pass_fail_points);
    problem.max_score = metadata.pass_fail_points;
    Ok(Some(problem.max_score))
}

/// Without a stated time limit, one is derived from the solutions, or else the default is used.
fn set_time_limit(context: &ReadContext, metadata: &Metadata, problem: &mut Problem) {
    let mut solutions = problem.authoring.solutions.iter();
    if solutions.any(|solution| !solution.expectation.timed.is_empty()) {
        problem.derived_time = metadata.derived_time;
    } else if metadata.derived_time.is_some() && !problem.tests.is_empty() {
        let time = context.defaults.limits(problem.rules.limits).time;
        problem.rules.limits.time = time;
        let cause = "no time limit, and no accepted solution to derive one from";
        let message = format!("{cause}; using {} s", time.as_secs_f64());
        context.warn_in(&metadata.path, &message);
    }
}

/// Adds the tests that `generators.yaml` describes. If it cannot be used, the stored tests will do
/// only if they are complete, since grading on part of them would accept wrong programs.
fn read_generators(programs: ProgramReader, data: &mut DataFolder) -> Result<Option<Described>> {
    let context = programs.context;
    match generators::read(programs) {
        Ok(Some(described)) => {
            data.add_described(&described, &programs.metadata.constants)?;
            Ok(Some(described))
        }
        Err(error)
            if data
                .folders
                .get("secret")
                .is_some_and(DataFolder::has_inputs) =>
        {
            let folder = context.listing.subfolder("generators")?;
            let path = folder.file("generators.yaml");
            ensure!(
                path.is_some_and(|path| stored_tests::are_all_stored(path, data)),
                "{error:#}. data/secret may hold only some of the tests; if it holds all, remove \
                 generators.yaml"
            );
            let message = format!("only the tests in data/ are used: {error:#}");
            context.warn_in(context.folder(), &message);
            Ok(None)
        }
        other => other,
    }
}
