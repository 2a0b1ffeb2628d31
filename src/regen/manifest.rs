//! The record of the files that `regen` has generated, which lets it remove those and no others.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::write_atomically;
use crate::judge::open_answer;
use crate::model::Data;
use crate::problem::{Problem, Test};
use crate::text::read_text;

const PATH: &str = "tests/.generated";
const HEADER: &str =
    "# The files that `grader regen` has generated. Keep this file with the tests.\n";

/// The digest of each file as it was written, by its path in the problem's folder.
#[derive(Default, PartialEq)]
pub struct Manifest(BTreeMap<PathBuf, String>);

impl Manifest {
    pub fn read(problem: &Problem) -> Result<Self> {
        let path = problem.package.folder.join(PATH);
        if !problem.package.writable || !path.exists() {
            return Ok(Self::default());
        }
        let text = read_text(&path)?;
        let entries = text.lines().filter(|line| !line.starts_with('#'));
        let entries = entries.filter_map(|line| line.split_once(' '));
        Ok(Self(
            entries
                .map(|(digest, name)| (name.into(), digest.into()))
                .collect(),
        ))
    }

    /// The files to remove of a test that was generated, and that no entry names now. A file that
    /// someone has changed since is theirs, and so is the answer to such an input.
    pub fn stale_files(&self, problem: &Problem, test: &Test) -> Vec<PathBuf> {
        if problem.authoring.generated_tests.contains(&*test.name) {
            return Vec::new();
        }
        let as_written = |data: &Option<Data>| {
            let (data, path) = data.as_ref().and_then(|own| Some((own, own.path()?)))?;
            let recorded = self.0.get(name_of(problem, path))?;
            (*recorded == digest(problem, data).ok()?).then(|| path.to_path_buf())
        };
        match as_written(&test.input) {
            Some(input) => [input]
                .into_iter()
                .chain(as_written(&test.answer))
                .collect(),
            None => Vec::new(),
        }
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

    pub fn write(&self, problem: &Problem) -> Result<()> {
        let path = problem.package.folder.join(PATH);
        if self.0.is_empty() {
            return fs::remove_file(&path)
                .with_context(|| format!("cannot remove {}", path.display()));
        }
        write_atomically(&path, |out| {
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
