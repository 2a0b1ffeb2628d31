//! `grader doctor`: tests each language and each of the sandbox's protections on this machine.

mod probe;
mod protections;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

pub use probe::Probe;

use crate::build::SelfTest;
use crate::config::Workspace;
use crate::judge::{Environment, Judge, JudgeOptions, Progress, Worker, prepare_framework};
use crate::language::{Framework, Languages};
use crate::results::{Health, HealthCheck, HealthStatus};
use crate::sandbox::Scratch;
use protections::check_protections;

pub fn check_health(
    workspace: Option<&Path>,
    options: JudgeOptions,
    progress: &dyn Progress,
) -> Result<Health> {
    let workspace = Workspace::open(workspace)?;
    let languages = Languages::new(&workspace.languages)?;
    let scratch = Arc::new(Scratch::new()?);
    let environment = Environment {
        workspace: &workspace.root,
        languages: &languages,
        scratch: &scratch,
        hidden_folders: Vec::new(),
        memory_per_run: 0,
    };
    let judge = Judge::new(options, environment)?;
    let mut testable = Vec::from_iter(languages.all());
    testable.retain(|language| language.hello.is_some());
    progress.begin("trying the languages", testable.len());
    let language_checks = judge.scheduler.map(&testable, |worker, language| {
        let name = language.id.clone();
        let (state, detail) = test_language(&judge, worker, &name);
        progress.step();
        HealthCheck {
            name,
            state,
            detail,
        }
    })?;
    let frameworks = Framework::all(&workspace.frameworks)?;
    progress.begin("trying the frameworks", frameworks.len());
    let languages = Arc::new(languages.clone());
    let mut framework_checks = judge.scheduler.map(&frameworks, |worker, framework| {
        let (language, programs) = (&framework.language, &BTreeSet::new());
        let prepared = prepare_framework(
            &judge,
            worker,
            framework,
            language,
            &languages,
            programs,
            &[],
        );
        progress.step();
        let advice = prepared.err().map(|error| error.to_string());
        HealthCheck {
            name: framework.id.clone(),
            state: advice
                .as_ref()
                .map_or(HealthStatus::Ok, |_| HealthStatus::Absent),
            detail: advice.iter().flat_map(|own| own.lines()).take(1).collect(),
        }
    })?;
    framework_checks.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Health {
        frameworks: framework_checks,
        languages: language_checks,
        protections: check_protections(&judge, &scratch)?,
        machine: judge.machine(),
    })
}

/// Builds and runs the language's `hello` program. The text is the version, or what is wrong.
fn test_language(judge: &Judge, worker: &mut Worker, id: &str) -> (HealthStatus, String) {
    let builder = &judge.builder;
    let toolchain = match builder.toolchains().get(id) {
        Ok(toolchain) => toolchain,
        Err(advice) => return (HealthStatus::Absent, advice),
    };
    match builder.self_test(&toolchain, SelfTest::Compiler, &mut worker.runner) {
        Ok(()) => (HealthStatus::Ok, toolchain.version.clone()),
        Err(cause) => (HealthStatus::Fails, cause),
    }
}
