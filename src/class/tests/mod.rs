//! Tests of discovery on whole classes, laid out on disk as teachers get them. This file holds the
//! fixtures that the tests share.

mod hostile;
mod identities;
mod layouts;
mod platforms;
mod programs;
mod rosters;
mod warnings;

use std::fs;

use super::*;
use crate::archive::tests::zip_of;
use crate::results::MissingReason;

const PY: &str = "print(3)\n";

/// A workspace. Its problems are `sum` alone unless a test names others.
struct Course {
    folder: tempfile::TempDir,
    problems: Vec<String>,
    other_problems: Vec<String>,
    classroom: String,
}

impl Course {
    /// Each file holds a small program. A name that ends in `/` is an empty folder.
    fn with(paths: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let course = Self {
            folder,
            problems: vec!["sum".into()],
            other_problems: vec![],
            classroom: String::new(),
        };
        paths
            .iter()
            .fold(course, |course, path| course.file(path, PY))
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(path.rsplit_once('/').map_or("", |(folder, _)| folder)))
            .unwrap();
        if !path.ends_with('/') {
            fs::write(self.path(path), content).unwrap();
        }
        self
    }

    fn zip(self, path: &str, names: &[&str]) -> Self {
        self.file(path, programs_zip(names))
    }

    fn problems(self, selected: &str, others: &str) -> Self {
        let names = |text: &str| text.split_whitespace().map(Into::into).collect();
        Self {
            problems: names(selected),
            other_problems: names(others),
            ..self
        }
    }

    fn classroom(self, settings: &str) -> Self {
        Self {
            classroom: settings.into(),
            ..self
        }
    }

    /// Uses `roster.csv` if there is one.
    fn try_find(&self, paths: &[&str]) -> Result<Class> {
        let scratch = tempfile::tempdir_in(self.folder.path()).unwrap().keep();
        let roster = self.path("roster.csv");
        let context = DiscoveryContext {
            workspace_problem: None,
            teams: None,
            layout: None,
            problems: &self.problems,
            other_problems: &self.other_problems,
            projects: &[],
            project_files: &[],
            output_only: &[],
            modules: &[],
            languages: &Languages::builtin().unwrap(),
            scratch: &scratch,
            roster: roster.exists().then_some(&roster),
            classroom: &toml::from_str(&format!("time_zone = 'UTC'\n{}", self.classroom)).unwrap(),
        };
        discover(
            &paths.iter().map(|path| self.path(path)).collect::<Vec<_>>(),
            &context,
        )
    }

    fn find(&self, paths: &[&str]) -> Class {
        self.try_find(paths).unwrap()
    }

    fn class(&self) -> Class {
        self.find(&["submissions"])
    }
}

fn programs_zip(names: &[&str]) -> Vec<u8> {
    zip_of(
        &names
            .iter()
            .map(|name| (*name, PY.as_bytes()))
            .collect::<Vec<_>>(),
    )
}

impl Class {
    /// Describes the class as in `ada: sum=main.py+adder.py; bo:`, with each entry point first.
    fn summary(&self) -> String {
        let program = |(problem, submission): (&String, &Submission)| {
            let mut names: Vec<_> = submission
                .source
                .files
                .iter()
                .map(|file| &file.name)
                .collect();
            names.sort_by_key(|&name| (Some(name) != submission.source.entry.as_ref(), name));
            format!(
                " {problem}={}",
                names
                    .iter()
                    .map(|name| name.display().to_string())
                    .collect::<Vec<_>>()
                    .join("+")
            )
        };
        let student = |(name, student): (&String, &Student)| {
            format!(
                "{name}:{}",
                student.submissions.iter().map(program).collect::<String>()
            )
        };
        self.students
            .iter()
            .map(student)
            .collect::<Vec<_>>()
            .join("; ")
    }

    fn left_out(&self) -> Vec<&str> {
        self.unmatched
            .iter()
            .map(|entry| entry.path.rsplit('/').next().unwrap())
            .collect()
    }

    fn label(&self, student: &str) -> &str {
        &self.students[student].submissions["sum"].source.label
    }

    #[track_caller]
    fn assert_missing(&self, student: &str, words: &str) {
        let reasons =
            MissingReason::describe_all(&self.students[student].missing).unwrap_or_default();
        assert!(reasons.contains(words), "{student}: {reasons:?}");
    }

    #[track_caller]
    fn assert_warns(&self, words: &str) {
        assert!(
            self.warnings
                .iter()
                .any(|warning| warning.message.contains(words)),
            "{:?}",
            self.warnings
        );
    }
}
