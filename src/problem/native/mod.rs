//! Reads a workspace's own problems, and folders of loose test files, which differ only in their tests' names.

mod groups;
mod includes;
mod programs;
mod test_files;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;

use super::listing::Listing;
use super::{Context, Problem, overrides};
use crate::config::Points;

pub use programs::find_program;
pub use test_files::PROGRAM_FOLDERS;

pub fn read(
    name: &str,
    folder: &Path,
    listing: &Listing,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    let file = overrides::settings_in(listing, warnings)?;
    let settings = file.own.or(&context.workspace.defaults);
    let mut problem = Problem::new(name, folder, "native");
    problem.max_score = settings
        .points
        .map_or(problem.max_score, |Points(points)| points);
    programs::add(
        &mut problem,
        listing,
        settings.protocol,
        context.languages,
        warnings,
    )?;
    if let Some(include) = listing.folder("include") {
        problem.includes = includes::read(include, context.languages)?;
        problem.allowed_languages =
            includes::driven_languages(&problem.includes, context.languages);
    }
    let links = test_files::add(&mut problem, listing, &settings, warnings)?;
    overrides::apply(&mut problem, &settings);
    if !problem.tests.is_empty() {
        overrides::check_hidden(&problem, &file)?;
        groups::arrange(&mut problem, &links, &settings, &file, warnings)?;
    }
    Ok(problem)
}
