//! The one step that decides what program a `Source` is: its language, entry point and compile
//! units.

use super::executable::{resolve_build_scripts, resolve_executable};
use super::includes::{included_files, with_includes};
use super::library::{LibraryRules, resolve_library};
use super::notebook::without_notebooks;
use super::project_spec::{ProjectRules, resolve_project};
use super::refusal::Refusal;
use super::source_language::language_of;
use super::source_text::has_uppercase_c_extension;
use super::sources::resolve_sources;
use super::spec::ProgramSpec;
use crate::language::{EXECUTABLE, Language, Languages, SCRIPT, Toolchains};
use crate::model::{Include, ProjectCommands, Source};

/// What a problem says about how its solutions are built. The default is for a program that stands
/// alone, such as a checker.
#[derive(Clone, Copy, Default)]
pub struct SolutionRules<'a> {
    pub includes: &'a [Include],
    /// The ids of the languages in which a solution can be judged. Empty stands for all.
    pub supported_languages: &'a [String],
    /// The ids of the languages that the teacher accepts. Empty stands for all.
    pub allowed_languages: &'a [String],
    pub project: Option<&'a ProjectCommands>,
    /// The solution is no program, but code for unit tests to call.
    pub library: Option<&'a LibraryRules>,
}

pub fn resolve(
    source: &Source,
    rules: SolutionRules,
    toolchains: &Toolchains,
) -> Result<ProgramSpec, Refusal> {
    let languages = toolchains.languages();
    if source.holds_outputs {
        return Err(Refusal::invalid(format!(
            "{} holds outputs, and no program",
            source.label
        )));
    }
    let mut source = without_notebooks(source, languages)?;
    let language = language_of(&source, languages)?;
    // `.C` means C++ to a compiler, but it may be C from a system that ignores letter case.
    let may_be_c = language.id == "cpp"
        && source.language.is_none()
        && source.files.iter().any(has_uppercase_c_extension);
    let allows = |id: &String| rules.allowed_languages.contains(id);
    let is_allowed = rules.allowed_languages.is_empty()
        || source.is_reference
        || allows(&language.id)
        || language.fallback_language.as_ref().is_some_and(allows)
        || ((rules.project.is_some() || rules.library.is_some()) && language.id == EXECUTABLE);
    if !is_allowed && may_be_c && allows(&"c".into()) {
        source.language = Some("c".into());
    } else if !is_allowed {
        return Err(refuse_language(language, rules, languages));
    }
    if let Some(library) = rules.library {
        let mut in_language = Source::new("", Vec::new());
        in_language.language = Some(library.language.clone());
        let mut included = included_files(&in_language, rules.includes, languages).to_vec();
        included.retain(|file| {
            rules
                .includes
                .iter()
                .all(|own| own.entry.as_ref() != Some(&file.name))
        });
        return resolve_library(&source, &included, library, toolchains);
    }
    let Some(commands) = rules.project else {
        return resolve_program(&source, rules, may_be_c, toolchains);
    };
    let project = resolve_by_commands(&source, commands, rules, languages)?;
    // A reference only has to give the answers, so one file in any language will do.
    let sources = source
        .files
        .iter()
        .filter(|file| !languages.is_header(&file.name));
    if source.is_reference && sources.count() == 1 {
        let alone = resolve_program(&source, SolutionRules::default(), may_be_c, toolchains)?;
        return Ok(ProgramSpec::WithFallback(project.into(), alone.into()));
    }
    Ok(project)
}

fn refuse_language(language: &Language, rules: SolutionRules, languages: &Languages) -> Refusal {
    let allowed = rules
        .allowed_languages
        .iter()
        .filter_map(|id| languages.by_id(id));
    let names = Vec::from_iter(allowed.map(|own| own.name.as_str())).join(", ");
    Refusal::invalid(format!(
        "{} is not allowed for this problem; the allowed languages are: {names}",
        language.name
    ))
}

fn resolve_by_commands(
    source: &Source,
    commands: &ProjectCommands,
    rules: SolutionRules,
    languages: &Languages,
) -> Result<ProgramSpec, Refusal> {
    let included = included_files(source, rules.includes, languages);
    // The student's part may be only a header, or in a language that only the build knows.
    let parts = [source, &Source::new("", included.to_vec())];
    let mut known = parts
        .into_iter()
        .filter_map(|part| language_of(part, languages).ok());
    let language = known.find(|language| language.id != EXECUTABLE);
    let rules = ProjectRules {
        commands,
        included,
        language: language.unwrap_or(languages.for_reading("".as_ref())),
        languages,
    };
    resolve_project(source, &rules)
}

fn resolve_program(
    source: &Source,
    rules: SolutionRules,
    may_be_c: bool,
    toolchains: &Toolchains,
) -> Result<ProgramSpec, Refusal> {
    let languages = toolchains.languages();
    let source = &with_includes(source, rules.includes, rules.supported_languages, languages)?;
    let id = &language_of(source, languages)?.id;
    let spec = resolve_as(id, source, toolchains)?;
    if may_be_c
        && source.language.is_none()
        && let Ok(fallback) = resolve_as("c", source, toolchains)
    {
        return Ok(ProgramSpec::WithFallback(spec.into(), fallback.into()));
    }
    Ok(spec)
}

/// A language that is not installed is reported before anything that is wrong with the source.
fn resolve_as(id: &str, source: &Source, toolchains: &Toolchains) -> Result<ProgramSpec, Refusal> {
    let languages = toolchains.languages();
    let mut toolchain = toolchains.get(id);
    // Only a language that was asked for by name may be replaced by its stand-in.
    if toolchain.is_err()
        && source.language.is_some()
        && let Some(fallback_language) = languages
            .by_id(id)
            .and_then(|own| own.fallback_language.as_ref())
    {
        toolchain = toolchains.get(fallback_language);
    }
    let toolchain = toolchain.map_err(Refusal::internal)?;
    match id {
        EXECUTABLE => resolve_executable(source),
        SCRIPT => resolve_build_scripts(source),
        _ => resolve_sources(source, &toolchain.language, toolchains),
    }
}
