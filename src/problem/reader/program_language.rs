//! Maps other tools' language names to ours, detects Python 2, and refuses a package's program if
//! the workspace has no language for it.

use anyhow::{Result, bail};

use super::programs::{is_python, source_text};
use crate::language::Languages;
use crate::model::{Source, SourceFile};
use crate::syntax;

/// The id under which a workspace can add Python 2.
pub const PYTHON_2: &str = "python2";
/// How other tools' names for languages start, and the ids here. The first that fits is used.
const LANGUAGE_PREFIXES: [(&str, &str); 16] = [
    ("python2", PYTHON_2),
    ("python.2", PYTHON_2),
    ("python.pypy2", PYTHON_2),
    ("python.pypy", "pypy"),
    ("python", "python"),
    ("cpython", "python"),
    ("pypy", "pypy"),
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

#[derive(Clone, Copy, PartialEq)]
pub enum ProgramKind {
    /// A solution that only claims to be in Python 2 is tried as Python 3.
    Solution,
    /// A checker, interactor, validator or generator. It is never tried in another language,
    /// because grades depend on it. It may be an executable.
    Tool,
}

/// The id of a language that Kattis or Polygon calls `name`, such as `python3` or `cpp.g++17`.
pub fn language_id(name: &str) -> String {
    let mut known = LANGUAGE_PREFIXES.iter();
    let found = known.find(|(prefix, _)| name.starts_with(prefix));
    found.map_or(name, |(_, id)| id).into()
}

/// Sets the language of a program in Python 2, and refuses a program for which the workspace has
/// no language.
pub fn resolve_language(
    source: &mut Source,
    kind: ProgramKind,
    languages: &Languages,
) -> Result<()> {
    let label = &source.label;
    let declared = source.language.as_deref();
    let claims_python_2 = declared == Some(PYTHON_2) || source.files.iter().any(is_marked_python_2);
    let needs_python_2 = matches!(declared, None | Some(PYTHON_2))
        && source
            .files
            .iter()
            .any(|file| uses_python_2(file, languages));
    if claims_python_2 || needs_python_2 {
        source.language = Some(match languages.by_id(PYTHON_2) {
            Some(language) => language.id.clone(),
            None if kind == ProgramKind::Solution && !needs_python_2 => "python".into(),
            None => bail!(
                "{label} is in Python 2, which is not supported; add [languages.python2] to \
                 grader.toml"
            ),
        });
        return Ok(());
    }
    let is_source = |file: &SourceFile| languages.of_file(&file.name).is_some();
    let unknown = match (declared, &source.files[..]) {
        (Some(id), _) if languages.by_id(id).is_some() => return Ok(()),
        (Some(id), _) => format!("`{id}`"),
        (None, files) if files.iter().any(is_source) => return Ok(()),
        (None, [file]) if kind == ProgramKind::Tool && is_executable(file) => return Ok(()),
        (None, []) => "it".into(),
        (None, [first, ..]) => match first.name.extension() {
            Some(extension) => format!(".{}", extension.display()),
            None => "a file with no extension".into(),
        },
    };
    bail!("{label}: there is no language for {unknown}; add one under [languages] in grader.toml")
}

fn is_executable(file: &SourceFile) -> bool {
    let magic = file.data.head(4).unwrap_or_default();
    magic.starts_with(b"#!") || magic == b"\x7fELF"
}

fn has_py2_extension(file: &SourceFile) -> bool {
    file.name.extension().unwrap_or_default() == "py2"
}

fn shebang_contains(text: &str, part: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    first_line.starts_with("#!") && first_line.contains(part)
}

fn is_marked_python_2(file: &SourceFile) -> bool {
    has_py2_extension(file)
        || (is_python(&file.name) && shebang_contains(&source_text(file), "python2"))
}

/// Whether the file has code that cannot run under Python 3.
fn uses_python_2(file: &SourceFile, languages: &Languages) -> bool {
    if !is_python(&file.name) && !has_py2_extension(file) {
        return false;
    }
    let text = source_text(file);
    !shebang_contains(&text, "3") && syntax::is_python_2(&text, languages)
}
