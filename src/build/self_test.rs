//! Tries a language's `hello` program, so that a toolchain that is broken, or that the sandbox
//! obstructs, does not fail a whole class.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use super::program::Program;
use crate::language::Language;
use crate::model::{Limits, MIB, Source, SourceFile};
use crate::sandbox::{Input, Output, Runner, Sandbox};
use crate::text::{escape_invalid, shorten};

/// The limits under which `hello` runs.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 512 * MIB,
    output: MIB,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SelfTest {
    /// Compiles `hello` afresh and runs it.
    Compiler,
    /// Runs `hello`, whose build may come from the cache.
    Runtime,
}

type SharedResult = Arc<OnceLock<Result<(), String>>>;

/// The result of each test that was started, by the language's id and settings.
#[derive(Default)]
pub struct SelfTests(Mutex<HashMap<(String, SelfTest), SharedResult>>);

impl SelfTests {
    /// Calls `run` with the language's `hello`, unless this test has a result already. A language
    /// without `hello` passes.
    pub fn once(
        &self,
        language: &Language,
        test: SelfTest,
        run: impl FnOnce(&Source) -> Result<()>,
    ) -> Result<(), String> {
        let Some(hello) = &language.hello else {
            return Ok(());
        };
        let advice = match language.flags[..] {
            [] => "see `grader doctor`",
            _ => "correct its `flags`, or set `hello` to a program that suits them",
        };
        let explain = |cause| {
            format!(
                "{} does not work here, even for a tiny program; {advice}: {cause:#}",
                language.name
            )
        };
        let run = || run(&hello_source(language, hello)).map_err(explain);
        let key = (format!("{} {}", language.id, language.settings), test);
        let result = Arc::clone(self.0.lock().entry(key).or_default());
        result.get_or_init(run).clone()
    }
}

fn hello_source(language: &Language, code: &str) -> Source {
    let extension = language.extensions.first().map_or("txt", String::as_str);
    let file = SourceFile {
        name: format!("main.{extension}").into(),
        data: code.as_bytes().to_vec().into(),
    };
    let mut source = Source::new("hello", vec![file]);
    source.language = Some(language.id.clone());
    source
}

/// Fails unless the program exits normally and prints `hello`.
pub fn run_hello(program: &Program, sandbox: &Sandbox, runner: &mut Runner) -> Result<()> {
    runner.clean()?;
    let folder = runner.folder();
    let job = program.job(folder, &[], LIMITS, Input::Empty, Output::MergedIntoStderr);
    let outcome = sandbox.run_shared(|| anyhow::Ok(runner.start(job)?.finish()?))?;
    let output = escape_invalid(&outcome.stderr);
    ensure!(
        outcome.succeeded() && output.contains("hello"),
        "{:?}: {}",
        outcome.exit_reason,
        shorten(output.trim(), 500)
    );
    Ok(())
}
