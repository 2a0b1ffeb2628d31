//! Reads a CMS batch task in the Italian layout: `task.yaml`, `gen/GEN`, `input/`, `output/`, `sol/` and `check/`.

mod programs;
mod scoring;
mod script;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};

use super::listing::Listing;
use super::node::Node;
use super::{Context, GeneratorCall, Problem, Test, yaml};
use crate::config::FileName;
use crate::model::{CompareMode, Comparison, Data, MIB, Source};
use programs::Folders;
use script::{Line, Script};

const MAX_TESTS: f64 = 100_000.0;

pub fn recognises(folder: &Path, listing: &Listing) -> bool {
    description(folder, listing).is_some()
}

/// Old contests keep `<task>.yaml` beside the task's folder.
fn description(folder: &Path, listing: &Listing) -> Option<PathBuf> {
    if let Some(own) = listing
        .file("task.yaml")
        .or_else(|| listing.file("task.yaml.orig"))
    {
        return Some(own.into());
    }
    listing.folder("input").or_else(|| listing.folder("gen"))?;
    Some(folder.with_file_name(format!("{}.yaml", folder.file_name()?.to_str()?)))
        .filter(|beside| beside.exists())
}

pub fn read(
    name: &str,
    folder: &Path,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    let folders = Folders::of(folder, context.languages)?;
    let path = description(folder, &folders.task)
        .with_context(|| format!("{} has no task.yaml", folder.display()))?;
    let document = yaml::read_untyped(&path)?;
    let task = Node::new(&document);
    let in_description = || path.display().to_string();
    let mut problem = Problem::new(name, folder, "cms");
    problem.rules.limits = context.workspace.defaults.limits(problem.rules.limits);
    let own_name = describe(&mut problem, task).with_context(in_description)?;
    let count = task
        .number("n_input", 0.0, MAX_TESTS)
        .with_context(in_description)?
        .map(|count| count as usize);

    let has_own_scoring =
        task.get("score_type").is_some() && task.get("score_type_parameters").is_some();
    if let (None, Some(newer), false) = (
        folders.script("GEN"),
        folders.script("cases.gen"),
        has_own_scoring,
    ) {
        bail!(
            "{} is not supported; let task-maker write gen/GEN from it",
            newer.display()
        );
    }
    let script = folders
        .script("GEN")
        .map(Script::read)
        .transpose()?
        .unwrap_or_default();
    if let (Some(count), listed @ 1.., false) = (count, script.lines.len(), has_own_scoring) {
        ensure!(
            count == listed,
            "{}: `n_input` is {count}, but gen/GEN lists {listed} tests",
            path.display()
        );
    }
    folders.add_programs(&mut problem, &own_name, warnings)?;
    add_tests(
        &mut problem,
        count,
        &script,
        folders.generator(warnings)?,
        &folders,
    )?;
    problem.scoring = match has_own_scoring {
        true => scoring::stated(&problem, task).with_context(in_description)?,
        false => scoring::from_script(&problem, task, &script).with_context(in_description)?,
    };
    problem.max_score = problem.scoring.worth();
    folders.add_solutions(&mut problem, warnings)?;
    Ok(problem)
}

/// Returns the name that the task gives itself.
fn describe(problem: &mut Problem, task: Node) -> Result<String> {
    ensure!(
        task.value.is_object(),
        "it is not a table of keys such as `time_limit`"
    );
    ensure!(
        !task.flag("output_only")?,
        "output-only tasks (`output_only`) are not supported"
    );
    task.refuse(
        "output_only_testcases",
        "a task that is in part output-only",
    )?;
    let either = |[english, italian]: [&'static str; 2]| {
        if task.get(english).is_some() {
            english
        } else {
            italian
        }
    };
    if let Some(seconds) = task.number(either(["time_limit", "timeout"]), 0.001, 3600.0)? {
        problem.rules.limits.time = Duration::from_secs_f64(seconds);
    }
    if let Some(mib) = task.number(either(["memory_limit", "memlimit"]), 1.0, MIB as f64)? {
        problem.rules.limits.memory = (mib * MIB as f64) as u64;
    }
    let file_name = |name: String| {
        FileName::try_from(name)
            .map(|name| name.0)
            .map_err(anyhow::Error::msg)
    };
    let stream = |key: &str, default: &str| match task.text(key)? {
        None if task.value.get(key).is_none() => Ok(Some(default.into())),
        name => name
            .filter(|name| !name.is_empty())
            .map(file_name)
            .transpose(),
    };
    problem.rules.task.name_files(
        stream("infile", "input.txt")?,
        stream("outfile", "output.txt")?,
    );
    let own_name = task
        .text(either(["name", "nome_breve"]))?
        .and_then(|name| file_name(name).ok());
    Ok(own_name.unwrap_or_else(|| problem.name.clone()))
}

fn add_tests(
    problem: &mut Problem,
    count: Option<usize>,
    script: &Script,
    generator: Option<Arc<Source>>,
    folders: &Folders,
) -> Result<()> {
    let (mut inputs, mut outputs) = (
        numbered(&folders.task, "input")?,
        numbered(&folders.task, "output")?,
    );
    let listed = Some(script.lines.len()).filter(|&count| count > 0);
    for number in 0..count.or(listed).unwrap_or(inputs.len()) {
        let line = script.lines.get(number);
        let mut test = Test {
            name: format!("{number:03}").into(),
            input: inputs.remove(&number).map(Data::File),
            answer: outputs.remove(&number).map(Data::File),
            comparison: Comparison {
                mode: CompareMode::TokensByLine,
                ..Comparison::default()
            },
            // The validator takes the input's path and the subtask's number.
            validator_args: ["/dev/stdin".into()]
                .into_iter()
                .chain(script.subtask_of(number))
                .collect(),
            ..Test::default()
        };
        match (line, &generator) {
            _ if test.input.is_some() => {}
            (Some(Line::Copy(path)), _) => {
                test.input = Some(Data::File(problem.package.folder.join(path)))
            }
            (Some(Line::Arguments(args)), Some(generator)) => {
                test.generator = Some(GeneratorCall::new(Arc::clone(generator), args.clone()));
            }
            _ => bail!(
                "{} has no input/input{number}.txt, and no generator makes it",
                problem.package.folder.display()
            ),
        }
        problem.tests.push(test);
    }
    problem.authoring.stray_files = inputs.into_values().chain(outputs.into_values()).collect();
    problem.authoring.stray_files.sort();
    Ok(())
}

/// The files `<kind>/<kind><number>.txt`.
fn numbered(task: &Listing, kind: &str) -> Result<HashMap<usize, PathBuf>> {
    let entries = task
        .folder(kind)
        .map(Listing::of)
        .transpose()?
        .map(|listing| listing.entries)
        .unwrap_or_default();
    let number = |name: &str| {
        name.to_lowercase()
            .strip_prefix(kind)?
            .strip_suffix(".txt")?
            .parse()
            .ok()
    };
    Ok(entries
        .into_iter()
        .filter_map(|entry| Some((number(&entry.name)?, entry.path)))
        .collect())
}
