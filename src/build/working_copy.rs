//! Copies a built program into a working folder, for a run that a `sh` command starts there.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::executable_file::write_executable;
use super::program::Program;
use crate::model::Limits;
use crate::sandbox::Runner;

/// The folder, in the working folder, of the script through which a command starts any program.
const SCRIPT_FOLDER: &str = ".grader";
const SCRIPT_NAME: &str = "program";

pub struct WorkingCopy {
    /// Its job runs the command.
    pub program: Program,
    /// The files that were copied.
    pub names: Vec<PathBuf>,
    /// Whether its command adds folders to the path of shared libraries.
    pub sets_library_path: bool,
}

/// `command` is a test's own, and without one the project's `run` is used. No file is written
/// that clashes with one of the `reserved` names.
pub fn copy_into(
    program: &Program,
    runner: &mut Runner,
    command: Option<&str>,
    reserved: &[&Path],
    limits: Limits,
) -> Result<WorkingCopy> {
    let is_free = |name: &Path| {
        !reserved
            .iter()
            .any(|own| own.starts_with(name) || name.starts_with(own))
    };
    let sources: HashSet<&Path> = program.sources.iter().map(|file| &*file.name).collect();
    let mut names = Vec::new();
    for entry in WalkDir::new(&program.folder.path).min_depth(1) {
        let entry = entry?;
        let name = entry.path().strip_prefix(&program.folder.path)?;
        let is_needed = command.is_some() || sources.contains(name) || !is_intermediate(name);
        if !is_needed || !is_free(name) || program.is_renamed(name) {
            continue;
        }
        let path = runner.stage_path(name)?;
        if entry.file_type().is_dir() {
            fs::create_dir_all(path)?;
        } else {
            let mut file = File::open(entry.path())?;
            let modified = file.metadata()?.modified()?;
            write_executable(&path, &mut file, Some(modified))?;
            names.push(name.to_path_buf());
        }
    }
    for file in program.sources.iter().filter(|_| program.project.is_none()) {
        if is_free(&file.name) && !names.iter().any(|name| file.clashes_with(name)) {
            write_executable(
                &runner.stage_path(&file.name)?,
                &mut file.data.open()?,
                None,
            )?;
            names.push(file.name.clone());
        }
    }
    let mut line = library_path_of(&names)?;
    let sets_library_path = !line.is_empty();
    let start = start_line(program, limits);
    match command {
        Some(command) => {
            let path = runner.stage_path(&Path::new(SCRIPT_FOLDER).join(SCRIPT_NAME))?;
            if let Some(start) = start {
                let script = [b"#!/bin/sh\n", &start[..]].concat();
                write_executable(&path, &mut &script[..], None)?;
            }
            line += &format!("PATH=$HOME/{SCRIPT_FOLDER}:$PATH; {command}");
        }
        None => line += str::from_utf8(&start.context("the problem has no `run`")?)?,
    }
    let mut program = program.clone();
    program.shell_command = Some(line);
    Ok(WorkingCopy {
        program,
        names,
        sets_library_path,
    })
}

/// The `sh` command that starts the program with the shell's own arguments.
fn start_line(program: &Program, limits: Limits) -> Option<Vec<u8>> {
    let mut line = match &program.project {
        Some(project) => {
            let run = project.run.as_ref()?.trim();
            let first_word = run.split_whitespace().next()?;
            // In place of the shell, the program itself is seen to die of a signal.
            let is_simple =
                !run.contains([';', '&', '|', '\n']) && !first_word.contains(['=', '(']);
            let exec = if is_simple && first_word != "exec" {
                "exec "
            } else {
                ""
            };
            format!("{exec}{run}").into_bytes()
        }
        None => {
            let words = program
                .placeholders(limits)
                .fill(&program.toolchain.language.run);
            let quoted = shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()));
            [b"exec ", &quoted.ok()?[..]].concat()
        }
    };
    line.extend(b" \"$@\"");
    Some(line)
}

/// Whether only another build has a use for the file or folder.
fn is_intermediate(name: &Path) -> bool {
    let parts = Vec::from_iter(name.iter().map(|part| part.to_str().unwrap_or_default()));
    name.extension().is_some_and(|extension| extension == "o")
        || parts.contains(&"CMakeFiles")
        || matches!(
            parts[..],
            [
                "target",
                "debug" | "release",
                "deps" | "incremental" | "build" | ".fingerprint",
                ..
            ]
        )
}

/// A program may look for the project's shared libraries where they were built, which is elsewhere.
fn library_path_of(names: &[PathBuf]) -> Result<String> {
    let libraries = names
        .iter()
        .filter(|name| name.extension().is_some_and(|own| own == "so"));
    let folders = BTreeSet::from_iter(libraries.filter_map(|name| name.parent()?.to_str()));
    let mut commands = String::new();
    for folder in folders {
        let folder = shlex::try_quote(folder)?;
        commands += &format!(
            "export LD_LIBRARY_PATH=\"$HOME\"/{folder}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}; "
        );
    }
    Ok(commands)
}
