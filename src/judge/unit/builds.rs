//! Builds the framework, and each test file together with a solution.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::build::{BuildError, Program, ProjectBuild};
use crate::judge::context::Judge;
use crate::judge::scheduler::Worker;
use crate::language::{ADAPTER_FOLDER, Framework, Languages, ShellValues, StagedBuild};
use crate::model::{Source, SourceFile};
use crate::problem::{Problem, Test, UnitTests};
use crate::text::without_middle;

/// A framework may be one large header, which takes longer to compile than any student's program.
const PREPARE_TIME_FACTOR: u32 = 6;

/// The program that runs `test`: `program` itself, unless that is a unit test.
pub fn program_for<'a>(
    judge: &Judge,
    worker: &mut Worker,
    problem: &Problem,
    program: &'a Program,
    test: &Test,
) -> Result<Cow<'a, Program>, BuildError> {
    match (&test.unit, &problem.unit_tests) {
        (Some(own), Some(all)) => {
            program_for_file(judge, worker, problem, all, program, own.file).map(Cow::Owned)
        }
        _ => Ok(Cow::Borrowed(program)),
    }
}

/// `program` with the test file of this index. It is built on first use.
pub fn program_for_file(
    judge: &Judge,
    worker: &mut Worker,
    problem: &Problem,
    unit_tests: &UnitTests,
    program: &Program,
    index: usize,
) -> Result<Program, BuildError> {
    let (rules, test_file) = (&unit_tests.library, &unit_tests.files[index]);
    let library = match &program.library_plan {
        Some(plan) => program.part(None, || judge.builder.build(plan, &mut worker.runner))?,
        None => program.clone(),
    };
    program.part(Some(index), || {
        let (languages, programs) = (&library.toolchain.languages, &problem.building.programs);
        let prepared = prepare(
            judge,
            worker,
            &rules.framework,
            &rules.language,
            languages,
            programs,
            &unit_tests.jars_and_headers,
        )?;
        let mut files = Source::new("", library.built_files()?);
        let mut own = prepared.built_files()?;
        own.retain(|file| file.name.starts_with(ADAPTER_FOLDER));
        own.extend_from_slice(&test_file.files);
        files
            .files
            .retain(|file| !own.iter().any(|other| other.clashes_with(&file.name)));
        files.overlay(&own);
        let names = test_file.files.iter().map(|file| file.name.as_path());
        let values = library
            .toolchain
            .shell_values(&rules.values)
            .with_paths("file", [test_file.path.as_path()])
            .with_paths(
                "test_sources",
                names.filter(|name| languages.of_file(name).is_some()),
            );
        let mut build = |files: Vec<SourceFile>, command: Option<&String>| {
            let build = ProjectBuild {
                files,
                command: command.map(|own| values.fill(own)),
                language: &rules.language,
                languages,
                programs,
                time_factor: 1,
                continues: Some(&library),
            };
            judge.builder.build_project(build, &mut worker.runner)
        };
        // Only the success of a staged build counts, so that messages quote the original sources.
        let built = if let Some(stages) = &rules.framework.staged_build
            && !library.has_added_flags()
            && let Ok(built) = build_in_stages(stages, &files.files, &mut build)
        {
            built
        } else {
            build(files.files, rules.framework.build.as_ref())?
        };
        Ok(with_archive(built, &prepared))
    })
}

/// Lets the runs of `program` read the archive of the framework, if there is one. They all share
/// the one file, since it is several MiB.
fn with_archive(program: Program, prepared: &Program) -> Program {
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

/// The builder compiles equal files only once, and the second stage gets no file of a solution's.
fn build_in_stages(
    stages: &StagedBuild,
    files: &[SourceFile],
    mut build: impl FnMut(Vec<SourceFile>, Option<&String>) -> Result<Program, BuildError>,
) -> Result<Program, BuildError> {
    let output_of = |stage: &Program| {
        let mut files = stage.built_files()?;
        files.retain(|file| file.name.starts_with(StagedBuild::FOLDER));
        Ok::<_, BuildError>(files)
    };
    let preprocessed = build(files.into(), Some(&stages.preprocess))?;
    let compiled = build(output_of(&preprocessed)?, Some(&stages.compile))?;
    build([files, &output_of(&compiled)?].concat(), Some(&stages.link))
}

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
            time_factor: PREPARE_TIME_FACTOR,
            continues: None,
        };
        judge.builder.build_project(build, &mut worker.runner)
    };
    let built = slot.get_or_init(|| {
        let prepared = build(files, command).map_err(|own| own.to_string())?;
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
