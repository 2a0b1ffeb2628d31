//! Keeps what belongs to hidden unit tests out of the runs and the names that students see.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use regex_lite::Regex;
use wildmatch::WildMatch;

use crate::language::Languages;
use crate::model::SourceFile;
use crate::problem::reader::programs::source_text;
use crate::problem::unit_tests::{TestFile, UnitTests};
use crate::problem::{Problem, Test};
use crate::syntax::file_words;

/// The calls, in any language, that find files without naming them.
const LISTS_FOLDER: &str = r"(?i)\b[ir]?glob(sync)?\b|listdir|iterdir|scandir|read_?dir|opendir|walk|listfiles|files\.list|directory_?(iterator|stream)";

/// Call it once the problem's settings have said which tests are hidden.
pub fn protect_hidden_tests(problem: &mut Problem, languages: &Languages) {
    let Some(unit_tests) = &mut problem.unit_tests else {
        return;
    };
    if problem
        .tests
        .iter()
        .any(|test| test.hidden && test.unit.is_some())
    {
        hide_imported_tests(&mut problem.tests, &unit_tests.files);
        withhold_data(&problem.tests, unit_tests, languages);
        number_parameters(&mut problem.tests);
    }
}

/// pytest runs the tests that a file imports from another once more, under the importer's name.
fn hide_imported_tests(tests: &mut [Test], files: &[TestFile]) {
    let identity = |test: &Test| {
        let file = &files[test.unit.as_ref()?.file];
        Some((file, test.name.strip_prefix(&file.title)?.to_owned()))
    };
    let hidden = tests.iter().filter(|test| test.hidden).filter_map(identity);
    let hidden: HashSet<_> = hidden.map(|(file, name)| (&file.path, name)).collect();
    for test in tests {
        if let Some((file, name)) = identity(test) {
            test.hidden |= file
                .files
                .iter()
                .any(|own| hidden.contains(&(&own.name, name.clone())));
        }
    }
}

/// Takes from each file with visible tests the data and headers that only hidden ones use. A test
/// that opens an absent file fails for the reference, but one that lists a folder would silently test
/// less, so it keeps whatever it could find.
fn withhold_data(tests: &[Test], unit_tests: &mut UnitTests, languages: &Languages) {
    let files_with = |hidden: bool| {
        let tests = tests.iter().filter(|test| test.hidden == hidden);
        HashSet::<usize>::from_iter(tests.filter_map(|test| Some(test.unit.as_ref()?.file)))
    };
    let (visible, hidden) = (files_with(false), files_with(true));
    let mentions = Vec::from_iter(
        unit_tests
            .files
            .iter()
            .map(|file| Mentions::of(file, languages)),
    );
    for (index, file) in unit_tests.files.iter_mut().enumerate() {
        let own = &mentions[index];
        let is_only_for_hidden = |name: &Path| {
            let mut users = hidden
                .iter()
                .filter(|&&other| other != index)
                .map(|&other| &mentions[other]);
            visible.contains(&index)
                && languages.of_file(name).is_none()
                && !own.names(name)
                && users.any(|user| {
                    user.names(name)
                        || (user.may_find(name) && !own.may_find(name) && is_in_folder(name))
                })
        };
        for data in file
            .files
            .iter()
            .filter(|data| is_only_for_hidden(&data.name) && own.may_find(&data.name))
        {
            unit_tests
                .exposed_data
                .insert(data.name.display().to_string());
        }
        file.files
            .retain(|data| !is_only_for_hidden(&data.name) || own.may_find(&data.name));
    }
}

/// A file at the top may be a setting or a jar, which every run needs.
fn is_in_folder(name: &Path) -> bool {
    name.iter().count() > 1
}

/// What the code of one test file, with its helpers, says about other files.
#[derive(Default)]
struct Mentions {
    /// The last part of each word that could be a path.
    names: HashSet<String>,
    patterns: Vec<WildMatch>,
    lists_folder: bool,
}

impl Mentions {
    fn of(file: &TestFile, languages: &Languages) -> Self {
        let lists_folder = Regex::new(LISTS_FOLDER).expect("the pattern is valid");
        let mut mentions = Self::default();
        let mut unread: Vec<&SourceFile> = file.files.iter().collect();
        while let Some(index) = unread.iter().position(|own| {
            languages.of_file(&own.name).is_some()
                || (languages.is_header(&own.name) && mentions.names(&own.name))
        }) {
            let source = unread.swap_remove(index);
            let text = source_text(source);
            mentions.lists_folder |=
                !languages.is_header(&source.name) && lists_folder.is_match(&text);
            for word in file_words(&text).map(|own| own.trim_start_matches(['.', '/'])) {
                let path = word.trim_end_matches(['/', '*']);
                mentions
                    .names
                    .extend(path.rsplit('/').next().map(String::from));
                if word.contains('*') && word.contains(char::is_alphabetic) {
                    mentions.patterns.push(WildMatch::new(&format!("*{word}")));
                }
            }
        }
        mentions
    }

    fn names(&self, path: &Path) -> bool {
        let mut names = path.file_name().into_iter().chain(path.file_stem());
        names.any(|name| self.names.contains(&*name.to_string_lossy()))
    }

    fn may_find(&self, path: &Path) -> bool {
        let mut folders = path.ancestors().skip(1);
        self.lists_folder
            && (!is_in_folder(path)
                || folders.any(|folder| self.names(folder))
                || self
                    .patterns
                    .iter()
                    .any(|own| own.matches(&path.to_string_lossy())))
    }
}

/// The name `test_square[12-144]` would give away an input and its answer, so it becomes
/// `test_square[#1]`. Parameters that a framework has numbered itself stay.
fn number_parameters(tests: &mut [Test]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for test in tests
        .iter_mut()
        .filter(|test| test.unit.is_some() && test.name.contains(']'))
    {
        let Some((base, parameters)) = test.name.split_once('[') else {
            continue;
        };
        let count = counts.entry(base.into()).or_default();
        *count += 1;
        let is_numbered = [*count - 1, *count]
            .iter()
            .any(|own| parameters == format!("{own}]"));
        if test.hidden && !is_numbered {
            test.name = format!("{base}[#{count}]").into();
        }
    }
}
