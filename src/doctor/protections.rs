//! Runs each probe in the sandbox, and checks that the sandbox stops it.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use super::probe::Probe;
use crate::judge::{Judge, Worker};
use crate::model::{Limits, MIB};
use crate::results::{HealthCheck, HealthStatus};
use crate::sandbox::{Access, ExitReason, Input, Job, Output, Scratch};

/// The limits under which a probe runs. Those that test a limit try to use more than this.
const PROBE_LIMITS: Limits = Limits {
    time: Duration::from_secs(5),
    memory: 64 * MIB,
    output: MIB,
};

pub fn check_protections(judge: &Judge, scratch: &Scratch) -> Result<Vec<HealthCheck>> {
    // The probes aim only at a file and a socket that are made here, and at this process.
    let file = scratch.fresh_path("secret");
    fs::write(&file, "secret")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).ok();
    let address = listener.as_ref().and_then(|bound| bound.local_addr().ok());
    let check = |worker: &mut Worker, &probe: &Probe| {
        let target = match probe {
            Probe::Network => address.map_or(String::new(), |address| address.port().to_string()),
            Probe::Signal => std::process::id().to_string(),
            _ => file.to_string_lossy().into(),
        };
        Ok(health_check(probe, run_probe(worker, probe, target)?))
    };
    let checks = judge.scheduler.map(Probe::value_variants(), check)?;
    checks.into_iter().collect()
}

/// The probe is the grader's own binary, run as `grader probe`, so that no compiler is needed.
fn run_probe(worker: &mut Worker, probe: Probe, target: String) -> Result<ExitReason> {
    let grader = std::env::current_exe()?;
    let value = probe.to_possible_value().unwrap_or_default();
    let mut command = vec![grader.clone().into()];
    command.extend(["probe", value.get_name(), &target].map(Into::into));
    let readable = vec![grader];
    let mut limits = PROBE_LIMITS;
    if probe == Probe::Time {
        limits.time = Duration::from_millis(100);
    }
    worker.runner.clean()?;
    let job = Job {
        command,
        environment: Vec::new(),
        access: &Arc::new(Access::to(readable)),
        limits,
        wall_time: limits.wall_time(),
        input: Input::Empty,
        output: Output::Stream,
        quick_start: None,
    };
    Ok(worker.runner.start(job)?.finish()?.exit_reason)
}

fn health_check(probe: Probe, exit_reason: ExitReason) -> HealthCheck {
    let (state, detail) = match exit_reason {
        _ if probe.is_stopped_by(exit_reason) => (HealthStatus::Ok, String::new()),
        ExitReason::Exited(1) => (HealthStatus::Fails, "a program was not stopped".into()),
        other => (
            HealthStatus::Fails,
            format!("the trial ended unexpectedly: {other:?}"),
        ),
    };
    let value = probe.to_possible_value().unwrap_or_default();
    let name = value.get_help().unwrap_or_default().to_string();
    HealthCheck {
        name,
        state,
        detail,
    }
}
