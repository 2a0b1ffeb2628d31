//! Builds what a framework needs for all solutions: its adapter, and Java's class-data archive.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::build::{BuildError, Program, ProjectBuild};
use crate::judge::context::Judge;
use crate::judge::scheduler::Worker;
use crate::language::{Framework, Languages, ShellValues};
use crate::model::{Source, SourceFile};
use crate::text::without_middle;

/// A framework may be one large header, which takes longer to compile than any student's program.
const TIME_FACTOR: u32 = 6;

/// Runs the framework's `prepare` and `archive`, once. The error says what to install.
pub fn prepare(
    judge: &Judge,
    worker: &mut Worker,
    framework: &Framework,
    language: &str,
    languages: &Arc<Languages>,
    programs: &BTreeSet<String>,
    jars_and_headers: &[SourceFile],
) -> Result<Program, BuildError> {
    let toolchain = judge
        .builder
        .toolchains()
        .of(languages)
        .get(language)
        .map_err(BuildError::Internal)?;
    let values = toolchain.shell_values(&ShellValues::default());
    // The comment makes the cached result depend on what is installed.
    let fill = |own: &String| format!("{}\n# {}", values.fill(own), framework.installation_key());
    let command = framework.prepare.as_ref().map(fill);
    let files = [&framework.adapter_files()[..], jars_and_headers].concat();
    let source = Source::new(
        format!("{} {command:?}", toolchain.fingerprint),
        files.clone(),
    );
    let slot = judge.slot_for(&source);
    let mut build = |files, command| {
        let build = ProjectBuild {
            files,
            command,
            language,
            languages,
            programs,
            time_factor: TIME_FACTOR,
            skips_cache: false,
            continues: None,
        };
        judge.builder.build_project(build, &mut worker.runner)
    };
    let built = slot.get_or_init(|| {
        let prepared = build(files, command).map_err(|own| own.to_string())?;
        // The setting that turns off the language's quick start turns this off too.
        if toolchain.language.quick_start.is_some()
            && let Some(archive) = &framework.archive
            && let Ok(files) = prepared.built_files()
            && let Ok(archived) = build(files, Some(fill(archive)))
        {
            return Ok(archived);
        }
        Ok(prepared)
    });
    built.clone().map_err(|cause| {
        let advice = framework
            .install
            .as_deref()
            .unwrap_or("it, or correct its `prepare`");
        let last_lines = without_middle(&cause);
        BuildError::Internal(format!(
            "{} does not work here; install {advice}\n{last_lines}",
            framework.id
        ))
    })
}

/// Lets the runs of `program` read the class-data archive of the framework, if there is one. They
/// all share the one file, since it is several MiB.
pub(super) fn with_archive(program: Program, prepared: &Program) -> Program {
    let path = prepared.path_of(Framework::ARCHIVE);
    // Java would take a colon for the end of the path.
    match path.to_str() {
        Some(text) if path.is_file() && !text.contains(':') => {
            let variable = (Framework::ARCHIVE_VARIABLE.into(), text.into());
            program.extended(&[variable].into(), &path)
        }
        _ => program,
    }
}
