//! Reads a Library Checker problem's `info.toml`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Value;

use crate::config::FileName;
use crate::problem::Expectation;
use crate::results::Verdict::{self, *};
use crate::text::read_text;

/// How many tests a problem may have.
const MAX_TESTS: u64 = 100_000;

#[derive(Deserialize)]
pub struct Info {
    pub title: Option<String>,
    /// In seconds.
    pub timelimit: f64,
    pub checker: Option<String>,
    pub verifier: Option<String>,
    #[serde(default)]
    pub tests: Vec<TestEntry>,
    #[serde(default)]
    pub solutions: Vec<SolutionEntry>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
pub struct TestEntry {
    /// A generator in `gen/`, or `<stem>.in` for the inputs that are stored there.
    pub name: String,
    pub number: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SolutionEntry {
    pub name: String,
    /// It is a function, which the program in `grader/` calls.
    pub function: bool,
    expect: String,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
}

impl Info {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let parse = || {
            let info: Self = toml::from_str(&text)?;
            ensure!(
                (0.001..=3600.0).contains(&info.timelimit),
                "`timelimit` must be from 0.001 to 3600"
            );
            let count: u64 = info.tests.iter().map(|entry| u64::from(entry.number)).sum();
            ensure!(
                count <= MAX_TESTS,
                "it describes over {MAX_TESTS} tests; use fewer"
            );
            for entry in &info.tests {
                FileName::try_from(entry.name.clone()).map_err(anyhow::Error::msg)?;
            }
            Ok(info)
        };
        parse().with_context(|| path.display().to_string())
    }

    /// The text of `params.h`.
    pub fn params_header(&self) -> Result<String> {
        let define = |(name, value): (&String, &Value)| match value {
            Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            _ => bail!("the parameter `{name}` must be a number or a text"),
        };
        self.params.iter().map(define).collect()
    }
}

impl SolutionEntry {
    pub fn expectation(&self) -> Result<Expectation> {
        let kinds: [(&str, bool, &[Verdict]); 4] = [
            ("AC", true, &[Ac]),
            ("WA", self.allow_wa, &[Wa, Ole]),
            ("RE", self.allow_re, &[Re, Mle]),
            ("TLE", self.allow_tle, &[Tle]),
        ];
        let required = match kinds.iter().find(|(word, ..)| *word == self.expect) {
            Some((.., verdicts)) => *verdicts,
            None if self.expect.is_empty() => &[],
            None => bail!(
                "{} expects `{}`; make that WA, RE or TLE",
                self.name,
                self.expect
            ),
        };
        let permitted = kinds
            .iter()
            .filter(|(word, is_allowed, _)| *is_allowed || *word == self.expect);
        let words = Vec::from_iter(permitted.clone().map(|(word, ..)| *word)).join(" or ");
        let label = if required.is_empty() {
            &words
        } else {
            &self.expect
        };
        let permitted =
            Vec::from_iter(permitted.flat_map(|(.., verdicts)| verdicts.iter().copied()));
        Ok(Expectation::new(label, &permitted, required))
    }
}
