//! A built program, ready to be run in the sandbox.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plan::BuildPlan;
use crate::cache::Key;
use crate::language::{Placeholders, Toolchain};
use crate::model::{Limits, SourceFile};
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
        Self {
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
        let folder_prefix = format!("{}/", self.folder.path.display());
        let text = escape_invalid(stderr).replace(&folder_prefix, "");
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
