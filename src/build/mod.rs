//! Turns a source into a runnable program, in the sandbox and at most once.

mod blueprint;
mod compile;
mod entry;
mod header;
mod includes;
mod jvm;
mod program;
mod sanitizer;
mod self_test;
mod shebang;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

pub use blueprint::BuildPlan;
use program::Files;
pub use program::Program;
pub use self_test::SelfTest;

use crate::cache::{Cache, EntryKind, Key};
use crate::language::Toolchains;
use crate::results::Verdict;
use crate::sandbox::{Runner, Sandbox, Scratch};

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
    built: Mutex<HashMap<Key, Arc<Mutex<Weak<Files>>>>>,
    header: header::Precompiled,
    self_tests: HashMap<String, self_test::Results>,
}

impl Builder {
    pub fn new(
        toolchains: Toolchains,
        sandbox: &Arc<Sandbox>,
        scratch: &Arc<Scratch>,
        cache: &Arc<Cache>,
    ) -> Self {
        Self {
            self_tests: toolchains
                .languages()
                .all()
                .iter()
                .map(|language| (language.id.clone(), Default::default()))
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

    pub fn build(&self, blueprint: &BuildPlan, runner: &mut Runner) -> Result<Program, BuildError> {
        self.build_once(blueprint, runner)
            .or_else(|error| match (&error, &blueprint.fallback) {
                (BuildError::Rejected(_), Some(second)) => {
                    self.build_once(second, runner).map_err(|_| error)
                }
                _ => Err(error),
            })
    }

    fn build_once(
        &self,
        blueprint: &BuildPlan,
        runner: &mut Runner,
    ) -> Result<Program, BuildError> {
        let slot = Arc::clone(
            self.built
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(blueprint.key)
                .or_default(),
        );
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let files = match slot.upgrade() {
            Some(files) => files,
            None => Arc::new(
                self.restore_or_compile(blueprint, runner)
                    .map_err(|error| blueprint.in_own_words(error))?,
            ),
        };
        *slot = Arc::downgrade(&files);
        Ok(Program::new(blueprint, files))
    }

    /// A source is rejected only if its compiler is then seen to work.
    fn restore_or_compile(
        &self,
        blueprint: &BuildPlan,
        runner: &mut Runner,
    ) -> Result<Files, BuildError> {
        if let Some(message) = self.cache.text(EntryKind::CompileError, blueprint.key) {
            return Err(BuildError::Rejected(message));
        }
        let files = Files::new(&self.scratch).map_err(BuildError::fault)?;
        if let Some(archive) = self.cache.open(EntryKind::Program, blueprint.key) {
            return files
                .unpack(archive)
                .map(|()| files)
                .map_err(BuildError::fault);
        }
        let is_worth_keeping =
            !blueprint.skips_cache && !blueprint.toolchain.language.compile.is_empty();
        let Some(rejection) = self
            .compile(blueprint, runner, &files)
            .map_err(BuildError::fault)?
        else {
            if is_worth_keeping {
                self.cache
                    .store(EntryKind::Program, blueprint.key, |out| files.pack(out));
            }
            return Ok(files);
        };
        self.self_test(&blueprint.toolchain, SelfTest::Compiler, runner)
            .map_err(BuildError::Fault)?;
        if is_worth_keeping && rejection.is_repeatable {
            self.cache
                .store_text(EntryKind::CompileError, blueprint.key, &rejection.message);
        }
        Err(BuildError::Rejected(rejection.message))
    }
}
