//! The `Statement` type, and where a problem keeps its text.

use std::path::PathBuf;

use anyhow::Result;
use percent_encoding::percent_decode_str;

use super::comments::without_comments;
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

/// A file that a statement shows as an image.
pub struct Image {
    /// A generated file name, which is safe in LaTeX and in a package.
    pub name: String,
    pub path: PathBuf,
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
        let (heading, body) = markdown::split_title(&without_comments(&text.replace("\r\n", "\n")));
        Ok(Self {
            problem,
            title: problem
                .title
                .clone()
                .or(heading)
                .unwrap_or(problem.name.clone()),
            path,
            body,
            // The answers of an output-only problem are its solution.
            samples: match problem.is_output_only {
                true => Vec::new(),
                false => samples::read(data)?,
            },
        })
    }

    /// Each file comes once, however the text spells its path. They are renamed `image-1.png` and
    /// so on, which are valid names in a Kattis package.
    pub fn images(&self) -> Vec<Image> {
        let mut images: Vec<Image> = Vec::new();
        let urls = markdown::image_names(&self.body);
        for path in urls.iter().filter_map(|url| self.image_path(url)) {
            if images.iter().all(|known| known.path != path) {
                let extension = path.extension().unwrap_or_default().to_string_lossy();
                let mut extension = extension.to_ascii_lowercase();
                extension.retain(|c| c.is_ascii_alphanumeric());
                let name = format!("image-{}.{extension}", images.len() + 1);
                images.push(Image { name, path });
            }
        }
        images
    }

    /// `None` unless the file lies in the problem's folder. A `%` in `url` may also stand for itself.
    pub(super) fn image_path(&self, url: &str) -> Option<PathBuf> {
        let folder = self.path.as_deref()?.parent()?;
        let root = self.problem.package.folder.canonicalize().ok()?;
        [&*percent_decode_str(url).decode_utf8_lossy(), url]
            .into_iter()
            .filter_map(|name| folder.join(name).canonicalize().ok())
            .find(|path| path.starts_with(&root) && path.is_file())
    }
}

/// The problem's statement in Markdown, if it has one.
pub fn find_statement(problem: &Problem) -> Option<PathBuf> {
    let path_of =
        |(folder, name): &(&str, &str)| in_any_case(&problem.package.folder.join(folder), name);
    PATHS.iter().map(path_of).find(|path| path.is_file())
}
