//! The check that a submission builds without a warning about its own files.

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::subject::{Subject, Violation, file_called};
use crate::judge::scheduler::Worker;
use crate::language::CodePattern;
use crate::text::{one_line, shorten};

const MAX_MESSAGE_CHARS: usize = 200;

pub fn find_warning(subject: &Subject<'_>, worker: &mut Worker) -> Result<Option<Violation>> {
    let plan = subject.built_plan(worker)?;
    let Some(CodePattern(pattern)) = &plan.toolchain.language.warning_pattern else {
        return Ok(None);
    };
    let strict = plan.with_flags(&|language| language.warning_flags.clone());
    let (log, has_succeeded) = subject
        .data
        .judge
        .builder
        .log(&strict, &mut worker.runner)?;
    // A build file may ask for colour.
    let colour = Regex::new(r"\x1b\[[\d;]*[mK]").expect("the pattern is valid");
    let log = colour.replace_all(&log, "");
    let files = subject.own_files(plan);
    let mut warnings = Vec::new();
    for found in pattern.captures_iter(&log) {
        if let Some(file) = file_called(&found["file"], &files) {
            let warning = format!(
                "{} line {}: {}",
                file.display(),
                &found["line"],
                &found["text"]
            );
            if !warnings.contains(&warning) && warnings.len() < 100 {
                warnings.push(warning);
            }
        }
    }
    let Some(first) = warnings.first() else {
        ensure!(
            has_succeeded,
            "the build fails with the flags for warnings: {log}"
        );
        return Ok(None);
    };
    let first = one_line(&shorten(first, MAX_MESSAGE_CHARS));
    Ok(Some(Violation {
        message: format!("the compiler warns about {first}"),
        log: warnings.join("\n"),
    }))
}
