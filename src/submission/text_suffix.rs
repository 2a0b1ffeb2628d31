//! Finds the sources to which an editor has added `.txt`, as Notepad does to `sum.py`.

use std::path::Path;

use super::file::{FileKind, SubmittedFile};
use super::file_name::without_text_suffix;
use crate::model::Source;

/// Gives such a file its own name back, unless the student has a real source that may be meant
/// instead. It may also be data, so beside other sources it must name a problem.
pub fn restore_sources(files: &mut [SubmittedFile<'_>]) {
    let sources = files.iter().filter(|file| file.is_source());
    let problems = Vec::from_iter(sources.map(SubmittedFile::problem));
    for file in files
        .iter_mut()
        .filter(|file| matches!(file.kind, FileKind::Other))
    {
        let is_meant = || {
            problems.is_empty() || (file.problem().is_some() && !problems.contains(&file.problem()))
        };
        if let Some(name) = without_text_suffix(&file.name)
            && let Some(language) = file.rules.language(name)
            && is_meant()
        {
            (file.kind, file.name) = (FileKind::Source(language), name.into());
        }
    }
}

/// The message of a review mark, if a file of the program was handed in with the suffix.
pub fn text_suffix_doubt(source: &Source) -> Option<String> {
    // An output may end in `.txt`.
    if source.holds_outputs {
        return None;
    }
    let is_text = |path: &Path| {
        path.extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("txt"))
    };
    let mut files = source.files.iter();
    let file = files.find(|file| file.data.path().is_some_and(is_text) && !is_text(&file.name))?;
    let name = file.name.display();
    Some(format!(
        "{name}.txt is graded as if it were {name}; to settle it, remove .txt from its name"
    ))
}
