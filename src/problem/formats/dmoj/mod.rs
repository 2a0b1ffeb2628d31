//! Reads a DMOJ problem: `init.yml` and its data, loose or in an archive.

mod case_patterns;
mod cases;
mod checkers;
mod files;
mod programs;
mod test_data;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::yaml_table::YamlTable;
use crate::problem::reader::{PackageFormat, ReadContext, yaml};
use crate::problem::{Problem, Task};
use files::PackageFiles;
use programs::ProgramReader;

pub const FORMAT: PackageFormat = PackageFormat {
    name: "dmoj",
    recognises: |listing| find_description(listing).is_some(),
    read,
};

fn find_description(listing: &FolderListing) -> Option<&Path> {
    listing.file("init.yml").or(listing.file("init.yaml"))
}

fn read(context: &ReadContext, problem: &mut Problem) -> Result<()> {
    let path = find_description(&context.listing)
        .with_context(|| format!("{} has no init.yml", context.folder().display()))?;
    let document = yaml::read_untyped(path)?;
    // The package has no time or memory limit, because DMOJ keeps those on its site.
    problem.rules.limits = context.defaults.limits(problem.rules.limits);
    let mut warnings = Vec::new();
    let result = read_init(context, YamlTable::new(&document), problem, &mut warnings);
    for warning in warnings {
        context.warn_in(path, &warning);
    }
    result.context(path.display().to_string())
}

fn read_init(
    context: &ReadContext,
    init: YamlTable,
    problem: &mut Problem,
    warnings: &mut Vec<String>,
) -> Result<()> {
    check_supported(init, warnings)?;
    let files = PackageFiles::open(context, init.text("archive")?, warnings)?;
    let programs = ProgramReader {
        files: &files,
        languages: context.languages,
    };
    if let Some(table) = init.get("signature_grader") {
        let added = programs.add_signature_grader(YamlTable::new(table), problem);
        added.context("signature_grader")?;
    } else if let Some(table) = init.get("interactive") {
        let interactor = programs.interactor(YamlTable::new(table));
        problem.rules.task = Task::new(Vec::new(), Some(interactor.context("interactive")?));
    }
    cases::add_cases(init, programs, problem)
}

/// Refuses the features that grades depend on, and warns of the others that are not supported.
fn check_supported(init: YamlTable, warnings: &mut Vec<String>) -> Result<()> {
    if !init.value.is_object() {
        bail!("it is not a table of keys such as `test_cases`");
    }
    if let Some(key) = find_dynamic_key(init.value) {
        bail!("the dynamic key `{key}` is not supported; write out its value");
    }
    init.refuse("custom_judge", "a script that runs inside DMOJ")?;
    init.refuse("output_only", "answers handed in as files")?;
    let mut warn = |warning: &str| warnings.push(warning.into());
    if init.flag("unbuffered")? {
        warn("`unbuffered` is not supported, so submissions must flush their output");
    }
    if !matches!(
        init.number("wall_time_factor", 0.0..=1e6)?,
        None | Some(3.0)
    ) {
        warn("`wall_time_factor` is not supported; the usual limit on the clock holds");
    }
    Ok(())
}

/// A key that ends in `+` holds Python code that computes the value.
fn find_dynamic_key(value: &Value) -> Option<&str> {
    match value {
        Value::Object(table) => table.iter().find_map(|(key, value)| match key {
            key if key.ends_with('+') => Some(key.as_str()),
            _ => find_dynamic_key(value),
        }),
        Value::Array(items) => items.iter().find_map(find_dynamic_key),
        _ => None,
    }
}
