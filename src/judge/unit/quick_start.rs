//! Runs a Python framework's commands in forks of an interpreter that has already loaded it.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use crate::build::{Program, WorkingCopy, can_fork};
use crate::language::{ADAPTER_FOLDER, Framework};
use crate::problem::TestFile;
use crate::sandbox::{Job, QuickStart};

/// The words of a command whose `template` only has the shell start an adapter.
fn adapter_command(template: &str, filled: &str) -> Option<Vec<String>> {
    let arguments = template.strip_prefix(&format!("exec {{interpreter}} {ADAPTER_FOLDER}/"))?;
    let is_literal = |c: char| c.is_ascii_alphanumeric() || " _.{}".contains(c);
    let words = shlex::split(filled).filter(|_| arguments.chars().all(is_literal))?;
    Some(words[1..].into())
}

/// A job that has a shell run one of a framework's commands.
pub struct ShellJob<'a> {
    pub framework: &'a Framework,
    pub test_file: &'a TestFile,
    /// The command before and after its placeholders were filled.
    pub template: &'a str,
    pub command: &'a str,
    pub copy: &'a WorkingCopy,
    pub folder: &'a Path,
}

/// Changes `job` to do without the shell, if it can then have a quick start.
pub fn start_quickly(job: &mut Job<'_>, shell: ShellJob<'_>) -> io::Result<()> {
    let ShellJob {
        framework,
        test_file,
        copy: WorkingCopy { program, names },
        folder,
        ..
    } = shell;
    let Some(command) = adapter_command(shell.template, shell.command) else {
        return Ok(());
    };
    // For shared libraries, the shell sets a path that an interpreter reads only as it starts.
    let has_library = names
        .iter()
        .any(|name| name.extension() == Some("so".as_ref()));
    let can_fork = can_fork(&program.toolchain.language, &command[0]) && !has_library;
    let Some(mut module) = framework.preloaded.as_ref().filter(|_| can_fork) else {
        return Ok(());
    };
    let mut files = Vec::new();
    for file in framework.adapter_files() {
        let name = file.name.file_name().unwrap_or_default().to_string_lossy();
        files.push((name.into(), file.data.read()?));
    }
    let mut configuration_files = framework.configuration_files.iter();
    let is_configured = configuration_files.any(|own| names.iter().any(|name| name.ends_with(own)));
    if let Some(prepared) = framework
        .preloaded_for_file
        .as_ref()
        .filter(|_| !is_configured)
        && let Some(name) = command.get(2)
        && let Some(source) = test_file
            .files
            .iter()
            .find(|own| own.name == test_file.path)
    {
        module = prepared;
        files.push(("test_name".into(), name.clone().into()));
        files.push(("test_source".into(), source.data.read()?));
    }
    job.quick_start = Some(Arc::new(QuickStart {
        script_position: 1,
        modules: vec![module.clone()],
        files,
    }));
    job.command = command.into_iter().map(Into::into).collect();
    set_shell_variables(&mut job.environment, program, folder);
    Ok(())
}

/// Sets `PATH` and `PWD` to the values that they have when a shell starts the command.
fn set_shell_variables(environment: &mut Vec<OsString>, program: &Program, folder: &Path) {
    environment.retain(|own| !own.as_bytes().starts_with(b"PATH="));
    let (folder, path) = (folder.display(), &program.toolchain.search_path);
    environment.push(format!("PATH={folder}/{ADAPTER_FOLDER}:{path}").into());
    environment.push(format!("PWD={folder}").into());
}
