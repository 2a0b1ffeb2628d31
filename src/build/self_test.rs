//! Tries a language's `hello` program, so that a broken toolchain, or one that the sandbox gets in the way of,
//! does not fail a whole class.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use super::{BuildError, Builder, Files, Program};
use crate::language::{Language, Toolchain};
use crate::model::{Limits, MIB, Source, SourceFile};
use crate::sandbox::{Input, Output, Runner};
use crate::text::{escape_invalid, shorten};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 512 * MIB,
    output: MIB,
};

#[derive(Clone, Copy)]
pub enum SelfTest {
    /// Compiles it now, and runs it.
    Compiler,
    /// Runs it; the build may come from the cache.
    Runtime,
}

/// One for each kind of trial.
pub(super) type Results = [OnceLock<Result<(), String>>; 2];

impl Builder {
    /// Each trial is made once. A language with no `hello` passes.
    pub fn self_test(
        &self,
        toolchain: &Toolchain,
        trial: SelfTest,
        runner: &mut Runner,
    ) -> Result<(), String> {
        let language = &toolchain.language;
        let Some((hello, results)) = language
            .hello
            .as_ref()
            .zip(self.self_tests.get(&language.id))
        else {
            return Ok(());
        };
        let test = || {
            self.say_hello(language, hello, trial, runner).map_err(|cause| {
                format!("{} does not work here, even for a tiny program; see `grader doctor`: {cause:#}", language.name)
            })
        };
        results[trial as usize].get_or_init(test).clone()
    }

    fn say_hello(
        &self,
        language: &Language,
        hello: &str,
        trial: SelfTest,
        runner: &mut Runner,
    ) -> Result<()> {
        let name = format!(
            "main.{}",
            language.extensions.first().map_or("txt", String::as_str)
        );
        let file = SourceFile {
            name: name.into(),
            data: hello.as_bytes().to_vec().into(),
        };
        let source = Source {
            language: Some(language.id.clone()),
            ..Source::new("hello", vec![file])
        };
        let in_words = |error: BuildError| anyhow!("{}", error.message());
        let blueprint = self.plan(&source).map_err(in_words)?;
        let program = match trial {
            SelfTest::Runtime => self.build(&blueprint, runner).map_err(in_words)?,
            SelfTest::Compiler => {
                let files = Files::new(&self.scratch)?;
                if let Some(rejection) = self.compile(&blueprint, runner, &files)? {
                    bail!(rejection.message);
                }
                Program::new(&blueprint, Arc::new(files))
            }
        };
        runner.clean()?;
        let job = program.job(
            runner.folder(),
            &[],
            LIMITS,
            Input::Empty,
            Output::WithErrors,
        );
        let outcome = self
            .sandbox
            .take_turn(false, || anyhow::Ok(runner.start(job)?.finish()?))?;
        let said = escape_invalid(&outcome.stderr);
        ensure!(
            outcome.succeeded() && said.contains("hello"),
            "{:?}: {}",
            outcome.exit_reason,
            shorten(said.trim(), 500)
        );
        Ok(())
    }
}
