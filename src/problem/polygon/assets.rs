//! A Polygon package's programs, each with the resources that it is built with.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::xml::{Element, inside};
use crate::language::Languages;
use crate::model::{CompareMode, Comparison, Source, SourceFile, Tolerance};
use crate::problem::foreign_code::{language_id, settle_language, text_of};
use crate::problem::{Expectation, Include, Problem, Protocol, SetterProgram, Solution, Task};
use crate::results::Verdict::*;

const TESTLIB: &str = "testlib.h";
const MAX_RESOURCES: usize = 200;
const MAX_PROGRAMS: usize = 1000;

pub struct Assets<'a> {
    folder: PathBuf,
    root: Element<'a>,
    languages: &'a Languages,
    /// Headers and Python modules, which any of the jury's programs may use.
    shared: Vec<SourceFile>,
    /// Resources marked for an asset, such as a grader for `solution`, with the language that they are for.
    marked: Vec<(&'a str, Option<String>, SourceFile)>,
    generators: RefCell<HashMap<String, Arc<Source>>>,
}

impl<'a> Assets<'a> {
    pub fn new(folder: PathBuf, root: Element<'a>, languages: &'a Languages) -> Result<Self> {
        let (mut shared, mut marked) = (Vec::new(), Vec::new());
        let resources = root.all("files/resources/file");
        ensure!(
            resources.len() <= MAX_RESOURCES,
            "it has over {MAX_RESOURCES} resources; remove some"
        );
        for resource in resources {
            let path = inside(&folder, resource.attribute("path").unwrap_or_default())?;
            let assets: Vec<_> = resource
                .all("assets/asset")
                .iter()
                .filter_map(|to| to.attribute("name"))
                .collect();
            if path.is_file()
                && (languages.is_companion(&path) || assets.is_empty() && is_python(&path))
            {
                shared.push(SourceFile::at(&path));
            }
            let language = languages.of_file(&path).map(|language| language.id.clone());
            marked.extend(
                assets
                    .into_iter()
                    .map(|asset| (asset, language.clone(), SourceFile::at(&path))),
            );
        }
        if shared.iter().all(|file| file.name != Path::new(TESTLIB)) {
            let unlisted = [folder.join("files").join(TESTLIB), folder.join(TESTLIB)];
            shared.extend(
                unlisted
                    .iter()
                    .find(|path| path.is_file())
                    .map(|path| SourceFile::at(path)),
            );
        }
        Ok(Self {
            folder,
            root,
            languages,
            shared,
            marked,
            generators: RefCell::default(),
        })
    }

    /// Adds the interactor, validators, graders and solutions.
    pub fn add_to(&self, problem: &mut Problem) -> Result<()> {
        if let Some(element) = self.root.first("assets/interactor") {
            problem.rules.task = Task::new(Vec::new(), Some(self.jury(element, "interactor")?));
        }
        let validators = [
            self.root.all("assets/validators/validator"),
            self.root.all("assets/validator"),
        ]
        .concat();
        let solutions = self.root.all("assets/solutions/solution");
        ensure!(
            validators.len() + solutions.len() <= MAX_PROGRAMS,
            "it has over {MAX_PROGRAMS} programs"
        );
        for validator in validators {
            match self.jury(validator, "validator") {
                Ok(validator) => problem.authoring.validators.push(validator),
                Err(error) => problem
                    .authoring
                    .skipped_programs
                    .push(format!("a validator is left out: {error:#}")),
            }
        }
        problem.includes = self.graders();
        for element in solutions
            .into_iter()
            .filter(|element| element.attribute("tag") != Some("do-not-run"))
        {
            match self.solution(element) {
                Ok(solution) => problem.authoring.solutions.push(solution),
                Err(error) => problem
                    .authoring
                    .skipped_programs
                    .push(format!("a solution is left out: {error:#}")),
            }
        }
        let main = problem
            .authoring
            .solutions
            .iter()
            .find(|solution| solution.expectation.label == "main");
        problem.reference = main.map(|solution| solution.source.clone());
        Ok(())
    }

    /// Returns the comparison that stands in for a standard checker that cannot be built from the package.
    pub fn add_checker(&self, problem: &mut Problem) -> Result<Comparison> {
        let Some(element) = self.root.first("assets/checker") else {
            return Ok(Comparison::default());
        };
        let kind = element.attribute("type").unwrap_or("testlib");
        ensure!(
            kind == "testlib",
            "a checker of type `{kind}` is not supported; use testlib"
        );
        match (
            self.jury(element, "checker"),
            element.attribute("name").and_then(standard_checker),
        ) {
            (Err(_), Some(comparison)) if problem.rules.task.interactor().is_none() => {
                return Ok(comparison);
            }
            (checker, _) => problem.rules.task.add_checker(checker?),
        }
        Ok(Comparison::default())
    }

    pub fn generator(&self, name: &str) -> Result<Arc<Source>> {
        if let Some(known) = self.generators.borrow().get(name) {
            return Ok(Arc::clone(known));
        }
        let is_named = |executable: &Element| {
            let path = Path::new(
                executable
                    .first("source")
                    .and_then(|at| at.attribute("path"))
                    .unwrap_or_default(),
            );
            [path.file_stem(), path.file_name()]
                .contains(&Some(name.trim_end_matches(".exe").as_ref()))
        };
        let found = self
            .root
            .all("files/executables/executable")
            .into_iter()
            .find(is_named);
        let element = found
            .with_context(|| format!("no executable is called `{name}`; export a full package"))?;
        let source = Arc::new(self.program(element, "generator")?);
        self.generators
            .borrow_mut()
            .insert(name.into(), Arc::clone(&source));
        Ok(source)
    }

    fn jury(&self, element: Element, asset: &str) -> Result<SetterProgram> {
        Ok(SetterProgram {
            source: self.program(element, asset)?,
            protocol: Protocol::Testlib,
        })
    }

    /// Its own file comes first.
    fn program(&self, element: Element, asset: &str) -> Result<Source> {
        let places =
            ["source", "copy"].map(|name| element.first(name).and_then(|at| at.attribute("path")));
        let paths = places
            .into_iter()
            .flatten()
            .map(|path| inside(&self.folder, path))
            .collect::<Result<Vec<_>>>()?;
        let Some(path) = paths.iter().find(|path| path.is_file()) else {
            bail!(
                "the {asset}'s source {} is missing; export the package anew",
                places[0].unwrap_or_default()
            );
        };
        let own = SourceFile::at(path);
        let (name, text) = (own.name.clone(), text_of(&own));
        let mut source = Source::new(path.display().to_string(), vec![own]);
        let declared = element
            .first("source")
            .and_then(|at| at.attribute("type"))
            .map(language_id);
        source.language =
            declared.filter(|id| id == "python2" || self.languages.by_id(id).is_some());
        settle_language(&mut source, self.languages, asset == "solution")?;

        let is_used = |file: &&SourceFile| match is_python(&name) {
            true => is_python(&file.name),
            false => !is_python(&file.name) && text.contains("include"),
        };
        let marked = self
            .marked
            .iter()
            .filter(|(to, ..)| *to == asset && asset != "solution")
            .map(|(.., file)| file);
        for resource in self.shared.iter().filter(is_used).chain(marked) {
            if source.files.iter().all(|file| file.name != resource.name) {
                source.files.push(resource.clone());
            }
        }
        let has_testlib = source
            .files
            .iter()
            .any(|file| file.name == Path::new(TESTLIB));
        let wants_testlib = text
            .lines()
            .any(|line| line.starts_with("#include") && line.contains(TESTLIB));
        ensure!(
            has_testlib || !wants_testlib,
            "{} needs testlib.h; put it in files/",
            source.label
        );
        source.entry = (source.files.len() > 1).then_some(name);
        Ok(source)
    }

    fn solution(&self, element: Element) -> Result<Solution> {
        let source = self.program(element, "solution")?;
        let name = Path::new(&source.label)
            .strip_prefix(&self.folder)?
            .display()
            .to_string();
        let tag = element.attribute("tag").unwrap_or_default();
        let (permitted, required): (&[_], &[_]) = match tag {
            "main" | "accepted" => (&[Ac], &[]),
            "wrong-answer" | "presentation-error" => (&[Ac, Partial, Wa], &[Wa, Partial]),
            "time-limit-exceeded" => (&[Ac, Partial, Tle], &[Tle]),
            "memory-limit-exceeded" => (&[Ac, Partial, Mle], &[Mle]),
            "time-limit-exceeded-or-accepted" => (&[Ac, Tle], &[]),
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                (&[Ac, Partial, Tle, Mle], &[Tle, Mle])
            }
            "rejected" => (&[], &[Wa, Partial, Tle, Mle, Ole, Re]),
            _ => bail!("{} has the tag `{tag}`, which is not checked", source.label),
        };
        Ok(Solution {
            name,
            expectation: Expectation::new(tag, permitted, required),
            source,
        })
    }

    /// The resources that are built together with every solution.
    fn graders(&self) -> Vec<Include> {
        let for_solutions = self
            .marked
            .iter()
            .filter(|(asset, ..)| *asset == "solution");
        let mut ids: Vec<_> = for_solutions
            .clone()
            .map(|(_, language, _)| language.clone())
            .collect();
        ids.sort();
        ids.dedup();
        let include = |language: Option<String>| {
            let of_language = for_solutions
                .clone()
                .filter(|(_, id, _)| id.is_none() || *id == language);
            let files: Vec<_> = of_language.map(|(.., file)| file.clone()).collect();
            let mut sources = files
                .iter()
                .map(|file| &file.name)
                .filter(|name| self.languages.of_file(name).is_some());
            let entry = sources
                .find(|name| name.to_string_lossy().to_lowercase().contains("grader"))
                .cloned();
            Include {
                language,
                files,
                entry,
                submission_name: None,
            }
        };
        ids.into_iter().map(include).collect()
    }
}

fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}

fn standard_checker(name: &str) -> Option<Comparison> {
    let plain = Comparison::default();
    let within = |bound: f64| {
        let bound = bound + 1e-15;
        Comparison {
            tolerance: Some(Tolerance {
                absolute: bound,
                relative: bound,
                integers_exact: false,
            }),
            ..plain
        }
    };
    Some(match name.strip_prefix("std::")?.trim_end_matches(".cpp") {
        "wcmp" | "ncmp" | "hcmp" => plain,
        "lcmp" => Comparison {
            mode: CompareMode::TokensByLine,
            ..plain
        },
        "yesno" | "nyesno" => Comparison {
            ignore_case: true,
            ..plain
        },
        "rcmp4" => within(1e-4),
        "rcmp6" => within(1e-6),
        "rcmp9" => within(1e-9),
        _ => return None,
    })
}
