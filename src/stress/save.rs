//! Keeps a found input as a new test.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::bench::{Bench, Sample};
use crate::files::write_atomically;
use crate::model::Data;
use crate::problem::Problem;

pub fn ensure_writable(problem: &Problem) -> Result<()> {
    let (name, format) = (&problem.name, problem.package.format);
    ensure!(
        problem.package.writable,
        "--save cannot add tests to {name} ({format} format); it needs a folder with tests/NAME.in"
    );
    Ok(())
}

impl Bench<'_> {
    /// As `tests/GROUP/N.in`, with the first free number. Returns the input's path, or that of a test that has it.
    pub fn save(&self, sample: &Sample, group: &str) -> Result<PathBuf> {
        let (problem, input) = (self.problem(), self.bytes_of(&sample.input)?);
        let twins = problem
            .tests
            .iter()
            .filter(|test| test.args == sample.test.args && test.files == sample.test.files);
        let is_same = |data: &&Data| {
            data.size().is_ok_and(|size| size <= 4 * sample.size() + 8)
                && self.bytes_of(data).is_ok_and(|it| it == input)
        };
        if let Some(path) = twins
            .filter_map(|test| test.input.as_ref())
            .find(is_same)
            .and_then(Data::path)
        {
            return Ok(path.into());
        }
        let is_free = |name: &String| {
            let stem = problem.package.folder.join("tests").join(name);
            problem.tests.iter().all(|test| *test.name != **name)
                && ["in", "out", "ans", "args", "files"]
                    .iter()
                    .all(|it| stem.with_extension(it).symlink_metadata().is_err())
        };
        let name = (1_u32..)
            .map(|number| format!("{group}/{number}"))
            .find(is_free)
            .unwrap_or_default();
        let stem = problem.package.folder.join("tests").join(name);
        for file in sample
            .test
            .files
            .iter()
            .filter(|file| !problem.authoring.test_defaults.files.contains(file))
        {
            copy(&file.data, &stem.with_extension("files").join(&file.name))?;
        }
        if !sample.test.args.is_empty() {
            let line = shlex::try_join(sample.test.args.iter().map(String::as_str))? + "\n";
            copy(&line.into_bytes().into(), &stem.with_extension("args"))?;
        }
        sample
            .answer
            .iter()
            .try_for_each(|answer| copy(answer, &stem.with_extension("out")))?;
        // Last, since it is the input that makes a test.
        let path = stem.with_extension("in");
        copy(&input.into(), &path).map(|()| path)
    }
}

fn copy(data: &Data, to: &Path) -> Result<()> {
    write_atomically(to, |out| io::copy(&mut data.open()?, out).map(drop))
}
