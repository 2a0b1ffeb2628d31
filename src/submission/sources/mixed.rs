//! Builds a program whose sources are in two languages, such as C and C++.

use std::collections::HashSet;

use crate::language::{Language, Languages, Toolchains};
use crate::model::SourceFile;
use crate::submission::source_text::text_of;
use crate::submission::spec::{Library, SourceSpec};
use crate::syntax::{include_directives, is_meant_as_program};

/// Maximum number of sources in the other language. Each needs a compiler run of its own.
const MAX_OTHER_SOURCES: usize = 50;

/// The two ways in which people build such a program.
pub struct MixedProgram {
    /// Each source is compiled in its own language, as `make` and CMake do.
    pub linked: SourceSpec,
    /// All are compiled in the language of the entry point, as `g++ *.cpp *.c` does.
    pub in_one_language: SourceSpec,
}

/// Whether `file` is a source in another language that can be linked with `language`.
pub fn is_linkable(file: &SourceFile, language: &Language, languages: &Languages) -> bool {
    let own = languages.of_file(&file.name);
    own.is_some_and(|own| language.links_with.contains_key(&own.id))
}

/// Returns `None` if the program has nothing to link in another installed language.
pub fn with_other_languages(
    spec: &SourceSpec,
    language: &Language,
    toolchains: &Toolchains,
) -> Option<MixedProgram> {
    let languages = toolchains.languages();
    let sources = other_sources(spec, language, languages);
    let other = languages.of_file(&sources.first()?.name)?;
    toolchains.get(&other.id).ok()?;
    let mut linked = spec.clone();
    let mut in_one_language = spec.clone();
    linked.flags.extend(["-x".into(), "none".into()]);
    for (index, file) in sources.iter().enumerate() {
        let output = format!("library-{index}.o");
        linked.flags.push(output.clone());
        linked.libraries.push(Library {
            language: languages.for_reading(&file.name).id.clone(),
            source: file.name.clone(),
            output,
            flags: vec!["-c".into()],
        });
        in_one_language.compile_units.push(file.name.clone());
    }
    linked
        .flags
        .extend_from_slice(&language.links_with[&other.id]);
    Some(MixedProgram {
        linked,
        in_one_language,
    })
}

/// The linkable sources that are not compiled or included already, and are not other programs.
fn other_sources<'a>(
    spec: &'a SourceSpec,
    language: &Language,
    languages: &Languages,
) -> Vec<&'a SourceFile> {
    let mut sources = Vec::from_iter(&spec.files);
    sources.retain(|file| {
        is_linkable(file, language, languages)
            && !spec.compile_units.contains(&file.name)
            && !is_meant_as_program(&text_of(file), languages.for_reading(&file.name))
    });
    if sources.is_empty() {
        return sources;
    }
    let mut included = HashSet::new();
    for file in &spec.files {
        if languages.of_file(&file.name).is_some() || languages.is_header(&file.name) {
            let text = text_of(file);
            let paths = include_directives(&text, &language.lexical);
            included.extend(paths.iter().map(|path| path.file_name().to_lowercase()));
        }
    }
    sources.retain(|file| {
        let name = file.name.file_name().unwrap_or_default();
        !included.contains(&name.to_string_lossy().to_lowercase())
    });
    sources.truncate(MAX_OTHER_SOURCES);
    sources
}
