//! The files of one program before it is built: a submission, a reference, a checker or a generator.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Data;

const MAX_FILES: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// What to call it in messages: the file or folder as its owner knows it.
    pub label: String,
    /// All that the compiler may see. Nothing else is visible to it.
    pub files: Vec<SourceFile>,
    /// A language id, where the extensions do not decide. `script` is a folder with `build` or `run`.
    pub language: Option<String>,
    /// The name of the file to start at, where `main.*` or the one entry point does not decide.
    pub entry: Option<PathBuf>,
    /// The entry is the setter's, so another file with a `main` is no rival program to be left out.
    pub has_driver: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceFile {
    /// The relative path under which the compiler sees it.
    pub name: PathBuf,
    pub data: Data,
}

impl SourceFile {
    /// The file at `path`, under its own name.
    pub fn at(path: &Path) -> Self {
        Self {
            name: path.file_name().unwrap_or_default().into(),
            data: Data::File(path.into()),
        }
    }
}

impl Source {
    pub fn new(label: impl Into<String>, files: Vec<SourceFile>) -> Self {
        Self {
            label: label.into(),
            files,
            language: None,
            entry: None,
            has_driver: false,
        }
    }

    /// A file or a whole folder, hidden files aside. It follows links, so it is for a setter's programs only.
    pub fn trusted(path: &Path) -> io::Result<Self> {
        let label = path.display().to_string();
        if !path.is_dir() {
            return Ok(Self::new(label, vec![SourceFile::at(path)]));
        }
        let entries = WalkDir::new(path)
            .follow_links(true)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        let mut files = Vec::new();
        for entry in
            entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            let entry = entry.map_err(io::Error::other)?;
            if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(path))
            {
                files.push(SourceFile {
                    name: name.into(),
                    data: Data::File(entry.path().into()),
                });
            }
            if files.len() > MAX_FILES {
                let cause = format!(
                    "{label} holds over {MAX_FILES} files; keep only the program's sources there"
                );
                return Err(io::Error::other(cause));
            }
        }
        Ok(Self::new(label, files))
    }

    /// Adds files, each in place of any that has its name.
    pub fn overlay(&mut self, files: &[SourceFile]) {
        self.files
            .retain(|own| files.iter().all(|file| file.name != own.name));
        self.files.extend_from_slice(files);
    }
}

/// The setter's files that are built together with a solution.
#[derive(Clone, Debug)]
pub struct Include {
    /// The language id that it is for. One with none serves every language that has no include of its own.
    pub language: Option<String>,
    /// They replace the submission's files of the same names.
    pub files: Vec<SourceFile>,
    /// The included file at which the program starts, if it is a driver.
    pub entry: Option<PathBuf>,
    /// The name that a submission of one file must have for the driver to find it.
    pub submission_name: Option<PathBuf>,
}
