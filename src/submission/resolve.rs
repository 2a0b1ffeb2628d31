//! The one step that decides what program a `Source` is: its language, entry point and compile
//! units.

use super::executable::{resolve_build_scripts, resolve_executable};
use super::includes::with_includes;
use super::refusal::Refusal;
use super::source_language::language_of;
use super::source_text::has_uppercase_c_extension;
use super::sources::resolve_sources;
use super::spec::ProgramSpec;
use crate::language::{EXECUTABLE, SCRIPT, Toolchains};
use crate::model::{Include, Source};

/// `includes` and `allowed` (language ids) are those of the problem that `source` solves. Both are
/// empty for a program such as a checker.
pub fn resolve(
    source: &Source,
    includes: &[Include],
    allowed: &[String],
    toolchains: &Toolchains,
) -> Result<ProgramSpec, Refusal> {
    let languages = toolchains.languages();
    let source = &with_includes(source, includes, allowed, languages)?;
    let id = &language_of(source, languages)?.id;
    let spec = resolve_as(id, source, toolchains)?;
    // `.C` means C++ to a compiler, but it may be C from a system that ignores letter case.
    if id == "cpp"
        && source.language.is_none()
        && source.files.iter().any(has_uppercase_c_extension)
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
