//! Turns the files under a Kattis package's `data/` into tests, and its folders into test groups.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::data_folder::{DataFolder, DataSettings, TestPaths};
use super::generators::has_input;
use super::loose_value::words;
use super::metadata::Metadata;
use super::validator_flags;
use crate::model::{Data, Source};
use crate::problem::reader::listing::canonical_path;
use crate::problem::reader::{ReadContext, yaml};
use crate::problem::{ANSWER_FILE, INPUT_FILE, Problem, Test};
use crate::text::decode;

/// A folder with tests in it or below it.
pub struct TestGroup {
    /// Its path below `data/`.
    pub name: String,
    pub settings_file: Option<PathBuf>,
    /// Its own settings, together with those that it inherits.
    pub settings: DataSettings,
    /// Its tests and subgroups, in the byte order of their names.
    pub children: Vec<GroupChild>,
}

pub enum GroupChild {
    /// A test's name here, and its index. A shared test is listed in the problem under its first
    /// name only.
    Test(String, usize),
    Group(Box<TestGroup>),
}

impl TestGroup {
    pub fn tests(&self) -> Vec<usize> {
        self.tests_where(&|_| true)
    }

    /// The tests in or below the group whose names meet a condition.
    pub fn tests_where(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<usize> {
        let mut tests = Vec::new();
        for child in &self.children {
            match child {
                GroupChild::Test(name, index) if is_wanted(name) => tests.push(*index),
                GroupChild::Test(..) => {}
                GroupChild::Group(group) => tests.extend(group.tests_where(is_wanted)),
            }
        }
        tests
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            GroupChild::Group(group) => Some(&**group),
            GroupChild::Test(..) => None,
        })
    }

    pub fn subgroup(&self, name: &str) -> Option<&Self> {
        self.subgroups().find(|group| group.name == name)
    }

    /// The file or folder that a message about its settings names.
    pub fn location(&self) -> String {
        match &self.settings_file {
            Some(file) => file.display().to_string(),
            None => format!("data/{}", self.name),
        }
    }
}

/// Adds the tests to the problem, and returns the root group.
pub fn add_tests(
    context: &ReadContext,
    data: &DataFolder,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<TestGroup> {
    let mut collector = TestCollector {
        metadata,
        problem,
        index_by_identity: HashMap::new(),
    };
    let root = collector.add_folder(data, &DataSettings::default())?;
    let strays = &problem.authoring.stray_files;
    if let Some(first) = strays.first() {
        let count = strays.len();
        let fault = format!("has no input, so that test is not run ({count} in all)");
        context.warn_that(first, &fault);
        problem.authoring.reported_files.extend(strays.clone());
    }
    Ok(root)
}

/// Two tests are the same test if all of this is equal.
#[derive(PartialEq, Eq, Hash)]
struct TestIdentity {
    canonical_paths: Vec<PathBuf>,
    args: Vec<String>,
    output_validator_args: Vec<String>,
}

struct TestCollector<'a> {
    metadata: &'a Metadata,
    problem: &'a mut Problem,
    index_by_identity: HashMap<TestIdentity, usize>,
}

impl TestCollector<'_> {
    fn add_folder(&mut self, folder: &DataFolder, inherited: &DataSettings) -> Result<TestGroup> {
        let settings = folder.settings.clone().inherit(inherited);
        let mut children = Vec::new();
        let stems = folder.files.keys().chain(folder.cases.keys());
        for stem in BTreeSet::from_iter(stems.chain(folder.folders.keys())) {
            // Files directly in `data/` are not tests: generators keep their raw material there.
            if !folder.name.is_empty() {
                let files = folder.files.get(stem).cloned().unwrap_or_default();
                let case = folder.cases.get(stem).filter(|case| has_input(case));
                let name = format!("{}/{stem}", folder.name);
                let index = self.add_test(&name, &files, case, &settings)?;
                children.extend(index.map(|index| GroupChild::Test(name, index)));
            }
            if let Some(subfolder) = folder.folders.get(stem) {
                let group = self.add_folder(subfolder, &settings)?;
                if !group.children.is_empty() {
                    children.push(GroupChild::Group(group.into()));
                }
            }
        }
        Ok(TestGroup {
            name: folder.name.clone(),
            settings_file: folder.settings_file.clone(),
            settings,
            children,
        })
    }

    /// Returns the test's index, or `None` if it has no input. `case` is what `generators.yaml`
    /// says of it, which supplies the files that are not stored.
    fn add_test(
        &mut self,
        name: &str,
        files: &TestPaths,
        case: Option<&Test>,
        inherited: &DataSettings,
    ) -> Result<Option<usize>> {
        let recipe = case.and_then(|case| case.recipe.as_deref());
        let Some(input) = files.get("in").or(recipe.map(|own| &own.input_path)) else {
            // A sample without an input is only shown in the statement.
            if !name.starts_with("sample/") {
                let answer = files.get("ans").cloned();
                self.problem.authoring.stray_files.extend(answer);
            }
            return Ok(None);
        };
        let given = |extension| recipe.and_then(|own| own.given.get(extension)).cloned();
        let settings: DataSettings = match (files.get("yaml"), given("yaml")) {
            (Some(path), _) => yaml::read(path)?,
            (None, Some(text)) => {
                yaml::parse(&decode(&text.read()?), &input.with_extension("yaml"))?
            }
            (None, None) => DataSettings::default(),
        };
        let settings = settings.inherit(inherited);
        let test = self.configured_test(name, &settings);
        let mut test = test.with_context(|| input.display().to_string())?;
        let stored = |extension| files.get(extension).filter(|_| files.contains_key("in"));
        let data = |extension| {
            stored(extension)
                .map(Data::file)
                .or_else(|| given(extension))
        };
        (test.input, test.answer) = (data(INPUT_FILE), data(ANSWER_FILE));
        match (case, &test.answer) {
            (Some(case), _) => {
                test.generator.clone_from(&case.generator);
                test.recipe.clone_from(&case.recipe);
                if test.answer.is_none() {
                    test.answer_source = case.answer_source.clone();
                }
            }
            (None, Some(_)) => {}
            (None, None) if self.metadata.is_interactive_or_multi_pass() => {
                test.answer = Some(Vec::new().into());
            }
            (None, None) => bail!(
                "{} has no .ans file; add it, or run the package's generator",
                input.display()
            ),
        }
        if let Some(folder) = files.get("files") {
            test.files = Source::read_following_links(folder)?.files;
        }
        let index = self.index_for(&test, files, &settings)?;
        match self.problem.tests.get_mut(index) {
            Some(shared) => shared.validations.extend(test.validations),
            None => self.problem.tests.push(test),
        }
        Ok(Some(index))
    }

    /// The next free index, unless the test has one already. The subtasks of a scoring problem
    /// share their tests by links.
    fn index_for(&mut self, test: &Test, files: &TestPaths, own: &DataSettings) -> Result<usize> {
        let next = self.problem.tests.len();
        if !self.metadata.is_scoring {
            return Ok(next);
        }
        let paths = ["in", "ans", "files"]
            .iter()
            .filter_map(|&key| files.get(key));
        let canonical_paths = match test.recipe.as_deref().filter(|_| !files.contains_key("in")) {
            Some(recipe) => vec![recipe.original.clone().unwrap_or(recipe.input_path.clone())],
            None => paths
                .map(|path| canonical_path(path))
                .collect::<Result<_>>()?,
        };
        let identity = TestIdentity {
            canonical_paths,
            args: test.args.clone(),
            output_validator_args: words(own.output_validator_args.as_ref()),
        };
        Ok(*self.index_by_identity.entry(identity).or_insert(next))
    }

    /// A test with these settings, and no data yet.
    fn configured_test(&self, name: &str, settings: &DataSettings) -> Result<Test> {
        let mut test = Test::named(name);
        test.args = words(settings.args.as_ref());
        let is_sample = name.starts_with("sample/");
        test.hidden = !settings.full_feedback.unwrap_or(is_sample);
        let mut flags = self.metadata.validator_flags.clone();
        flags.extend(words(settings.output_validator_args.as_ref()));
        if self.problem.rules.task.uses_comparison() {
            test.comparison = validator_flags::comparison(&flags)?;
        } else {
            test.checker_args = flags;
        }
        for (index, validator) in self.problem.authoring.validators.iter().enumerate() {
            let program = Path::new(&validator.source.label).file_name();
            let mut args = match &settings.input_validator_args {
                Some(args) => args.words_for(&program.unwrap_or_default().to_string_lossy()),
                None => Vec::new(),
            };
            args.extend_from_slice(&test.args);
            if index == 0 {
                test.validator_args = args.clone();
            }
            test.validations.push((index, args));
        }
        Ok(test)
    }
}
