//! Finds the sources and build files to which an editor has added `.txt`, as Notepad does to `sum.py`.

use std::path::Path;

use super::build_tools::is_build_file;
use super::file::{FileKind, SubmittedFile};
use super::file_name::{name_of, without_text_suffix};
use crate::model::Source;
use crate::text::is_one_of;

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

/// Gives a project's `Makefile.txt` its own name back, unless the student has a real build file.
pub fn restore_build_files(files: &mut [SubmittedFile<'_>]) {
    let with_build_file = files.iter().filter(|file| is_build_file(&file.name));
    let complete = Vec::from_iter(with_build_file.map(|file| (file.pool(), file.problem())));
    for file in files {
        let projects = &file.rules.projects;
        let problem = file.problem().or(file.filed_under);
        if let Some((name, suffix)) = file.name.rsplit_once('.')
            && is_one_of(suffix, "txt")
            && is_build_file(name)
            && problem.map_or(!projects.is_empty(), |own| projects.contains(&own))
            && !complete.contains(&(file.pool(), file.problem()))
        {
            file.name = name.into();
        }
    }
}

/// The message of a review mark, if a file of the program was handed in with the suffix.
pub fn text_suffix_doubt(source: &Source) -> Option<String> {
    // An output may end in `.txt`.
    if source.holds_outputs {
        return None;
    }
    // `CMakeLists.txt` has one of its own.
    let suffixes = |path: &Path| {
        let name = name_of(path);
        name.rsplit('.')
            .take_while(|part| is_one_of(part, "txt"))
            .count()
    };
    let mut files = source.files.iter();
    let file = files.find(|file| file.data.path().map_or(0, suffixes) > suffixes(&file.name))?;
    let name = file.name.display();
    Some(format!(
        "{name}.txt is graded as if it were {name}; to settle it, remove .txt from its name"
    ))
}
