//! Writes a package's `problem.yaml`, its statement and its included files.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::names::short_name;
use super::version::Version;
use crate::export::bundle::Bundle;
use crate::model::{Data, MIB};
use crate::problem::Problem;
use crate::statement::{Statement, latex};

/// `largest_answer` is in bytes.
pub fn add_metadata(
    statement: &Statement,
    is_scoring: bool,
    largest_answer: u64,
    version: Version,
    bundle: &mut Bundle,
) -> Result<()> {
    let (problem, name) = (statement.problem, json!(statement.title));
    let (task, limits) = (&problem.rules.task, problem.rules.limits);
    let seconds = limits.time.as_secs_f64();
    let kind = if is_scoring { "scoring" } else { "pass-fail" };
    let mut text = format!("name: {name}\nuuid: {}\n", uuid(statement));
    if version == Version::Legacy {
        let words = [
            (true, "custom"),
            (task.is_interactive(), "interactive"),
            (is_scoring, "score"),
        ];
        let words = Vec::from_iter(
            words
                .iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, word)| *word),
        );
        let validation = if task.uses_comparison() {
            "default".into()
        } else {
            words.join(" ")
        };
        text += &format!("type: {kind}\nvalidation: {validation}\nlimits:\n");
    } else {
        let version = if version == Version::Draft {
            "2023-07-draft"
        } else {
            "2025-09"
        };
        let kind = if task.is_interactive() {
            format!("[{kind}, interactive]")
        } else {
            kind.into()
        };
        text = format!(
            "problem_format_version: {version}\n{text}type: {kind}\nlimits:\n  time_limit: {seconds:?}\n"
        );
        if seconds.fract() != 0.0 {
            text += &format!("  time_resolution: {seconds:?}\n");
        }
    }
    let output = limits.output.max(2 * largest_answer);
    text += &format!(
        "  memory: {}\n  output: {}\n",
        limits.memory.div_ceil(MIB),
        output.div_ceil(MIB)
    );
    bundle.add_text("problem.yaml", text)?;
    // DOMjudge reads the limit from this file.
    if version != Version::Final {
        bundle.add_text(".timelimit", format!("{seconds}\n"))?;
    }
    Ok(())
}

/// The same for every export of a problem, so that a contest system updates it.
fn uuid(statement: &Statement) -> String {
    let identity = format!(
        "{}\n{}",
        short_name(&statement.problem.name),
        statement.title
    );
    let hex = blake3::hash(identity.as_bytes()).to_hex();
    format!(
        "{}-{}-8{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[12..15],
        &hex[15..18],
        &hex[18..30]
    )
}

/// In LaTeX for every version: BAPCtools reads no Markdown, and problemtools fails on Markdown
/// with a wide table or a place for samples.
pub fn add_statement(statement: &Statement, version: Version, bundle: &mut Bundle) -> Result<()> {
    let folder = Path::new(version.statement_folder());
    bundle.add_text(folder.join("problem.en.tex"), latex(statement))?;
    for image in statement.images() {
        bundle.add(folder.join(image.name), Data::file(image.path))?;
    }
    Ok(())
}

pub fn add_includes(problem: &Problem, bundle: &mut Bundle) -> Result<()> {
    let shared = problem.tests.first().map_or(&[][..], |test| &test.files);
    let mut folders = vec![("default", shared)];
    for include in &problem.includes {
        let folder = match include.language.as_deref() {
            None => "default",
            Some("python" | "pypy") => "python3",
            Some(id) => id,
        };
        folders.extend([(folder, shared), (folder, &include.files)]);
    }
    for (folder, files) in folders {
        for file in files {
            bundle.add(
                Path::new("include").join(folder).join(&file.name),
                file.data.clone(),
            )?;
        }
    }
    Ok(())
}
