//! The record of the files that `regen` has generated, which lets it remove those and no others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::write_atomically;
use crate::judge::open_answer;
use crate::model::Data;
use crate::problem::Problem;
use crate::text::read_text;

const PATH: &str = "tests/.generated";
const HEADER: &str =
    "# The files that `grader regen` has generated. Keep this file with the tests.\n";

/// The digest of each file as it was written, by its path in the problem's folder.
#[derive(Default, PartialEq)]
pub struct Manifest(BTreeMap<PathBuf, String>);

impl Manifest {
    pub fn exists(problem: &Problem) -> bool {
        problem.package.writable && problem.package.folder.join(PATH).exists()
    }

    pub fn read(problem: &Problem) -> Result<Self> {
        if !Self::exists(problem) {
            return Ok(Self::default());
        }
        let text = read_text(&problem.package.folder.join(PATH))?;
        let entries = text.lines().filter(|line| !line.starts_with('#'));
        let entries = entries.filter_map(|line| line.split_once(' '));
        Ok(Self(
            entries
                .map(|(digest, name)| (name.into(), digest.into()))
                .collect(),
        ))
    }

    pub fn lists(&self, problem: &Problem, path: &Path) -> bool {
        self.0.contains_key(name_of(problem, path))
    }

    /// Whether `file` is listed, and nobody has changed it since it was generated.
    pub fn is_unchanged(&self, problem: &Problem, file: &Data) -> bool {
        let recorded = file
            .path()
            .and_then(|own| self.0.get(name_of(problem, own)));
        recorded.is_some_and(|recorded| digest(problem, file).is_ok_and(|own| own == *recorded))
    }

    /// Its own records, and those of `new` for other files.
    pub fn extended_by(&self, new: &Self) -> Self {
        let mut records = new.0.clone();
        records.extend(self.0.clone());
        Self(records)
    }

    pub fn record(&mut self, problem: &Problem, path: &Path, contents: &Data) -> Result<()> {
        self.0
            .insert(name_of(problem, path).into(), digest(problem, contents)?);
        Ok(())
    }

    /// Takes over the record of a file that is not written anew, if `old` has one.
    pub fn keep(&mut self, problem: &Problem, path: &Path, old: &Self) {
        let name = name_of(problem, path);
        if let Some(digest) = old.0.get(name) {
            self.0.entry(name.into()).or_insert(digest.clone());
        }
    }

    /// An empty one is written too, since it shows that every input is hand-written.
    pub fn write(&self, problem: &Problem) -> Result<()> {
        write_atomically(&problem.package.folder.join(PATH), |out| {
            out.write_all(HEADER.as_bytes())?;
            self.0
                .iter()
                .try_for_each(|(name, digest)| writeln!(out, "{digest} {}", name.display()))
        })
    }
}

fn name_of<'a>(problem: &Problem, path: &'a Path) -> &'a Path {
    path.strip_prefix(&problem.package.folder).unwrap_or(path)
}

/// It does not change when version control converts the line ends.
fn digest(problem: &Problem, data: &Data) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(open_answer(problem, data)?)?;
    Ok(hasher.finalize().to_hex()[..16].into())
}
