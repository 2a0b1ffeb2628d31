//! Matches the files of a submission to the tests of an output-only problem.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::file_name::{split_copy_suffix, split_extension};
use crate::model::{Data, Source, SourceFile};
use crate::text::{is_one_of, name_key};

/// The extensions that an output may have. Windows may add `.txt` to any of them.
const EXTENSIONS: &str = ".out .ans .txt";
const OUTPUT_PREFIXES: [&str; 2] = ["output", "out"];
const INPUT_FOLDERS: &str = "in input inputs";

/// The names by which a file can be the output for one of a problem's tests.
#[derive(Clone, Debug)]
pub struct OutputNames {
    tests: Vec<String>,
    /// The value is `None` where two tests have the key.
    by_key: HashMap<String, Option<usize>>,
}

/// How well a file's name fits a test. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OutputMatch {
    pub test: usize,
    /// The name says that it is an output, as `1.out` does and `1.txt` does not.
    pub is_explicit: bool,
    /// The number of the copy, such as 2 for `1 (2).out`.
    pub copy: u32,
}

impl OutputNames {
    pub fn new<'a>(tests: impl Iterator<Item = &'a str>) -> Self {
        let tests = Vec::from_iter(tests.map(String::from));
        let mut by_key = HashMap::new();
        for (index, name) in tests.iter().enumerate() {
            // A test's folders may be left out, where its last name is unique.
            if let Some((_, last)) = name.rsplit_once('/') {
                let slot = by_key.entry(key_of(last));
                slot.and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        let mut whole = HashMap::new();
        for (index, name) in tests.iter().enumerate() {
            let slot = whole.entry(key_of(name));
            slot.and_modify(|only| *only = None).or_insert(Some(index));
        }
        by_key.extend(whole);
        Self { tests, by_key }
    }

    /// The name of the test's output in a `Source` that holds outputs.
    pub fn file_name(test: &str) -> String {
        format!("{test}.out")
    }

    pub fn test_count(&self) -> usize {
        self.tests.len()
    }

    pub fn test_name(&self, test: usize) -> &str {
        &self.tests[test]
    }

    /// The test that a file with this `name`, in these `folders`, is the output for.
    pub fn find(&self, folders: &[String], name: &str) -> Option<OutputMatch> {
        let (stem, extension) = split_extension(name);
        let is_input = folders
            .last()
            .is_some_and(|own| is_one_of(own, INPUT_FOLDERS));
        if !is_one_of(extension, EXTENSIONS) || is_input {
            return None;
        }
        let (stem, extension) = match split_extension(stem) {
            inner @ (_, extension) if is_one_of(extension, EXTENSIONS) => inner,
            _ => (stem, extension),
        };
        let is_explicit = !extension.eq_ignore_ascii_case(".txt");
        [Some((stem, 0)), split_copy_suffix(stem)]
            .into_iter()
            .flatten()
            .find_map(|(stem, copy)| {
                let lower = stem.to_lowercase();
                let rest = OUTPUT_PREFIXES
                    .iter()
                    .find_map(|prefix| lower.strip_prefix(prefix));
                let rest = rest.map(|rest| (rest.trim_start_matches(['_', '-', '.', ' ']), true));
                let mut stems = [Some((stem, is_explicit)), rest].into_iter().flatten();
                stems.find_map(|(stem, is_explicit)| {
                    let test = self.test_of(folders, stem)?;
                    Some(OutputMatch {
                        test,
                        is_explicit,
                        copy,
                    })
                })
            })
    }

    /// The longest end of the path that names a test decides.
    fn test_of(&self, folders: &[String], stem: &str) -> Option<usize> {
        (0..=folders.len()).find_map(|start| {
            let parts = folders[start..].iter().map(String::as_str).chain([stem]);
            let path = Vec::from_iter(parts).join("/");
            let exact = || self.tests.iter().position(|test| *test == path);
            self.by_key.get(&key_of(&path))?.or_else(exact)
        })
    }

    /// The outputs among the files of one of the setter's solutions.
    pub fn outputs_in(&self, solution: &Source) -> Source {
        let mut best = BTreeMap::new();
        for file in &solution.files {
            let mut parts = Vec::from_iter(
                file.name
                    .iter()
                    .map(|part| part.to_string_lossy().into_owned()),
            );
            let name = parts.pop().unwrap_or_default();
            if let Some(found) = self.find(&parts, &name) {
                best.insert(found, file);
            }
        }
        let by_test = BTreeMap::from_iter(best.into_iter().map(|(found, file)| (found.test, file)));
        self.source(
            &solution.label,
            by_test
                .into_iter()
                .map(|(test, file)| (test, file.data.clone())),
        )
    }

    pub fn source(&self, label: &str, outputs: impl Iterator<Item = (usize, Data)>) -> Source {
        let file = |(test, data)| SourceFile {
            name: Path::new(&Self::file_name(self.test_name(test))).into(),
            data,
        };
        Source {
            holds_outputs: true,
            ..Source::new(label, outputs.map(file).collect())
        }
    }
}

/// Equal for names that differ only in letter case, separators, or the zeros before a number.
fn key_of(name: &str) -> String {
    let key = name_key(name);
    let words = key.split(['/', '-']).map(|word| match word.parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) => word.into(),
    });
    Vec::from_iter(words).join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_matched_as_people_name_it_and_never_by_a_guess() {
        let names = OutputNames::new(["000", "small/1", "large/1", "large/max"].into_iter());
        let test_of = |path: &str| {
            let mut parts = Vec::from_iter(path.split('/').map(String::from));
            let name = parts.pop().unwrap();
            names
                .find(&parts, &name)
                .map(|found| names.test_name(found.test))
        };
        for (path, test) in [
            ("output_000.txt", Some("000")),
            ("work/Output0.TXT", Some("000")),
            ("0 (2).out", Some("000")),
            ("sum/small/1.out", Some("small/1")),
            ("large_1.out.txt", Some("large/1")),
            ("MAX.out", Some("large/max")),
            ("1.out", None),
            ("input_000.txt", None),
            ("input/0.txt", None),
            ("0.in", None),
            ("0.in.txt", None),
        ] {
            assert_eq!(test_of(path), test, "{path}");
        }
    }
}
