//! Turns the files under `data/` into tests, and its folders into a tree of them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::data::{Folder, Settings};
use super::flags;
use super::metadata::Metadata;
use super::values::words;
use crate::model::{Data, Source};
use crate::problem::listing::Entry;
use crate::problem::{Problem, Test, yaml};

/// A folder with tests in it or below it.
pub struct Tree {
    pub name: String,
    /// The file of its own settings.
    pub file: Option<PathBuf>,
    /// With those that it inherits.
    pub settings: Settings,
    /// In the byte order of their names.
    pub branches: Vec<Branch>,
}

pub enum Branch {
    /// Its name here, which for a shared test may not be the one that it has among the problem's tests.
    Test(String, usize),
    Folder(Box<Tree>),
}

impl Tree {
    pub fn named_tests(&self) -> Vec<(&str, usize)> {
        let mut tests = Vec::new();
        for branch in &self.branches {
            match branch {
                Branch::Test(name, index) => tests.push((name.as_str(), *index)),
                Branch::Folder(tree) => tests.extend(tree.named_tests()),
            }
        }
        tests
    }

    pub fn tests(&self) -> Vec<usize> {
        self.named_tests()
            .into_iter()
            .map(|(_, index)| index)
            .collect()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.branches.iter().filter_map(|branch| {
            if let Branch::Folder(tree) = branch {
                Some(&**tree)
            } else {
                None
            }
        })
    }

    pub fn folder(&self, name: &str) -> Option<&Self> {
        self.folders().find(|tree| tree.name == name)
    }

    /// What a message about its settings names.
    pub fn place(&self) -> String {
        self.file.as_ref().map_or_else(
            || format!("data/{}", self.name),
            |file| file.display().to_string(),
        )
    }
}

pub fn collect(
    data: &Folder,
    metadata: &Metadata,
    problem: &mut Problem,
    warnings: &mut Vec<String>,
) -> Result<Tree> {
    let mut collector = Collector {
        metadata,
        problem,
        known: HashMap::new(),
    };
    let tree = collector.folder(data, &Settings::default())?;
    if let Some(first) = problem.authoring.stray_files.first() {
        let count = problem.authoring.stray_files.len();
        warnings.push(format!(
            "{} has no input, so that test is not run ({count} in all)",
            first.display()
        ));
    }
    Ok(tree)
}

/// The real input and answer, and the arguments of the submission and the checker.
type Identity = (Vec<PathBuf>, Vec<String>, Vec<String>);

struct Collector<'a> {
    metadata: &'a Metadata,
    problem: &'a mut Problem,
    known: HashMap<Identity, usize>,
}

impl Collector<'_> {
    fn folder(&mut self, folder: &Folder, above: &Settings) -> Result<Tree> {
        let settings = folder.settings.under(above);
        let mut names: Vec<_> = folder.files.keys().chain(folder.folders.keys()).collect();
        names.sort();
        names.dedup();
        let mut branches = Vec::new();
        for base in names {
            if let Some(files) = folder.files.get(base) {
                let name = format!("{}/{base}", folder.name)
                    .trim_start_matches('/')
                    .to_string();
                branches.extend(
                    self.test(&name, files, &settings)?
                        .map(|index| Branch::Test(name, index)),
                );
            }
            if let Some(inner) = folder.folders.get(base) {
                let tree = self.folder(inner, &settings)?;
                branches.extend((!tree.branches.is_empty()).then(|| Branch::Folder(tree.into())));
            }
        }
        Ok(Tree {
            name: folder.name.clone(),
            file: folder.file.clone(),
            settings,
            branches,
        })
    }

    fn test(
        &mut self,
        name: &str,
        files: &BTreeMap<String, Entry>,
        above: &Settings,
    ) -> Result<Option<usize>> {
        let path = |extension: &str| files.get(extension).map(|entry| entry.path.as_path());
        // Generators keep their raw material beside `sample` and `secret`.
        if !name.contains('/') {
            return Ok(None);
        }
        let Some(input) = path("in") else {
            let is_for_display = name.starts_with("sample/");
            self.problem
                .authoring
                .stray_files
                .extend(path("ans").filter(|_| !is_for_display).map(Into::into));
            return Ok(None);
        };
        let settings = path("yaml")
            .map(yaml::read::<Settings>)
            .transpose()?
            .unwrap_or_default()
            .under(above);
        let mut test = self
            .configured(name, &settings)
            .with_context(|| input.display().to_string())?;
        test.input = Some(Data::File(input.into()));
        test.answer = Some(match path("ans") {
            Some(answer) => Data::File(answer.into()),
            None if self.metadata.is_interactive || self.metadata.most_passes > 1 => {
                Vec::new().into()
            }
            None => bail!(
                "{} has no .ans file; add it, or run the package's generator",
                input.display()
            ),
        });
        if let Some(folder) = path("files") {
            test.files = Source::trusted(folder)?.files;
        }
        // Subtasks share their tests by links.
        if !self.metadata.is_scoring {
            self.problem.tests.push(test);
            return Ok(Some(self.problem.tests.len() - 1));
        }
        let real = ["in", "ans", "files"]
            .into_iter()
            .filter_map(path)
            .map(real_path)
            .collect::<Result<_>>()?;
        let identity = (
            real,
            test.args.clone(),
            words(&settings.output_validator_args),
        );
        let index = *self
            .known
            .entry(identity)
            .or_insert(self.problem.tests.len());
        match self.problem.tests.get_mut(index) {
            Some(first) => first.validations.extend(test.validations),
            None => self.problem.tests.push(test),
        }
        Ok(Some(index))
    }

    fn configured(&self, name: &str, settings: &Settings) -> Result<Test> {
        let mut test = Test {
            name: name.into(),
            args: words(&settings.args),
            ..Test::default()
        };
        test.hidden = !settings
            .full_feedback
            .unwrap_or(name.starts_with("sample/"));
        let flags = [
            self.metadata.validator_flags.clone(),
            words(&settings.output_validator_args),
        ]
        .concat();
        if self.problem.rules.task.uses_comparison() {
            test.comparison = flags::comparison(&flags)?;
        } else {
            test.checker_args = flags;
        }
        for (index, validator) in self.problem.authoring.validators.iter().enumerate() {
            let program = Path::new(&validator.source.label)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            let own = settings
                .input_validator_args
                .as_ref()
                .map(|args| args.words_for(&program));
            test.validations
                .push((index, [own.unwrap_or_default(), test.args.clone()].concat()));
        }
        test.validator_args = test
            .validations
            .first()
            .map(|(_, args)| args.clone())
            .unwrap_or_default();
        Ok(test)
    }
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize()
        .with_context(|| format!("cannot read {}", path.display()))
}
