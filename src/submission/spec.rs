//! `ProgramSpec`: all that `build` needs to know about a program, with nothing left to guess.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::renames::Renames;
use crate::model::{ProjectCommands, SourceFile};

pub enum ProgramSpec {
    Sources(SourceSpec),
    Executable(ExecutableSpec),
    /// A folder with a `run` script, and perhaps a `build` script that makes it, with the usual
    /// tools that these may call.
    BuildScripts(Vec<SourceFile>, BTreeSet<String>),
    /// Files that the teacher's command builds. They have no entry point and no compile units.
    Project(SourceSpec, ProjectSpec),
    /// The second program is built if the compiler rejects the first.
    WithFallback(Box<Self>, Box<Self>),
}

/// A program that is built and run with the commands of a language.
#[derive(Clone, Default)]
pub struct SourceSpec {
    /// The id of the language, which is installed.
    pub language: String,
    /// All files that the compiler may see.
    pub files: Vec<SourceFile>,
    pub entry_point: PathBuf,
    /// The files that the compiler is given, with the entry point first.
    pub compile_units: Vec<PathBuf>,
    /// The class at which the JVM starts. It is empty in other languages.
    pub main_class: String,
    pub renames: Renames,
    /// What is compiled first, in this order.
    pub libraries: Vec<Library>,
    /// Words that are added to the compile command, such as those that link `libraries`.
    pub flags: Vec<String>,
    /// The edition of Rust, if the program names one.
    pub edition: Option<String>,
}

/// A part of a program that needs a compiler run of its own, such as a C source of a C++ program.
#[derive(Clone, Debug)]
pub struct Library {
    /// The id of the language whose compile command builds it.
    pub language: String,
    pub source: PathBuf,
    /// The file that takes the place of `{executable}`.
    pub output: String,
    /// Words that are added to the compile command.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct ProjectSpec {
    pub commands: ProjectCommands,
    /// The empty folders to make before the build.
    pub folders: Vec<PathBuf>,
    /// The usual tools that its build files may call.
    pub programs: BTreeSet<String>,
    /// Multiplies the build's time limits.
    pub time_factor: u32,
    /// Gives its jars the same date in every build. Java ignores a class-data archive that was made
    /// from jars of another date.
    pub has_fixed_jar_dates: bool,
}

impl ProjectSpec {
    pub fn of(commands: ProjectCommands) -> Self {
        Self {
            commands,
            folders: Vec::new(),
            programs: BTreeSet::new(),
            time_factor: 1,
            has_fixed_jar_dates: false,
        }
    }
}

/// A binary or a `#!` script, with the files beside it.
pub struct ExecutableSpec {
    pub files: Vec<SourceFile>,
    pub entry_point: PathBuf,
    /// The interpreter in a script's `#!` line: a path, or a bare name for `env` to look up.
    pub interpreter: Option<String>,
}

impl SourceSpec {
    /// A program whose only compile unit is its entry point.
    pub fn single(language: &str, files: Vec<SourceFile>, entry_point: PathBuf) -> Self {
        Self {
            language: language.into(),
            files,
            compile_units: vec![entry_point.clone()],
            entry_point,
            ..Self::default()
        }
    }

    pub fn file(&self, name: &Path) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.name == name)
    }

    /// The files called `name` in the entry point's folder and in those above it, nearest first.
    pub fn files_above_entry(&self, name: &str) -> impl Iterator<Item = &SourceFile> {
        let folders = self.entry_point.ancestors().skip(1);
        folders.filter_map(move |folder| self.file(&folder.join(name)))
    }
}
