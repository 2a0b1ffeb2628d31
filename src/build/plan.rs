//! A `BuildPlan`: a program's spec, the toolchain that builds it, and the cache key of the result.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::BuildError;
use super::interpreter::with_interpreter;
use crate::cache::Key;
use crate::language::{EXECUTABLE, SCRIPT, Toolchain, Toolchains};
use crate::sandbox::Sandbox;
use crate::submission::{ProgramSpec, SourceSpec};
use crate::syntax::included_paths;

/// `-no-pie` is there because older sanitizer runtimes cannot start a position-independent program
/// under wide address randomisation.
const SANITIZER_FLAGS: [&str; 6] = [
    "-O0",
    "-g",
    "-no-pie",
    "-fsanitize=address,undefined",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];
/// Leak detection is off because it needs `ptrace`, which the sandbox forbids.
const ASAN_OPTIONS: &str =
    "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:malloc_context_size=2";

/// How much of a source is searched for the installed headers that it includes.
const MAX_SCANNED_BYTES: u64 = 16 << 10;

pub struct BuildPlan {
    pub key: Key,
    pub toolchain: Arc<Toolchain>,
    /// What to build instead if the compiler rejects this program.
    pub fallback: Option<Box<BuildPlan>>,
    /// How often the program is likely to run. It affects how it is linked, but not what it does.
    pub runs: usize,
    /// The program will not be needed again, so it is not stored in the cache.
    pub skips_cache: bool,
    /// Executables and scripts take this form too, since `language` lists them as languages.
    pub(super) spec: SourceSpec,
    /// The toolchain of each of the spec's libraries.
    pub(super) library_toolchains: Vec<Arc<Toolchain>>,
}

impl BuildPlan {
    pub(super) fn new(
        spec: ProgramSpec,
        toolchains: &Toolchains,
        sandbox: &Sandbox,
    ) -> Result<Self, BuildError> {
        let (mut spec, interpreter) = match spec {
            ProgramSpec::Sources(spec) => (spec, None),
            ProgramSpec::Executable(spec) => {
                let sources = SourceSpec::single(EXECUTABLE, spec.files, spec.entry_point);
                (sources, spec.interpreter)
            }
            ProgramSpec::BuildScripts(files) => {
                (SourceSpec::single(SCRIPT, files, "run".into()), None)
            }
            ProgramSpec::WithFallback(first, fallback) => {
                let mut plan = Self::new(*first, toolchains, sandbox)?;
                if let Ok(fallback) = Self::new(*fallback, toolchains, sandbox) {
                    plan.add_fallback(fallback);
                }
                return Ok(plan);
            }
        };
        let mut toolchain = toolchains
            .get(&spec.language)
            .map_err(BuildError::Internal)?;
        if let Some(name) = interpreter {
            toolchain =
                with_interpreter(toolchain, &name, toolchains).map_err(BuildError::Internal)?;
        }
        spec.files.sort_by(|a, b| a.name.cmp(&b.name));
        let libraries = spec.libraries.iter();
        let found = libraries.map(|library| toolchains.get(&library.language));
        let library_toolchains = found
            .collect::<Result<Vec<_>, _>>()
            .map_err(BuildError::Internal)?;
        Ok(Self {
            key: cache_key(&spec, &toolchain, &library_toolchains, sandbox)?,
            toolchain,
            fallback: None,
            runs: 0,
            skips_cache: false,
            spec,
            library_toolchains,
        })
    }

    /// The new fallback comes after those that the plan has already. One that would only repeat an
    /// earlier build is left out.
    fn add_fallback(&mut self, fallback: Self) {
        match &mut self.fallback {
            _ if self.key == fallback.key => {}
            Some(earlier) => earlier.add_fallback(fallback),
            None => self.fallback = Some(Box::new(fallback)),
        }
    }

    /// The same program, built to stop at its first invalid memory access and report where it was.
    /// Returns `None` for a language that has no sanitizer.
    pub fn sanitized(mut self) -> Option<Self> {
        if !["c", "cpp"].contains(&self.toolchain.language.id.as_str()) {
            return None;
        }
        let language = &mut Arc::make_mut(&mut self.toolchain).language;
        language.compile.extend(SANITIZER_FLAGS.map(String::from));
        language.fast_link_flags.clear();
        let environment = &mut language.environment;
        environment.insert("ASAN_OPTIONS".into(), ASAN_OPTIONS.into());
        let fallback = self.fallback.and_then(|plan| plan.sanitized());
        self.fallback = fallback.map(Box::new);
        self.key = Key::builder().key(self.key).value(SANITIZER_FLAGS).finish();
        Some(self)
    }

    /// Copies each file to the path that `destination` gives for its name.
    pub(super) fn write_files(
        &self,
        mut destination: impl FnMut(&Path) -> io::Result<PathBuf>,
    ) -> io::Result<()> {
        let mut options = File::options();
        options.write(true).create(true).truncate(true).mode(0o755);
        for file in &self.spec.files {
            let mut copy = options.open(destination(&file.name)?)?;
            io::copy(&mut file.data.open()?, &mut copy)?;
        }
        Ok(())
    }
}

fn cache_key(
    spec: &SourceSpec,
    toolchain: &Toolchain,
    library_toolchains: &[Arc<Toolchain>],
    sandbox: &Sandbox,
) -> Result<Key, BuildError> {
    let language = &toolchain.language;
    let mut key = Key::builder().key(toolchain.fingerprint);
    key = key.value((&spec.compile_units, sandbox.level()));
    key = key.value((&spec.libraries, &spec.flags, &spec.edition));
    for toolchain in library_toolchains {
        key = key.key(toolchain.fingerprint);
    }
    for file in &spec.files {
        let content = Key::of_data(&file.data).map_err(BuildError::internal)?;
        key = key.value(&file.name).key(content);
        if !language.header_extensions.is_empty() {
            let code = file
                .data
                .head(MAX_SCANNED_BYTES)
                .map_err(BuildError::internal)?;
            let code = String::from_utf8_lossy(&code);
            key = key.key(toolchain.headers_fingerprint(&included_paths(&code, &language.lexical)));
        }
    }
    Ok(key.finish())
}
