//! Writes small packages for the readers' tests, reads them, and scores them with scripted results.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tempfile::TempDir;

use super::scoring::tests::{score_scripted, summary};
use super::{Batch, DiscoveryContext, Problem, Task, formats};
use crate::config::Workspace;
use crate::language::Languages;
use crate::model::Source;
use crate::results::Verdict;

/// A package in a temporary folder.
pub struct TestPackage {
    folder: TempDir,
    languages: Languages,
}

impl TestPackage {
    /// A package of files, each given by its name and its text.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let package = Self {
            folder: TempDir::new().unwrap(),
            languages: Languages::builtin().unwrap(),
        };
        for (name, text) in files {
            package.write(name, text);
        }
        package
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.create_parents(name), bytes).unwrap();
    }

    pub fn link(self, name: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(target, self.create_parents(name)).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Creates the folders above the file with this name, and returns its path.
    fn create_parents(&self, name: &str) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// Returns the problem or the error, and the warnings, one on each line.
    pub fn read(&self) -> (Result<Problem, String>, String) {
        let context = DiscoveryContext {
            workspace: &Workspace::default(),
            languages: &self.languages,
            scratch: self.path(),
            wanted: &[],
        };
        let mut warnings = Vec::new();
        let result = formats::read("p", self.path(), &context, &mut warnings);
        if let Ok(problem) = &result {
            warnings.extend_from_slice(&problem.authoring.skipped_programs);
        }
        (
            result.map_err(|error| format!("{error:#}")),
            warnings.join("\n"),
        )
    }

    pub fn problem(&self) -> Problem {
        self.read().0.unwrap()
    }

    pub fn warnings(&self) -> String {
        self.read().1
    }

    /// Asserts that reading fails with a message that contains `words`.
    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        let Err(reason) = self.read().0 else {
            panic!("the package was not refused for `{words}`");
        };
        assert!(reason.contains(words), "{reason}");
    }

    /// Asserts that the package is refused, or gives a problem that can be scored and verified.
    pub fn assert_refused_or_usable(&self) {
        let Ok(problem) = self.read().0 else { return };
        assert!(problem.max_score.is_finite());
        assert_eq!(problem.points_of_tests().len(), problem.tests.len());
        for verdict in ["AC ", "WA ", "JE "] {
            let scorecard = score_scripted(&problem, &verdict.repeat(problem.tests.len()));
            assert!(scorecard.score.is_finite());
            for solution in &problem.authoring.solutions {
                let expectation = &solution.expectation;
                // A solution of which nothing is required would pass `verify` whatever it does.
                assert!(!expectation.rules.is_empty(), "{}", solution.name);
                let result = expectation.check(&problem.tests, &scorecard, &[]);
                if scorecard.verdict() == Verdict::Je {
                    let reason = format!("expected {}, but got JE", expectation.label);
                    assert_eq!(result, Err(reason));
                }
            }
        }
    }
}

pub fn test_names(problem: &Problem) -> Vec<&str> {
    problem.tests.iter().map(|test| &*test.name).collect()
}

pub fn file_names(source: &Source) -> Vec<&str> {
    let names = source.files.iter().map(|file| file.name.to_str());
    names.map(Option::unwrap).collect()
}

/// The verdicts and the score for these scripted results of the tests, as in `AC WA - = 0`.
pub fn scored(problem: &Problem, results: &str) -> String {
    summary(&score_scripted(problem, results))
}

/// Whether these scripted results are as expected for the solution whose name ends in `suffix`.
pub fn is_as_expected(problem: &Problem, suffix: &str, results: &str) -> bool {
    let mut solutions = problem.authoring.solutions.iter();
    let solution = solutions.find(|solution| solution.name.ends_with(suffix));
    let expectation = &solution.unwrap().expectation;
    let scorecard = score_scripted(problem, results);
    let messages = [Some("too many queries")];
    expectation
        .check(&problem.tests, &scorecard, &messages)
        .is_ok()
}

/// `text` with up to two of its tokens replaced, mostly by values that parsers find hard.
pub fn mutated(text: &'static str) -> impl Strategy<Value = String> {
    let hard_values = "0 -1 1e308 .inf .nan 99999999999999999999 unbounded ~ [] {} [[1]] *a &a * \
                       { } \" ' < > / .. % é \0 : -";
    let hard_values: Vec<_> = hard_values.split(' ').chain([""]).collect();
    let token = regex_lite::Regex::new(r"[\w.-]+|\W").unwrap();
    let tokens: Vec<_> = token.find_iter(text).map(|found| found.as_str()).collect();
    let is_visible = |&index: &usize| !tokens[index].trim().is_empty();
    let targets: Vec<_> = (0..tokens.len()).filter(is_visible).collect();
    let replacement = prop_oneof![3 => select(hard_values), 1 => select(tokens.clone())];
    prop::collection::vec((any::<Index>(), replacement), 0..3).prop_map(move |changes| {
        let mut tokens = tokens.clone();
        for (target, replacement) in changes {
            tokens[*target.get(&targets)] = replacement;
        }
        tokens.concat()
    })
}

#[track_caller]
pub fn batch(problem: &Problem) -> &Batch {
    match &problem.rules.task {
        Task::Batch(batch) => batch,
        other => panic!("not a batch task: {other:?}"),
    }
}
