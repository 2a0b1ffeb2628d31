//! Adds the setter's files, such as a driver or a header, to a solution.

mod driver;

use super::entry_point::among_included;
use super::refusal::Refusal;
use super::source_language::language_of;
use crate::language::{Language, Languages};
use crate::model::{Include, Source, SourceFile};

/// Fails if `allowed` lists language ids and the solution's is not among them.
pub fn with_includes(
    source: &Source,
    includes: &[Include],
    allowed: &[String],
    languages: &Languages,
) -> Result<Source, Refusal> {
    let mut source = source.clone();
    let language = language_of(&source, languages)?;
    if !allowed.is_empty() && !allowed.contains(&language.id) {
        let name = &language.name;
        let allowed = allowed.join(", ");
        let reason = format!("the problem cannot be solved in {name}, only in {allowed}");
        return Err(Refusal::internal(reason));
    }
    let Some(include) = include_for(language, includes) else {
        return Ok(source);
    };
    let driver = among_included(include, language, languages);
    if let [only] = &mut source.files[..] {
        if let Some(name) = &include.submission_name {
            only.name.clone_from(name);
            source.entry = None;
        }
        // Once the files are mixed, nothing would tell the student's script from the setter's.
        if !language.is_linked() {
            source.entry.get_or_insert(only.name.clone());
        }
    } else if let Some(driver) = driver {
        driver::prepare_solution(&mut source, driver, include, language, languages);
    }
    source.has_driver = driver.is_some();
    source.entry = driver.map(Into::into).or(source.entry);
    source.overlay(&include.files);
    source.language = Some(language.id.clone());
    Ok(source)
}

/// The message of a review mark, if the setter's driver could have been given another of the files.
pub fn driver_doubt(
    source: &Source,
    includes: &[Include],
    languages: &Languages,
) -> Option<String> {
    let language = language_of(source, languages).ok()?;
    let include = include_for(language, includes)?;
    let driver = among_included(include, language, languages)?;
    let [solution, rival] =
        driver::solution_and_rival(source, driver, include, language, languages)?;
    Some(format!(
        "the problem's driver was given {}, but the student may have meant {}; to settle it, remove \
         from the submission what was not meant",
        solution.display(),
        rival.display()
    ))
}

/// The setter's files for a solution in the language of `source`.
pub fn included_files<'a>(
    source: &Source,
    includes: &'a [Include],
    languages: &Languages,
) -> &'a [SourceFile] {
    let language = (!includes.is_empty()).then(|| language_of(source, languages).ok());
    let include = language
        .flatten()
        .and_then(|own| include_for(own, includes));
    include.map_or(&[], |include| &include.files)
}

/// The language's own include, or else that of its stand-in, or else the one for any language.
fn include_for<'a>(language: &Language, includes: &'a [Include]) -> Option<&'a Include> {
    let find = |id: Option<&String>| includes.iter().find(|own| own.language.as_ref() == id);
    find(Some(&language.id))
        .or_else(|| find(Some(language.fallback_language.as_ref()?)))
        .or_else(|| find(None))
}
