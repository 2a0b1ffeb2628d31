//! Resolves a solution as the code that unit tests call: it gets the reference's layout, and loses the
//! student's own tests, settings and drafts.

mod package;
mod pairing;
mod placement;
mod rules;
mod selection;

use super::notebook::without_notebooks;
use super::refusal::Refusal;
use super::renames::Renames;
use super::spec::{ProgramSpec, ProjectSpec, SourceSpec};
use crate::language::{Languages, Toolchains};
use crate::model::{ProjectCommands, Source, SourceFile};
pub use package::package_of;
use placement::Placement;
pub use rules::LibraryRules;
use selection::is_source_in;

pub fn resolve_library(
    source: &Source,
    included: &[SourceFile],
    rules: &LibraryRules,
    toolchains: &Toolchains,
) -> Result<ProgramSpec, Refusal> {
    let languages = toolchains.languages();
    let toolchain = toolchains.get(&rules.language).map_err(Refusal::internal)?;
    let language = &toolchain.language;
    let placement = Placement::of(source, included, rules, language, languages)?;
    let mut combined = Source::new("", placement.files);
    combined.overlay(&rules.manifests);
    combined.overlay(included);
    let names = combined.files.iter().map(|file| file.name.as_path());
    let sources = names.filter(|name| is_source_in(language, name, languages));
    let values = toolchain
        .shell_values(&rules.values)
        .with_paths("sources", sources);
    let build = rules.framework.compile.as_ref().map(|own| values.fill(own));
    let spec = SourceSpec {
        language: rules.language.clone(),
        files: combined.files,
        renames: Renames::new(placement.renames),
        ..SourceSpec::default()
    };
    Ok(ProgramSpec::Project(
        spec,
        ProjectSpec::of(ProjectCommands { build, run: None }),
    ))
}

/// The message of a review mark, if the way in which the tests got the student's files may have cost
/// points.
pub fn library_doubt(
    source: &Source,
    rules: &LibraryRules,
    languages: &Languages,
) -> Option<String> {
    let source = without_notebooks(source, languages).ok()?;
    let language = languages.by_id(&rules.language)?;
    Placement::of(&source, &[], rules, language, languages)
        .ok()?
        .doubt
}
