//! A built program, ready to be run in the sandbox.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use walkdir::WalkDir;

use super::error::BuildError;
use super::plan::BuildPlan;
use super::program_folder::ProgramFolder;
use super::quick_start::quick_start_of;
use crate::cache::Key;
use crate::language::{Placeholders, QuickStartKind, ShellValues, Toolchain};
use crate::model::{Data, Fingerprint, Limits, ProjectCommands, SourceFile};
use crate::sandbox::{Access, Input, Job, Output, QuickStart};
use crate::submission::Renames;
use crate::text::escape_invalid;

type LazyPart = Arc<OnceLock<Result<Program, BuildError>>>;

#[derive(Clone)]
pub struct Program {
    pub toolchain: Arc<Toolchain>,
    /// Programs with equal keys behave alike.
    pub key: Key,
    /// The key of the plan, or of the fallback, that was built.
    pub plan_key: Key,
    /// The names that the author gave to the source files.
    pub source_names: Vec<String>,
    /// The text of the file that holds the entry point.
    pub entry_source: Option<Data>,
    /// The author's files that each run on a test is given.
    pub data_files: Arc<[SourceFile]>,
    /// The files that it was built from, under the names that their author gave them.
    pub sources: Arc<[SourceFile]>,
    pub project: Option<ProjectCommands>,
    /// See [`BuildPlan::library`].
    pub library_plan: Option<Arc<BuildPlan>>,
    /// The programs that were built from this one, by the index of a file of unit tests.
    parts: Arc<Mutex<HashMap<Option<usize>, LazyPart>>>,
    pub(super) added_flags: Option<Vec<String>>,
    /// A `sh` command that runs in its place, in a working folder that holds a copy of it.
    pub(super) shell_command: Option<String>,
    pub(super) folder: Arc<ProgramFolder>,
    /// The folder to which the wrappers in `folder` point, if it has any.
    pub(super) wrapped_folder: Option<Arc<ProgramFolder>>,
    pub(super) access: Arc<Access>,
    quick_start: Option<Arc<QuickStart>>,
    entry_point: PathBuf,
    main_class: String,
    pub(super) renames: Renames,
}

impl Program {
    pub(super) fn new(plan: &BuildPlan, folder: Arc<ProgramFolder>) -> Self {
        let mut readable = plan.toolchain.readable.clone();
        readable.push(folder.path.clone());
        let original_name = |file: &SourceFile| {
            let name = file.name.file_name().unwrap_or_default();
            plan.spec.renames.undo_in(&name.to_string_lossy())
        };
        let names = plan.spec.files.iter().map(original_name);
        let mut files = plan.spec.files.iter();
        let entry = files.find(|file| file.name == plan.spec.entry_point);
        let language = &plan.toolchain.language;
        Self {
            quick_start: quick_start_of(language, &language.run, entry.map(|file| &file.data)),
            entry_source: entry.map(|file| file.data.clone()),
            data_files: Arc::default(),
            toolchain: Arc::clone(&plan.toolchain),
            key: plan.key,
            plan_key: plan.key,
            sources: plan.sources().collect(),
            project: plan.project.as_ref().map(|own| own.commands.clone()),
            library_plan: plan.library.clone(),
            parts: Arc::default(),
            added_flags: plan.added_flags.clone(),
            shell_command: None,
            wrapped_folder: None,
            source_names: names.chain(plan.spec.renames.notebook_names()).collect(),
            folder,
            access: Arc::new(Access::to(readable)),
            entry_point: plan.spec.entry_point.clone(),
            main_class: plan.spec.main_class.clone(),
            renames: plan.spec.renames.clone(),
        }
    }

    /// The same build with these data files. Fails if one cannot be read.
    pub fn with_data(mut self, files: Vec<SourceFile>) -> Result<Self, BuildError> {
        if !files.is_empty() {
            let contents = Fingerprint::of(&files).map_err(BuildError::internal)?;
            self.key = Key::builder().key(self.key).value(contents).finish();
            self.data_files = files.into();
        }
        Ok(self)
    }

    /// The program in a folder of its own for one run, which also has these files of
    /// `working_folder`: the test's, which are `given`, and the author's `own`. Neither replaces a
    /// part of the program. All are hard links, so that nothing is copied.
    pub fn beside(
        &self,
        working_folder: &Path,
        given: &[PathBuf],
        own: &[PathBuf],
    ) -> io::Result<Self> {
        let folder = self.folder.for_run_in(working_folder)?;
        for entry in WalkDir::new(&self.folder.path) {
            let entry = entry?;
            let name = entry.path().strip_prefix(&self.folder.path);
            let name = name.map_err(io::Error::other)?;
            let is_data = self.data_files.iter().any(|file| file.name == name);
            if entry.file_type().is_file() && !is_data {
                folder.link(entry.path(), name)?;
            }
        }
        let entry_folder = self.entry_point.parent().unwrap_or(Path::new(""));
        for name in given {
            folder.link(&working_folder.join(name), &entry_folder.join(name))?;
        }
        for name in given.iter().chain(own) {
            folder.link(&working_folder.join(name), name)?;
        }
        let mut access = Access::clone(&self.access);
        access.readable.retain(|path| *path != self.folder.path);
        access.readable.push(folder.path.clone());
        Ok(Self {
            folder: Arc::new(folder),
            access: Arc::new(access),
            ..self.clone()
        })
    }

    /// Describes one run of the program. `working_folder` belongs to the runner that will start it.
    pub fn job<'a>(
        &'a self,
        working_folder: &Path,
        args: &[String],
        limits: Limits,
        input: Input<'a>,
        output: Output<'a>,
    ) -> Job<'a> {
        let values = self.placeholders(limits);
        let mut command = match &self.shell_command {
            Some(line) => Vec::from(["/bin/sh", "-c", line, "sh"].map(OsString::from)),
            None => values.fill(&self.toolchain.language.run),
        };
        command.extend(args.iter().map(Into::into));
        Job {
            command,
            environment: self.toolchain.environment(&values, working_folder),
            access: &self.access,
            limits,
            wall_time: limits.wall_time(),
            input,
            output,
            quick_start: (self.quick_start.clone()).filter(|_| self.shell_command.is_none()),
        }
    }

    /// Whether it was built with flags for a check.
    pub fn has_added_flags(&self) -> bool {
        self.added_flags.is_some()
    }

    /// Whether a run of it, or of its unit tests, may have a quick start.
    pub fn may_be_forked(&self) -> bool {
        self.toolchain.language.quick_start == Some(QuickStartKind::ForkServer)
    }

    /// The same program, of which each run starts an interpreter of its own.
    pub fn without_quick_start(&self) -> Self {
        let mut copy = self.clone();
        copy.quick_start = None;
        Arc::make_mut(&mut copy.toolchain).language.quick_start = None;
        copy
    }

    /// The part with this index, which `build` makes on the first call. `None` stands for the library.
    pub fn part(
        &self,
        index: Option<usize>,
        build: impl FnOnce() -> Result<Self, BuildError>,
    ) -> Result<Self, BuildError> {
        let slot = Arc::clone(self.parts.lock().entry(index).or_default());
        slot.get_or_init(build).clone()
    }

    /// Where a file of this name is in its folder.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.path.join(name)
    }

    /// All that is in its folder. The files last as long as the program does.
    pub fn built_files(&self) -> Result<Vec<SourceFile>, BuildError> {
        let mut files = Vec::new();
        for entry in WalkDir::new(&self.folder.path) {
            let entry = entry.map_err(BuildError::internal)?;
            if let (true, Ok(name)) = (
                entry.file_type().is_file(),
                entry.path().strip_prefix(&self.folder.path),
            ) {
                let data = Data::file(entry.path());
                files.push(SourceFile {
                    name: name.into(),
                    data,
                });
            }
        }
        Ok(files)
    }

    /// `values` with the placeholders for the sizes that fit in the memory limit.
    pub fn with_memory_sizes(&self, values: ShellValues, limits: Limits) -> ShellValues {
        let sizes = self.placeholders(limits);
        ["memory_mib", "heap_mib", "stack_mib", "stack_kib"]
            .into_iter()
            .fold(values, |values, name| {
                values.with(
                    name,
                    sizes.value(name).unwrap_or_default().to_string_lossy(),
                )
            })
    }

    /// Whether `name` is only the name under which the build saw one of its sources.
    pub(super) fn is_renamed(&self, name: &Path) -> bool {
        self.project.is_none() && self.renames.original_of(name).is_some()
    }

    pub(super) fn placeholders(&self, limits: Limits) -> Placeholders<'_> {
        Placeholders {
            folder: &self.folder.path,
            main: &self.entry_point,
            sources: std::slice::from_ref(&self.entry_point),
            class: &self.main_class,
            memory: limits.memory,
        }
    }

    /// The same program, with these variables in its environment and leave to read `path`.
    pub fn extended(&self, variables: &BTreeMap<String, String>, path: &Path) -> Self {
        let mut copy = self.clone();
        if !variables.is_empty() {
            let language = &mut Arc::make_mut(&mut copy.toolchain).language;
            language.environment.extend(variables.clone());
        }
        let mut access = Access::clone(&self.access);
        access.readable.push(path.into());
        copy.access = Arc::new(access);
        copy
    }

    /// The program's standard error as text, with its files named as the author named them.
    pub fn readable_errors(&self, stderr: &[u8]) -> String {
        self.renames
            .undo_in(&escape_invalid(&self.without_folder(stderr)))
    }

    /// Makes the paths of the program's own files relative, since its folder differs in each run.
    pub fn without_folder(&self, mut printed: &[u8]) -> Vec<u8> {
        let folder = self.folder.path.as_os_str().as_encoded_bytes();
        let mut kept = Vec::new();
        while let Some(start) = memchr::memmem::find(printed, folder) {
            kept.extend(&printed[..start]);
            printed = &printed[start + folder.len()..];
            // The folder of one run has the same path with a suffix.
            let is_suffix = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'-';
            match &printed[printed.iter().take_while(is_suffix).count()..] {
                [b'/', rest @ ..] => printed = rest,
                _ => kept.extend(folder),
            }
        }
        kept.extend(printed);
        kept
    }
}
