//! The list of package formats, and the choice of the one that reads a folder.
//!
//! To add a format, write a module in `formats/` that defines a `FORMAT`, and list it here.

mod cms;
mod dmoj;
mod kattis;
mod library_checker;
mod native;
mod polygon;
mod unsupported;

use std::path::Path;

use anyhow::Result;

use super::definition::Marking;
use super::reader::listing::FolderListing;
use super::reader::{
    PackageFormat, ReadContext, build_settings, overrides, patterns, solution_tables, test_tables,
};
use super::{DiscoveryContext, ListedTest, Problem, Task};
use crate::config::{ProblemSettings, SettingsError};

/// Other tools' formats. The first that recognises a folder reads it. A folder that none of them
/// recognises is read by `native`.
const FORMATS: &[PackageFormat] = &[
    polygon::FORMAT,
    kattis::FORMAT,
    dmoj::FORMAT,
    cms::FORMAT,
    library_checker::FORMAT,
    unsupported::FORMAT,
];

/// Whether the folder is another tool's package.
pub fn is_foreign_package(listing: &FolderListing) -> bool {
    format_of(listing).is_some()
}

fn format_of(listing: &FolderListing) -> Option<&'static PackageFormat> {
    FORMATS.iter().find(|format| (format.recognises)(listing))
}

/// Reads the problem in `folder`. Its warnings are added even if reading fails.
pub fn read(
    name: &str,
    folder: &Path,
    discovery: &DiscoveryContext,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    read_with(name, ReadContext::new(folder, discovery)?, warnings)
}

/// Reads a problem again, now with the list of its unit tests.
pub fn read_again(
    problem: &Problem,
    listed: &[ListedTest],
    discovery: &DiscoveryContext,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    let mut context = ReadContext::new(&problem.package.folder, discovery)?;
    context.listed_tests = Some(listed);
    let mut again = read_with(&problem.name, context, warnings)?;
    again.package = problem.package.clone();
    again
        .building
        .languages
        .clone_from(&problem.building.languages);
    Ok(again)
}

fn read_with(name: &str, context: ReadContext, warnings: &mut Vec<String>) -> Result<Problem> {
    let mut problem = Problem::new(name, context.folder(), "native");
    let file = overrides::read_problem_toml(&context)?;
    let languages = build_settings::own_languages(&context, &file)?;
    let context = context.with_languages(languages.as_deref());
    problem.building.languages.clone_from(&languages);
    let settings = file.own.or(context.defaults);
    problem.marking = Marking {
        rubric: settings
            .rubric
            .clone()
            .into_iter()
            .flatten()
            .map(|(item, points)| (item, points.0))
            .collect(),
        weight: settings.weight.map(|own| own.0),
        deadline: settings.deadline.clone(),
    };
    let result = match format_of(&context.listing) {
        Some(format) => read_foreign(format, &context, &file, &mut problem),
        None => native::read(&context, &file, &mut problem),
    };
    let result = result.and_then(|()| {
        solution_tables::apply(&context, &settings, &file, &mut problem)?;
        overrides::apply_command_line(&context, &mut problem)
    });
    warnings.extend(context.into_warnings());
    result?;
    check_output_only(&problem, &file)?;
    patterns::check_patterns(&problem, &file)?;
    Ok(problem)
}

/// Refuses what only a run of a program could decide.
fn check_output_only(problem: &Problem, file: &ProblemSettings) -> Result<(), SettingsError> {
    let needs_program = !matches!(problem.rules.task, Task::Batch(_))
        || problem.takes_projects()
        || problem.unit_tests.is_some()
        || !problem.checks.is_empty()
        || problem.tests.iter().any(|test| !test.effects.is_empty());
    if problem.is_output_only && needs_program {
        let cause = "nothing runs in such a problem, so it can have no interactor, build, checks, \
                     unit tests, or expected files and statuses; remove them, or this key";
        return Err(file.error_at(&["output_only"], cause));
    }
    Ok(())
}

/// Reads another tool's package, and then applies any `problem.toml` that lies in it.
fn read_foreign(
    format: &PackageFormat,
    context: &ReadContext,
    file: &ProblemSettings,
    problem: &mut Problem,
) -> Result<()> {
    overrides::reject_package_keys(file)?;
    problem.package.format = format.name;
    (format.read)(context, problem)?;
    let mut settings = file.own.clone();
    // No format says what students may see, so the workspace's default holds for all.
    settings.hidden = settings.hidden.or(context.defaults.hidden.clone());
    overrides::apply(problem, &settings);
    test_tables::apply_to_tests(&settings, &mut problem.tests);
    test_tables::add_checks(&settings, file, problem)?;
    build_settings::apply(context, file, &settings, problem)?;
    Ok(overrides::check_hidden_names(problem, file)?)
}
