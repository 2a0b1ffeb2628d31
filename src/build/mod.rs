//! Turns a source into a runnable program, in the sandbox and at most once.

mod blueprint;
mod compile;
mod entry;
mod header;
mod jvm;
mod program;
mod sanitizer;
mod shebang;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

pub use blueprint::Blueprint;
pub use program::Program;

use crate::cache::{Cache, Key, Kind};
use crate::language::{Toolchain, Toolchains};
use crate::model::{Limits, MIB, Source, SourceFile, Verdict};
use crate::sandbox::{Input, Output, Runner, Sandbox, Scratch};
use crate::text::{escape_invalid, shorten};

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault.
    Rejected(String),
    /// We are, or the machine is.
    Fault(String),
}

impl BuildError {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Rejected(_) => Verdict::Ce,
            Self::Fault(_) => Verdict::Je,
        }
    }

    pub fn message(&self) -> &str {
        let (Self::Rejected(message) | Self::Fault(message)) = self;
        message
    }

    fn fault(error: impl Into<anyhow::Error>) -> Self {
        Self::Fault(format!("{:#}", error.into()))
    }
}

pub struct Builder {
    toolchains: Toolchains,
    sandbox: Arc<Sandbox>,
    scratch: Arc<Scratch>,
    cache: Arc<Cache>,
    /// Locked while its program is built, so that an identical source waits for it.
    built: Mutex<HashMap<Key, Arc<Mutex<Weak<program::Files>>>>>,
    header: header::Precompiled,
    self_tests: HashMap<String, OnceLock<Result<(), String>>>,
}

impl Builder {
    pub fn new(toolchains: Toolchains, sandbox: &Arc<Sandbox>, scratch: &Arc<Scratch>, cache: &Arc<Cache>) -> Self {
        Self {
            self_tests: toolchains
                .languages()
                .all()
                .iter()
                .map(|language| (language.id.clone(), OnceLock::new()))
                .collect(),
            toolchains,
            sandbox: Arc::clone(sandbox),
            scratch: Arc::clone(scratch),
            cache: Arc::clone(cache),
            built: Mutex::default(),
            header: header::Precompiled::default(),
        }
    }

    pub fn toolchains(&self) -> &Toolchains {
        &self.toolchains
    }

    /// A source is rejected only if its toolchain is seen to work.
    pub fn build(&self, blueprint: &Blueprint, runner: &mut Runner) -> Result<Program, BuildError> {
        let built = self.build_unchecked(blueprint, runner).or_else(|error| match (&error, &blueprint.second_try) {
            (BuildError::Rejected(_), Some(second)) => self.build_unchecked(second, runner).map_err(|_| error),
            _ => Err(error),
        });
        if let Err(BuildError::Rejected(_)) = built {
            self.self_test(&blueprint.toolchain, runner).map_err(BuildError::Fault)?;
        }
        built
    }

    fn build_unchecked(&self, blueprint: &Blueprint, runner: &mut Runner) -> Result<Program, BuildError> {
        let slot =
            Arc::clone(self.built.lock().unwrap_or_else(PoisonError::into_inner).entry(blueprint.key).or_default());
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let files = match slot.upgrade() {
            Some(files) => files,
            None => {
                Arc::new(self.restore_or_compile(blueprint, runner).map_err(|error| blueprint.in_own_words(error))?)
            }
        };
        *slot = Arc::downgrade(&files);
        Ok(Program::new(blueprint, files))
    }

    fn restore_or_compile(&self, blueprint: &Blueprint, runner: &mut Runner) -> Result<program::Files, BuildError> {
        if let Some(message) = self.cache.text(Kind::CompileError, blueprint.key) {
            return Err(BuildError::Rejected(message));
        }
        let files = program::Files::new(&self.scratch).map_err(BuildError::fault)?;
        if blueprint.toolchain.language.compile.is_empty() {
            blueprint.write_files(|name| files.place(name)).map_err(BuildError::fault)?;
        } else if let Some(archive) = self.cache.open(Kind::Program, blueprint.key) {
            files.unpack(archive).map_err(BuildError::fault)?;
        } else {
            self.compile(blueprint, runner, &files)?;
            if !blueprint.is_throwaway {
                self.cache.store(Kind::Program, blueprint.key, |out| files.pack(out));
            }
        }
        Ok(files)
    }

    /// Builds and runs the language's `hello` program, once. This keeps a broken compiler, or one that the
    /// sandbox gets in the way of, from failing a whole class.
    pub fn self_test(&self, toolchain: &Toolchain, runner: &mut Runner) -> Result<(), String> {
        let language = &toolchain.language;
        let Some((hello, result)) = language.hello.as_ref().zip(self.self_tests.get(&language.id)) else {
            return Ok(());
        };
        let test = || {
            let name = format!("main.{}", language.extensions.first().map_or("txt", String::as_str));
            let file = SourceFile { name: name.into(), data: hello.clone().into_bytes().into() };
            let source = Source { language: Some(language.id.clone()), ..Source::new("hello", vec![file]) };
            let program = self.plan(&source).and_then(|blueprint| self.build_unchecked(&blueprint, runner));
            self.say_hello(&program.map_err(|error| error.message().to_owned())?, runner)
                .map_err(|error| format!("{error:#}"))
        };
        result.get_or_init(test).clone().map_err(|cause| {
            format!("{} does not work here, even for a tiny program; see `grader doctor`: {cause}", language.name)
        })
    }

    fn say_hello(&self, program: &Program, runner: &mut Runner) -> anyhow::Result<()> {
        let limits = Limits { time: std::time::Duration::from_secs(10), memory: 512 * MIB, output: MIB };
        runner.clean()?;
        let job = program.job(runner.folder(), &[], limits, Input::Empty, Output::WithErrors);
        let outcome = self.sandbox.take_turn(false, || anyhow::Ok(runner.start(job)?.finish()?))?;
        let said = escape_invalid(&outcome.stderr);
        anyhow::ensure!(
            outcome.succeeded() && said.contains("hello"),
            "{:?}: {}",
            outcome.ending,
            shorten(said.trim(), 500)
        );
        Ok(())
    }
}
