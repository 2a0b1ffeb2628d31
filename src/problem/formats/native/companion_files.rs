//! Reads the files that lie beside a test's input: what the program is given, and what it must do
//! besides printing the answer.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::{Data, Source, SourceFile};
use crate::problem::Test;
use crate::problem::reader::listing::{FolderEntry, walk};
use crate::text::read_text;

#[derive(Clone, Copy, PartialEq)]
pub enum Companion {
    Args,
    Command,
    Files,
    Status,
    Stderr,
    ExpectedFiles,
}

impl Companion {
    pub fn of(entry: &FolderEntry) -> Option<Self> {
        Some(match (entry.extension().as_str(), entry.is_folder) {
            ("args", false) => Self::Args,
            ("cmd", false) if !is_windows_script(&entry.path) => Self::Command,
            ("files", true) => Self::Files,
            ("status", false) => Self::Status,
            ("stderr", false) => Self::Stderr,
            ("expected-files", true) => Self::ExpectedFiles,
            _ => return None,
        })
    }

    /// Whether a test that has this file needs no input.
    pub fn replaces_input(self) -> bool {
        matches!(self, Self::Args | Self::Command | Self::Files)
    }

    /// Adds `entry`, a file of this kind, to its test.
    pub fn add_to(self, test: &mut Test, entry: &FolderEntry) -> Result<()> {
        let (path, shown) = (&entry.path, entry.path.display());
        match self {
            Self::Args => {
                test.args = shlex::split(&read_text(path)?)
                    .with_context(|| format!("{shown}: a quote is not closed"))?;
            }
            Self::Command => {
                let command = read_text(path)?.trim().to_owned();
                ensure!(!command.is_empty(), "{shown} is empty; write a command");
                test.command = Some(command);
            }
            Self::Files => {
                let mut combined = Source::new("", std::mem::take(&mut test.files));
                combined.overlay(&Source::read_following_links(path)?.files);
                test.files = combined.files;
            }
            Self::Status => {
                test.effects.status = Some(Data::file(path));
                test.skips_validation |= !matches!(test.effects.exit_status(), Ok(Some(0)));
            }
            Self::Stderr => test.effects.stderr = Some(Data::file(path)),
            Self::ExpectedFiles => test.effects.files = expected_files(path)?,
        }
        Ok(())
    }
}

/// `.cmd` is also the extension of Windows scripts, such as a setter's own for running the tests.
fn is_windows_script(path: &Path) -> bool {
    read_text(path).is_ok_and(|text| text.trim_start().to_lowercase().starts_with("@echo"))
}

/// What an operating system has left in the folder is not expected of a program.
fn expected_files(folder: &Path) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for entry in walk(folder, &|_| true)? {
        files.push(SourceFile {
            name: entry.path.strip_prefix(folder)?.into(),
            data: Data::file(&entry.path),
        });
    }
    ensure!(
        !files.is_empty(),
        "{} is empty; put in it each file that the program must write, which `grader regen` can \
         then fill",
        folder.display()
    );
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}
