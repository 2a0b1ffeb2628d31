//! Decides which Ubuntu packages a Gradescope autograder must install.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use crate::course::Course;
use crate::language::{Language, Languages};
use crate::model::Source;
use crate::problem::Problem;

/// The languages that students may use unless `--language` names others.
const DEFAULT_LANGUAGES: [&str; 4] = ["c", "cpp", "python", "java"];
/// The programs that a problem's commands and checks may call, and whose packages have their names.
const TOOLS: [&str; 10] = [
    "bc",
    "bison",
    "cargo",
    "checkstyle",
    "clang-format",
    "cmake",
    "flake8",
    "flex",
    "pylint",
    "valgrind",
];

/// The packages for the students' languages, for those that `grader.toml` configures, and for those
/// of the problem setter's own programs.
pub fn required_packages(
    course: &Course,
    student_languages: &[String],
) -> Result<BTreeSet<String>> {
    let mut ids = student_languages.to_vec();
    if ids.is_empty() {
        ids.extend(DEFAULT_LANGUAGES.map(String::from));
    }
    ids.extend(course.workspace.languages.keys().cloned());
    let mut languages = Vec::new();
    for id in &ids {
        languages.push(find_language(&course.languages, id)?);
    }
    for source in course.catalog.problems.iter().flat_map(setter_sources) {
        for file in &source.files {
            languages.extend(course.languages.of_file(&file.name));
        }
    }
    let mut packages = Vec::from_iter(languages.into_iter().filter_map(package_of));
    for building in course
        .catalog
        .problems
        .iter()
        .map(|problem| &problem.building)
    {
        let allowed = building
            .allowed_languages
            .iter()
            .filter_map(|id| course.languages.by_id(id));
        packages.extend(allowed.filter_map(package_of));
        packages.extend(
            TOOLS
                .into_iter()
                .filter(|tool| building.programs.contains(*tool)),
        );
        packages.extend(building.project.as_ref().map(|_| "make"));
    }
    for unit_tests in course
        .catalog
        .problems
        .iter()
        .flat_map(|problem| &problem.unit_tests)
    {
        let rules = &unit_tests.library;
        packages.extend(course.languages.by_id(&rules.language).and_then(package_of));
        packages.extend(rules.framework.packages.iter().map(String::as_str));
    }
    Ok(packages.into_iter().map(String::from).collect())
}

/// Finds a language by its id, in any letter case.
fn find_language<'a>(languages: &'a Languages, id: &str) -> Result<&'a Language> {
    let all = languages.all();
    let found = all.iter().find(|known| known.id.eq_ignore_ascii_case(id));
    let ids = Vec::from_iter(all.iter().map(|known| known.id.as_str())).join(", ");
    found.with_context(|| format!("there is no language `{id}`; there are: {ids}"))
}

/// The sources of a problem's checker, interactor, validators, generators and solutions.
pub fn setter_sources(problem: &Problem) -> Vec<&Source> {
    let authoring = &problem.authoring;
    let checkers = problem.rules.task.programs().chain(&authoring.validators);
    let mut sources = Vec::from_iter(checkers.map(|checker| &checker.source));
    for test in &problem.tests {
        sources.extend(test.generator.iter().map(|generator| &*generator.source));
    }
    sources.extend(authoring.solutions.iter().map(|solution| &solution.source));
    sources.extend(&problem.reference);
    sources
}

fn package_of(language: &Language) -> Option<&str> {
    match &language.preferred {
        Some(tools) => Some(&tools.ubuntu_package),
        None => Some(&language.install.as_ref()?.debian_package),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csharp_gets_the_dotnet_sdk_unless_its_commands_are_changed() {
        for (settings, package) in [
            ("csharp.time_multiplier = 2", "dotnet-sdk-8.0"),
            (
                "csharp.run = 'mono --debug {folder}/program.exe'",
                "mono-mcs",
            ),
        ] {
            let languages = Languages::new(&toml::from_str(settings).unwrap()).unwrap();
            assert_eq!(
                package_of(languages.by_id("csharp").unwrap()),
                Some(package)
            );
        }
    }

    #[test]
    fn every_language_that_must_be_installed_names_one_package() {
        for language in Languages::builtin().unwrap().all() {
            if language.install.is_some() {
                let is_one_name = package_of(language).is_some_and(|name| !name.contains(' '));
                assert!(is_one_name, "{}", language.id);
            }
        }
    }
}
