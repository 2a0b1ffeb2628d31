//! A built program, ready to be run in the sandbox.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BuildPlan;
use crate::cache::Key;
use crate::language::{Placeholders, Toolchain};
use crate::model::Limits;
use crate::sandbox::{Access, Input, Job, Output, Scratch, clear_folder};
use crate::text::escape_invalid;

#[derive(Clone)]
pub struct Program {
    pub toolchain: Arc<Toolchain>,
    /// Equal for programs that behave alike.
    pub key: Key,
    /// Its sources' names, as their owner knows them.
    pub source_names: Vec<String>,
    files: Arc<Files>,
    access: Arc<Access>,
    main: PathBuf,
    class: String,
    renamed: Vec<(String, String)>,
}

impl Program {
    pub(super) fn new(blueprint: &BuildPlan, files: Arc<Files>) -> Self {
        let mut readable = blueprint.toolchain.readable.clone();
        readable.push(files.folder.clone());
        let own_name = |name: &PathBuf| {
            blueprint.restore_names(&name.file_name().unwrap_or_default().to_string_lossy())
        };
        Self {
            toolchain: Arc::clone(&blueprint.toolchain),
            key: blueprint.key,
            source_names: blueprint
                .files
                .iter()
                .map(|file| own_name(&file.name))
                .collect(),
            files,
            access: Arc::new(Access { readable }),
            main: blueprint.main.clone(),
            class: blueprint.class.clone(),
            renamed: blueprint.renamed.clone(),
        }
    }

    /// `folder` is the working folder of the runner that will start it.
    pub fn job<'a>(
        &'a self,
        folder: &Path,
        args: &[String],
        limits: Limits,
        input: Input<'a>,
        output: Output<'a>,
    ) -> Job<'a> {
        let sources = std::slice::from_ref(&self.main);
        let values = Placeholders {
            folder: &self.files.folder,
            main: &self.main,
            sources,
            class: &self.class,
            memory: limits.memory,
        };
        let mut command = values.fill(&self.toolchain.language.run);
        command.extend(args.iter().map(Into::into));
        let environment = self.toolchain.environment(&values, folder);
        Job {
            command,
            environment,
            access: &self.access,
            limits,
            wall_time: limits.wall_time(),
            input,
            output,
        }
    }

    /// Its standard error as text, naming its files as their owner does.
    pub fn readable_errors(&self, stderr: &[u8]) -> String {
        let text = escape_invalid(stderr).replace(&format!("{}/", self.files.folder.display()), "");
        super::blueprint::restore_names(&self.renamed, &text)
    }
}

/// A program's folder, removed when its last user is done.
pub(super) struct Files {
    pub folder: PathBuf,
}

impl Files {
    pub fn new(scratch: &Scratch) -> io::Result<Self> {
        Ok(Self {
            folder: scratch.fresh_folder("program")?,
        })
    }

    pub fn place(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map(|()| path)
    }

    pub fn pack(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut archive = tar::Builder::new(out);
        archive.append_dir_all(".", &self.folder)?;
        archive.finish()
    }

    pub fn unpack(&self, archive: impl Read) -> io::Result<()> {
        tar::Archive::new(io::BufReader::with_capacity(1 << 16, archive)).unpack(&self.folder)
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        let _ = clear_folder(&self.folder).and_then(|()| fs::remove_dir(&self.folder));
    }
}
