//! What every check is given, and what it returns if the submission fails it.

use std::path::Path;

use anyhow::Result;

use crate::build::{BuildError, BuildPlan, Program};
use crate::judge::scheduler::Worker;
use crate::judge::test_data::TestData;
use crate::language::Language;
use crate::model::{Source, SourceFile};
use crate::results::{TestResult, Verdict};
use crate::submission::included_files;

/// A submission that has been built and tested.
pub struct Subject<'a> {
    pub data: &'a TestData<'a>,
    pub source: &'a Source,
    pub plan: &'a BuildPlan,
    /// Gives the program, which is not built while all results come from the cache.
    pub program: &'a dyn Fn(&mut Worker) -> Result<Program, BuildError>,
    pub tests: &'a [TestResult],
}

pub struct Violation {
    pub message: String,
    /// What the check's tool printed, if that may be shown.
    pub log: String,
}

impl Violation {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            log: String::new(),
        }
    }
}

impl Subject<'_> {
    /// The plan, or the one of its fallbacks, from which the program was built.
    pub fn built_plan(&self, worker: &mut Worker) -> Result<&BuildPlan> {
        if self.plan.fallback.is_none() {
            return Ok(self.plan);
        }
        Ok(self.plan.with_key((self.program)(worker)?.plan_key))
    }

    /// Builds the program again with more flags.
    pub fn rebuild(
        &self,
        worker: &mut Worker,
        flags_for: impl Fn(&Language) -> Vec<String>,
    ) -> Result<Result<Program, BuildError>> {
        let TestData { judge, problem, .. } = self.data;
        let plan = self.built_plan(worker)?.with_flags(&flags_for);
        let built = judge.builder.build(&plan, &mut worker.runner);
        Ok(built.and_then(|own| own.with_data(judge.data_files(problem, self.source))))
    }

    /// The indices of the tests that it passes, the visible ones first.
    pub fn passed_tests(&self) -> Vec<usize> {
        let mut passed = Vec::from_iter(0..self.tests.len());
        passed.retain(|&index| self.tests[index].verdict == Verdict::Ac);
        passed.sort_by_key(|&index| self.tests[index].hidden);
        passed
    }

    /// The files of the build that are not the teacher's.
    pub fn own_files(&self, plan: &BuildPlan) -> Vec<SourceFile> {
        let languages = &plan.toolchain.languages;
        let included = included_files(self.source, &self.data.problem.includes, languages);
        let is_own = |file: &SourceFile| included.iter().all(|other| other.name != file.name);
        plan.sources().filter(is_own).collect()
    }
}

/// The one of `files` that a tool's message calls `path`, from whichever folder the tool ran in.
pub fn file_called<'a>(path: &str, files: &'a [SourceFile]) -> Option<&'a Path> {
    let path = Path::new(path.trim_start_matches(['.', '/']));
    let names = files.iter().map(|file| file.name.as_path());
    names
        .filter(|name| name.ends_with(path) || path.ends_with(name))
        .max_by_key(|name| *name == path)
}
