//! Chooses the files of one problem that students may have.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::settings;
use crate::judge::TestData;
use crate::model::{Data, SourceFile};
use crate::problem::{LISTING_FILE, Problem, StoredListing, Test, TestFile, UnitTests};
use crate::text::{abbreviated_list, decode, is_one_of};

/// A test in a folder of such a name is left out even if the settings do not hide it.
const SECRET_FOLDERS: &str = "secret secrets hidden private";
const STATEMENT_EXTENSIONS: &str = "md pdf html txt tex docx odt";
const IMAGE_EXTENSIONS: &str = "png jpg jpeg gif svg";
const MAX_NAMED_FILES: usize = 30;

#[derive(Default)]
pub struct ProblemFiles {
    /// By their paths in the problem's folder.
    pub files: BTreeMap<PathBuf, Data>,
    pub test_count: usize,
    left_out_count: usize,
    has_statement: bool,
    /// The setter's programs and data, without which the tests cannot run.
    setters_files: BTreeSet<String>,
}

impl ProblemFiles {
    /// `root` is the workspace's.
    pub fn of(data: &TestData<'_>, root: &Path) -> Result<Self> {
        let TestData { judge, problem, .. } = data;
        ensure!(
            !problem.is_foreign(),
            "it is another tool's package, which does not say what is public; choose the others with -p"
        );
        let mut own = Self::default();
        own.add_statement(&problem.package.folder)?;
        let mut public = Vec::from_iter(0..problem.tests.len());
        public.retain(|&index| is_public(&problem.tests[index], problem));
        (own.test_count, own.left_out_count) = (public.len(), problem.tests.len() - public.len());
        if public.is_empty() {
            return Ok(own);
        }
        let tests = Vec::from_iter(public.iter().map(|&index| &problem.tests[index]));
        own.add_text("problem.toml", settings::of_problem(problem, &tests, root)?);
        public.retain(|&index| problem.tests[index].unit.is_none());
        for case in judge
            .scheduler
            .map(&public, |worker, &index| data.case(worker, index))?
        {
            let case = case?;
            own.add_test(case.test, case.input, case.answer)?;
        }
        if let Some(unit_tests) = &problem.unit_tests {
            own.add_unit_tests(unit_tests, &tests, problem)?;
        }
        let programs = problem
            .rules
            .task
            .programs()
            .flat_map(|program| &program.source.files);
        for file in programs.chain(problem.includes.iter().flat_map(|include| &include.files)) {
            own.add_setters_file(file, problem)?;
        }
        Ok(own)
    }

    pub fn describe(&self) -> String {
        let mut text = format!(
            "{} of {} tests",
            self.test_count,
            self.test_count + self.left_out_count
        );
        if self.left_out_count == 0 {
            text += ", since none is hidden";
        }
        if !self.has_statement {
            text += "; it has no statement.md";
        }
        if !self.setters_files.is_empty() {
            let names = Vec::from_iter(self.setters_files.iter().map(String::as_str));
            text += &format!(
                "; the tests need these files of yours, so check that they hold no secret: {}",
                abbreviated_list(&names, MAX_NAMED_FILES)
            );
        }
        text
    }

    /// Adds `statement.*` or `problem.*`, and the images that they name.
    fn add_statement(&mut self, folder: &Path) -> Result<()> {
        let entries = WalkDir::new(folder)
            .follow_links(true)
            .max_depth(2)
            .into_iter()
            .flatten();
        let paths = Vec::from_iter(
            entries
                .filter(|own| own.file_type().is_file())
                .map(|own| own.into_path()),
        );
        let has_extension = |path: &Path, list| {
            is_one_of(
                &path.extension().unwrap_or_default().to_string_lossy(),
                list,
            )
        };
        let mut text = String::new();
        for path in paths
            .iter()
            .filter(|path| has_extension(path, STATEMENT_EXTENSIONS))
        {
            let name = path.strip_prefix(folder)?;
            if is_one_of(
                name.to_string_lossy().split('.').next().unwrap_or_default(),
                "statement problem",
            ) {
                text += &decode(&Data::file(path).read()?);
                self.files.insert(name.into(), Data::file(path));
                self.has_statement = true;
            }
        }
        for path in paths
            .iter()
            .filter(|path| has_extension(path, IMAGE_EXTENSIONS))
        {
            let name = path.strip_prefix(folder)?;
            if text.contains(&*name.to_string_lossy()) {
                self.files.insert(name.into(), Data::file(path));
            }
        }
        Ok(())
    }

    fn add_test(&mut self, test: &Test, input: Data, answer: Option<Data>) -> Result<()> {
        let path = |extension: &str| PathBuf::from(format!("tests/{}.{extension}", test.name));
        let effects = test.effects.clone();
        for (extension, data) in [
            ("in", Some(input)),
            ("out", answer),
            ("status", effects.status),
            ("stderr", effects.stderr),
        ] {
            self.files.extend(data.map(|own| (path(extension), own)));
        }
        if !test.args.is_empty() {
            self.add_text(
                path("args"),
                shlex::try_join(test.args.iter().map(String::as_str))? + "\n",
            );
        }
        if let Some(command) = &test.command {
            self.add_text(path("cmd"), format!("{command}\n"));
        }
        for (extension, files) in [("files", &test.files), ("expected-files", &effects.files)] {
            self.files.extend(
                files
                    .iter()
                    .map(|file| (path(extension).join(&file.name), file.data.clone())),
            );
        }
        Ok(())
    }

    fn add_unit_tests(
        &mut self,
        unit_tests: &UnitTests,
        tests: &[&Test],
        problem: &Problem,
    ) -> Result<()> {
        let indexes = BTreeSet::from_iter(
            tests
                .iter()
                .filter_map(|test| Some(test.unit.as_ref()?.file)),
        );
        if indexes.is_empty() {
            return Ok(());
        }
        let needed = indexes
            .iter()
            .flat_map(|&index| &unit_tests.files[index].files);
        for file in needed.chain(&unit_tests.jars_and_headers) {
            let is_used = |&index: &usize| {
                unit_tests.files[index]
                    .files
                    .iter()
                    .any(|own| own.name == file.name)
            };
            if indexes.iter().any(is_used) || file.name.ends_with("catch_amalgamated.cpp") {
                self.add_setters_file(file, problem)?;
            }
        }
        self.add_text(
            LISTING_FILE,
            serde_json::to_string(&StoredListing::of(problem, unit_tests, tests)?)?,
        );
        Ok(())
    }

    /// Adds a file where it lies in the problem's folder.
    fn add_setters_file(&mut self, file: &SourceFile, problem: &Problem) -> Result<()> {
        let folder = &problem.package.folder;
        let inside = |path: &Path| {
            let real = || {
                Some(
                    path.canonicalize()
                        .ok()?
                        .strip_prefix(folder.canonicalize().ok()?)
                        .ok()?
                        .to_path_buf(),
                )
            };
            path.strip_prefix(folder)
                .ok()
                .map(Path::to_path_buf)
                .or_else(real)
        };
        let name = file.data.path().and_then(inside);
        let name = name.with_context(|| {
            format!(
                "it needs {} from outside its own folder; move it in",
                file.name.display()
            )
        })?;
        self.setters_files.insert(name.display().to_string());
        self.files.insert(name, file.data.clone());
        Ok(())
    }

    fn add_text(&mut self, name: impl Into<PathBuf>, text: String) {
        self.files.insert(name.into(), text.into_bytes().into());
    }
}

fn is_public(test: &Test, problem: &Problem) -> bool {
    let is_secret = |test: &Test| {
        test.hidden
            || test
                .name
                .split('/')
                .rev()
                .skip(1)
                .any(|folder| is_one_of(folder, SECRET_FOLDERS))
    };
    let Some((unit, all)) = test.unit.as_ref().zip(problem.unit_tests.as_ref()) else {
        return !is_secret(test);
    };
    // A unit test comes with its whole file, and with all that the file uses.
    let has = |other: &TestFile| {
        all.files[unit.file]
            .files
            .iter()
            .any(|own| own.name == other.path)
    };
    let mut secret = problem
        .tests
        .iter()
        .filter(|own| is_secret(own))
        .filter_map(|own| own.unit.as_ref());
    let mut names = all.files[unit.file]
        .files
        .iter()
        .map(|own| own.name.display().to_string());
    !secret.any(|own| has(&all.files[own.file]))
        && !names.any(|name| all.exposed_data.contains(&name))
}
