//! Reads a workspace's own problems, and folders of loose test files. The two differ only in how
//! their tests are named.

mod companion_files;
mod generators;
mod groups;
mod hidden_unit_tests;
mod includes;
mod programs;
mod reference_layout;
mod solutions;
mod test_files;
#[cfg(test)]
mod tests;
mod unit_tests;

use anyhow::Result;

use crate::config::{Points, ProblemSettings};
use crate::problem::Problem;
use crate::problem::reader::{ReadContext, build_settings, overrides, test_tables};

pub fn read(context: &ReadContext, file: &ProblemSettings, problem: &mut Problem) -> Result<()> {
    let settings = file.own.or(context.defaults);
    if let Some(Points(points)) = settings.points {
        problem.max_score = points;
    }
    programs::add_programs(context, settings.protocol, problem)?;
    let links = test_files::add_tests(context, &settings, file, problem)?;
    unit_tests::add_unit_tests(context, file, &settings, problem)?;
    let has_only_unit_tests = problem
        .unit_tests
        .as_ref()
        .is_some_and(|own| own.are_only_tests);
    includes::add_includes(
        context,
        settings.describes_project() || has_only_unit_tests,
        problem,
    )?;
    overrides::apply(problem, &settings);
    build_settings::apply(context, file, &settings, problem)?;
    let is_listed = problem.unit_tests.as_ref().is_none_or(|own| own.is_listed);
    if !problem.tests.is_empty() && is_listed {
        overrides::check_hidden_names(problem, file)?;
        groups::build_scoring(context, &settings, file, links, problem)?;
        test_tables::add_checks(&settings, file, problem)?;
        hidden_unit_tests::protect_hidden_tests(problem, context.languages);
    }
    problem.authoring.solutions = solutions::read_solutions(context, problem)?;
    Ok(())
}
