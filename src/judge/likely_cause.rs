//! Names the likely cause of a verdict that is right but puzzling.

use std::fs;
use std::path::Path;

use crate::build::Program;
use crate::model::MIB;
use crate::syntax::tokens;
use crate::text::{decode, shorten};

/// The most characters of a file's name that a hint quotes.
const MAX_NAME_CHARS: usize = 60;

/// Explains the exit status of a C program whose `main` returns nothing.
pub fn of_exit_status(program: &Program) -> Option<&'static str> {
    let language = &program.toolchain.language;
    if language.id != "c" {
        return None;
    }
    let code = decode(&program.entry_source.as_ref()?.head(MIB).ok()?);
    let words = Vec::from_iter(tokens(&code, &language.lexical).map(|token| token.text));
    let is_void = words.windows(3).any(|words| words == ["void", "main", "("]);
    is_void.then_some("`void main` leaves the status to chance, so write `int main` and return 0")
}

/// Explains an empty output by a file that the program wrote in its working `folder`.
/// `expected_file` is the task's output file, if it has one.
pub fn of_empty_output(
    folder: &Path,
    is_staged: impl Fn(&Path) -> bool,
    expected_file: Option<&str>,
) -> Option<String> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let written = entries.filter(|entry| {
        let has_content = entry
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0);
        has_content && !is_staged(entry.file_name().as_ref())
    });
    let name = written.map(|entry| entry.file_name()).min()?;
    let name = shorten(&name.to_string_lossy(), MAX_NAME_CHARS);
    let place = expected_file.map_or(String::new(), |file| format!(" or in {file}"));
    Some(format!(
        "the program wrote the file {name}, but its output is expected on standard output{place}"
    ))
}
