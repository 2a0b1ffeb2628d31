//! Reads the edition and the library of a Cargo package, so that `rustc` alone can build it. Cargo
//! itself would run the package's build scripts and ask for the network.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::language::Language;
use crate::model::SourceFile;
use crate::submission::source_text::text_of;
use crate::submission::spec::{Library, SourceSpec};
use crate::syntax::{is_word_char, tokens};

const MANIFEST: &str = "Cargo.toml";
const LIBRARY_FILE: &str = "libpackage.rlib";

/// Returns `None` if the entry point is in no package.
pub fn as_package(spec: &SourceSpec, language: &Language) -> Option<SourceSpec> {
    let file = spec.files_above_entry(MANIFEST).next()?;
    let manifest = parse(file)?;
    let mut package = spec.clone();
    package.edition = edition(spec);
    if let Some((name, source)) = library(&manifest, file.name.parent()?)
        && source != spec.entry_point
        && spec.file(&source).is_some()
        && is_used(&name, spec, language)
    {
        package.flags = vec!["--extern".into(), format!("{name}={LIBRARY_FILE}")];
        package.libraries.push(Library {
            language: language.id.clone(),
            source,
            output: LIBRARY_FILE.into(),
            flags: vec!["--crate-type=rlib".into(), "-Cmetadata=library".into()],
        });
    }
    Some(package)
}

/// The package's own edition, or else that of its workspace.
fn edition(spec: &SourceSpec) -> Option<String> {
    let mut manifests = spec.files_above_entry(MANIFEST).filter_map(parse);
    let edition = manifests.find_map(|manifest| {
        let own = text_at(&manifest, "package.edition");
        let edition = own.or_else(|| text_at(&manifest, "workspace.package.edition"));
        edition?.parse::<u16>().ok()
    })?;
    Some(edition.to_string())
}

/// The crate name and the root file that the library has if it exists.
fn library(manifest: &Value, folder: &Path) -> Option<(String, PathBuf)> {
    let name = text_at(manifest, "lib.name").or_else(|| text_at(manifest, "package.name"))?;
    let path = text_at(manifest, "lib.path").unwrap_or("src/lib.rs");
    Some((
        name.replace('-', "_"),
        folder.join(path.trim_start_matches("./")),
    ))
}

/// Whether some source has `name` as a word. A name that passes is safe in a command.
fn is_used(name: &str, spec: &SourceSpec, language: &Language) -> bool {
    let is_source = |file: &&SourceFile| file.name.extension() == spec.entry_point.extension();
    let mut texts = spec.files.iter().filter(is_source).map(text_of);
    let has_name = |text: String| tokens(&text, &language.lexical).any(|token| token.text == name);
    name.chars().all(is_word_char) && texts.any(has_name)
}

fn parse(file: &SourceFile) -> Option<Value> {
    text_of(file).parse::<Table>().ok().map(Value::Table)
}

fn text_at<'a>(manifest: &'a Value, dotted_key: &str) -> Option<&'a str> {
    let mut keys = dotted_key.split('.');
    keys.try_fold(manifest, |table, key| table.get(key))?
        .as_str()
}
