//! Writes a problem as a package in the Kattis format, which Kattis, DOMjudge and other contest
//! systems import.

mod checksum;
mod data;
mod description;
mod layout;
mod limitations;
mod names;
mod solutions;
mod validators;
mod version;

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::bundle::Bundle;
use crate::authoring::{build_programs, validate_cached};
use crate::course::{Course, Inputs};
use crate::judge::{Progress, TestData};
use crate::statement::Statement;
use data::DataWriter;
use layout::Layout;
pub use names::short_name;
pub use version::Version;

/// `output` is a zip if it is named like one, and otherwise a folder. Returns the warnings.
pub fn write_package(
    course: &Course,
    data: &TestData<'_>,
    version: Version,
    output: &Path,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let problem = data.problem;
    let extension = output.extension().unwrap_or_default();
    let is_zip = extension.eq_ignore_ascii_case("zip") || extension.eq_ignore_ascii_case("kpp");
    ensure_free(course, output, is_zip)?;
    limitations::ensure_expressible(problem, version)?;
    let layout = &Layout::of(problem)?;
    build_programs(data.judge, &[data], progress)?;
    let mut bundle = Bundle::default();
    validators::add_input_validators(data, &mut bundle)?;
    validators::add_output_validator(data, layout.is_scoring, version, &mut bundle)?;
    ensure_valid_inputs(data)?;
    let largest_answer = DataWriter {
        data,
        layout,
        version,
        bundle: &mut bundle,
    }
    .write()?;
    let mut warnings = solutions::add_solutions(data, layout, version, &mut bundle, progress)?;
    let statement = Statement::read(data)?;
    if statement.path.is_none() {
        warnings.push("there is no statement.md, so the package's statement is empty".into());
    }
    description::add_statement(&statement, version, &mut bundle)?;
    description::add_metadata(
        &statement,
        layout.is_scoring,
        largest_answer,
        version,
        &mut bundle,
    )?;
    description::add_includes(problem, &mut bundle)?;
    warnings.extend(
        limitations::differences(problem, layout.is_scoring)
            .into_iter()
            .map(Into::into),
    );
    match is_zip {
        true => bundle.write_zip(output, &checksum::comment_for(&bundle)?, &course.scratch)?,
        false => bundle.write_folder(output)?,
    }
    Ok(warnings)
}

/// An earlier export may be replaced if it is a zip, in which nobody has edited anything.
fn ensure_free(course: &Course, output: &Path, is_zip: bool) -> Result<()> {
    if !is_zip {
        let is_empty = fs::read_dir(output).is_ok_and(|mut entries| entries.next().is_none());
        let path = output.display();
        ensure!(
            is_empty || output.symlink_metadata().is_err(),
            "{path} exists already; remove it, or name another with -o"
        );
        return Ok(());
    }
    // Where the workspace is itself the problem, an earlier export lies among the inputs.
    let problems = course.problems_folder.canonicalize();
    if problems.is_ok_and(|own| own == course.workspace.root)
        && checksum::is_unchanged_export(output)
    {
        return Ok(());
    }
    Inputs::of_course(course).ensure_spared(output)
}

fn ensure_valid_inputs(data: &TestData<'_>) -> Result<()> {
    let problem = data.problem;
    let indexes = Vec::from_iter(0..problem.tests.len());
    let checked = data.judge.scheduler.map(&indexes, |worker, &index| {
        let (test, input) = (&problem.tests[index], data.input(worker, index)?);
        for validator in 0..problem.authoring.validators.len() {
            if let Some(reason) = validate_cached(data, worker, validator, test, &input)? {
                bail!("the input of test {} is invalid: {reason}", test.name);
            }
        }
        Ok(())
    })?;
    checked.into_iter().collect()
}
