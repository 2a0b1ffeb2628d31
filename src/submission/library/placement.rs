//! Puts the student's code and data where the tests look for them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::package::move_to_package;
use super::pairing::{Pairing, shared_end};
use super::rules::LibraryRules;
use super::selection::Selection;
use crate::language::{Language, Languages};
use crate::model::{Source, SourceFile};
use crate::submission::file_name::name_of;
use crate::submission::reachable::{Code, mark_needed};
use crate::submission::refusal::Refusal;
use crate::submission::source_text::text_of;

/// A data file that no code names is kept only up to this size.
const MAX_UNNAMED_DATA_BYTES: u64 = 64 << 10;
const MAX_DATA_FILES: usize = 200;

/// The student's files as the tests see them.
#[derive(Default)]
pub struct Placement {
    pub files: Vec<SourceFile>,
    /// The new name and the student's own.
    pub renames: Vec<(String, String)>,
    pub doubt: Option<String>,
    /// What is in the first of these folders is moved to the second.
    roots: (PathBuf, PathBuf),
}

impl Placement {
    pub fn of(
        source: &Source,
        included: &[SourceFile],
        rules: &LibraryRules,
        language: &Language,
        languages: &Languages,
    ) -> Result<Self, Refusal> {
        let selection = Selection::of(source, rules, language, languages)?;
        let code = &selection.code;
        let mut parsed = Vec::from_iter(code.iter().filter_map(|file| Code::of(file, languages)));
        let mut layout = rules.layout.clone();
        layout.retain(|name| !included.iter().any(|file| file.name == *name));
        let pairing = Pairing::of(&layout, &selection, &parsed, rules);
        for &(index, _) in &pairing.pairs {
            parsed[index].is_needed = true;
        }
        let mut words = rules.test_words.clone();
        for teachers in included.iter().filter_map(|file| Code::of(file, languages)) {
            words.extend(teachers.outline.names().used.iter().cloned());
        }
        mark_needed(&mut parsed, &words);
        if !parsed.iter().any(|own| own.is_needed) && !source.is_reference {
            let names = Vec::from_iter(layout.iter().map(|name| name.display().to_string()));
            return Err(Refusal::invalid(format!(
                "{} has no {} code for the tests to call; they expect {}",
                source.label,
                language.name,
                names.join(", ")
            )));
        }
        let mut placement = Self::default();
        if let Some((index, name)) = pairing.pairs.first() {
            placement.roots = roots(&code[*index].name, name);
        }
        if language.header_extensions.is_empty() {
            placement.move_code(code, &parsed, &pairing);
        } else {
            placement.keep_code(code, &parsed, &pairing, &words);
        }
        if !language.is_compiled_together() {
            placement.keep_imported_folders(code, &parsed);
        }
        let wanted = rules.package.as_ref();
        let misplaced = wanted.and_then(|own| move_to_package(&mut placement.files, own));
        placement.doubt = pairing
            .doubt
            .or(misplaced)
            .or_else(|| placement.replaced_helper(rules));
        placement.add_data(&selection.data, &parsed, &words);
        Ok(placement)
    }

    fn move_code(&mut self, code: &[SourceFile], parsed: &[Code<'_>], pairing: &Pairing) {
        for (index, name) in &pairing.pairs {
            self.add(name.clone(), &code[*index]);
        }
        for (index, file) in code.iter().enumerate() {
            if parsed[index].is_needed && !pairing.has(index) {
                self.add(self.moved(&file.name).unwrap_or(file.name.clone()), file);
            }
        }
    }

    /// The files of C and C++ stay where they are, since they include each other by their paths. One
    /// that the tests may include gets a stand-in under the expected name.
    fn keep_code(
        &mut self,
        code: &[SourceFile],
        parsed: &[Code<'_>],
        pairing: &Pairing,
        words: &HashSet<String>,
    ) {
        for (index, name) in &pairing.pairs {
            let own = &parsed[*index];
            if own.name != *name && (own.is_header || words.contains(&name_of(name))) {
                let line = format!("#include \"{}\"\n", own.name.display());
                self.files.push(SourceFile {
                    name: name.clone(),
                    data: line.into_bytes().into(),
                });
            }
        }
        for (file, _) in code.iter().zip(parsed).filter(|(_, own)| own.is_needed) {
            self.add(file.name.clone(), file);
        }
    }

    /// Lets `from src.stack import …` work although the code has been moved out of `src`.
    fn keep_imported_folders(&mut self, code: &[SourceFile], parsed: &[Code<'_>]) {
        let needed = || code.iter().zip(parsed).filter(|(_, own)| own.is_needed);
        let root = self.roots.0.clone();
        let is_imported =
            |folder: &&Path| needed().any(|(_, own)| own.outline.imports(&name_of(folder)));
        let folders = root.ancestors().filter(|own| own.file_name().is_some());
        for above in folders.filter(is_imported).filter_map(Path::parent) {
            for (file, _) in needed() {
                if let Ok(name) = file.name.strip_prefix(above) {
                    self.add(name.into(), file);
                }
            }
        }
    }

    /// The message of a review mark, if one of the teacher's files takes the place of another text.
    fn replaced_helper(&self, rules: &LibraryRules) -> Option<String> {
        let is_replaced = |own: &&SourceFile| {
            let differs = |other| {
                !text_of(own)
                    .split_whitespace()
                    .eq(text_of(other).split_whitespace())
            };
            rules
                .test_sources
                .iter()
                .any(|other| other.name == own.name && differs(other))
        };
        let name = self.files.iter().find(is_replaced)?.name.display();
        Some(format!(
            "the student's {name} is replaced by the tests' file of that name; to settle it, rename either"
        ))
    }

    fn add_data(&mut self, data: &[SourceFile], parsed: &[Code<'_>], words: &HashSet<String>) {
        let is_wanted = |file: &&SourceFile| {
            let name = name_of(&file.name);
            words.contains(&name)
                || parsed
                    .iter()
                    .any(|own| own.is_needed && own.outline.may_contain(&name))
                || file
                    .data
                    .size()
                    .is_ok_and(|own| own <= MAX_UNNAMED_DATA_BYTES)
        };
        for file in data.iter().filter(is_wanted).take(MAX_DATA_FILES) {
            self.add(
                self.moved(&file.name).unwrap_or(name_of(&file.name).into()),
                file,
            );
        }
    }

    fn moved(&self, name: &Path) -> Option<PathBuf> {
        let (from, to) = &self.roots;
        Some(to.join(name.strip_prefix(from).ok()?))
    }

    fn add(&mut self, name: PathBuf, file: &SourceFile) {
        if self.files.iter().any(|own| own.clashes_with(&name)) {
            return;
        }
        if name.file_name() != file.name.file_name() {
            self.renames.push((name_of(&name), name_of(&file.name)));
        }
        self.files.push(SourceFile {
            name,
            data: file.data.clone(),
        });
    }
}

/// The folders above what a student's file and its name in the layout have in common.
fn roots(own: &Path, expected: &Path) -> (PathBuf, PathBuf) {
    let shared = shared_end(own, expected).max(1);
    let above = |path: &Path| path.ancestors().nth(shared).unwrap_or(Path::new("")).into();
    (above(own), above(expected))
}
