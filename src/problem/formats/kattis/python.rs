//! Chooses the interpreter of a package's Python programs.

use crate::language::Languages;
use crate::model::{Source, SourceFile};
use crate::problem::reader::programs::source_text;
use crate::syntax::tokens;

/// Kattis, DOMjudge and BAPCtools run Python on PyPy, and the setter chose the limits for that.
pub fn prefer_pypy(source: &mut Source, languages: &Languages) {
    let needs_cpython = |file| uses_numpy(file, languages);
    if is_in_python(source, languages) && !source.files.iter().any(needs_cpython) {
        source.language = Some("pypy".into());
    }
}

fn is_in_python(source: &Source, languages: &Languages) -> bool {
    if let Some(id) = &source.language {
        return id == "python";
    }
    let names = source.files.iter().map(|file| &file.name);
    let used: Vec<_> = names.filter_map(|name| languages.of_file(name)).collect();
    !used.is_empty() && used.iter().all(|language| language.id == "python")
}

/// A string counts too, because a module can be imported by its name.
fn uses_numpy(file: &SourceFile, languages: &Languages) -> bool {
    let rules = &languages.for_reading(&file.name).lexical;
    tokens(&source_text(file), rules).any(|token| token.text.contains("numpy"))
}
