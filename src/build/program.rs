//! A built program, ready to be run in the sandbox.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::error::BuildError;
use super::plan::BuildPlan;
use crate::cache::Key;
use crate::language::{Placeholders, Toolchain};
use crate::model::{Data, Fingerprint, Limits, SourceFile};
use crate::sandbox::{Access, Input, Job, Output, Scratch, clear_folder};
use crate::submission::Renames;
use crate::text::escape_invalid;

#[derive(Clone)]
pub struct Program {
    pub toolchain: Arc<Toolchain>,
    /// Programs with equal keys behave alike.
    pub key: Key,
    /// The names that the author gave to the source files.
    pub source_names: Vec<String>,
    /// The text of the file that holds the entry point.
    pub entry_source: Option<Data>,
    /// The author's files that each run on a test is given.
    pub data_files: Arc<[SourceFile]>,
    folder: Arc<ProgramFolder>,
    access: Arc<Access>,
    entry_point: PathBuf,
    main_class: String,
    renames: Renames,
}

impl Program {
    pub(super) fn new(plan: &BuildPlan, folder: Arc<ProgramFolder>) -> Self {
        let mut readable = plan.toolchain.readable.clone();
        readable.push(folder.path.clone());
        let original_name = |file: &SourceFile| {
            let name = file.name.file_name().unwrap_or_default();
            plan.spec.renames.undo_in(&name.to_string_lossy())
        };
        let mut files = plan.spec.files.iter();
        let entry = files.find(|file| file.name == plan.spec.entry_point);
        Self {
            entry_source: entry.map(|file| file.data.clone()),
            data_files: Arc::default(),
            toolchain: Arc::clone(&plan.toolchain),
            key: plan.key,
            source_names: plan.spec.files.iter().map(original_name).collect(),
            folder,
            access: Arc::new(Access { readable }),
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
        let mut readable = self.access.readable.clone();
        readable.retain(|path| *path != self.folder.path);
        readable.push(folder.path.clone());
        Ok(Self {
            folder: Arc::new(folder),
            access: Arc::new(Access { readable }),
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
        let values = Placeholders {
            folder: &self.folder.path,
            main: &self.entry_point,
            sources: std::slice::from_ref(&self.entry_point),
            class: &self.main_class,
            memory: limits.memory,
        };
        let mut command = values.fill(&self.toolchain.language.run);
        command.extend(args.iter().map(Into::into));
        Job {
            command,
            environment: self.toolchain.environment(&values, working_folder),
            access: &self.access,
            limits,
            wall_time: limits.wall_time(),
            input,
            output,
        }
    }

    /// The program's standard error as text, with its files named as the author named them.
    pub fn readable_errors(&self, stderr: &[u8]) -> String {
        let (stderr, folder) = (escape_invalid(stderr), self.folder.path.to_string_lossy());
        let mut pieces = stderr.split(&*folder);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            // The folder of one run has the same path with a suffix.
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
            match rest.strip_prefix('/') {
                Some(rest) => text += rest,
                None => text.extend([&*folder, piece]),
            }
        }
        self.renames.undo_in(&text)
    }
}

/// The folder that holds a built program. It is removed when it is dropped.
pub(super) struct ProgramFolder {
    path: PathBuf,
}

impl ProgramFolder {
    pub fn new(scratch: &Scratch) -> io::Result<Self> {
        scratch.fresh_folder("program").map(|path| Self { path })
    }

    /// An empty folder next to this one. A working folder has one run at a time, so its name makes
    /// the new one unique.
    fn for_run_in(&self, working_folder: &Path) -> io::Result<Self> {
        let mut path = self.path.clone().into_os_string();
        path.push("-");
        path.push(working_folder.file_name().unwrap_or_default());
        fs::create_dir(&path).map(|()| Self { path: path.into() })
    }

    /// Adds the file `original` as `name`, unless another file is in the way.
    fn link(&self, original: &Path, name: &Path) -> io::Result<()> {
        let link = |path: PathBuf| match fs::hard_link(original, &path) {
            // Some file systems have no hard links.
            Err(_) if !path.exists() => fs::copy(original, path).map(drop),
            linked => linked,
        };
        let is_taken = |error: &io::Error| {
            matches!(
                error.kind(),
                ErrorKind::AlreadyExists | ErrorKind::NotADirectory
            )
        };
        match self.path_for(name).and_then(link) {
            Err(error) if is_taken(&error) => Ok(()),
            linked => linked,
        }
    }

    /// Creates the parent folders of the file `name`, and returns its path.
    pub fn path_for(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.path)).map(|()| path)
    }

    /// Writes the folder as a tar archive, the form in which the cache stores it.
    pub fn pack(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut archive = tar::Builder::new(out);
        archive.append_dir_all(".", &self.path)?;
        archive.finish()
    }

    pub fn unpack(&self, archive: impl Read) -> io::Result<()> {
        tar::Archive::new(io::BufReader::with_capacity(1 << 16, archive)).unpack(&self.path)
    }
}

impl Drop for ProgramFolder {
    fn drop(&mut self) {
        let _ = clear_folder(&self.path).and_then(|()| fs::remove_dir(&self.path));
    }
}
