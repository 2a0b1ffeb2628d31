//! Resolves programs that need no compiler: binaries, `#!` scripts, and folders with `build` and
//! `run` scripts.

use std::io;

use super::build_tools::is_usual_program;
use super::entry_point;
use super::refusal::Refusal;
use super::source_text::{MAX_SOURCE_MIB, read_normalized, text_of};
use super::spec::{ExecutableSpec, ProgramSpec};
use crate::language::interpreter_of;
use crate::model::{MIB, Source, SourceFile};
use crate::syntax::file_words;

/// Maximum bytes at the start of a file that are searched for its `#!` line.
const MAX_SHEBANG_BYTES: u64 = 256;

pub fn resolve_build_scripts(source: &Source) -> Result<ProgramSpec, Refusal> {
    let mut files = source.files.clone();
    normalize_scripts(&mut files).map_err(Refusal::internal)?;
    let scripts = files
        .iter()
        .filter(|file| file.name == *"build" || file.name == *"run");
    let text = Vec::from_iter(scripts.map(text_of)).join("\n");
    let tools = file_words(&text).filter(|word| is_usual_program(word));
    Ok(ProgramSpec::BuildScripts(
        files,
        tools.map(Into::into).collect(),
    ))
}

pub fn resolve_executable(source: &Source) -> Result<ProgramSpec, Refusal> {
    let mut files = source.files.clone();
    let executables = normalize_scripts(&mut files).map_err(Refusal::internal)?;
    let Some(entry) = entry_point::among_executables(&executables, source) else {
        return Err(Refusal::invalid(format!(
            "{} is not a Linux executable, a script that starts with #!, or a source in a known \
             language",
            source.label
        )));
    };
    let head = read_normalized(&entry.data, MAX_SHEBANG_BYTES).map_err(Refusal::internal)?;
    Ok(ProgramSpec::Executable(ExecutableSpec {
        files,
        entry_point: entry.name.clone(),
        interpreter: interpreter_of(&String::from_utf8_lossy(&head)).map(Into::into),
    }))
}

/// Normalizes each script, since a carriage return would become part of its interpreter's name.
/// Returns the files that can be executed: the scripts and the ELF binaries.
pub fn normalize_scripts(files: &mut [SourceFile]) -> io::Result<Vec<SourceFile>> {
    let mut executables = Vec::new();
    for file in files {
        let head = read_normalized(&file.data, MAX_SHEBANG_BYTES)?;
        let is_small = |size| size < MAX_SOURCE_MIB * MIB;
        if head.starts_with(b"#!") && file.data.size().is_ok_and(is_small) {
            let bytes = read_normalized(&file.data, u64::MAX)?;
            executables.push(file.clone());
            file.data = bytes.into();
        } else if head.starts_with(b"\x7fELF") {
            executables.push(file.clone());
        }
    }
    Ok(executables)
}
