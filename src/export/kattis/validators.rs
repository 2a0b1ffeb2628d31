//! Writes a package's input and output validators. A program of another protocol gets `build` and
//! `run` scripts that call it as it expects.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::names::file_name;
use super::version::Version;
use crate::build::{FOLDER, PortableProgram, portable};
use crate::check::protocol::{Role, valid_status};
use crate::export::bundle::Bundle;
use crate::judge::TestData;
use crate::problem::{CheckerPoints, Member, Protocol, SetterProgram};

/// The languages in which every judge builds a validator without a script.
const USUAL_LANGUAGES: [&str; 3] = ["c", "cpp", "python"];
const SCRIPT_START: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\n";

pub fn add_input_validators(data: &TestData<'_>, bundle: &mut Bundle) -> Result<()> {
    let validators = &data.problem.authoring.validators;
    if validators.is_empty() {
        bundle.add_text(
            "input_validators/accept_all.py",
            "#!/usr/bin/env python3\nraise SystemExit(42)\n",
        )?;
    }
    for (index, validator) in validators.iter().enumerate() {
        let folder = Path::new("input_validators").join(numbered("validator", index));
        let program = built(data, "validator", validator)?;
        if needs_no_script(validator, &program) {
            add_files(&program, &folder, bundle)?;
            continue;
        }
        let path = if validator.protocol == Protocol::Cms {
            " /dev/stdin"
        } else {
            ""
        };
        let (command, valid) = (run_command(&program)?, valid_status(validator.protocol));
        let run =
            format!("{SCRIPT_START}{command}{path} \"$@\"\n[ $? = {valid} ] && exit 42\nexit 43\n");
        add_scripts(&folder, &[("program".into(), &program)], run, bundle)?;
    }
    Ok(())
}

/// Writes none if the default validator will do.
pub fn add_output_validator(
    data: &TestData<'_>,
    is_scoring: bool,
    version: Version,
    bundle: &mut Bundle,
) -> Result<()> {
    let problem = data.problem;
    let (task, folder) = (
        &problem.rules.task,
        Path::new(version.output_validator_folder()),
    );
    let checkers = task
        .checkers()
        .iter()
        .enumerate()
        .map(|(index, own)| (Role::Checker, index, own));
    let interactor = task.interactor().map(|own| (Role::Interactor, 0, own));
    let mut programs = Vec::new();
    for (role, index, spec) in interactor.into_iter().chain(checkers) {
        programs.push((
            role,
            numbered(role.name(), index),
            spec,
            built(data, role.name(), spec)?,
        ));
    }
    match &programs[..] {
        [] => return Ok(()),
        [(_, _, spec, only)] if !is_scoring && needs_no_script(spec, only) => {
            add_files(only, folder, bundle)?;
            return Ok(());
        }
        _ => {}
    }
    let has_answer = task.needs_answers() || problem.tests.iter().all(|test| test.answer.is_some());
    // In a scoring package, each folder's arguments give its tests' points instead.
    let first = problem.scoring.members.first().filter(|_| !is_scoring);
    let mut calls = json!({
        "test_points": first.map(Member::max_points),
        "interactor": Value::Null,
        "checkers": [],
        "points_are_percent": problem.scoring.checker_points == CheckerPoints::Percent,
    });
    let mut checkers = Vec::new();
    for (role, name, spec, program) in &programs {
        let call = json!({
            "folder": name,
            "run": program.run,
            "protocol": spec.protocol,
            "files": role.arguments(spec.protocol, has_answer),
            "uncaught": program.uncaught,
        });
        match role {
            Role::Checker => checkers.push(call),
            Role::Interactor => calls["interactor"] = call,
        }
    }
    calls["checkers"] = checkers.into();
    bundle.add_text(folder.join("programs.json"), format!("{calls:#}\n"))?;
    bundle.add_text(folder.join("adapter.py"), include_str!("adapter.py"))?;
    let named = Vec::from_iter(
        programs
            .iter()
            .map(|(_, name, _, program)| (name.clone(), program)),
    );
    let run = format!("{SCRIPT_START}exec python3 -I \"$here/adapter.py\" \"$@\"\n");
    add_scripts(folder, &named, run, bundle)
}

/// Builds the program here, which shows that it builds, and by which plan.
fn built(data: &TestData<'_>, role: &str, spec: &SetterProgram) -> Result<PortableProgram> {
    let judge = data.judge;
    let program = judge
        .scheduler
        .with_worker(|worker| judge.setter_program(worker, role, &spec.source))??;
    let plan = judge.builder.plan(&spec.source)?;
    portable(plan.with_key(program.plan_key)).with_context(|| spec.source.label.clone())
}

fn needs_no_script(spec: &SetterProgram, program: &PortableProgram) -> bool {
    let is_flat = program
        .files
        .iter()
        .all(|file| file.name.iter().count() == 1);
    let is_one_program = is_flat && (program.files.len() == 1 || !program.compile.is_empty());
    spec.protocol == Protocol::Kattis
        && USUAL_LANGUAGES.contains(&&*program.language)
        && is_one_program
}

fn add_files(program: &PortableProgram, folder: &Path, bundle: &mut Bundle) -> Result<()> {
    for file in &program.files {
        bundle.add(folder.join(&file.name), file.data.clone())?;
    }
    Ok(())
}

/// `programs` are given with the names of their folders.
fn add_scripts(
    folder: &Path,
    programs: &[(String, &PortableProgram)],
    run: String,
    bundle: &mut Bundle,
) -> Result<()> {
    let mut build = format!("{SCRIPT_START}set -e\ncd \"$here\"\nchmod +x run\n");
    for (name, program) in programs {
        // BAPCtools allows no folders in a validator, so the script makes them.
        for file in &program.files {
            let path = Path::new(name).join(&file.name);
            let (parent, path) = (
                path.parent().unwrap_or(&path).to_string_lossy(),
                path.to_string_lossy(),
            );
            let flat = file_name(&path.replace('/', "--"));
            bundle.add(folder.join(&flat), file.data.clone())?;
            let (parent, path) = (shlex::try_quote(&parent)?, shlex::try_quote(&path)?);
            build += &format!("mkdir -p {parent} && cp {flat} {path} && chmod +x {path}\n");
        }
        if !program.compile.is_empty() {
            let command = shlex::try_join(program.compile.iter().map(String::as_str))?;
            build += &format!("(cd {name} && {command})\n");
        }
    }
    bundle.add_executable(folder.join("build"), build.into_bytes().into())?;
    bundle.add_executable(folder.join("run"), run.into_bytes().into())?;
    Ok(())
}

/// The `sh` command that starts a program in the folder `program`.
fn run_command(program: &PortableProgram) -> Result<String> {
    let quoted = |word: &String| {
        let parts = word.split(FOLDER).map(|part| match part {
            "" => Ok("".into()),
            _ => shlex::try_quote(part),
        });
        Ok(parts
            .collect::<Result<Vec<_>, _>>()?
            .join("\"$here\"/program"))
    };
    Ok(program
        .run
        .iter()
        .map(quoted)
        .collect::<Result<Vec<_>>>()?
        .join(" "))
}

fn numbered(name: &str, index: usize) -> String {
    match index {
        0 => name.into(),
        _ => format!("{name}{}", index + 1),
    }
}
