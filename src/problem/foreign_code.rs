//! The languages of the programs in other tools' packages, which are often not ours to run.

use std::path::Path;

use anyhow::{Result, bail};
use regex_lite::Regex;

use crate::language::Languages;
use crate::model::{MIB, Source, SourceFile};
use crate::text::decode;

/// The id under which a workspace can add Python 2.
const PYTHON_2: &str = "python2";
const PYTHON_2_ONLY: &str = r#"^([^"']*:)?\s*print\s+["'\w]|^[^"']*\b(raw_input|xrange)\("#;

/// The id here of a language as Kattis or Polygon spells it: `python3`, `cpp.g++17`, `java8`.
pub fn language_id(spelt: &str) -> String {
    let known = [
        ("python2", PYTHON_2),
        ("python.2", PYTHON_2),
        ("python.pypy2", PYTHON_2),
        ("python.pypy", "pypy"),
        ("python", "python"),
        ("cpp", "cpp"),
        ("c.", "c"),
        ("cgmp", "c"),
        ("csharp", "csharp"),
        ("javascript", "javascript"),
        ("js", "javascript"),
        ("java", "java"),
        ("kotlin", "kotlin"),
        ("rust", "rust"),
    ];
    known
        .iter()
        .find(|(start, _)| spelt.starts_with(start))
        .map_or(spelt, |(_, id)| id)
        .into()
}

/// The start of a source file, in which to look for marks.
pub fn text_of(file: &SourceFile) -> String {
    file.data
        .head(MIB)
        .map(|bytes| decode(&bytes))
        .unwrap_or_default()
}

/// Refuses, by name, a program for which the workspace has no language, and marks one in Python 2 as such.
/// A solution that only claims to be Python 2 is tried as Python 3; a program that judges is never tried so.
pub fn settle_language(
    source: &mut Source,
    languages: &Languages,
    is_solution: bool,
) -> Result<()> {
    let label = &source.label;
    let is_declared =
        source.language.as_deref() == Some(PYTHON_2) || source.files.iter().any(claims_python_2);
    let is_evident = source.language.as_deref().is_none_or(|id| id == PYTHON_2)
        && source.files.iter().any(uses_python_2);
    if is_declared || is_evident {
        source.language = Some(match languages.by_id(PYTHON_2) {
            Some(language) => language.id.clone(),
            None if is_solution && !is_evident => "python".into(),
            None => bail!(
                "{label} is in Python 2, which is not supported; add [languages.python2] to grader.toml"
            ),
        });
        return Ok(());
    }
    let unknown = match &source.language {
        Some(id) => languages.by_id(id).is_none().then(|| format!("`{id}`")),
        None if source
            .files
            .iter()
            .any(|file| languages.of_file(&file.name).is_some()) =>
        {
            None
        }
        None if !is_solution && matches!(&source.files[..], [file] if is_ready(file)) => None,
        None => Some(
            source
                .files
                .first()
                .map_or("it".into(), |file| kind_of(&file.name)),
        ),
    };
    match unknown {
        Some(kind) => bail!(
            "{label}: there is no language for {kind}; add one under [languages] in grader.toml"
        ),
        None => Ok(()),
    }
}

fn kind_of(name: &Path) -> String {
    name.extension()
        .map_or("a file with no extension".into(), |extension| {
            format!(".{}", extension.display())
        })
}

fn is_ready(file: &SourceFile) -> bool {
    file.data
        .head(4)
        .is_ok_and(|start| start.starts_with(b"#!") || start == b"\x7fELF")
}

fn has_extension(file: &SourceFile, wanted: &str) -> bool {
    file.name
        .extension()
        .is_some_and(|extension| extension == wanted)
}

fn shebang(text: &str) -> &str {
    text.lines()
        .next()
        .filter(|line| line.starts_with("#!"))
        .unwrap_or("")
}

fn claims_python_2(file: &SourceFile) -> bool {
    has_extension(file, "py2")
        || has_extension(file, "py") && shebang(&text_of(file)).contains("python2")
}

fn uses_python_2(file: &SourceFile) -> bool {
    if !has_extension(file, "py") && !has_extension(file, "py2") {
        return false;
    }
    let text = text_of(file);
    let suits_both = [
        "raw_input =",
        "xrange =",
        "= raw_input\n",
        "def raw_input",
        "def xrange",
        "version_info",
    ];
    if shebang(&text).contains('3') || suits_both.iter().any(|mark| text.contains(mark)) {
        return false;
    }
    // Every other piece lies in a long string, where `print the sum` is prose.
    let code: String = text
        .replace("'''", "\"\"\"")
        .split("\"\"\"")
        .step_by(2)
        .collect();
    let lines = code.lines().filter(|line| {
        ["print ", "print\t", "raw_input", "xrange"]
            .iter()
            .any(|w| line.contains(w))
    });
    let mut lines = lines
        .map(|line| line.split('#').next().unwrap_or(line))
        .peekable();
    lines.peek().is_some()
        && Regex::new(PYTHON_2_ONLY).is_ok_and(|marks| lines.any(|line| marks.is_match(line)))
}
