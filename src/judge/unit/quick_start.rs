//! Runs a Python framework's commands in forks of an interpreter that has already loaded it.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::{Program, WorkingCopy, can_fork};
use crate::language::ADAPTER_FOLDER;
use crate::problem::{TestFile, UnitTests};
use crate::sandbox::{Job, MAX_FORK_SERVERS, Preparation, QuickStart};

/// The words of a command whose `template` only has the shell start an adapter.
fn adapter_command(template: &str, filled: &str) -> Option<Vec<String>> {
    let arguments = template.strip_prefix(&format!("exec {{interpreter}} {ADAPTER_FOLDER}/"))?;
    let is_literal = |c: char| c.is_ascii_alphanumeric() || " _.{}".contains(c);
    let words = shlex::split(filled).filter(|_| arguments.chars().all(is_literal))?;
    Some(words[1..].into())
}

/// A job that has a shell run one of a framework's commands.
pub struct ShellJob<'a> {
    pub unit_tests: &'a UnitTests,
    pub test_file: &'a TestFile,
    /// The command before and after its placeholders were filled.
    pub template: &'a str,
    pub command: &'a str,
    pub copy: &'a WorkingCopy,
    pub folder: &'a Path,
}

/// Changes `job` to do without the shell, if it can then have a quick start.
pub fn start_quickly(job: &mut Job<'_>, shell: ShellJob<'_>) -> io::Result<()> {
    let (framework, copy) = (&shell.unit_tests.library.framework, shell.copy);
    let Some(command) = adapter_command(shell.template, shell.command) else {
        return Ok(());
    };
    let script = command[1].rsplit('/').next().unwrap_or_default().to_owned();
    // An interpreter reads the path of shared libraries only as it starts.
    if !framework.has_fork_point
        || !framework.adapters.contains(&script)
        || !can_fork(&copy.program.toolchain.language, &command[0])
        || copy.sets_library_path
    {
        return Ok(());
    }
    let mut files = Vec::new();
    for file in framework.adapter_files() {
        let name = file.name.file_name().unwrap_or_default().to_string_lossy();
        files.push((name.into(), file.data.read()?));
    }
    let working_files = working_files(&shell)?;
    let mut arguments = vec![script];
    if !working_files.is_empty() {
        arguments.extend(command.get(2).cloned());
    }
    job.quick_start = Some(Arc::new(QuickStart {
        script_position: 1,
        preparation: Preparation::Script {
            arguments,
            files,
            working_files,
        },
    }));
    job.command = command.into_iter().map(Into::into).collect();
    set_shell_variables(&mut job.environment, &copy.program, shell.folder);
    Ok(())
}

/// The test file, and an empty file for each that changes how the framework starts. There are none
/// if all test files share one fork server.
fn working_files(shell: &ShellJob<'_>) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let start_up_files = &shell.unit_tests.library.framework.start_up_files;
    let TestFile { path, files, .. } = shell.test_file;
    // With more files than this, each student's tests would have to start the servers again. One
    // server is left for the problem's other Python programs.
    let has_few_files = shell.unit_tests.files.len() < MAX_FORK_SERVERS;
    let source = files.iter().find(|own| own.name == *path);
    let Some(source) = source.filter(|_| has_few_files && !start_up_files.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut found = vec![(path.clone(), source.data.read()?)];
    for folder in path.ancestors().skip(1) {
        let names = start_up_files.iter().map(|name| folder.join(name));
        let present = names.filter(|name| name != path && shell.copy.names.contains(name));
        found.extend(present.map(|name| (name, Vec::new())));
    }
    Ok(found)
}

/// Sets `PATH` and `PWD` to the values that they have when a shell starts the command.
fn set_shell_variables(environment: &mut Vec<OsString>, program: &Program, folder: &Path) {
    environment.retain(|own| !own.as_bytes().starts_with(b"PATH="));
    let (folder, path) = (folder.display(), &program.toolchain.search_path);
    environment.push(format!("PATH={folder}/{ADAPTER_FOLDER}:{path}").into());
    environment.push(format!("PWD={folder}").into());
}
