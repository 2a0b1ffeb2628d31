//! The `Statement` type, and where a problem keeps its text.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::markdown;
use super::samples::{self, Sample};
use crate::files::in_any_case;
use crate::judge::TestData;
use crate::problem::Problem;
use crate::text::read_text;

/// Where the text may be, in a problem's own layout and in a Kattis package.
const PATHS: [(&str, &str); 6] = [
    ("", "statement.md"),
    ("", "problem.md"),
    ("statement", "statement.md"),
    ("statement", "problem.en.md"),
    ("statement", "problem.md"),
    ("problem_statement", "problem.en.md"),
];

pub struct Statement<'a> {
    pub problem: &'a Problem,
    pub title: String,
    /// The file, if the problem has one.
    pub path: Option<PathBuf>,
    /// Its Markdown, without the heading that is its title, and without comments, which may hold
    /// the setter's notes.
    pub body: String,
    pub samples: Vec<Sample>,
}

impl<'a> Statement<'a> {
    /// Runs the generator and the reference, if a sample needs them.
    pub fn read(data: &TestData<'a>) -> Result<Self> {
        let problem = data.problem;
        let path = find_statement(problem);
        let text = path
            .as_deref()
            .map(read_text)
            .transpose()?
            .unwrap_or_default();
        let (heading, body) =
            markdown::split_title(&markdown::without_comments(&text.replace("\r\n", "\n")));
        Ok(Self {
            problem,
            title: problem
                .title
                .clone()
                .or(heading)
                .unwrap_or(problem.name.clone()),
            path,
            body,
            samples: samples::read(data)?,
        })
    }

    /// The files that its text shows as images, each with the name under which the text knows it.
    pub fn images(&self) -> Vec<(String, PathBuf)> {
        let found = |name: String| Some((name.clone(), self.image_path(&name)?));
        markdown::image_names(&self.body)
            .into_iter()
            .filter_map(found)
            .collect()
    }

    /// `None` unless the file lies in the problem's folder.
    pub(super) fn image_path(&self, name: &str) -> Option<PathBuf> {
        let path = self
            .path
            .as_deref()
            .and_then(Path::parent)?
            .join(name)
            .canonicalize()
            .ok()?;
        let is_inside = path.starts_with(self.problem.package.folder.canonicalize().ok()?);
        (is_inside && path.is_file()).then_some(path)
    }
}

/// The problem's statement in Markdown, if it has one.
pub fn find_statement(problem: &Problem) -> Option<PathBuf> {
    let path_of =
        |(folder, name): &(&str, &str)| in_any_case(&problem.package.folder.join(folder), name);
    PATHS.iter().map(path_of).find(|path| path.is_file())
}
