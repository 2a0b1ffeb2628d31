//! The result of one test, with the evidence for a failure.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub name: Arc<str>,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// The result was taken from an earlier run.
    #[serde(default)]
    pub cached: bool,
    /// Why the test failed. It may quote the test's data, so students never see it if the test is
    /// hidden.
    pub message: Option<Box<str>>,
    /// Present if `message` is for judges only: what students read in its place, which may be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<Box<str>>,
    /// The test has no expected output, so what the program printed was not checked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    /// Students may not see the test's data.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The teacher's advice for a failure. Students see it even if the test is hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<Arc<str>>,
    /// It is the result of a check, which has no input and no output.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub check: bool,
    /// Present for a `WA` by the built-in comparison. Like `message`, it may quote the test's data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Box<Difference>>,
    /// For a `WA` by the built-in comparison, each looser setting that would accept the output.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_by: Vec<Box<str>>,
    /// Present for a `WA`. It is equal for outputs that begin with the same tokens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<Box<str>>,
    /// Present for a submission's first few failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// The first difference between a program's output and the expected output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// The line of the output, counted from 1.
    pub line: u64,
    /// A short, printable description of what was expected there.
    pub expected: String,
    /// A short, printable description of what the program printed there.
    pub actual: String,
}

/// Short excerpts that show why a test failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Evidence {
    /// The program's arguments, quoted as in a shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// The command that ran in place of the program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The first few files that the test put into the working folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<GivenFile>,
    /// Present if the test names an exit status, and the program exited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<ExitStatus>,
    /// What `expected` and `actual` are excerpts of, if that is not the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compared: Option<Compared>,
    /// It is about a unit test, which has no input and no expected output.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unit_test: bool,
    /// What the tool of a check printed, or the whole message and the trace of a unit test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// The start of the input.
    pub input: Excerpt,
    /// The expected output around the first difference.
    pub expected: Excerpt,
    /// The program's output around the first difference.
    pub actual: Excerpt,
    pub stderr: String,
    /// A remark that only letter case, white space or rounding differs.
    pub hint: Option<String>,
    /// An interactive test's dialogue: the program's lines after `> `, the interactor's after `< `.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// With `ignore_prompts`, the prompts, the input and the output as a terminal would show them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GivenFile {
    pub name: String,
    pub start: Excerpt,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExitStatus {
    pub expected: i32,
    pub actual: i32,
}

/// Something other than the output that a test compares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compared {
    Stderr,
    /// The file of this name in the working folder.
    File(String),
}

/// Part of a file. Bytes that are not UTF-8 are written as `\xNN`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Excerpt {
    pub text: String,
    /// How many lines of the file come before the excerpt.
    pub lines_before: u64,
    /// The file continues after the excerpt.
    pub cut: bool,
}

/// A value that is equal for two runs of a test that gave the same wrong answer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct WrongAnswer<'a> {
    pub digest: Option<&'a str>,
    /// The digest covers only the start of an output, so the rejection must be the same too.
    rejection: Rejection<'a>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rejection<'a> {
    /// The message of a checker, or of a comparison in which order does not matter.
    Message(Option<&'a str>),
    /// What was expected and what was printed at the first difference, on whichever line.
    Difference(&'a str, &'a str),
}

impl TestResult {
    /// A result with no time or memory measured.
    pub fn unmeasured(name: Arc<str>, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name,
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            cached: false,
            message: message.map(Into::into),
            student_message: None,
            unchecked: false,
            hidden: false,
            hint: None,
            check: false,
            difference: None,
            accepted_by: Vec::new(),
            output_digest: None,
            evidence: None,
        }
    }

    pub fn is_measured(&self) -> bool {
        self.cpu_ms > 0.0 || self.wall_ms > 0.0 || self.memory_kib > 0
    }

    /// Only a failure of the program gets the teacher's hint.
    pub fn set_hint(&mut self, hint: &Option<Arc<str>>) {
        let is_wanted = self.verdict.is_failure() && self.verdict != Verdict::Je;
        self.hint = hint.clone().filter(|_| is_wanted);
    }

    /// Identifies the program's answer, if the verdict is `WA`.
    pub fn wrong_answer(&self) -> Option<WrongAnswer<'_>> {
        if self.verdict != Verdict::Wa || self.check {
            return None;
        }
        let rejection = match &self.difference {
            Some(difference) => Rejection::Difference(&difference.expected, &difference.actual),
            None => Rejection::Message(self.message.as_deref()),
        };
        let digest = self.output_digest.as_deref();
        Some(WrongAnswer { digest, rejection })
    }
}

impl Excerpt {
    /// An excerpt that holds all of a text.
    pub fn whole(text: &str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: ", self.line)?;
        write!(f, "expected {}, got {}", self.expected, self.actual)
    }
}

impl fmt::Display for Compared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stderr => f.write_str("standard error"),
            Self::File(name) => write!(f, "file {name}"),
        }
    }
}
