//! Reads a Polygon package's checker, interactor, validators, generators and solutions.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::resources::Resources;
use super::xml::{Element, resolve_path};
use crate::model::{CompareMode, Comparison, Source, SourceFile};
use crate::problem::reader::ReadContext;
use crate::problem::reader::program_language::{
    PYTHON_2, ProgramKind, language_id, resolve_language,
};
use crate::problem::reader::values::tolerance;
use crate::problem::{Expectation, Problem, Protocol, SetterProgram, Solution, Task};
use crate::results::Verdict::{self, *};

/// How many validators and solutions a package may list in all.
const MAX_PROGRAMS: usize = 1000;

pub struct ProgramReader<'a> {
    context: &'a ReadContext<'a>,
    root: Element<'a>,
    resources: Resources<'a>,
    /// The generators that have been read, by name, so that each is built once.
    generators: HashMap<String, Arc<Source>>,
}

impl<'a> ProgramReader<'a> {
    pub fn new(context: &'a ReadContext<'a>, root: Element<'a>) -> Result<Self> {
        Ok(Self {
            context,
            root,
            resources: Resources::read(context, root)?,
            generators: HashMap::new(),
        })
    }

    /// Adds every program but the generators, and returns the tests' comparison. That stands in for
    /// a standard checker that cannot be built from the package.
    pub fn add_programs(&self, problem: &mut Problem) -> Result<Comparison> {
        let mut interactor = None;
        if let Some(element) = self.root.first("assets/interactor") {
            interactor = Some(self.testlib_program(element, "interactor")?);
        }
        self.add_validators_and_solutions(problem)?;
        problem.includes = self.resources.graders();
        let mut checkers = Vec::new();
        if let Some(element) = self.root.first("assets/checker") {
            let kind = element.attribute("type").unwrap_or("testlib");
            if kind != "testlib" {
                bail!("a checker of type `{kind}` is not supported; use testlib");
            }
            let built_in = element.attribute("name").and_then(standard_checker);
            match (self.testlib_program(element, "checker"), built_in) {
                (Err(_), Some(comparison)) if interactor.is_none() => return Ok(comparison),
                (checker, _) => checkers.push(checker?),
            }
        }
        problem.rules.task = Task::new(checkers, interactor);
        Ok(Comparison::default())
    }

    /// The generator that a test's command calls `name`.
    pub fn generator(&mut self, name: &str) -> Result<Arc<Source>> {
        if let Some(known) = self.generators.get(name) {
            return Ok(Arc::clone(known));
        }
        let wanted = Some(name.trim_end_matches(".exe").as_ref());
        let has_name = |executable: &Element| {
            let path = Path::new(executable.attribute_at("source", "path").unwrap_or(""));
            path.file_stem() == wanted || path.file_name() == wanted
        };
        let executables = self.root.all("files/executables/executable");
        let Some(element) = executables.into_iter().find(has_name) else {
            bail!("no executable is called `{name}`; export a full package");
        };
        let source = Arc::new(self.source(element, "generator")?);
        self.generators.insert(name.into(), Arc::clone(&source));
        Ok(source)
    }

    fn add_validators_and_solutions(&self, problem: &mut Problem) -> Result<()> {
        let mut validators = self.root.all("assets/validators/validator");
        validators.extend(self.root.all("assets/validator"));
        let mut solutions = self.root.all("assets/solutions/solution");
        if validators.len() + solutions.len() > MAX_PROGRAMS {
            bail!("it has over {MAX_PROGRAMS} programs");
        }
        let authoring = &mut problem.authoring;
        for element in validators {
            match self.testlib_program(element, "validator") {
                Ok(validator) => authoring.validators.push(validator),
                Err(error) => authoring.skip("a validator", &error),
            }
        }
        solutions.retain(|element| element.attribute("tag") != Some("do-not-run"));
        for element in solutions {
            match self.solution(element) {
                Ok(solution) => authoring.solutions.push(solution),
                Err(error) => authoring.skip("a solution", &error),
            }
        }
        let mut solutions = authoring.solutions.iter();
        let main = solutions.find(|solution| solution.expectation.label == "main");
        problem.reference = main.map(|solution| solution.source.clone());
        Ok(())
    }

    fn testlib_program(&self, element: Element, asset: &str) -> Result<SetterProgram> {
        let source = self.source(element, asset)?;
        Ok(SetterProgram::new(source, Protocol::Testlib))
    }

    /// Reads a program, with its own file first. `asset` is Polygon's word for its kind.
    fn source(&self, element: Element, asset: &str) -> Result<Source> {
        let languages = self.context.languages;
        let original = element.attribute_at("source", "path");
        let mut paths = Vec::new();
        for path in original
            .into_iter()
            .chain(element.attribute_at("copy", "path"))
        {
            paths.push(resolve_path(self.context.folder(), path)?);
        }
        let Some(path) = paths.iter().find(|path| path.is_file()) else {
            let original = original.unwrap_or_default();
            bail!("the {asset}'s source {original} is missing; export the package anew");
        };
        let mut source = Source::new(path.display().to_string(), vec![SourceFile::at(path)]);
        let declared = element.attribute_at("source", "type").map(language_id);
        source.language = declared.filter(|id| id == PYTHON_2 || languages.by_id(id).is_some());
        let kind = match asset {
            "solution" => ProgramKind::Solution,
            _ => ProgramKind::Tool,
        };
        resolve_language(&mut source, kind, languages)?;
        self.resources.add_to(&mut source, asset)?;
        Ok(source)
    }

    fn solution(&self, element: Element) -> Result<Solution> {
        let source = self.source(element, "solution")?;
        let path = Path::new(&source.label).strip_prefix(self.context.folder())?;
        let tag = element.attribute("tag").unwrap_or_default();
        let (permitted, required): (&[Verdict], &[Verdict]) = match tag {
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
            name: path.display().to_string(),
            expectation: Expectation::new(tag, permitted, required),
            source,
        })
    }
}

/// The comparison that does what testlib's standard checker of this name does.
fn standard_checker(name: &str) -> Option<Comparison> {
    // Testlib adds this margin to every tolerance.
    let within = |bound: f64| Some(tolerance(bound + 1e-15, bound + 1e-15));
    let mut comparison = Comparison::default();
    match name.strip_prefix("std::")?.trim_end_matches(".cpp") {
        "wcmp" | "ncmp" | "hcmp" => {}
        "lcmp" => comparison.mode = CompareMode::TokensByLine,
        "yesno" | "nyesno" => comparison.ignore_case = true,
        "rcmp4" => comparison.tolerance = within(1e-4),
        "rcmp6" => comparison.tolerance = within(1e-6),
        "rcmp9" => comparison.tolerance = within(1e-9),
        _ => return None,
    }
    Some(comparison)
}
