//! The files that `regen` is responsible for, each with its stored and its new contents.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::regenerated::RegeneratedTest;
use crate::cache::Key;
use crate::judge::{open_answer, open_expected_file, open_input};
use crate::model::Data;
use crate::problem::{ANSWER_FILE, INPUT_FILE, Problem, Recipe, canonical_form, stored_file};
use crate::text::decode;

pub struct TestFile {
    pub path: PathBuf,
    pub kind: FileKind,
    pub old: Option<Data>,
    pub new: Data,
    /// The file to which it is to be a link.
    pub original: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Input,
    Answer,
    /// YAML or JSON, of which only the values count.
    Settings,
    Other,
}

impl TestFile {
    /// A file of another tool's package that belongs to no test.
    pub fn at(path: &Path, new: Data) -> Self {
        let extension = path.extension().unwrap_or_default();
        let is_settings = extension == "yaml" || extension == "json";
        Self {
            path: path.into(),
            kind: if is_settings {
                FileKind::Settings
            } else {
                FileKind::Other
            },
            old: stored_file(path),
            new,
            original: None,
        }
    }

    /// Reads either version as a run would see it, so that a BOM or CRLF is no difference.
    pub fn open(&self, problem: &Problem, version: &Data) -> io::Result<Box<dyn Read>> {
        match self.kind {
            FileKind::Input => open_input(problem, version),
            FileKind::Answer => open_answer(problem, version),
            FileKind::Other => open_expected_file(problem, version),
            FileKind::Settings => {
                let text = decode(&version.read()?);
                Ok(Box::new(Cursor::new(canonical_form(&text).unwrap_or(text))))
            }
        }
    }

    pub fn digest(&self, problem: &Problem, version: &Data) -> io::Result<Key> {
        Key::of_stream(self.open(problem, version)?)
    }

    pub fn is_unchanged(&self, problem: &Problem) -> Result<bool> {
        let Some(old) = &self.old else {
            return Ok(false);
        };
        Ok(self.digest(problem, old)? == self.digest(problem, &self.new)?)
    }
}

/// A generated input, and what the reference gives.
pub fn files_of(problem: &Problem, regenerated: &RegeneratedTest<'_>) -> Vec<TestFile> {
    let test = regenerated.test;
    if let Some(recipe) = &test.recipe {
        return described_files(recipe, regenerated);
    }
    let file = |old: Option<&Data>, new: &Data, extension, kind| {
        // A file that exists keeps its name.
        let usual = || {
            problem
                .package
                .folder
                .join(format!("tests/{}.{extension}", test.name))
        };
        TestFile {
            path: old.and_then(Data::path).map_or_else(usual, Into::into),
            kind,
            old: old.cloned(),
            new: new.clone(),
            original: None,
        }
    };
    let mut files = Vec::new();
    if test.generator.is_some() {
        files.push(file(
            test.input.as_ref(),
            &regenerated.input,
            "in",
            FileKind::Input,
        ));
    }
    if let Some(answer) = &regenerated.answer {
        files.push(file(test.answer.as_ref(), answer, "out", FileKind::Answer));
    }
    let observed = regenerated.observed.iter();
    let new_effects = observed.flat_map(|observed| observed.effects.contents());
    for (old, new) in test.effects.contents().zip(new_effects) {
        files.extend(
            old.path()
                .map(|_| file(Some(old), new, "", FileKind::Other)),
        );
    }
    files
}

fn described_files(recipe: &Recipe, regenerated: &RegeneratedTest<'_>) -> Vec<TestFile> {
    let mut contents = regenerated.other_files.clone();
    contents.insert(INPUT_FILE.into(), regenerated.input.clone());
    contents.extend(
        regenerated
            .answer
            .clone()
            .map(|answer| (ANSWER_FILE.into(), answer)),
    );
    for (own, other) in &recipe.aliases {
        contents.extend(contents.get(other).cloned().map(|data| (own.clone(), data)));
    }
    let file = |(extension, new): (String, Data)| {
        let file = TestFile::at(&recipe.path_of(&extension), new);
        let alias = recipe
            .aliases
            .get(&extension)
            .map(|other| recipe.path_of(other));
        let included = recipe
            .original
            .as_ref()
            .map(|own| own.with_extension(&extension));
        TestFile {
            kind: match extension.as_str() {
                INPUT_FILE => FileKind::Input,
                ANSWER_FILE => FileKind::Answer,
                _ => file.kind,
            },
            original: included.or(alias),
            ..file
        }
    };
    contents.into_iter().map(file).collect()
}
