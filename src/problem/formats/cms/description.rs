//! Reads a CMS task's limits, names and number of tests from `task.yaml`, in English or Italian.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::model::MIB;
use crate::problem::Problem;
use crate::problem::reader::values::plain_file_name;
use crate::problem::reader::yaml_table::YamlTable;

/// The largest `n_input` that is accepted.
const MAX_TESTS: f64 = 100_000.0;
/// The largest `num_processes` that is accepted.
const MAX_PROCESSES: f64 = 16.0;

pub struct Description {
    /// The name that the task gives itself, under which a grader expects the submission.
    pub name: String,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub test_count: Option<usize>,
    pub public_tests: PublicTests,
    /// How many copies of a submission the manager talks to.
    pub processes: usize,
    /// Whether they get the names of its pipes, if the task says so.
    pub names_pipes: Option<bool>,
}

/// The tests whose details contestants may see.
pub enum PublicTests {
    All,
    Numbered(Vec<usize>),
}

impl PublicTests {
    fn read(task: YamlTable, key: &str) -> Result<Self> {
        let text = task.texts(key)?.join(",");
        if text.trim().eq_ignore_ascii_case("all") {
            return Ok(Self::All);
        }
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        match words.map(str::parse).collect() {
            Ok(numbers) => Ok(Self::Numbered(numbers)),
            Err(_) => bail!("`{key}` must be `all`, or numbers of tests such as `0, 1`"),
        }
    }

    pub fn contain(&self, number: usize) -> bool {
        match self {
            Self::All => true,
            Self::Numbered(numbers) => numbers.contains(&number),
        }
    }
}

impl Description {
    /// Also sets those of the problem's limits that the task states.
    pub fn read(task: YamlTable, problem: &mut Problem) -> Result<Self> {
        if !task.value.is_object() {
            bail!("it is not a table of keys such as `time_limit`");
        }
        problem.is_output_only = task.flag("output_only")?;
        let feature = "a task that is in part output-only";
        task.refuse("output_only_testcases", feature)?;
        task.refuse("output_optional_testcases", feature)?;
        let key = |english, italian| task.get(english).map_or(italian, |_| english);
        if let Some(seconds) = task.number(key("time_limit", "timeout"), 0.001..=3600.0)? {
            problem.rules.limits.time = Duration::from_secs_f64(seconds);
        }
        if let Some(mib) = task.number(key("memory_limit", "memlimit"), 1.0..=MIB as f64)? {
            problem.rules.limits.memory = (mib * MIB as f64) as u64;
        }
        problem.title = task.text(key("title", "nome"))?;
        let processes = task.number("num_processes", 1.0..=MAX_PROCESSES)?;
        Ok(Self {
            public_tests: PublicTests::read(task, key("public_testcases", "risultati"))?,
            processes: processes.map_or(1, |count| count as usize),
            names_pipes: match task.text("user_io")?.as_deref() {
                None => None,
                Some("fifo_io") => Some(true),
                Some("std_io") => Some(false),
                Some(other) => bail!("`user_io` is `{other}`; make it `fifo_io` or `std_io`"),
            },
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
