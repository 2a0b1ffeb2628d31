//! Parses CMS's `gen/GEN`, which has a line for each test, and comments that start subtasks.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::problem::reader::values::{parse_in, stays_inside};
use crate::text::{read_text, shorten};

/// How many subtasks a task may have.
pub const MAX_SUBTASKS: usize = 1_000;
/// How many points a subtask or test may be worth.
pub const MAX_POINTS: f64 = 1e9;

#[derive(Default)]
pub struct GenFile {
    /// Where each test's input comes from.
    pub inputs: Vec<InputSource>,
    pub subtasks: Vec<Subtask>,
}

pub enum InputSource {
    /// The generator is run with these arguments.
    Generator(Vec<String>),
    /// The input is the file at this path inside the task.
    Copy(PathBuf),
}

pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub tests: Range<usize>,
    /// Patterns for the names of earlier subtasks, whose tests count for this one too.
    pub dependencies: Vec<String>,
}

impl GenFile {
    pub fn read(path: &Path) -> Result<Self> {
        let mut file = Self::default();
        for (line, number) in read_text(path)?.lines().zip(1..) {
            file.parse_line(line)
                .with_context(|| format!("{}:{number}", path.display()))?;
        }
        Ok(file)
    }

    /// The number, counted from 1, of the subtask that lists this test.
    pub fn subtask_number(&self, test: usize) -> Option<String> {
        let lists_test = |subtask: &Subtask| subtask.tests.contains(&test);
        Some((self.subtasks.iter().position(lists_test)? + 1).to_string())
    }

    fn parse_line(&mut self, line: &str) -> Result<()> {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let (directive, value) = comment.trim().split_once(':').unwrap_or_default();
        let value = value.split('#').next().unwrap_or_default().trim();
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(String::from));
        let has_arguments = !arguments.trim().is_empty();
        match (directive, self.subtasks.last_mut()) {
            ("ST" | "COPY", _) if has_arguments => {
                bail!("`#{directive}:` must stand on a line of its own")
            }
            _ if has_arguments => self.add_test(InputSource::Generator(words(arguments))),
            ("COPY", _) if value.is_empty() || !stays_inside(Path::new(value)) => {
                bail!("`#COPY:` must name a file inside the task")
            }
            ("COPY", _) => self.add_test(InputSource::Copy(value.into())),
            ("ST", _) => self.start_subtask(value)?,
            ("STNAME", Some(subtask)) => subtask.name = value.into(),
            ("STDEP", Some(subtask)) => subtask.dependencies.extend(words(value)),
            _ => {}
        }
        Ok(())
    }

    fn add_test(&mut self, input: InputSource) {
        self.inputs.push(input);
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.tests.end += 1;
        }
    }

    fn start_subtask(&mut self, points: &str) -> Result<()> {
        if self.subtasks.is_empty() && !self.inputs.is_empty() {
            bail!("tests stand before the first `#ST:`; put them in a subtask");
        }
        if self.subtasks.len() >= MAX_SUBTASKS {
            bail!("there are over {MAX_SUBTASKS} subtasks");
        }
        self.subtasks.push(Subtask {
            name: format!("subtask{}", self.subtasks.len() + 1),
            points: parse_in(points, 0.0..=MAX_POINTS)
                .with_context(|| format!("`{}` is not a number of points", shorten(points, 40)))?,
            tests: self.inputs.len()..self.inputs.len(),
            dependencies: Vec::new(),
        });
        Ok(())
    }
}
