//! Builds each test file together with a solution.

use std::borrow::Cow;

use super::prepare::{prepare, with_archive};
use crate::build::{BuildError, Program, ProjectBuild};
use crate::judge::context::Judge;
use crate::judge::scheduler::Worker;
use crate::language::{ADAPTER_FOLDER, StagedBuild};
use crate::model::{Source, SourceFile};
use crate::problem::{Problem, Test, UnitTests};

/// The prefixes of flags with which a staged build gives the same program as a plain one.
const NEUTRAL_FLAGS: [&str; 9] = [
    "-std=",
    "-O",
    "-D",
    "-U",
    "-I",
    "-l",
    "-W",
    "-pedantic",
    "-pthread",
];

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
        let mut build = |files: Vec<SourceFile>, command: Option<&String>, skips_cache| {
            let build = ProjectBuild {
                files,
                command: command.map(|own| values.fill(own)),
                language: &rules.language,
                languages,
                programs,
                time_factor: 1,
                skips_cache,
                continues: Some(&library),
            };
            judge.builder.build_project(build, &mut worker.runner)
        };
        // Only the success of a staged build counts, so that messages quote the original sources.
        let built = if let Some(stages) = &rules.framework.staged_build
            && suits_stages(&library)
            && let Ok(built) = build_in_stages(stages, &files.files, &mut build)
        {
            built
        } else {
            build(files.files, rules.framework.build.as_ref(), false)?
        };
        Ok(with_archive(built, &prepared))
    })
}

/// With `-g`, `-fsanitize` or a check's flags, a staged build would report wrong paths and columns.
fn suits_stages(library: &Program) -> bool {
    let is_neutral = |flag: &String| NEUTRAL_FLAGS.iter().any(|start| flag.starts_with(start));
    !library.has_added_flags() && library.toolchain.language.flags.iter().all(is_neutral)
}

/// The second stage gets only the preprocessed text. Where that is equal for several solutions, the
/// builder compiles it once. The text is some MiB for each solution, so it is not cached.
fn build_in_stages(
    stages: &StagedBuild,
    files: &[SourceFile],
    mut build: impl FnMut(Vec<SourceFile>, Option<&String>, bool) -> Result<Program, BuildError>,
) -> Result<Program, BuildError> {
    let output_of = |stage: &Program| {
        let mut files = stage.built_files()?;
        files.retain(|file| file.name.starts_with(StagedBuild::FOLDER));
        Ok::<_, BuildError>(files)
    };
    let preprocessed = build(files.into(), Some(&stages.preprocess), true)?;
    let compiled = build(output_of(&preprocessed)?, Some(&stages.compile), false)?;
    build(
        [files, &output_of(&compiled)?].concat(),
        Some(&stages.link),
        false,
    )
}
