//! Chooses the files of one problem that students may have.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use super::settings;
use crate::judge::TestData;
use crate::model::{Data, SourceFile};
use crate::problem::{
    LISTING_FILE, Problem, StoredListing, Test, TestFile, UnitTests, is_in_secret_folder,
};
use crate::statement::{Statement, find_statement, page, without_comments};
use crate::text::{abbreviated_list, decode, is_one_of};

const STATEMENT_EXTENSIONS: &str = "md pdf html txt tex docx odt";
const IMAGE_EXTENSIONS: &str = "png jpg jpeg gif svg";
const PAGE: &str = "statement.html";
const MAX_NAMED_FILES: usize = 30;

#[derive(Default)]
pub struct ProblemFiles {
    /// By their paths in the problem's folder.
    pub files: BTreeMap<PathBuf, Data>,
    pub test_count: usize,
    pub warnings: Vec<String>,
    /// How many inputs of an output-only problem it has. Their answers would be the solution.
    input_count: usize,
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
            "it is another tool's package, which does not say what is public; leave it out by naming each problem that you want with -p"
        );
        let mut chosen = Self::default();
        chosen.add_statement(&problem.package.folder)?;
        // A page that the teacher has made takes the place of this one.
        if find_statement(problem).is_some() && !chosen.files.contains_key(Path::new(PAGE)) {
            let page = page(&[Statement::read(data)?], &mut chosen.warnings)?;
            chosen.add_text(PAGE, page);
        }
        let mut public = Vec::from_iter(0..problem.tests.len());
        if problem.is_output_only {
            let inputs = judge
                .scheduler
                .map(&public, |worker, &index| data.input(worker, index))?;
            for (test, input) in problem.tests.iter().zip(inputs) {
                chosen
                    .files
                    .insert(format!("inputs/{}.in", test.name).into(), input?);
            }
            chosen.input_count = public.len();
            return Ok(chosen);
        }
        public.retain(|&index| is_public(&problem.tests[index], problem));
        (chosen.test_count, chosen.left_out_count) =
            (public.len(), problem.tests.len() - public.len());
        if public.is_empty() {
            return Ok(chosen);
        }
        let tests = Vec::from_iter(public.iter().map(|&index| &problem.tests[index]));
        chosen.add_text("problem.toml", settings::of_problem(problem, &tests, root)?);
        public.retain(|&index| problem.tests[index].unit.is_none());
        for case in judge
            .scheduler
            .map(&public, |worker, &index| data.case(worker, index))?
        {
            let case = case?;
            chosen.add_test(case.test, case.input, case.answer)?;
        }
        if let Some(unit_tests) = &problem.unit_tests {
            chosen.add_unit_tests(unit_tests, &tests, problem)?;
        }
        let programs = problem
            .rules
            .task
            .programs()
            .flat_map(|program| &program.source.files);
        for file in programs.chain(problem.includes.iter().flat_map(|include| &include.files)) {
            chosen.add_setters_file(file, problem)?;
        }
        let shared = problem
            .authoring
            .test_defaults
            .files
            .iter()
            .filter(|file| !is_in_secret_folder(&file.name));
        chosen
            .setters_files
            .extend(shared.map(|file| format!("files/{}", file.name.display())));
        Ok(chosen)
    }

    pub fn describe(&self) -> String {
        if self.input_count > 0 {
            return format!(
                "all {} inputs and no answers, since it is output-only",
                self.input_count
            );
        }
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
                "; the tests may need these files of yours, so check that they hold no secret: {}",
                abbreviated_list(&names, MAX_NAMED_FILES)
            );
        }
        text
    }

    /// Adds `statement.*` or `problem.*`, and the images that they name. Markdown loses its comments.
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
                &name.with_extension("").to_string_lossy(),
                "statement problem",
            ) {
                let mut data = Data::file(path);
                let mut own = decode(&data.read()?);
                if has_extension(path, "md") && own.contains("<!--") {
                    own = without_comments(&own);
                    data = own.clone().into_bytes().into();
                }
                text += &own;
                text += &percent_decode_str(&own).decode_utf8_lossy();
                self.files.insert(name.into(), data);
                self.has_statement = true;
            }
        }
        for path in paths
            .iter()
            .filter(|path| has_extension(path, IMAGE_EXTENSIONS))
        {
            let name = path.strip_prefix(folder)?;
            if text.contains(&*name.to_string_lossy()) && !is_in_secret_folder(name) {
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
            let public = files.iter().filter(|file| !is_in_secret_folder(&file.name));
            self.files
                .extend(public.map(|file| (path(extension).join(&file.name), file.data.clone())));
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
        // An editor's backup of a test file, such as `test_a.py~`, counts as data.
        let is_backup = |name: &Path| {
            let starts_with = |test: &TestFile| {
                name.to_string_lossy()
                    .starts_with(&*test.path.to_string_lossy())
                    && name != test.path
            };
            unit_tests.files.iter().any(starts_with)
        };
        let needed = indexes
            .iter()
            .flat_map(|&index| &unit_tests.files[index].files);
        // The framework's own source is built once for all tests, so no test file lists it.
        let framework = unit_tests
            .jars_and_headers
            .iter()
            .filter(|file| file.name.ends_with("catch_amalgamated.cpp"));
        for file in needed
            .chain(framework)
            .filter(|file| !is_backup(&file.name) && !is_in_secret_folder(&file.name))
        {
            self.add_setters_file(file, problem)?;
        }
        // These files hold only visible tests, which are meant to be read.
        for &index in &indexes {
            let path = Path::new("unit_tests").join(&unit_tests.files[index].path);
            self.setters_files.remove(&path.display().to_string());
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
                "it needs {} from outside its own folder; move that file into the problem's folder",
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
    let is_secret = |test: &Test| test.hidden || is_in_secret_folder(Path::new(&*test.name));
    let Some((unit, unit_tests)) = test.unit.as_ref().zip(problem.unit_tests.as_ref()) else {
        return !is_secret(test);
    };
    // A unit test comes with its whole file and all that this uses, so none of that may be secret.
    let used = &unit_tests.files[unit.file].files;
    let is_used = |file: usize| {
        used.iter()
            .any(|other| other.name == unit_tests.files[file].path)
    };
    let mut secret_tests = problem
        .tests
        .iter()
        .filter(|other| is_secret(other))
        .filter_map(|other| other.unit.as_ref());
    let has_secret_data = used.iter().any(|file| {
        unit_tests
            .exposed_data
            .contains(&file.name.display().to_string())
    });
    !secret_tests.any(|other| is_used(other.file)) && !has_secret_data
}
