//! Reads a DMOJ problem: `init.yml` and its data, loose or in an archive.

mod cases;
mod checkers;
mod matching;
mod programs;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::Value;

use super::listing::Listing;
use super::node::Node;
use super::{Context, Problem, Task, yaml};
use store::Store;

pub fn recognises(_: &Path, listing: &Listing) -> bool {
    description(listing).is_some()
}

fn description(listing: &Listing) -> Option<&Path> {
    listing
        .file("init.yml")
        .or_else(|| listing.file("init.yaml"))
}

pub fn read(
    name: &str,
    folder: &Path,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    let listing = Listing::of(folder)?;
    let path =
        description(&listing).with_context(|| format!("{} has no init.yml", folder.display()))?;
    let document = yaml::read_untyped(path)?;
    let mut problem = Problem::new(name, folder, "dmoj");
    // The package has no time or memory limit: those are kept on the site.
    problem.rules.limits = context.workspace.defaults.limits(problem.rules.limits);
    let mut notes = Vec::new();
    let filled = fill(&mut problem, Node::new(&document), context, &mut notes);
    warnings.extend(
        notes
            .iter()
            .map(|note| format!("{}: {note}", path.display())),
    );
    filled.with_context(|| path.display().to_string())?;
    Ok(problem)
}

fn fill(
    problem: &mut Problem,
    root: Node,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<()> {
    ensure!(
        root.value.is_object(),
        "it is not a table of keys such as `test_cases`"
    );
    if let Some(key) = dynamic_key(root.value) {
        bail!("the dynamic key `{key}` is not supported; write out its value");
    }
    root.refuse("custom_judge", "a script that runs inside DMOJ")?;
    root.refuse("output_only", "answers handed in as files")?;
    if root.flag("unbuffered")? {
        warnings
            .push("`unbuffered` is not supported, so submissions must flush their output".into());
    }
    if root
        .number("wall_time_factor", 0.0, 1e6)?
        .is_some_and(|factor| factor != 3.0)
    {
        warnings
            .push("`wall_time_factor` is not supported; the usual limit on the clock holds".into());
    }
    let store = Store::open(
        &problem.package.folder,
        root.text("archive")?,
        context.scratch,
        warnings,
    )?;
    if let Some(table) = root.get("signature_grader") {
        programs::add_signature_grader(problem, Node::new(table), &store)
            .context("signature_grader")?;
    } else if let Some(table) = root.get("interactive") {
        let interactor = programs::interactor(Node::new(table), &store, context.languages)
            .context("interactive")?;
        problem.rules.task = Task::new(Vec::new(), Some(interactor));
    }
    cases::add(problem, root, &store, context.languages)?;
    problem.max_score = problem.scoring.worth();
    Ok(())
}

/// A key that ends in `+` holds Python code that makes the value.
fn dynamic_key(value: &Value) -> Option<&str> {
    match value {
        Value::Object(table) => table.iter().find_map(|(key, value)| {
            if key.ends_with('+') {
                Some(key.as_str())
            } else {
                dynamic_key(value)
            }
        }),
        Value::Array(items) => items.iter().find_map(dynamic_key),
        _ => None,
    }
}
