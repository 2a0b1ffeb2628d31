//! The keys of a `[frameworks.<id>]` table. The built-in frameworks are written in the same form.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A framework for unit tests. Its commands are `sh` commands, which run in the sandbox.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FrameworkSettings {
    /// The id of the language of the code that it tests.
    pub language: Option<String>,
    /// The names of its test files, with `*` as a wildcard.
    pub files: Option<Vec<String>>,
    /// A regular expression that is found in the code of its test files.
    pub detect: Option<String>,
    /// The names of a student's files and folders that are left out.
    pub left_out: Option<Vec<String>>,
    /// Runs once, and fails if the framework is not installed. What it writes in .grader/ is kept.
    pub prepare: Option<String>,
    /// Builds a student's {sources}. If it fails, the submission is CE.
    pub compile: Option<String>,
    /// Builds one test {file}. If it fails, the tests of that file are CE.
    pub build: Option<String>,
    /// Lists the tests of a {file}. Default: `run`, with an empty {test}.
    pub list: Option<String>,
    /// Runs one {test} of a {file}.
    pub run: Option<String>,
    /// The form in which `run` reports.
    pub results: Option<ResultForm>,
    /// For "lines": a regular expression that matches each test that `list` prints, as `name`.
    pub listed: Option<String>,
    /// For "lines": matches the report of a pass, and the test's `name` if there may be several.
    pub passed: Option<String>,
    /// For "lines": matches the report of a failure, and perhaps its `name` and `message`.
    pub failed: Option<String>,
    /// For "lines": matches the report of a skipped test.
    pub skipped: Option<String>,
    /// For "lines": is found if a failure is a crash or an exception, and not a failed assertion.
    pub error: Option<String>,
    /// For "lines": its first group that matches is the message of a failure.
    pub message: Option<String>,
    /// What to install if `prepare` fails.
    pub install: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ResultForm {
    /// Text on standard output, which the table's regular expressions read.
    #[default]
    Lines,
    /// The Test Anything Protocol, on standard output.
    Tap,
    /// JUnit's XML, in the file {results}.
    JunitXml,
    /// The lines that the grader's own adapters print.
    #[schemars(skip)]
    Events,
}
