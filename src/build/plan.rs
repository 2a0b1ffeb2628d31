//! A `BuildPlan`: a program's spec, the toolchain that builds it, and the cache key of the result.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::BuildError;
use super::executable_file::write_executable;
use super::interpreter::with_interpreter;
use crate::cache::Key;
use crate::language::{EXECUTABLE, Language, SCRIPT, Toolchain, Toolchains};
use crate::model::SourceFile;
use crate::sandbox::Sandbox;
use crate::submission::{ProgramSpec, ProjectSpec, SourceSpec};
use crate::syntax::included_paths;

/// What `--explain` adds to a language's `sanitizer_flags`.
const MORE_SANITIZER_FLAGS: [&str; 2] = ["-fsanitize=undefined", "-D_GLIBCXX_ASSERTIONS"];
/// Leak detection is off because it needs `ptrace`, which the sandbox forbids.
const ASAN_OPTIONS: &str =
    "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:malloc_context_size=2";

/// How much of a source is searched for the installed headers that it includes.
const MAX_SCANNED_BYTES: u64 = 16 << 10;

#[derive(Clone)]
pub struct BuildPlan {
    pub key: Key,
    pub toolchain: Arc<Toolchain>,
    /// What to build instead if the compiler rejects this program.
    pub fallback: Option<Box<BuildPlan>>,
    /// The same code as unit tests call it, if the problem has both those and other tests.
    pub library: Option<Arc<BuildPlan>>,
    /// How often the program is likely to run. It affects how it is linked, but not what it does.
    pub runs: usize,
    /// The program will not be needed again, so it is not stored in the cache.
    pub skips_cache: bool,
    /// Executables and scripts take this form too, since `language` lists them as languages.
    pub(super) spec: SourceSpec,
    pub(super) project: Option<ProjectSpec>,
    /// The flags that were added for a check. A project's compilers get them through wrappers.
    pub(super) added_flags: Option<Vec<String>>,
    /// The toolchain of each of the spec's libraries.
    pub(super) library_toolchains: Vec<Arc<Toolchain>>,
}

impl BuildPlan {
    /// The toolchain gets those of the `programs` that are installed, for the problem's commands.
    pub(super) fn new(
        spec: ProgramSpec,
        programs: &BTreeSet<String>,
        toolchains: &Toolchains,
        sandbox: &Sandbox,
    ) -> Result<Self, BuildError> {
        let (mut programs, mut project) = (programs.clone(), None);
        let (mut spec, interpreter) = match spec {
            ProgramSpec::Project(spec, own) => {
                programs.extend(own.programs.clone());
                project = Some(own);
                (spec, None)
            }
            ProgramSpec::Sources(spec) => (spec, None),
            ProgramSpec::Executable(spec) => {
                let sources = SourceSpec::single(EXECUTABLE, spec.files, spec.entry_point);
                (sources, spec.interpreter)
            }
            ProgramSpec::BuildScripts(files, tools) => {
                programs.extend(tools);
                (SourceSpec::single(SCRIPT, files, "run".into()), None)
            }
            ProgramSpec::WithFallback(first, fallback) => {
                let mut plan = Self::new(*first, &programs, toolchains, sandbox)?;
                if let Ok(fallback) = Self::new(*fallback, &programs, toolchains, sandbox) {
                    plan.add_fallback(fallback);
                }
                return Ok(plan);
            }
        };
        let mut toolchain = toolchains
            .get_with(&spec.language, &programs)
            .map_err(BuildError::Internal)?;
        if let Some(name) = interpreter {
            toolchain = with_interpreter(toolchain, &name, &programs, toolchains)
                .map_err(BuildError::Internal)?;
        }
        spec.files.sort_by(|a, b| a.name.cmp(&b.name));
        spec.renames.find_notebooks(&spec.files);
        let libraries = spec.libraries.iter();
        let found = libraries.map(|library| toolchains.get(&library.language));
        let library_toolchains = found
            .collect::<Result<Vec<_>, _>>()
            .map_err(BuildError::Internal)?;
        let key = cache_key(&spec, &toolchain, &library_toolchains, sandbox)?;
        Ok(Self {
            key: Key::builder().key(key).value(&project).finish(),
            project,
            added_flags: None,
            toolchain,
            fallback: None,
            library: None,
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
    pub fn sanitized(&self) -> Option<Self> {
        self.toolchain.language.sanitizer_flags.first()?;
        let more = MORE_SANITIZER_FLAGS.map(String::from);
        let mut plan = self.with_flags(&|language| [&language.sanitizer_flags, &more[..]].concat());
        let environment = &mut Arc::make_mut(&mut plan.toolchain).language.environment;
        environment.insert("ASAN_OPTIONS".into(), ASAN_OPTIONS.into());
        plan.fallback = self
            .fallback
            .as_ref()
            .and_then(|own| own.sanitized())
            .map(Box::new);
        Some(plan)
    }

    /// Gives this plan and its fallbacks the plan of the code for unit tests.
    pub fn set_library(&mut self, library: &Arc<Self>) {
        self.library = Some(Arc::clone(library));
        self.key = Key::builder().key(self.key).key(library.key).finish();
        if let Some(fallback) = &mut self.fallback {
            fallback.set_library(library);
        }
    }

    pub(super) fn has_build_step(&self) -> bool {
        match &self.project {
            Some(project) => project.commands.build.is_some() || !project.folders.is_empty(),
            None => !self.toolchain.language.compile.is_empty(),
        }
    }

    /// The plan with this key, among this one and its fallbacks.
    pub fn with_key(&self, key: Key) -> &Self {
        match &self.fallback {
            Some(fallback) if self.key != key => fallback.with_key(key),
            _ => self,
        }
    }

    /// The same program without a fallback, with more flags for the compiler of each language.
    pub fn with_flags(&self, flags_for: &dyn Fn(&Language) -> Vec<String>) -> Self {
        let mut plan = self.clone();
        let flags = flags_for(&self.toolchain.language);
        plan.library = self
            .library
            .as_ref()
            .map(|own| Arc::new(own.with_flags(flags_for)));
        if plan.project.is_none() {
            for toolchain in plan
                .library_toolchains
                .iter_mut()
                .chain([&mut plan.toolchain])
            {
                *toolchain = Arc::new(toolchain.with_flags(&flags_for(&toolchain.language)));
            }
        }
        plan.key = Key::builder().key(self.key).value(&flags).finish();
        (plan.added_flags, plan.fallback) = (Some(flags), None);
        plan
    }

    /// The files that the compiler may see, under the names that their author gave them.
    pub fn sources(&self) -> impl Iterator<Item = SourceFile> {
        self.spec.files.iter().map(|file| SourceFile {
            name: self.original_name(&file.name),
            data: file.data.clone(),
        })
    }

    /// The files at which the build starts, named as in [`Self::sources`]. A project has none.
    pub fn compile_units(&self) -> impl Iterator<Item = PathBuf> {
        let libraries = self.spec.libraries.iter().map(|library| &library.source);
        let units = self.spec.compile_units.iter().chain(libraries);
        units.map(|name| self.original_name(name))
    }

    /// Renames the files in a tool's message as [`Self::sources`] does.
    pub fn with_original_names(&self, message: &str) -> String {
        match self.project {
            Some(_) => message.into(),
            None => self.spec.renames.undo_in(message),
        }
    }

    /// See [`Renames::name_cells`](crate::submission::Renames::name_cells).
    pub fn name_cells(&self, message: &str) -> String {
        self.spec.renames.name_cells(message)
    }

    /// The file of a project keeps the name that its build needs.
    fn original_name(&self, name: &Path) -> PathBuf {
        let original = self.spec.renames.original_of(name);
        original
            .filter(|_| self.project.is_none())
            .unwrap_or(name)
            .into()
    }

    /// Copies each file to the path that `destination` gives for its name.
    pub(super) fn write_files(
        &self,
        mut destination: impl FnMut(&Path) -> io::Result<PathBuf>,
    ) -> io::Result<()> {
        for file in &self.spec.files {
            write_executable(&destination(&file.name)?, &mut file.data.open()?, None)?;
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
