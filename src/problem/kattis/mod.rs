//! Kattis, ICPC and DOMjudge packages: legacy, 2023-07-draft, 2025-09, and their mixtures.

mod cases;
mod comments;
mod data;
mod expected;
mod flags;
mod glob;
mod legacy_scoring;
mod metadata;
mod modern_scoring;
mod programs;
mod solutions;
mod values;

use std::path::Path;

use anyhow::{Result, bail};

use super::listing::Listing;
use super::{Aggregation, Context, Group, MultiPass, Problem, SetterProgram, Task};
use crate::text::read_text;
use metadata::Metadata;
use programs::Programs;

pub fn recognises(_: &Path, listing: &Listing) -> bool {
    let described = ["problem.yaml", "domjudge-problem.ini"]
        .iter()
        .any(|name| listing.file(name).is_some());
    let is_another_kind = listing.folder("tests").is_some();
    match listing.folder("data") {
        Some(data) => described || !is_another_kind && data.join("secret").is_dir(),
        None => {
            listing.file("problem.yaml").is_some()
                && !is_another_kind
                && listing.folder("testdata").is_none()
        }
    }
}

pub fn read(
    name: &str,
    folder: &Path,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    let listing = Listing::of(folder)?;
    let metadata = Metadata::read(folder, &listing, warnings)?;
    let programs = Programs {
        package: &listing,
        metadata: &metadata,
        languages: context.languages,
    };
    let mut problem = Problem::new(name, folder, "kattis");
    problem.rules.limits = metadata.limits;
    problem.authoring.validators =
        programs.input_validators(&mut problem.authoring.skipped_programs)?;
    problem.allowed_languages = metadata.languages.clone();
    problem.includes = programs.includes()?;
    let validators = programs.output_validators(warnings)?;
    attach(&mut problem, &metadata, validators)?;

    let data = data::read(&listing, &metadata.constants)?;
    refuse_ungenerated(&listing, &data)?;
    let tree = cases::collect(&data, &metadata, &mut problem, warnings)?;
    let mut best = None;
    let is_legacy = metadata.is_legacy || metadata.is_scoring && data.has_legacy_scoring();
    if is_legacy {
        best = legacy_scoring::build(&tree, &programs, &mut problem)?;
    } else if metadata.is_scoring {
        best = modern_scoring::build(&tree, &mut problem)?;
    } else {
        // Every test runs, since a solution's expected verdicts may speak of any of them.
        problem.scoring = Group::unscored("", tree.tests());
    }
    if !metadata.is_scoring {
        let aggregation = Aggregation::PassFail(metadata.points);
        problem.scoring = Group {
            aggregation,
            ..Group::sum("", [problem.scoring])
        };
        (problem.max_score, best) = (metadata.points, Some(metadata.points));
    }

    if let Some(submissions) = listing.folder("submissions").map(Listing::of).transpose()? {
        let rules = expected::Rules::read(&submissions, &tree, is_legacy, best)?;
        solutions::Reader {
            programs: &programs,
            tree: &tree,
            rules,
        }
        .read(&submissions, &mut problem)?;
    }
    if problem
        .authoring
        .solutions
        .iter()
        .any(|solution| !solution.expectation.timed.is_empty())
    {
        problem.derived_time = metadata.derived_time;
    } else if metadata.derived_time.is_some() && !problem.tests.is_empty() {
        problem.rules.limits.time = context.workspace.defaults.limits(problem.rules.limits).time;
        let (path, seconds) = (
            metadata.path.display(),
            problem.rules.limits.time.as_secs_f64(),
        );
        warnings.push(format!(
            "{path}: no time limit, and no accepted solution to derive one from; using {seconds} s"
        ));
    }
    Ok(problem)
}

fn attach(
    problem: &mut Problem,
    metadata: &Metadata,
    mut validators: Vec<SetterProgram>,
) -> Result<()> {
    let path = metadata.path.display();
    let pass = match (metadata.is_interactive, validators.len()) {
        (true, 1) => Task::new(Vec::new(), validators.pop()),
        (true, count) => {
            bail!("{path}: an interactive problem needs one output validator, and it has {count}")
        }
        (false, 0) if metadata.most_passes > 1 => {
            bail!("{path}: a multi-pass problem needs an output validator")
        }
        (false, _) => Task::new(validators, None),
    };
    problem.rules.task = match metadata.most_passes {
        ..=1 => pass,
        max_passes => Task::MultiPass(MultiPass {
            pass: Box::new(pass),
            max_passes,
        }),
    };
    Ok(())
}

/// Grading on the samples alone would accept wrong programs.
fn refuse_ungenerated(package: &Listing, data: &data::Folder) -> Result<()> {
    let Some(recipes) = package
        .folder("generators")
        .map(|folder| folder.join("generators.yaml"))
    else {
        return Ok(());
    };
    let has_secret = data
        .folders
        .get("secret")
        .is_some_and(data::Folder::has_inputs);
    if !has_secret && recipes.is_file() && read_text(&recipes)?.contains("secret") {
        bail!(
            "{}: tests described only in generators.yaml are not supported; run `bt generate`",
            recipes.display()
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests;
