//! Saves a found input as a new test of the problem, for `--save`.

use std::io;
use std::path::Path;

use anyhow::{Result, ensure};

use super::sample::Sample;
use crate::files::write_atomically;
use crate::judge::read_input;
use crate::model::Data;
use crate::problem::{Effects, Problem};

/// The extensions of all files that can belong to a test.
const TEST_EXTENSIONS: [&str; 9] = [
    "in",
    "out",
    "ans",
    "args",
    "cmd",
    "files",
    "status",
    "stderr",
    "expected-files",
];

pub fn ensure_writable(problem: &Problem) -> Result<()> {
    let (name, format) = (&problem.name, problem.package.format);
    ensure!(
        problem.package.writable,
        "--save cannot add tests to {name} ({format} format); it needs a folder with tests/NAME.in"
    );
    Ok(())
}

/// Writes `tests/GROUP/N.in` with the first free number, unless the problem already has this test.
/// Returns the path of the input, to show to the user.
pub fn save_as_test(problem: &Problem, sample: &Sample, group: &str) -> Result<String> {
    let input = read_input(problem, &sample.input)?;
    if let Some(path) = existing_test(problem, sample, &input) {
        return Ok(path.display().to_string());
    }
    let folder = problem.package.folder.join("tests");
    let is_free = |name: &String| {
        let exists = |extension| {
            folder
                .join(name)
                .with_extension(extension)
                .symlink_metadata()
                .is_ok()
        };
        problem.tests.iter().all(|test| *test.name != **name) && !TEST_EXTENSIONS.iter().any(exists)
    };
    let mut names = (1_u32..).map(|number| format!("{group}/{number}"));
    let stem = folder.join(names.find(is_free).unwrap_or_default());
    for file in &sample.test.files {
        if !problem.authoring.test_defaults.files.contains(file) {
            write(&file.data, &stem.with_extension("files").join(&file.name))?;
        }
    }
    if !sample.test.args.is_empty() {
        let line = shlex::try_join(sample.test.args.iter().map(String::as_str))? + "\n";
        write(&line.into_bytes().into(), &stem.with_extension("args"))?;
    }
    if let Some(command) = &sample.test.command {
        let line = format!("{command}\n");
        write(&line.into_bytes().into(), &stem.with_extension("cmd"))?;
    }
    let Effects {
        status,
        stderr,
        files,
    } = &sample.test.effects;
    for (extension, data) in [("status", status), ("stderr", stderr)] {
        if let Some(data) = data {
            write(data, &stem.with_extension(extension))?;
        }
    }
    for file in files {
        write(
            &file.data,
            &stem.with_extension("expected-files").join(&file.name),
        )?;
    }
    if let Some(answer) = &sample.answer {
        write(answer, &stem.with_extension("out"))?;
    }
    // The input is written last, since a test exists as soon as its input does.
    let path = stem.with_extension("in");
    write(&input.into(), &path)?;
    Ok(path.display().to_string())
}

/// The input file of a test that has this input, and the sample's arguments and files.
fn existing_test<'a>(problem: &'a Problem, sample: &Sample, input: &[u8]) -> Option<&'a Path> {
    // UTF-16 with CRLF can make a file four times as large as its normalized text.
    let max_size = 4 * sample.size() + 8;
    for test in &problem.tests {
        if let Some(stored) = &test.input
            && test.runs_like(&sample.test)
            && stored.size().is_ok_and(|size| size <= max_size)
            && read_input(problem, stored).is_ok_and(|bytes| bytes == input)
        {
            return stored.path();
        }
    }
    None
}

fn write(data: &Data, path: &Path) -> Result<()> {
    write_atomically(path, |out| io::copy(&mut data.open()?, out).map(drop))
}
