//! Applies the user's settings from `problem.toml` and `[defaults]` to a problem of any format.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::context::ReadContext;
use super::listing::FolderListing;
use super::name_pattern::{NamePattern, ancestors};
use super::programs::source_with_headers;
use crate::config::{Argument, ProblemSettings, Selection, Settings, SettingsError, closest_match};
use crate::problem::Problem;
use crate::text::name_key;

/// Reads the package's `problem.toml`. Without one, the settings are empty.
pub fn read_problem_toml(context: &ReadContext) -> Result<ProblemSettings, SettingsError> {
    if let Some(path) = context.listing.file("problem.toml") {
        return ProblemSettings::read(path);
    }
    let mut files = context.listing.files();
    if let Some(file) = files.find(|file| file.is_named(&["problem.toml.txt", "problems.toml"])) {
        context.warn_that(&file.path, "is not read; name it problem.toml");
    }
    Ok(ProblemSettings::default())
}

/// Refuses the keys that another tool's package decides for itself.
pub fn reject_package_keys(file: &ProblemSettings) -> Result<(), SettingsError> {
    let keys = [
        ("points", file.own.points.is_some()),
        ("groups", file.own.groups.is_some()),
        ("generate", file.own.generate.is_some()),
        ("protocol", file.own.protocol.is_some()),
    ];
    let cause = "in another tool's package, the package decides this; remove the key";
    let mut tables = file.own.tests.iter().flat_map(|tables| &tables.0);
    if let Some((pattern, _)) = tables.find(|(_, table)| table.points.is_some()) {
        return Err(file.error_at(&["tests", pattern, "points"], cause));
    }
    let Some((key, _)) = keys.iter().find(|(_, is_set)| *is_set) else {
        return Ok(());
    };
    Err(file.error_at(&[key], cause))
}

/// Applies the keys that mean the same in every format, if they are set.
pub fn apply(problem: &mut Problem, settings: &Settings) {
    problem.title = settings.title.clone().or(problem.title.take());
    problem.is_output_only = settings.output_only.unwrap_or(problem.is_output_only);
    let rules = &mut problem.rules;
    rules.limits = settings.limits(rules.limits);
    rules.binary = settings.binary.unwrap_or(rules.binary);
    let input_file = settings.input_file.clone().map(|name| name.0);
    let output_file = settings.output_file.clone().map(|name| name.0);
    rules.task.name_files(input_file, output_file);
    if let Some(batch) = rules.task.batch_mut() {
        batch.ignores_prompts = settings.ignore_prompts.unwrap_or_default();
    }
    if settings.time_limit.is_some() {
        problem.derived_time = None;
    }
    if let Some(arguments) = &settings.stress_args {
        problem.authoring.stress_args = Argument::words(arguments);
    }
    let defaults = &mut problem.authoring.test_defaults;
    defaults.comparison = settings.comparison(defaults.comparison);
    let hidden: Vec<_> = match &settings.hidden {
        Some(Selection::All(true)) => vec![NamePattern::new("*")],
        Some(Selection::Named(names)) => names.iter().map(|name| NamePattern::new(name)).collect(),
        _ => Vec::new(),
    };
    for test in &mut problem.tests {
        test.comparison = settings.comparison(test.comparison);
        if !hidden.is_empty() {
            let key = name_key(&test.name);
            test.hidden |= hidden.iter().any(|pattern| pattern.matches(&key));
        }
    }
}

/// Applies the flags of the command line, which win over all settings.
pub fn apply_command_line(context: &ReadContext, problem: &mut Problem) -> Result<()> {
    let overrides = context.overrides;
    if let Some(time) = overrides.time_limit {
        (problem.rules.limits.time, problem.derived_time) = (time.0, None);
        problem
            .tests
            .iter_mut()
            .for_each(|test| test.time_limit = None);
    }
    if let Some(size) = overrides.memory_limit {
        problem.rules.limits.memory = size.0;
        problem
            .tests
            .iter_mut()
            .for_each(|test| test.memory_limit = None);
    }
    let read = |path: &Path| {
        let folder = FolderListing::of(Path::new(".").join(path).parent().unwrap_or(path))?;
        source_with_headers(context, &folder, path)
    };
    if let Some(path) = &overrides.generator {
        problem.authoring.generator = Some(Arc::new(read(path)?));
        // The problem's own arguments are for its own generator.
        problem.authoring.stress_args = vec!["{seed}".into()];
    }
    if let Some(path) = &overrides.reference {
        problem.reference = Some(read(path)?);
    }
    Ok(())
}

/// Checks that each name in `hidden` matches a test. A misspelt name would show students the tests
/// that it was meant to hide.
pub fn check_hidden_names(problem: &Problem, file: &ProblemSettings) -> Result<(), SettingsError> {
    let Some(Selection::Named(hidden)) = &file.own.hidden else {
        return Ok(());
    };
    let tests = &problem.tests;
    let keys: Vec<_> = tests.iter().map(|test| name_key(&test.name)).collect();
    for (index, name) in hidden.iter().enumerate() {
        let pattern = NamePattern::new(name);
        if !keys.is_empty() && !keys.iter().any(|key| pattern.matches(key)) {
            let choices = tests.iter().flat_map(|test| ancestors(&test.name));
            let suggestion = closest_match(name, choices).unwrap_or_default();
            let cause = format!("`{name}` names no test or group; did you mean `{suggestion}`?");
            return Err(file.error_at(&["hidden", &index.to_string()], &cause));
        }
    }
    Ok(())
}
