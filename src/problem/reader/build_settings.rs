//! Applies the settings that say how solutions are built: `[languages]`, `allowed_languages`,
//! `build` and `run`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::context::ReadContext;
use super::programs::source_text;
use super::shell_syntax::check_syntax;
use crate::config::{ProblemSettings, Settings, SettingsError, closest_match};
use crate::language::{Language, Languages};
use crate::model::ProjectCommands;
use crate::problem::Problem;
use crate::syntax::called_programs;

/// The problem's own languages, if its settings change the workspace's.
pub fn own_languages(
    context: &ReadContext,
    file: &ProblemSettings,
) -> Result<Option<Arc<Languages>>, SettingsError> {
    let tables = [&context.defaults.languages, &file.own.languages];
    let mut own: Option<Languages> = None;
    for (id, settings) in tables.into_iter().flatten().flatten() {
        let languages = own.get_or_insert_with(|| context.languages.clone());
        let configured = languages.configure(id, settings);
        configured.map_err(|error| file.error_at(&["languages", id], &error.to_string()))?;
    }
    Ok(own.map(Arc::new))
}

/// Call it once the problem has its tests and its programs.
pub fn apply(
    context: &ReadContext,
    file: &ProblemSettings,
    settings: &Settings,
    problem: &mut Problem,
) -> Result<(), SettingsError> {
    let building = &mut problem.building;
    let tables = [&context.defaults.languages, &file.own.languages];
    building.language_settings = format!("{tables:?}");
    for name in settings.allowed_languages.iter().flatten() {
        let found = find_language(name, context.languages);
        let language = found.map_err(|cause| file.error_at(&["allowed_languages"], &cause))?;
        building.allowed_languages.push(language.id.clone());
    }
    building.project = settings.describes_project().then(|| ProjectCommands {
        build: settings.build.clone(),
        run: settings.run.clone(),
    });
    if let (Some(_), None) = (&settings.build, &settings.run)
        && let Some(test) = problem
            .tests
            .iter()
            .find(|test| test.command.is_none() && test.unit.is_none())
    {
        let cause = format!(
            "test {} has no .cmd, so say which program the build makes, as in run = \"./calc\"",
            test.name
        );
        return Err(file.error_at(&["build"], &cause));
    }
    for (key, command) in [("build", &settings.build), ("run", &settings.run)] {
        let checked = command.as_deref().map_or(Ok(()), check_syntax);
        checked.map_err(|cause| file.error_at(&[key], &cause))?;
    }
    let included = problem.includes.iter().flat_map(|own| &own.files);
    let files = included.chain(problem.tests.iter().flat_map(|test| &test.files));
    let scripts = files.filter(|file| file.name.extension().is_some_and(|own| own == "sh"));
    for script in BTreeSet::from_iter(scripts.map(source_text)) {
        building.programs.extend(called_programs(&script));
    }
    let of_tests = problem.tests.iter().flat_map(|test| &test.command);
    let commands = settings.build.iter().chain(&settings.run).chain(of_tests);
    commands.for_each(|command| building.add_command(command));
    if let Some(reference) = &mut problem.reference {
        reference.is_reference = true;
    }
    Ok(())
}

/// Finds a language by its id, its name or an extension, in any letter case.
fn find_language<'a>(name: &str, languages: &'a Languages) -> Result<&'a Language, String> {
    let is_named = |own: &&Language| {
        [&own.id, &own.name]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name))
    };
    let found = languages.all().iter().find(is_named);
    let found = found.or_else(|| languages.of_file(format!("a.{name}").as_ref()));
    found.ok_or_else(|| {
        let ids = languages.all().iter().map(|language| language.id.as_str());
        let closest = closest_match(name, ids).unwrap_or_default();
        format!("`{name}` is no language; did you mean `{closest}`?")
    })
}
