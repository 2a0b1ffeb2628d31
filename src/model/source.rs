//! The files of one program before it is built: a submission, or one of the setter's programs.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use walkdir::{DirEntry, WalkDir};

use super::{Data, MIB};

/// The most files that the folder of a setter's program may hold.
const MAX_FILES: usize = 2_000;
const MAX_SNAPSHOT_BYTES: u64 = 4 * MIB;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Source {
    /// Its name in messages: the file or folder as its owner knows it.
    #[serde(skip)]
    pub label: String,
    /// The compiler can see these files and no others.
    #[serde(serialize_with = "serialize_files")]
    pub files: Vec<SourceFile>,
    /// The files that the program finds when it runs, in its working folder and beside its source.
    #[serde(serialize_with = "serialize_files")]
    pub data_files: Vec<SourceFile>,
    /// Reports and the like, which only the command of a check sees.
    #[serde(serialize_with = "serialize_files")]
    pub documents: Vec<SourceFile>,
    /// The folders of a project that hold none of its `files`. Its build may expect them.
    pub folders: Vec<FolderName>,
    /// A language id, if the file extensions should not decide. `script` stands for a folder with
    /// a `build` or `run` script.
    pub language: Option<String>,
    /// The name of the file that holds the entry point, if that is already known.
    #[serde(serialize_with = "serialize_path")]
    pub entry: Option<PathBuf>,
    /// The entry point is in the setter's driver, so no file is left out for having its own `main`.
    pub has_driver: bool,
    /// The tests are not in UTF-8, so a compiler that takes any bytes gets the source unconverted.
    pub keeps_encoding: bool,
    /// It supplies the answers, and so may be in any language.
    pub is_reference: bool,
    /// Words that its package adds to the compile command.
    pub flags: Vec<String>,
    /// It is no program, but the outputs for an output-only problem, each named after its test.
    pub holds_outputs: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct FolderName(#[serde(serialize_with = "serialize_path")] pub PathBuf);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct SourceFile {
    /// The relative path under which the compiler sees it.
    #[serde(serialize_with = "serialize_path")]
    pub name: PathBuf,
    pub data: Data,
}

/// The setter's files that are built together with a solution.
#[derive(Clone, Debug, Serialize)]
pub struct Include {
    /// The id of the language that it is for. With none, it serves every language that has no
    /// include of its own.
    pub language: Option<String>,
    /// They replace the submission's files of the same names.
    #[serde(serialize_with = "serialize_files")]
    pub files: Vec<SourceFile>,
    /// The included file that holds the entry point, if the include is a driver.
    #[serde(serialize_with = "serialize_path")]
    pub entry: Option<PathBuf>,
    /// The name that a submission of one file is given, so that the driver finds it.
    #[serde(serialize_with = "serialize_path")]
    pub submission_name: Option<PathBuf>,
}

impl SourceFile {
    /// The file at `path`, under its own name.
    pub fn at(path: &Path) -> Self {
        Self {
            name: path.file_name().unwrap_or_default().into(),
            data: Data::file(path),
        }
    }

    /// Whether a file of this `name` cannot exist beside this one: the names are equal, or one
    /// needs a folder where the other is a file.
    pub fn clashes_with(&self, name: &Path) -> bool {
        self.name.starts_with(name) || name.starts_with(&self.name)
    }
}

impl Source {
    pub fn new(label: impl Into<String>, files: Vec<SourceFile>) -> Self {
        Self {
            label: label.into(),
            files,
            data_files: Vec::new(),
            documents: Vec::new(),
            folders: Vec::new(),
            language: None,
            entry: None,
            has_driver: false,
            keeps_encoding: false,
            is_reference: false,
            flags: Vec::new(),
            holds_outputs: false,
        }
    }

    /// Reads a file, or a folder without its hidden files. It follows links, so use it only for a
    /// setter's programs.
    pub fn read_following_links(path: &Path) -> io::Result<Self> {
        let label = path.display().to_string();
        if !path.is_dir() {
            return Ok(Self::new(label, vec![SourceFile::at(path)]));
        }
        let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(path).follow_links(true).min_depth(1);
        let mut files = Vec::new();
        for entry in walk
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible)
        {
            let entry = entry.map_err(io::Error::other)?;
            if entry.file_type().is_file()
                && let Ok(name) = entry.path().strip_prefix(path)
            {
                let data = Data::file(entry.path());
                files.push(SourceFile {
                    name: name.into(),
                    data,
                });
            }
            if files.len() > MAX_FILES {
                return Err(io::Error::other(format!(
                    "{label} holds over {MAX_FILES} files; keep only the program's sources there"
                )));
            }
        }
        Ok(Self::new(label, files))
    }

    /// A copy with its files in memory, which later edits on disk do not affect. A file that is too
    /// large or cannot be read stays on disk, and whoever needs it gets the error.
    pub fn snapshot(&self) -> Self {
        let mut copy = self.clone();
        let mut room = MAX_SNAPSHOT_BYTES;
        for file in copy.files.iter_mut().chain(&mut copy.data_files) {
            if file.data.size().is_ok_and(|size| size <= room)
                && let Ok(bytes) = file.data.read()
            {
                room = room.saturating_sub(bytes.len() as u64);
                file.data = bytes.into();
            }
        }
        copy
    }

    /// Adds files, each in place of any that has its name.
    pub fn overlay(&mut self, files: &[SourceFile]) {
        self.files
            .retain(|own| files.iter().all(|file| file.name != own.name));
        self.files.extend_from_slice(files);
    }
}

/// Serializes files in order of name, because file systems list them in different orders.
pub fn serialize_files<S: Serializer>(files: &[SourceFile], out: S) -> Result<S::Ok, S::Error> {
    let mut sorted = Vec::from_iter(files);
    sorted.sort_by_key(|file| &file.name);
    sorted.serialize(out)
}

/// Serializes a path by its escaped form, because serde refuses one that is not UTF-8.
fn serialize_path<S: Serializer>(path: &impl Debug, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&format!("{path:?}"))
}
