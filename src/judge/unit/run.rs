//! Runs one command of a framework on a built test file, and reads its report.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;

use anyhow::Result;

use super::quick_start::{ShellJob, start_quickly};
use crate::build::{Program, copy_into};
use crate::check::UnitReport;
use crate::model::Limits;
use crate::problem::{StartUp, UnitTests};
use crate::sandbox::{Input, Output, RunOutcome, Runner, open_untrusted};

/// A framework's start may take this many times as long as it did when it was measured.
const START_UP_MARGIN: u32 = 2;

/// One run of `list` or `run`.
pub struct UnitRun<'a> {
    pub unit_tests: &'a UnitTests,
    /// The index of the test file, with which `program` was built.
    pub file: usize,
    pub program: &'a Program,
    pub command: &'a str,
    pub test: &'a str,
    pub limits: Limits,
    /// It is added to the limits, and taken off the outcome.
    pub start_up: StartUp,
}

pub fn run_command(runner: &mut Runner, run: UnitRun<'_>) -> Result<(RunOutcome, UnitReport)> {
    let UnitRun {
        unit_tests,
        program,
        start_up,
        mut limits,
        ..
    } = run;
    let rules = &unit_tests.library;
    let [token, results] = [(); 2].map(|()| format!("{:016x}", RandomState::new().hash_one(0)));
    let results = format!("{results}.xml");
    // A test in a suite is selected by its own name, which is the last line of its id.
    let own_name = run.test.rsplit('\n').next().unwrap_or_default();
    let escaped = own_name.chars().flat_map(|c| {
        r"\.+*?()|[]{}^$/"
            .contains(c)
            .then_some('\\')
            .into_iter()
            .chain([c])
    });
    let pattern = if own_name.is_empty() {
        String::new()
    } else {
        format!("^{}$", String::from_iter(escaped))
    };
    let values = program
        .toolchain
        .shell_values(&rules.values)
        .with_paths("file", [unit_tests.files[run.file].path.as_path()])
        .with("test", run.test)
        .with("test_pattern", pattern)
        .with("results", &results);
    let command = program.with_memory_sizes(values, limits).fill(run.command);
    runner.clean()?;
    let copy = copy_into(program, runner, Some(&command), &[], limits)?;
    limits.time += start_up.cpu * START_UP_MARGIN;
    limits.memory += start_up.memory;
    let mut input = std::io::Cursor::new(format!("{token}\n"));
    let mut job = copy.program.job(
        runner.folder(),
        &[],
        limits,
        Input::Bytes(&mut input),
        Output::Stream,
    );
    let shell = ShellJob {
        unit_tests,
        test_file: &unit_tests.files[run.file],
        template: run.command,
        command: &command,
        copy: &copy,
        folder: runner.folder(),
    };
    start_quickly(&mut job, shell)?;
    let mut running = runner.start(job)?;
    let mut output = Vec::new();
    running.read_to_end(&mut output)?;
    let mut outcome = running.finish()?;
    outcome.cpu = outcome.cpu.saturating_sub(start_up.cpu);
    outcome.wall = outcome.wall.saturating_sub(start_up.wall);
    outcome.memory = outcome.memory.saturating_sub(start_up.memory);
    let mut written = Vec::new();
    if let Some(file) = open_untrusted(&runner.folder().join(results))? {
        file.take(limits.output).read_to_end(&mut written)?;
    }
    let folder = format!("{}/", runner.folder().display());
    let errors = String::from_utf8_lossy(&outcome.stderr).replace(&folder, "");
    let report = UnitReport::read(
        &rules.framework,
        &token,
        &output,
        &errors,
        &String::from_utf8_lossy(&written),
    );
    outcome.stderr = errors.into_bytes();
    Ok((outcome, report))
}
