//! Tries each language and each protection on this machine.

mod probe;

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

pub use probe::Probe;

use crate::build::SelfTest;
use crate::config::Workspace;
use crate::judge::{Environment, Judge, JudgeOptions, Progress, Worker};
use crate::language::{Language, Languages};
use crate::model::{Limits, MIB};
use crate::results::{Health, HealthCheck, State};
use crate::sandbox::{Access, Input, Job, Output, Scratch};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(5),
    memory: 64 * MIB,
    output: MIB,
};

pub fn examine(
    workspace: Option<&Path>,
    options: JudgeOptions,
    progress: &dyn Progress,
) -> Result<Health> {
    let workspace = Workspace::open(workspace)?;
    let (languages, scratch) = (
        &Languages::new(&workspace.languages)?,
        &Arc::new(Scratch::new()?),
    );
    let environment = Environment {
        workspace: &workspace.root,
        languages,
        scratch,
        hidden_folders: Vec::new(),
        memory_per_run: 0,
    };
    let judge = Judge::new(options, environment)?;
    let testable: Vec<_> = languages
        .all()
        .iter()
        .filter(|language| language.hello.is_some())
        .collect();
    progress.begin("trying the languages", testable.len());
    let languages = judge.scheduler.map(&testable, |worker, language| {
        let checkup = try_language(&judge, worker, language);
        progress.step();
        checkup
    })?;
    // The only things that a probe aims at: a file, a socket and a process of our own.
    let (file, listener) = (
        scratch.fresh_path("secret"),
        TcpListener::bind((Ipv4Addr::LOCALHOST, 0)),
    );
    fs::write(&file, "secret")?;
    let port = listener
        .as_ref()
        .ok()
        .and_then(|listener| listener.local_addr().ok())
        .map(|address| address.port());
    let target = |probe| match probe {
        Probe::Network => port.map_or(String::new(), |port| port.to_string()),
        Probe::Signal => std::process::id().to_string(),
        _ => file.to_string_lossy().into(),
    };
    let protections = judge
        .scheduler
        .map(Probe::value_variants(), |worker, &probe| {
            try_probe(worker, probe, target(probe))
        })?;
    Ok(Health {
        machine: judge.machine(),
        languages,
        protections: protections.into_iter().collect::<Result<_>>()?,
    })
}

fn try_language(judge: &Judge, worker: &mut Worker, language: &Language) -> HealthCheck {
    let (state, detail) = match judge.builder.toolchains().get(&language.id) {
        Err(advice) => (State::Absent, advice),
        Ok(toolchain) => {
            match judge
                .builder
                .self_test(&toolchain, SelfTest::Compiler, &mut worker.runner)
            {
                Ok(()) => (State::Ok, toolchain.version.clone()),
                Err(cause) => (State::Fails, cause),
            }
        }
    };
    HealthCheck {
        name: language.id.clone(),
        state,
        detail,
    }
}

/// This very binary is the probe, so that no compiler is needed.
fn try_probe(worker: &mut Worker, probe: Probe, target: String) -> Result<HealthCheck> {
    let (grader, value) = (
        std::env::current_exe()?,
        probe.to_possible_value().unwrap_or_default(),
    );
    let limits = if probe == Probe::Time {
        Limits {
            time: Duration::from_millis(100),
            ..LIMITS
        }
    } else {
        LIMITS
    };
    worker.runner.clean()?;
    let job = Job {
        command: vec![
            grader.clone().into(),
            "probe".into(),
            value.get_name().into(),
            target.into(),
        ],
        environment: Vec::new(),
        access: &Arc::new(Access {
            readable: vec![grader],
        }),
        limits,
        wall_time: limits.wall_time(),
        input: Input::Empty,
        output: Output::Stream,
    };
    let exit_reason = worker.runner.start(job)?.finish()?.exit_reason;
    let (state, detail) = if probe.is_stopped_by(exit_reason) {
        (State::Ok, String::new())
    } else {
        (State::Fails, probe::describe(exit_reason))
    };
    Ok(HealthCheck {
        name: value
            .get_help()
            .map(ToString::to_string)
            .unwrap_or_default(),
        state,
        detail,
    })
}
