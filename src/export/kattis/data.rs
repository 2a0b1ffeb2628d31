//! Writes a package's `data/`: the tests, and the settings of their folders.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::layout::{Layout, TestFolder};
use super::names::in_order;
use super::version::Version;
use crate::export::bundle::Bundle;
use crate::judge::{TestData, Worker, capture, open_answer, open_input};
use crate::model::Data;
use crate::statement::dialogue_of;

/// The keys of one settings file, in order.
type Settings = Vec<(&'static str, Value)>;

pub struct DataWriter<'a> {
    pub data: &'a TestData<'a>,
    pub layout: &'a Layout,
    pub version: Version,
    pub bundle: &'a mut Bundle,
}

impl<'a> DataWriter<'a> {
    /// Returns the size of the largest answer.
    pub fn write(&mut self) -> Result<u64> {
        let Layout {
            is_scoring,
            sample,
            secret,
        } = self.layout;
        let mut folders = Vec::new();
        if let Some(sample) = sample {
            let mut settings = self.arguments(sample, 0.0)?;
            if *is_scoring && self.version != Version::Final {
                settings.extend([
                    ("accept_score", json!(0)),
                    ("range", range(0.0)),
                    ("grader_flags", json!("first_error")),
                ]);
            }
            self.add_settings("data/sample".as_ref(), settings)?;
            folders.push((PathBuf::from("data/sample"), sample));
        }
        for folder in secret {
            let mut path = PathBuf::from("data/secret");
            path.extend((*is_scoring || secret.len() > 1).then_some(&folder.name));
            folders.extend(self.add_secret_folder(path, folder)?);
        }
        if *is_scoring {
            self.add_totals(secret.iter().map(TestFolder::points).sum())?;
        }
        self.add_tests(&folders)
    }

    /// Writes its settings, and returns the folders in which its tests and those it needs go.
    fn add_secret_folder(
        &mut self,
        path: PathBuf,
        folder: &'a TestFolder,
    ) -> Result<Vec<(PathBuf, &'a TestFolder)>> {
        let mut settings = self.arguments(folder, folder.test_points)?;
        let needed = Vec::from_iter(folder.needs.iter().map(|&index| &self.layout.secret[index]));
        if self.layout.is_scoring && self.version == Version::Final {
            let aggregation = match (
                folder.takes_minimum,
                self.data.problem.rules.task.uses_comparison(),
            ) {
                (true, true) => "pass-fail",
                (true, false) => "min",
                (false, _) => "sum",
            };
            settings.extend([
                ("max_score", number(folder.points())),
                ("score_aggregation", json!(aggregation)),
            ]);
            let names = Vec::from_iter(needed.iter().map(|own| format!("secret/{}", own.name)));
            settings.extend((!names.is_empty()).then(|| ("require_pass", json!(names))));
        } else if self.layout.is_scoring {
            settings.extend(older_scoring(
                folder.test_points,
                folder.points(),
                folder.takes_minimum,
            ));
            if !needed.is_empty() {
                return self.add_with_needs(&path, folder, &needed, settings);
            }
        }
        self.add_settings(&path, settings)?;
        Ok(vec![(path, folder)])
    }

    /// The older versions have no dependencies, so the needed tests are repeated in the group.
    fn add_with_needs(
        &mut self,
        path: &Path,
        folder: &'a TestFolder,
        needed: &[&'a TestFolder],
        own: Settings,
    ) -> Result<Vec<(PathBuf, &'a TestFolder)>> {
        let points = folder.points();
        self.add_settings(path, older_scoring(points, points, true))?;
        let mut folders = Vec::new();
        for &other in needed {
            let path = path.join(format!("needs-{}", other.name));
            let mut settings = self.arguments(other, points)?;
            settings.extend(older_scoring(points, points, true));
            self.add_settings(&path, settings)?;
            folders.push((path, other));
        }
        self.add_settings(&path.join("own"), own)?;
        folders.push((path.join("own"), folder));
        Ok(folders)
    }

    fn add_totals(&mut self, total: f64) -> Result<()> {
        if self.version == Version::Final {
            return self.add_settings("data/secret".as_ref(), vec![("max_score", number(total))]);
        }
        let of_root = if self.layout.sample.is_some() {
            "first_error ignore_sample"
        } else {
            "first_error"
        };
        for (path, flags) in [
            ("data", of_root),
            ("data/secret", "first_error accept_if_any_accepted"),
        ] {
            let settings = vec![
                ("on_reject", json!("continue")),
                ("range", range(total)),
                ("grader_flags", json!(flags)),
            ];
            self.add_settings(path.as_ref(), settings)?;
        }
        Ok(())
    }

    /// `points` is what one of its tests is worth there.
    fn arguments(&self, folder: &TestFolder, points: f64) -> Result<Settings> {
        let mut arguments = folder.arguments.clone();
        if self.layout.is_scoring && !self.data.problem.rules.task.uses_comparison() {
            arguments
                .output_validator
                .splice(..0, ["--points".into(), points.to_string()]);
        }
        let mut settings = Settings::new();
        for (key, older_key, words) in [
            ("args", "args", arguments.program),
            (
                "input_validator_args",
                "input_validator_flags",
                arguments.input_validator,
            ),
            (
                "output_validator_args",
                "output_validator_flags",
                arguments.output_validator,
            ),
        ] {
            if words.is_empty() {
                continue;
            }
            if self.version == Version::Final {
                settings.push((key, json!(words)));
                continue;
            }
            ensure!(
                words
                    .iter()
                    .all(|word| !word.is_empty() && !word.contains(char::is_whitespace)),
                "an argument in {words:?} is empty or holds a space, which only --format-version 2025-09 can express"
            );
            settings.push((older_key, json!(words.join(" "))));
        }
        Ok(settings)
    }

    fn add_settings(&mut self, folder: &Path, settings: Settings) -> Result<()> {
        let name = if self.version == Version::Final {
            "test_group.yaml"
        } else {
            "testdata.yaml"
        };
        if !settings.is_empty() {
            let lines = settings
                .iter()
                .map(|(key, value)| format!("{key}: {value}\n"));
            self.bundle
                .add_text(folder.join(name), String::from_iter(lines))?;
        }
        Ok(())
    }

    fn add_tests(&mut self, folders: &[(PathBuf, &TestFolder)]) -> Result<u64> {
        let (data, tests) = (self.data, &self.data.problem.tests);
        let mut places = Vec::new();
        for (path, folder) in folders {
            let names = Vec::from_iter(folder.tests.iter().map(|&index| &*tests[index].name));
            let names = in_order(without_common_folder(&names));
            places.extend(
                folder
                    .tests
                    .iter()
                    .zip(names)
                    .map(|(&index, name)| (index, path.join(name))),
            );
        }
        let files = data.judge.scheduler.map(&places, |worker, (index, path)| {
            let files = test_files(data, worker, *index, path.starts_with("data/sample"));
            files.with_context(|| format!("test {}", tests[*index].name))
        })?;
        let mut largest = 0;
        for ((_, path), files) in places.iter().zip(files) {
            for (extension, contents) in files? {
                largest = largest.max(if extension == "ans" {
                    contents.size()?
                } else {
                    0
                });
                self.bundle.add(path.with_extension(extension), contents)?;
            }
        }
        Ok(largest)
    }
}

/// The test's files by their extensions, as a program and a checker would get them here.
fn test_files(
    data: &TestData<'_>,
    worker: &mut Worker,
    index: usize,
    is_sample: bool,
) -> Result<Vec<(&'static str, Data)>> {
    let (case, scratch) = (data.case(worker, index)?, data.judge.scratch());
    let answer = case.answer.clone().unwrap_or(Vec::new().into());
    let mut files = vec![
        (
            "in",
            capture(scratch, &mut open_input(data.problem, &case.input)?)?,
        ),
        (
            "ans",
            capture(scratch, &mut open_answer(data.problem, &answer)?)?,
        ),
    ];
    if is_sample && let Some(dialogue) = dialogue_of(data, worker, &case)? {
        // The format has no space after the sign that says who speaks.
        let lines = dialogue
            .lines()
            .map(|line| line.replacen(' ', "", 1) + "\n");
        files.push(("interaction", String::from_iter(lines).into_bytes().into()));
    }
    Ok(files)
}

fn without_common_folder<'a>(names: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let folder = names
        .first()
        .and_then(|name| Some(&name[..=name.rfind('/')?]));
    let common = folder.filter(|folder| names.iter().all(|name| name.starts_with(folder)));
    let length = common.map_or(0, str::len);
    names.iter().map(move |name| &name[length..])
}

/// The keys of `testdata.yaml` for a folder that is worth `total`.
fn older_scoring(test_points: f64, total: f64, takes_minimum: bool) -> Settings {
    let (on_reject, flags) = match takes_minimum {
        true => ("break", "first_error min"),
        false => ("continue", "first_error accept_if_any_accepted sum"),
    };
    vec![
        ("accept_score", number(test_points)),
        ("range", range(total)),
        ("on_reject", json!(on_reject)),
        ("grader_flags", json!(flags)),
    ]
}

/// The default grader rounds scores to six decimals.
fn range(total: f64) -> Value {
    json!(format!("0 {}", (total * 1e6).round() / 1e6))
}

fn number(value: f64) -> Value {
    match (value - value.round()).abs() < 1e-9 {
        true => json!(value.round() as i64),
        false => json!(value),
    }
}
