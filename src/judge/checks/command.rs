//! The check that a teacher's command, such as a linter, succeeds in a copy of the submission.

use anyhow::{Result, bail};

use super::subject::{Subject, Violation};
use crate::build::{COMPILER_LIMITS, describe_exceeded};
use crate::judge::scheduler::Worker;
use crate::judge::test_data::TestData;
use crate::model::SourceFile;
use crate::sandbox::{ExitReason, find_shortage};
use crate::syntax::called_programs;
use crate::text::escape_invalid;

pub fn find_failure(
    command: &str,
    subject: &Subject<'_>,
    worker: &mut Worker,
) -> Result<Option<Violation>> {
    let TestData { judge, problem, .. } = subject.data;
    let plan = subject.built_plan(worker)?;
    // `! grep` succeeds without `grep`, so even a success proves nothing if a program is missing.
    if let Some(lack) = plan.toolchain.lack_of(&called_programs(command)) {
        bail!("{lack}, or correct the command: {command}");
    }
    let mut files: Vec<SourceFile> = plan.sources().collect();
    for file in judge
        .data_files(problem, subject.source)
        .iter()
        .chain(&subject.source.documents)
    {
        if !files.iter().any(|own| own.clashes_with(&file.name)) {
            files.push(file.clone());
        }
    }
    let runner = &mut worker.runner;
    let outcome = judge
        .builder
        .run_command(command, &files, &plan.toolchain, runner)?;
    let folder = format!("{}/", runner.folder().display());
    let log = escape_invalid(&outcome.stderr).replace(&folder, "");
    // A script goes on after a program that it calls is not found.
    let mut missing = plan.toolchain.missing_programs.iter();
    if let Some(name) = missing.find(|name| {
        log.contains(&format!(": {name}: not found"))
            || log.contains(&format!(": {name}: command not found"))
    }) {
        bail!("the command needs {name}, which was not found; install it");
    }
    let status = match outcome.exit_reason {
        ExitReason::Exited(0) => return Ok(None),
        _ if let Some(shortage) =
            find_shortage(&judge.scratch, &outcome, &COMPILER_LIMITS, false) =>
        {
            bail!(shortage)
        }
        // The shell could not start something, or Python could not find a tool that is a module.
        ExitReason::Exited(126 | 127) => bail!("the command could not be run: {}", log.trim()),
        ExitReason::Exited(_) if lacks_module(command, &log) => bail!("{}; install it", log.trim()),
        ExitReason::Exited(status) => status,
        ExitReason::Exceeded(limit) => bail!("the command {}", describe_exceeded(limit)),
        other => bail!("the command ended abnormally ({other:?}): {}", log.trim()),
    };
    let message = format!("the command ended with the exit status {status}");
    Ok(Some(Violation { message, log }))
}

fn lacks_module(command: &str, log: &str) -> bool {
    let module = log
        .trim()
        .rsplit_once(": No module named ")
        .map(|(_, name)| name);
    module.is_some_and(|name| command.contains(&format!("-m {name}")) && !log.contains("Traceback"))
}
