//! Puts a tool such as a memory checker between a program's executables and whoever starts them.

use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::executable_file::write_executable;
use super::program::Program;
use super::program_folder::ProgramFolder;
use crate::model::Data;
use crate::sandbox::{Access, Scratch};

/// A copy in which each executable is a script that runs `prefix`, followed by the executable and
/// its arguments. Returns `None` if there is no executable. Nothing that the copy prints may be
/// shown, since it can read `/proc`.
pub(super) fn wrapped(
    program: &Program,
    prefix: &str,
    scratch: &Scratch,
) -> io::Result<Option<Program>> {
    let folder = ProgramFolder::new(scratch)?;
    let executables = executables(program)?;
    for entry in WalkDir::new(&program.folder.path).min_depth(1) {
        let entry = entry?;
        let name = entry.path().strip_prefix(&program.folder.path);
        let name = name.map_err(io::Error::other)?;
        if entry.file_type().is_dir() {
            fs::create_dir(folder.path_for(name)?)?;
        } else if executables.iter().any(|own| own == entry.path()) {
            let path = shlex::bytes::try_quote(entry.path().as_os_str().as_bytes());
            let path = path.map_err(io::Error::other)?;
            let script = [b"#!/bin/sh\n", prefix.as_bytes(), b" ", &path, b" \"$@\"\n"].concat();
            write_executable(&folder.path_for(name)?, &mut &script[..], None)?;
        } else {
            folder.link(entry.path(), name)?;
        }
    }
    let mut access = Access::clone(&program.access);
    access.readable.push(folder.path.clone());
    access.reads_processes = true;
    let mut copy = program.clone();
    copy.wrapped_folder = Some(std::mem::replace(&mut copy.folder, Arc::new(folder)));
    copy.access = Arc::new(access);
    Ok((!executables.is_empty()).then_some(copy))
}

/// The paths of its ELF programs, other than shared libraries and CMake's trial programs.
pub fn executables(program: &Program) -> io::Result<Vec<PathBuf>> {
    let walk = WalkDir::new(&program.folder.path)
        .sort_by_file_name()
        .into_iter();
    let mut paths = Vec::new();
    for entry in walk.filter_entry(|entry| entry.file_name() != "CMakeFiles") {
        let entry = entry?;
        if entry.file_type().is_file() && is_executable(entry.path())? {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

fn is_executable(path: &Path) -> io::Result<bool> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let head = Data::file(path).head(17)?;
    // The type at offset 16 is 1 for an object file, and 2 or 3 for a program or a library.
    let is_linked = head.starts_with(b"\x7fELF") && matches!(head.get(16), Some(2 | 3));
    Ok(is_linked && !name.ends_with(".so") && !name.contains(".so."))
}
