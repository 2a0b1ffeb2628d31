//! Prepares the build of a project by the teacher's command, and keeps what it has made.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::executable_file::write_executable;
use super::plan::BuildPlan;
use super::program_folder::ProgramFolder;
use crate::model::MIB;
use crate::sandbox::{Runner, open_untrusted, open_untrusted_in};
use crate::submission::is_usual_program;
use crate::syntax::called_programs;

/// The project's place in the working folder. What tools write to the home folder stays outside it.
pub const FOLDER: &str = "project";
const WRAPPER_FOLDER: &str = "compilers";
const WRAPPER_LOG: &str = "compilers/log";
const MAX_BUILT_MIB: u64 = 256;
/// The modification time of jars with a fixed date, since the Unix epoch. Its value is arbitrary.
const DATE_OF_JARS: Duration = Duration::from_secs(1_000_000_000);
/// Runs the real compiler with more flags, and keeps its messages even if the build discards them.
/// `-w` would silence them all.
const WRAPPER: &str = r#"#!/bin/sh
for word; do shift; [ "$word" = -w ] || set -- "$@" "$word"; done
{ messages=$(PATH=SEARCH_PATH COMPILER "$@" FLAGS 2>&1 >&3); status=$?; } 3>&1
printf '%s\n' "$messages" >> "${0%/*}/log"
[ -z "$messages" ] || printf '%s\n' "$messages" >&2
exit $status
"#;

/// Puts the project into the runner's folder, and returns the `sh` command that builds it.
pub fn stage(plan: &BuildPlan, runner: &mut Runner) -> Result<String> {
    let Some(project) = &plan.project else {
        bail!("the plan is no project");
    };
    let root = runner.stage_path(FOLDER.as_ref())?;
    fs::create_dir(&root)?;
    for folder in &project.folders {
        fs::create_dir_all(root.join(folder))?;
    }
    let languages = &plan.toolchain.languages;
    for file in &plan.spec.files {
        // Any other file may be the result of an earlier build, so `make` must find it out of date.
        let is_code = languages.of_file(&file.name).is_some() || languages.is_header(&file.name);
        let age = Duration::from_secs(if is_code { 60 } else { 120 });
        let path = runner.stage_path(&Path::new(FOLDER).join(&file.name))?;
        let is_jar = file.name.extension().is_some_and(|own| own == "jar");
        let modified = match is_jar && project.has_fixed_jar_dates {
            true => SystemTime::UNIX_EPOCH + DATE_OF_JARS,
            false => SystemTime::now() - age,
        };
        write_executable(&path, &mut file.data.open()?, Some(modified))?;
    }
    let mut command = format!("export CARGO_NET_OFFLINE=true; cd {FOLDER} || exit; ");
    if let Some(flags) = &plan.added_flags {
        write_wrappers(plan, flags, runner)?;
        command += &format!("PATH=$HOME/{WRAPPER_FOLDER}:$PATH; ");
    }
    Ok(command + project.commands.build.as_deref().unwrap_or(":"))
}

fn write_wrappers(plan: &BuildPlan, flags: &[String], runner: &mut Runner) -> Result<()> {
    let search_path = &plan.toolchain.search_path;
    let script = WRAPPER.replace("FLAGS", &shlex::try_join(flags.iter().map(String::as_str))?);
    for name in &plan.toolchain.language.compiler_names {
        if std::env::split_paths(search_path).any(|folder| folder.join(name).is_file()) {
            let script = script.replace("COMPILER", name);
            let script = script.replace("SEARCH_PATH", &shlex::try_quote(search_path)?);
            let path = runner.stage_path(&Path::new(WRAPPER_FOLDER).join(name))?;
            write_executable(&path, &mut script.as_bytes(), None)?;
        }
    }
    Ok(())
}

/// What the compilers printed during a build with added flags.
pub fn log_of_wrappers(plan: &BuildPlan, folder: &Path) -> Result<Vec<u8>> {
    let mut log = vec![b'\n'];
    match open_untrusted_in(folder, WRAPPER_LOG.as_ref())? {
        Some(file) => drop(file.take(4 * MIB).read_to_end(&mut log)?),
        None => {
            let names = &plan.toolchain.language.compiler_names;
            ensure!(
                names.is_empty(),
                "the build calls none of {} by name, so its warnings cannot be turned on; supply \
                 the build file in include/",
                names.join(", ")
            );
        }
    }
    Ok(log)
}

/// Fails if a build that went wrong with these `messages` lacked a tool, which is no fault of the
/// student's.
pub fn ensure_tools_exist(plan: &BuildPlan, messages: &str) -> Result<()> {
    let Some(project) = &plan.project else {
        return Ok(());
    };
    let command = project.commands.build.as_deref().unwrap_or_default();
    let mut needed = called_programs(command);
    if needed.iter().any(|name| name == "cmake") {
        needed.push(
            if command.contains("Ninja") {
                "ninja"
            } else {
                "make"
            }
            .into(),
        );
    }
    let is_reported = |name: &&String| {
        let causes = ["not found", "No such file", "Command not found"];
        let mut texts = causes.iter().map(|cause| format!(" {name}: {cause}"));
        is_usual_program(name) && texts.any(|text| messages.contains(&text))
    };
    needed.extend(
        plan.toolchain
            .missing_programs
            .iter()
            .filter(is_reported)
            .cloned(),
    );
    match plan.toolchain.lack_of(&needed) {
        Some(lack) => bail!("{lack}, since the build `{command}` needs it"),
        None => Ok(()),
    }
}

/// Copies the built project from the working `folder` to `output`. Returns what is wrong with it, if
/// anything is. A link becomes a copy of its target if that is a file of the project.
pub fn collect(plan: &BuildPlan, folder: &Path, output: &ProgramFolder) -> Result<Option<String>> {
    let root = folder.canonicalize()?.join(FOLDER);
    let mut bytes = 0;
    for entry in WalkDir::new(&root).follow_root_links(false).min_depth(1) {
        let Ok(entry) = entry else {
            return Ok(Some("the build left a folder that cannot be read".into()));
        };
        let copy = output.path_for(entry.path().strip_prefix(&root)?)?;
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if let Ok(target) = entry.path().canonicalize()
            && target.starts_with(&root)
            && let Some(mut file) = open_untrusted(&target)?
        {
            let metadata = file.metadata()?;
            bytes += metadata.len();
            if bytes > MAX_BUILT_MIB * MIB {
                return Ok(Some(format!(
                    "the built project is larger than {MAX_BUILT_MIB} MiB"
                )));
            }
            write_executable(&copy, &mut file, Some(metadata.modified()?))?;
        }
    }
    let run = plan
        .project
        .iter()
        .flat_map(|project| &project.commands.run);
    let mut first_words = run.filter_map(|line| shlex::split(line)?.into_iter().next());
    let is_plain_path = |word: &String| word.contains('/') && !word.contains(['$', '*', '=', ';']);
    let is_missing =
        |word: &String| Path::new(word).is_relative() && !output.path.join(word).is_file();
    let missing = first_words.find(|word| is_plain_path(word) && is_missing(word));
    Ok(missing.map(|name| format!("the build made no {name}")))
}
