//! `grader report`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::ClassFlags;
use super::output::OutputFlags;
use super::run::{percent, reaches};
use super::{Status, console};
use crate::results::Document;
use crate::saved::{Saved, merge};
use crate::{report, saved};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader report results.json -o class.html    another format, running nothing
  grader report shard-*.json -o all.json      merge the shards of one run
  grader report new.json --since old.json     see whose score a regrade changed")]
pub struct Arguments {
    /// Saved with --format json; - is standard input
    #[arg(value_name = "RESULTS.json", required = true)]
    files: Vec<PathBuf>,
    /// Show only the scores that differ from these earlier results
    #[arg(long, value_name = "OLD.json", conflicts_with = "feedback")]
    since: Option<PathBuf>,
    /// Exit with 1 if any result scores less than this, a missing one included
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
    /// Where to look for a file that is not here
    #[arg(short = 'C', value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Only this problem; may be repeated
    #[arg(short = 'p', long = "problem", value_name = "NAME")]
    problems: Vec<String>,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut document = arguments.open(&arguments.files)?;
    saved::narrow(
        &mut document,
        &arguments.problems,
        &arguments.class.students,
    )?;
    match &arguments.since {
        Some(old) => arguments.compare(&document, arguments.open(std::slice::from_ref(old))?)?,
        None => {
            if document.incomplete {
                console::warn(
                    "the run was interrupted, so some results are left out and no feedback is written",
                );
            }
            let mut problems: Vec<_> = document
                .results
                .iter()
                .map(|result| result.problem.clone())
                .collect();
            problems.sort();
            problems.dedup();
            arguments
                .output
                .check(document.gradebook.as_ref(), &problems)?;
            arguments.output.deliver(&document)?;
        }
    }
    // An interrupted run leaves results out, and any of them may fall short.
    let may_fall_short = document.incomplete && arguments.fail_under.is_some();
    Ok(Status::of(
        &document,
        document.passes_verification()
            && !may_fall_short
            && reaches(&document, arguments.fail_under),
    ))
}

/// As one run would have given it.
pub fn whole(mut parts: Vec<Saved>) -> Result<Document> {
    let is_joined = parts.len() > 1 || parts.iter().any(|part| part.document.shard.is_some());
    for part in parts.iter_mut().filter(|_| is_joined) {
        part.document
            .warnings
            .retain(|warning| !report::is_consensus_warning(warning));
    }
    let mut document = merge(parts)?;
    if is_joined {
        document
            .warnings
            .extend(report::consensus_warnings(&document));
    }
    Ok(document)
}

impl Arguments {
    fn open(&self, files: &[PathBuf]) -> Result<Document> {
        let mut parts = files
            .iter()
            .map(|file| saved::read(&self.locate(file)))
            .collect::<Result<Vec<_>>>()?;
        let Some(roster) = &self.class.roster else {
            return whole(parts);
        };
        parts
            .iter_mut()
            .for_each(|part| part.document.gradebook = None);
        let mut document = whole(parts)?;
        ensure!(
            !document.is_verification(),
            "--roster is for students, and these results are from `verify`"
        );
        ensure!(
            !document.incomplete,
            "the run was interrupted, so --roster would count work as missing; grade again"
        );
        saved::enrol(&mut document, &self.locate(roster))?;
        Ok(document)
    }

    fn compare(&self, new: &Document, mut old: Document) -> Result<()> {
        let is_shown = |problem: &str, student: &str| {
            (self.problems.is_empty() || new.results.iter().any(|result| result.problem == problem))
                && (self.class.students.is_empty()
                    || new.results.iter().any(|result| result.student == student))
        };
        old.results
            .retain(|result| is_shown(&result.problem, &result.student));
        new.warnings
            .iter()
            .for_each(|warning| console::warn(warning));
        if new.incomplete || old.incomplete {
            console::warn(
                "one of the runs was interrupted, and lacks the results that it did not finish",
            );
        }
        self.output
            .each(|format, options, out| report::changes(format, new, &old, options, out))
    }

    fn locate(&self, path: &Path) -> PathBuf {
        let inside = self.workspace.as_ref().map(|root| root.join(path));
        inside
            .filter(|inside| !path.exists() && inside.exists())
            .unwrap_or_else(|| path.into())
    }
}
