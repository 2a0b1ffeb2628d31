//! Small packages written out for the readers' tests.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tempfile::TempDir;

use super::scorecard::tests::{play, summary};
use super::{Context, Problem, formats};
use crate::config::Workspace;
use crate::language::Languages;

pub struct Package {
    folder: TempDir,
    languages: Languages,
}

impl Package {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let empty = Self {
            folder: TempDir::new().unwrap(),
            languages: Languages::new(&Default::default()).unwrap(),
        };
        files
            .iter()
            .fold(empty, |package, (name, text)| package.with(name, text))
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.place(name), bytes).unwrap();
    }

    pub fn link(self, name: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(target, self.place(name)).unwrap();
        self
    }

    pub fn path(&self) -> &std::path::Path {
        self.folder.path()
    }

    fn place(&self, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// With its warnings, one a line.
    pub fn read(&self) -> (Result<Problem, String>, String) {
        let (folder, workspace) = (self.folder.path(), Workspace::default());
        let context = Context {
            workspace: &workspace,
            languages: &self.languages,
            scratch: folder,
            wanted: &[],
        };
        let mut warnings = Vec::new();
        let problem = formats::read("p", folder, &context, &mut warnings)
            .map_err(|error| format!("{error:#}"));
        warnings.extend(
            problem
                .iter()
                .flat_map(|problem| problem.authoring.skipped_programs.clone()),
        );
        (problem, warnings.join("\n"))
    }

    pub fn problem(&self) -> Problem {
        self.read().0.unwrap()
    }

    #[track_caller]
    pub fn is_refused_for(&self, words: &str) {
        let reason = self
            .read()
            .0
            .map(|problem| problem.tests.len())
            .unwrap_err();
        assert!(reason.contains(words), "{reason}");
    }

    /// Whatever it holds, it is refused or gives a problem that can be scored.
    pub fn survives(&self) {
        let Ok(problem) = self.read().0 else { return };
        assert!(
            problem.max_score.is_finite() && problem.points_of_tests().len() == problem.tests.len()
        );
        for verdict in ["AC ", "WA "] {
            let scorecard = play(&problem, &verdict.repeat(problem.tests.len()));
            assert!(scorecard.score.is_finite());
            for solution in &problem.authoring.solutions {
                assert_ne!(
                    solution.expectation.check(&problem, &scorecard, &[]),
                    Err(String::new())
                );
            }
        }
    }
}

pub fn names(problem: &Problem) -> Vec<&str> {
    problem.tests.iter().map(|test| &*test.name).collect()
}

/// The verdicts and the score that these results of the tests come to.
pub fn scored(problem: &Problem, words: &str) -> String {
    summary(&play(problem, words))
}

/// Whether the solution whose name ends so is as expected with these results.
pub fn meets(problem: &Problem, solution: &str, words: &str) -> bool {
    let solution = problem
        .authoring
        .solutions
        .iter()
        .find(|own| own.name.ends_with(solution))
        .unwrap();
    solution
        .expectation
        .check(problem, &play(problem, words), &[Some("too many queries")])
        .is_ok()
}

/// `text` with a few of its words and marks replaced by awkward ones.
pub fn mutated(text: &'static str) -> impl Strategy<Value = String> {
    let awkward = "0 -1 1e308 .inf .nan 99999999999999999999 unbounded ~ [] {} [[1]] *a &a * { } \" ' < > / .. % é \0 : -";
    let pieces: Vec<_> = regex_lite::Regex::new(r"[\w.-]+|\W")
        .unwrap()
        .find_iter(text)
        .map(|at| at.as_str())
        .collect();
    let others = prop_oneof![3 => select(awkward.split(' ').chain([""]).collect::<Vec<_>>()), 1 => select(pieces.clone())];
    let words: Vec<_> = (0..pieces.len())
        .filter(|&at| !pieces[at].trim().is_empty())
        .collect();
    prop::collection::vec((any::<Index>(), others), 0..3).prop_map(move |changes| {
        let mut pieces = pieces.clone();
        for (place, other) in changes {
            pieces[*place.get(&words)] = other;
        }
        pieces.concat()
    })
}

#[track_caller]
pub fn batch(problem: &Problem) -> &super::Batch {
    match &problem.rules.task {
        super::Task::Batch(batch) => batch,
        other => panic!("not a batch task: {other:?}"),
    }
}
