//! Selects those of a student's files that unit tests may see, and tells the code from the data.

use std::path::{Path, PathBuf};

use super::rules::LibraryRules;
use crate::language::{Language, Languages};
use crate::model::{Source, SourceFile};
use crate::submission::build_tools::is_stale;
use crate::submission::file_name::name_of;
use crate::submission::refusal::Refusal;
use crate::submission::source_text::{LoadedSource, text_of};
use crate::syntax::{JvmOutline, code_matches};

/// Each list has the shallowest files first.
#[derive(Default)]
pub struct Selection {
    /// The code in the tests' language, in UTF-8.
    pub code: Vec<SourceFile>,
    /// A Java file is named after its public class. The sources from this index on were not.
    pub first_renamed: usize,
    pub data: Vec<SourceFile>,
}

impl Selection {
    pub fn of(
        source: &Source,
        rules: &LibraryRules,
        language: &Language,
        languages: &Languages,
    ) -> Result<Self, Refusal> {
        let mut all = [&source.files[..], &source.data_files, &source.documents].concat();
        all.sort_by_key(|file| (file.name.iter().count(), file.name.clone()));
        // The folders around all of the work, such as `test`, are no part of the project.
        let around = common_folder(&all);
        let (mut selection, mut renamed) = (Self::default(), Vec::new());
        for file in all {
            let is_expected = rules.layout.iter().any(|name| file.name.ends_with(name));
            let own_name = file.name.strip_prefix(&around).unwrap_or(&file.name);
            let is_left_out =
                rules.framework.leaves_out(own_name) || is_own_test(&file, rules, language);
            if is_left_out && !is_expected {
                continue;
            }
            let is_header =
                languages.is_header(&file.name) && !language.header_extensions.is_empty();
            if is_header || is_source_in(language, &file.name, languages) {
                let mut text = LoadedSource::read(&file, source, language, languages)?;
                let outline = language
                    .has_main_class()
                    .then(|| JvmOutline::new(&text.code(), &language.lexical).public_class);
                if let Some(class) = outline.flatten() {
                    text.name.set_file_name(format!("{class}.java"));
                }
                match text.name.file_name() == file.name.file_name() {
                    true => selection.code.push(text.into_file()),
                    false => renamed.push(text.into_file()),
                }
            } else if languages.of_file(&file.name).is_none()
                && !is_stale(&name_of(&file.name), &file.data)
            {
                selection.data.push(file);
            }
        }
        selection.first_renamed = selection.code.len();
        selection.code.extend(renamed);
        Ok(selection)
    }
}

pub fn is_source_in(language: &Language, name: &Path, languages: &Languages) -> bool {
    let is_own = |id: &String| {
        *id == language.id
            || language.links_with.contains_key(id)
            || Some(id) == language.fallback_language.as_ref()
    };
    languages.of_file(name).is_some_and(|own| is_own(&own.id))
}

/// A module does nothing unless it is imported, so one such as `test_utils.py` may stay.
fn is_own_test(file: &SourceFile, rules: &LibraryRules, language: &Language) -> bool {
    let holds_tests = |pattern| code_matches(&text_of(file), language, Some(pattern));
    rules.framework.is_named_as_test(&file.name)
        && (language.is_compiled_together()
            || rules.framework.holds_tests.as_ref().is_none_or(holds_tests))
}

fn common_folder(files: &[SourceFile]) -> PathBuf {
    let mut folders = files
        .iter()
        .take(1)
        .flat_map(|file| file.name.ancestors().skip(1));
    let common = folders.find(|folder| files.iter().all(|file| file.name.starts_with(folder)));
    common.unwrap_or(Path::new("")).into()
}
