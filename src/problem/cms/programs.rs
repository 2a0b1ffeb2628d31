//! A CMS task's programs: checker, generator, validator, graders and solutions.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::language::Languages;
use crate::model::{Source, SourceFile};
use crate::problem::foreign_code::{settle_language, text_of};
use crate::problem::listing::{Entry, Listing};
use crate::problem::native::find_program;
use crate::problem::overrides::Pattern;
use crate::problem::{
    Expectation, Group, Include, Member, Problem, Protocol, Scope, SetterProgram, Solution,
};
use crate::results::Verdict;

const REFERENCE_NAMES: [&str; 2] = ["solution", "soluzione"];

pub struct Folders<'a> {
    pub task: Listing,
    generators: Listing,
    solutions: Listing,
    checkers: Listing,
    languages: &'a Languages,
}

impl<'a> Folders<'a> {
    pub fn of(folder: &Path, languages: &'a Languages) -> Result<Self> {
        let task = Listing::of(folder)?;
        let inner = |names: &[&str]| -> Result<_> {
            let mut entries = Vec::new();
            for folder in names.iter().filter_map(|name| task.folder(name)) {
                entries.extend(Listing::of(folder)?.entries);
            }
            Ok(Listing { entries })
        };
        let (generators, solutions, checkers) = (
            inner(&["gen"])?,
            inner(&["sol"])?,
            inner(&["check", "cor"])?,
        );
        if let Some(manager) = checkers
            .files()
            .find(|file| has_stem(file, &["manager", "controller"]))
        {
            bail!(
                "{}: communication tasks, which have a manager, are not supported",
                manager.path.display()
            );
        }
        Ok(Self {
            task,
            generators,
            solutions,
            checkers,
            languages,
        })
    }

    pub fn script(&self, name: &str) -> Option<&Path> {
        self.generators.file(name)
    }

    pub fn generator(&self, warnings: &mut Vec<String>) -> Result<Option<Arc<Source>>> {
        Ok(self
            .helper(&self.generators, ["generator", "generatore"], warnings)?
            .map(Arc::new))
    }

    pub fn add_programs(
        &self,
        problem: &mut Problem,
        task_name: &str,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if let Some(mut source) =
            self.helper(&self.checkers, ["checker", "correttore"], warnings)?
        {
            settle_language(&mut source, self.languages, false)?;
            problem.rules.task.add_checker(SetterProgram {
                source,
                protocol: Protocol::Cms,
            });
        }
        let validator = self.helper(&self.generators, ["validator", "valida"], warnings)?;
        problem
            .authoring
            .validators
            .extend(validator.map(|source| SetterProgram {
                source,
                protocol: Protocol::Testlib,
            }));
        let headers = self
            .solutions
            .files()
            .filter(|file| self.languages.is_companion(&file.path));
        let headers: Vec<_> = headers.map(|file| SourceFile::at(&file.path)).collect();
        for grader in self
            .solutions
            .files()
            .filter(|file| has_stem(file, &["grader"]))
        {
            let Some(language) = self.languages.of_file(&grader.path) else {
                continue;
            };
            problem.includes.push(Include {
                language: Some(language.id.clone()),
                files: [&[SourceFile::at(&grader.path)], &headers[..]].concat(),
                entry: Some((&grader.name).into()),
                submission_name: Some(
                    format!("{task_name}.{}", grader.stem_and_extension().1).into(),
                ),
            });
            problem.allowed_languages.push(language.id.clone());
        }
        if let (true, Some(grader)) = (
            problem.includes.is_empty(),
            self.solutions.file("grader.pas"),
        ) {
            bail!(
                "{}: a task whose only grader is in Pascal is not supported",
                grader.display()
            );
        }
        Ok(())
    }

    /// A solution counts if it is the official one, or says what it must get in `@check-…` comments.
    pub fn add_solutions(&self, problem: &mut Problem, warnings: &mut Vec<String>) -> Result<()> {
        let is_solution = |file: &&Entry| {
            !has_stem(file, &["grader", "stub"]) && !file.name.starts_with("template")
        };
        for file in self.solutions.files().filter(is_solution) {
            let Some(language) = self.languages.of_file(&file.path) else {
                continue;
            };
            if !problem.allowed_languages.is_empty()
                && !problem.allowed_languages.contains(&language.id)
            {
                continue;
            }
            let mut source = Source::trusted(&file.path)?;
            let is_official = has_stem(file, &REFERENCE_NAMES);
            let stated = stated_expectation(&text_of(&source.files[0]), &problem.scoring);
            let settled = stated.and_then(|stated| {
                settle_language(&mut source, self.languages, true).map(|()| stated)
            });
            let expectation = match settled {
                Ok(Some(stated)) => stated,
                Ok(None) if is_official => Expectation::accepted("accepted"),
                Ok(None) => continue,
                Err(error) => {
                    warnings.push(format!("{} is not verified: {error}", file.path.display()));
                    continue;
                }
            };
            if is_official && problem.reference.is_none() {
                problem.reference = Some(source.clone());
            }
            problem.authoring.solutions.push(Solution {
                name: format!("sol/{}", file.name),
                source,
                expectation,
            });
        }
        Ok(())
    }

    /// A Python helper often imports the task's limits from a module beside it.
    fn helper(
        &self,
        folder: &Listing,
        names: [&str; 2],
        warnings: &mut Vec<String>,
    ) -> Result<Option<Source>> {
        for name in names {
            let Some(mut source) = find_program(name, folder, self.languages, warnings)? else {
                continue;
            };
            let is_python =
                |name: &Path| name.extension().is_some_and(|extension| extension == "py");
            if let [own] = &source.files[..]
                && is_python(&own.name)
            {
                source.entry = Some(own.name.clone());
                let modules = folder.files().filter(|file| is_python(&file.path));
                source.files = modules.map(|file| SourceFile::at(&file.path)).collect();
            }
            return Ok(Some(source));
        }
        Ok(None)
    }
}

fn has_stem(file: &Entry, stems: &[&str]) -> bool {
    stems
        .iter()
        .any(|stem| file.stem_and_extension().0.eq_ignore_ascii_case(stem))
}

/// From task-maker's comments, such as `@check-wrong-answer: small large*`.
fn stated_expectation(text: &str, scoring: &Group) -> Result<Option<Expectation>> {
    let subtasks = scoring.members.iter().filter_map(Member::group);
    let subtasks: Vec<_> = if subtasks.clone().next().is_some() {
        subtasks.collect()
    } else {
        vec![scoring]
    };
    let mut expectation = Expectation::new("what its @check comments say", &[], &[]);
    for (kind, names) in text
        .lines()
        .filter_map(|line| line.split_once("@check-")?.1.split_once(':'))
    {
        let (permitted, required): (&[Verdict], &[Verdict]) = match kind {
            "accepted" => (&[Verdict::Ac], &[]),
            "partial-score" => (&[Verdict::Ac, Verdict::Partial], &[Verdict::Partial]),
            "wrong-answer" => (&[], &[Verdict::Wa]),
            "time-limit-exceeded" | "wall-time-limit-exceeded" => (&[], &[Verdict::Tle]),
            "memory-limit-exceeded" => (&[], &[Verdict::Mle]),
            "runtime-error" => (&[], &[Verdict::Re]),
            "zero" => (
                &[],
                &[
                    Verdict::Wa,
                    Verdict::Tle,
                    Verdict::Mle,
                    Verdict::Ole,
                    Verdict::Re,
                ],
            ),
            other => bail!("`@check-{other}` is not supported"),
        };
        let patterns: Vec<_> = names.split_whitespace().map(Pattern::new).collect();
        for subtask in subtasks
            .iter()
            .filter(|subtask| patterns.iter().any(|it| it.covers_name(&subtask.name)))
        {
            let mut tests = subtask.tests();
            tests.sort_unstable();
            expectation.limit(
                Scope::Part(subtask.name.clone(), tests),
                permitted,
                required,
            );
        }
    }
    Ok(Some(expectation).filter(|expectation| !expectation.rules.is_empty()))
}
