//! Reads a CMS task's limits, names and number of tests from `task.yaml`, in English or Italian.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::model::MIB;
use crate::problem::Problem;
use crate::problem::reader::values::plain_file_name;
use crate::problem::reader::yaml_table::YamlTable;

/// The largest `n_input` that is accepted.
const MAX_TESTS: f64 = 100_000.0;

pub struct Description {
    /// The name that the task gives itself, under which a grader expects the submission.
    pub name: String,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub test_count: Option<usize>,
}

impl Description {
    /// Also sets those of the problem's limits that the task states.
    pub fn read(task: YamlTable, problem: &mut Problem) -> Result<Self> {
        if !task.value.is_object() {
            bail!("it is not a table of keys such as `time_limit`");
        }
        if task.flag("output_only")? {
            bail!("output-only tasks (`output_only`) are not supported");
        }
        let feature = "a task that is in part output-only";
        task.refuse("output_only_testcases", feature)?;
        let key = |english, italian| task.get(english).map_or(italian, |_| english);
        if let Some(seconds) = task.number(key("time_limit", "timeout"), 0.001..=3600.0)? {
            problem.rules.limits.time = Duration::from_secs_f64(seconds);
        }
        if let Some(mib) = task.number(key("memory_limit", "memlimit"), 1.0..=MIB as f64)? {
            problem.rules.limits.memory = (mib * MIB as f64) as u64;
        }
        Ok(Self {
            input_file: stream_file(task, "infile", "input.txt")?,
            output_file: stream_file(task, "outfile", "output.txt")?,
            name: task
                .text(key("name", "nome_breve"))?
                .and_then(|name| plain_file_name(name).ok())
                .unwrap_or_else(|| problem.name.clone()),
            test_count: task.number("n_input", 0.0..=MAX_TESTS)?.map(|n| n as usize),
        })
    }
}

/// The file for the input or output. An empty or null name selects the standard stream.
fn stream_file(task: YamlTable, key: &str, default: &str) -> Result<Option<String>> {
    match task.text(key)? {
        Some(name) if !name.is_empty() => plain_file_name(name).map(Some),
        None if task.value.get(key).is_none() => Ok(Some(default.into())),
        _ => Ok(None),
    }
}
