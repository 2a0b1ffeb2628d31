//! The files that a command reads, so that none of them is replaced by its output.
//!
//! An earlier report may lie among the problems or the submissions, and may be replaced. So a file
//! there is an input only if it is in use, or is of a kind that no report is.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::definition::Course;
use crate::archive::is_archive;
use crate::class::Class;
use crate::files::{as_spelt_on_disk, in_any_case};
use crate::language::Languages;
use crate::model::{Data, Source};
use crate::problem::Problem;
use crate::text::{is_one_of, read_text};

/// The extensions of settings, test files and students' documents.
const INPUT_EXTENSIONS: [&str; 13] = [
    "toml", "yaml", "yml", "ini", "in", "ans", "args", "pdf", "doc", "docx", "odt", "ipynb", "rar",
];

/// A file's device and inode, which are the same through every link.
type FileId = (u64, u64);

#[derive(Default)]
pub struct Inputs<'a> {
    /// The files and folders that are named on the command line, or used by default.
    paths: Vec<PathBuf>,
    course: Option<&'a Course>,
    class: Option<&'a Class>,
    used_files: OnceCell<HashSet<FileId>>,
    real_paths: OnceCell<HashSet<PathBuf>>,
}

impl<'a> Inputs<'a> {
    /// The workspace's settings, problems and submissions, whichever of them are selected.
    pub fn of_course(course: &'a Course) -> Self {
        let mut paths = course.submission_paths(&[]);
        paths.push(course.problems_folder.clone());
        paths.push(course.workspace.root.join("grader.toml"));
        paths.extend(
            Some(in_any_case(&course.workspace.root, "marks.csv")).filter(|path| holds_marks(path)),
        );
        let problems = course.catalog.problems.iter();
        paths.extend(problems.map(|problem| problem.package.folder.clone()));
        Self {
            paths,
            course: Some(course),
            ..Self::default()
        }
    }

    pub fn with_class(mut self, class: &'a Class) -> Self {
        self.class = Some(class);
        self
    }

    pub fn with(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().into());
        self.paths.extend(paths);
        self
    }

    /// Fails if writing to `output` would replace an input.
    pub fn ensure_spared(&self, output: &Path) -> Result<()> {
        // Some file systems that ignore letter case give each spelling an inode of its own.
        let spellings = [Some(output.into()), real_path(output)];
        self.ensure_all_spared(spellings.iter().flatten())
    }

    /// As [`Self::ensure_spared`], but it tries no other spelling, which would be slow for many files.
    pub fn ensure_all_spared<'p>(
        &self,
        mut outputs: impl Iterator<Item = &'p PathBuf>,
    ) -> Result<()> {
        match outputs.find(|output| self.contain(output)) {
            Some(input) => bail!(
                "{} is an input of this command, and would be destroyed; name another file",
                input.display()
            ),
            None => Ok(()),
        }
    }

    fn contain(&self, file: &Path) -> bool {
        let Some(id) = file_id(file) else {
            return false;
        };
        self.used_files
            .get_or_init(|| self.list_used())
            .contains(&id)
            || self.is_read_by_a_program(id)
            || self.is_unselected_input(file)
    }

    fn list_used(&self) -> HashSet<FileId> {
        let problems = self.course.iter().flat_map(|own| &own.catalog.problems);
        let mut all: Vec<&Data> = problems.flat_map(problem_files).collect();
        let submitted = self.submitted_sources().flat_map(|source| &source.files);
        all.extend(submitted.map(|file| &file.data));
        let paths = all.into_iter().filter_map(Data::path);
        let paths = paths.chain(self.real_paths().iter().map(PathBuf::as_path));
        let paths = paths.chain(self.paths.iter().map(PathBuf::as_path));
        paths.filter_map(file_id).collect()
    }

    fn real_paths(&self) -> &HashSet<PathBuf> {
        let resolve = || {
            self.paths
                .iter()
                .filter_map(|path| real_path(path))
                .collect()
        };
        self.real_paths.get_or_init(resolve)
    }

    fn submitted_sources(&self) -> impl Iterator<Item = &Source> {
        let students = self.class.iter().flat_map(|class| class.students.values());
        let submissions = students.flat_map(|student| student.submissions.values());
        submissions.flat_map(|own| [&own.source].into_iter().chain(&own.alternatives.sources))
    }

    /// Any file beside a program is given to it as data, so only one that its code names counts.
    fn is_read_by_a_program(&self, id: FileId) -> bool {
        self.submitted_sources().any(|source| {
            let mut files = source.data_files.iter();
            let found = files.find(|file| file.data.path().and_then(file_id) == Some(id));
            let Some(name) = found.and_then(|file| file.name.file_name()) else {
                return false;
            };
            let mut code = source.files.iter().filter_map(|file| file.data.read().ok());
            code.any(|code| memchr::memmem::find(&code, name.as_encoded_bytes()).is_some())
        })
    }

    /// Covers descriptions, archives, and the problems and students that were not read.
    fn is_unselected_input(&self, file: &Path) -> bool {
        let (Some(course), Ok(target)) = (self.course, file.canonicalize()) else {
            return false;
        };
        let folders = self.real_paths();
        let as_named = std::path::absolute(file).unwrap_or_default();
        [target, as_named].iter().any(|path| {
            path.ancestors().any(|folder| folders.contains(folder))
                && is_no_report(path, &course.languages)
        })
    }
}

/// Whether two paths lead to one regular file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    file_id(a).is_some_and(|id| Some(id) == file_id(b))
}

fn real_path(path: &Path) -> Option<PathBuf> {
    Some(as_spelt_on_disk(&path.canonicalize().ok()?))
}

/// A device or a FIFO has none, since writing to it destroys nothing.
fn file_id(path: &Path) -> Option<FileId> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.dev(), metadata.ino()))
}

fn is_no_report(path: &Path, languages: &Languages) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_executable = || path.metadata().is_ok_and(|own| own.mode() & 0o100 != 0);
    INPUT_EXTENSIONS.iter().any(|known| extension == *known)
        || (extension == "out" && path.with_extension("in").exists())
        || (extension.is_empty() && is_executable())
        || path.ends_with("problem.xml")
        || path.ends_with("statement.md")
        || is_archive(path)
        || languages.of_file(path).is_some()
        || languages.is_header(path)
}

fn problem_files(problem: &Problem) -> Vec<&Data> {
    let authoring = &problem.authoring;
    let programs = problem.rules.task.programs().chain(&authoring.validators);
    let mut sources = Vec::from_iter(programs.map(|program| &program.source));
    sources.extend(authoring.solutions.iter().map(|solution| &solution.source));
    sources.extend(
        problem
            .reference
            .iter()
            .chain(authoring.generator.as_deref()),
    );
    let mut files = Vec::from_iter(sources.into_iter().flat_map(|source| &source.files));
    files.extend(problem.includes.iter().flat_map(|include| &include.files));
    files.extend(problem.tests.iter().flat_map(|test| &test.files));
    let test_files = problem.unit_tests.iter().flat_map(|own| &own.files);
    files.extend(test_files.flat_map(|own| &own.files));
    let tests = problem.tests.iter();
    let test_data = tests.flat_map(|test| {
        let effects = test.effects.contents();
        test.input.iter().chain(&test.answer).chain(effects)
    });
    let contents = files.into_iter().map(|file| &file.data);
    contents.chain(test_data).collect()
}

/// A `marks.csv` without an `item` column may be an earlier report.
fn holds_marks(path: &Path) -> bool {
    let text = read_text(path).unwrap_or_default();
    text.split([',', ';', '\t', '\n', '"'])
        .any(|cell| is_one_of(cell.trim(), "item items"))
}
