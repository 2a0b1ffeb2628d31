//! `gen/GEN`: a line for each test, and comments that open subtasks.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::text::{read_text, shorten};

const MAX_SUBTASKS: usize = 1_000;

#[derive(Default)]
pub struct Script {
    pub lines: Vec<Line>,
    pub subtasks: Vec<Subtask>,
}

pub enum Line {
    Arguments(Vec<String>),
    /// A path inside the task.
    Copy(PathBuf),
}

pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub tests: Range<usize>,
    /// The names of the subtasks whose tests count for this one too.
    pub includes: Vec<String>,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        let mut script = Self::default();
        for (line, number) in read_text(path)?.lines().zip(1..) {
            script
                .add(line)
                .with_context(|| format!("{}:{number}", path.display()))?;
        }
        Ok(script)
    }

    /// The number, from 1, of the subtask that lists this test.
    pub fn subtask_of(&self, test: usize) -> Option<String> {
        self.subtasks
            .iter()
            .position(|subtask| subtask.tests.contains(&test))
            .map(|index| (index + 1).to_string())
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let (command, rest) = comment.trim().split_once(':').unwrap_or_default();
        let (rest, has_arguments) = (
            rest.split('#').next().unwrap_or_default().trim(),
            !arguments.trim().is_empty(),
        );
        let count = self.lines.len();
        match (command, self.subtasks.last_mut()) {
            ("ST" | "COPY", _) if has_arguments => {
                bail!("`#{command}:` must stand on a line of its own")
            }
            _ if has_arguments => self.lines.push(Line::Arguments(
                arguments.split_whitespace().map(Into::into).collect(),
            )),
            ("COPY", _) => {
                let path = Path::new(rest);
                let is_inside = path
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
                ensure!(
                    is_inside && !rest.is_empty(),
                    "`#COPY:` must name a file inside the task"
                );
                self.lines.push(Line::Copy(path.into()));
            }
            ("ST", last) => {
                ensure!(
                    last.is_some() || count == 0,
                    "tests stand before the first `#ST:`; put them in a subtask"
                );
                ensure!(
                    self.subtasks.len() < MAX_SUBTASKS,
                    "there are over {MAX_SUBTASKS} subtasks"
                );
                let points = rest
                    .parse()
                    .ok()
                    .filter(|points| (0.0..=1e9).contains(points));
                let points = points.with_context(|| {
                    format!("`{}` is not a number of points", shorten(rest, 40))
                })?;
                let name = format!("subtask{}", self.subtasks.len() + 1);
                self.subtasks.push(Subtask {
                    name,
                    points,
                    tests: count..count,
                    includes: Vec::new(),
                });
            }
            ("STNAME", Some(subtask)) => subtask.name = rest.into(),
            ("STDEP", Some(subtask)) => subtask
                .includes
                .extend(rest.split_whitespace().map(Into::into)),
            _ => {}
        }
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.tests.end = self.lines.len();
        }
        Ok(())
    }
}
