//! Lays the user's settings over a problem, whatever its format.

use anyhow::Result;

use super::listing::Listing;
use super::{Context, Problem};
use crate::config::{Argument, BadSettings, FileName, ProblemSettings, Selection, Settings};
use crate::text::name_key;

/// The `problem.toml` of a folder; empty if it has none.
pub fn settings_in(
    listing: &Listing,
    warnings: &mut Vec<String>,
) -> Result<ProblemSettings, BadSettings> {
    if let Some(path) = listing.file("problem.toml") {
        return ProblemSettings::read(path);
    }
    if let Some(misnamed) = listing
        .files()
        .find(|file| file.is_among(&["problem.toml.txt", "problems.toml"]))
    {
        warnings.push(format!(
            "{} is not read; name it problem.toml",
            misnamed.path.display()
        ));
    }
    Ok(ProblemSettings::default())
}

/// Reads another tool's package with `read`, and then applies a `problem.toml` that lies in it.
pub fn read_package(
    listing: &Listing,
    context: &Context,
    warnings: &mut Vec<String>,
    read: impl FnOnce(&mut Vec<String>) -> Result<Problem>,
) -> Result<Problem> {
    let file = settings_in(listing, warnings)?;
    let own = &file.own;
    let packages_own = [
        ("points", own.points.is_some()),
        ("groups", own.groups.is_some()),
        ("generate", own.generate.is_some()),
        ("protocol", own.protocol.is_some()),
    ];
    if let Some((key, _)) = packages_own.iter().find(|(_, is_set)| *is_set) {
        return Err(file
            .error_at(
                &[key],
                "in another tool's package, the package decides this; remove the key",
            )
            .into());
    }
    let mut problem = read(warnings)?;
    // No format says what students may see, so this default holds for all.
    let hidden = Settings {
        hidden: context.workspace.defaults.hidden.clone(),
        ..Settings::default()
    };
    apply(&mut problem, &own.or(&hidden));
    check_hidden(&problem, &file)?;
    Ok(problem)
}

/// Applies the keys that mean the same in every format, where they are set.
pub fn apply(problem: &mut Problem, settings: &Settings) {
    problem.rules.limits = settings.limits(problem.rules.limits);
    if settings.time_limit.is_some() {
        problem.derived_time = None;
    }
    problem.rules.binary = settings.binary.unwrap_or(problem.rules.binary);
    let name_of = |file: &Option<FileName>| file.clone().map(|name| name.0);
    problem.rules.task.name_files(
        name_of(&settings.input_file),
        name_of(&settings.output_file),
    );
    if let Some(arguments) = &settings.stress_args {
        problem.authoring.stress_args = Argument::words(arguments);
    }
    let patterns: Vec<_> = match &settings.hidden {
        Some(Selection::All(true)) => vec![Pattern::new("*")],
        Some(Selection::Named(names)) => names.iter().map(|name| Pattern::new(name)).collect(),
        _ => Vec::new(),
    };
    problem.authoring.test_defaults.comparison =
        settings.comparison(problem.authoring.test_defaults.comparison);
    for test in &mut problem.tests {
        test.comparison = settings.comparison(test.comparison);
        if !patterns.is_empty() {
            let name = name_key(&test.name);
            test.hidden |= patterns.iter().any(|pattern| pattern.covers(&name));
        }
    }
}

/// A misspelt name would show students the tests that it was meant to hide.
pub fn check_hidden(problem: &Problem, file: &ProblemSettings) -> Result<(), BadSettings> {
    let Some(Selection::Named(given)) = &file.own.hidden else {
        return Ok(());
    };
    let names: Vec<_> = problem
        .tests
        .iter()
        .map(|test| name_key(&test.name))
        .collect();
    for (index, name) in given.iter().enumerate() {
        let pattern = Pattern::new(name);
        if !names.is_empty() && !names.iter().any(|name| pattern.covers(name)) {
            let choices = problem
                .tests
                .iter()
                .flat_map(|test| with_folders(&test.name));
            let nearest = crate::config::nearest(name, choices).unwrap_or_default();
            let cause = format!("`{name}` names no test or group; did you mean `{nearest}`?");
            return Err(file.error_at(&["hidden", &index.to_string()], &cause));
        }
    }
    Ok(())
}

/// A test's name, then the folders above it, nearest first.
pub fn with_folders(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0))
}

/// The name of a test or folder, in which `*` stands for anything.
pub struct Pattern(String);

impl Pattern {
    pub fn new(given: &str) -> Self {
        let key = name_key(given);
        Self(key.trim_end_matches('/').trim_end_matches(".in").into())
    }

    pub fn covers_name(&self, name: &str) -> bool {
        self.covers(&name_key(name))
    }

    fn covers(&self, test_key: &str) -> bool {
        with_folders(test_key).any(|name| self.matches(name))
    }

    fn matches(&self, name: &str) -> bool {
        let Some((first, others)) = self.0.split_once('*') else {
            return self.0 == name;
        };
        let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
        let inside = name
            .strip_prefix(first)
            .and_then(|rest| rest.strip_suffix(last));
        inside
            .and_then(|rest| {
                middle
                    .split('*')
                    .try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))
            })
            .is_some()
    }
}
