//! Decides which language a `Source` is in.

use super::entry_point::{depth, file_has_entry_point, is_named_main};
use super::narrow::narrow;
use super::refusal::Refusal;
use crate::language::{EXECUTABLE, Language, Languages};
use crate::model::Source;

/// The language that was asked for, or else that of the entry point or of the likeliest one.
pub fn language_of<'a>(source: &Source, languages: &'a Languages) -> Result<&'a Language, Refusal> {
    let id = match (&source.language, &source.entry) {
        (Some(id), _) => Some(id),
        (None, Some(entry)) => languages.of_file(entry).map(|language| &language.id),
        (None, None) => likeliest_language(source, languages).map(|language| &language.id),
    };
    let id = id.map_or(EXECUTABLE, String::as_str);
    let unknown = || format!("there is no language `{id}`; add [languages.{id}] to grader.toml");
    languages
        .by_id(id)
        .ok_or_else(|| Refusal::internal(unknown()))
}

fn likeliest_language<'a>(source: &Source, languages: &'a Languages) -> Option<&'a Language> {
    let files = source.files.iter();
    let sources = files.filter_map(|file| Some((file, languages.of_file(&file.name)?)));
    let mut sources: Vec<_> = sources.collect();
    // The files are read only if they are in more than one language.
    if sources.windows(2).any(|pair| pair[0].1.id != pair[1].1.id) {
        narrow(&mut sources, |(file, _)| is_named_main(&file.name));
        narrow(&mut sources, |(file, own)| file_has_entry_point(file, own));
    }
    let shallowest = sources.iter().min_by_key(|(file, _)| depth(&file.name));
    shallowest.map(|&(_, language)| language)
}
