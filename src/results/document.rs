//! The results document: what `--format json` prints and what every report is a function of.
//!
//! Saved documents must open in every later release, so a field is never removed or renamed,
//! and a new one has a default.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Difference, Finding, MissingReason, Mutation, ShardRecord, Verdict, Verification};

pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    /// The version of this format.
    pub schema: u32,
    /// Sorted by student, then problem.
    pub results: Vec<SubmissionResult>,
    #[serde(default)]
    pub unmatched: Vec<Unmatched>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The run was interrupted, and the submissions that were not finished are left out.
    #[serde(default)]
    pub incomplete: bool,
    #[serde(default)]
    pub problems: Vec<ProblemSummary>,
    /// One for each distinct machine that had a share in the results.
    #[serde(default)]
    pub machines: Vec<Machine>,
    /// What is known of the students besides their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub students: BTreeMap<String, Identity>,
    /// The table given with `--roster`, kept so that it can be filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<Gradebook>,
    /// In `verify`: what was found of each problem besides its solutions' verdicts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub verifications: Vec<Verification>,
    /// In `verify --mutate`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mutations: Vec<Mutation>,
    /// Set where these are only a part of a run's results, made with `--shard`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubmissionResult {
    pub student: String,
    pub problem: String,
    pub language: Option<String>,
    pub verdict: Verdict,
    /// After any late penalty. Null for `JE`.
    pub score: Option<f64>,
    pub max_score: f64,
    /// The compiler's message, or the reason for `MISSING` or `JE`.
    pub message: Option<String>,
    /// Why there is no submission, where that is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<MissingReason>,
    #[serde(default)]
    pub tests: Vec<TestResult>,
    /// In `verify`: whether the solution got the verdict that it is filed under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
    /// The file or folder that was graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The text of its sources, cut short where they are large.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub name: Arc<str>,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    #[serde(default)]
    pub cached: bool,
    /// It may quote the test's data, so it is never shown to students if the test is hidden.
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// For `WA` by the built-in comparison. Like `message`, it may quote the test's data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Box<Difference>>,
    /// For `WA`: equal for outputs that begin with the same tokens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<Box<str>>,
    /// Kept for a submission's first few failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// Short excerpts that show why a test failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Evidence {
    pub input: Excerpt,
    /// Around the first difference.
    pub expected: Excerpt,
    /// Around the first difference.
    pub actual: Excerpt,
    pub stderr: String,
    /// Says so where only letter case, white space or rounding differs.
    pub hint: Option<String>,
    /// Of an interactive test: the program's lines after `> `, and the interactor's after `< `.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
}

/// Part of a file. Bytes that are not UTF-8 are written as `\xNN`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Excerpt {
    pub text: String,
    /// How many lines come before it.
    pub lines_before: u64,
    /// More follows it.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Late {
    /// Null where the platform only marks the work as late.
    pub minutes: Option<u64>,
    pub penalty_percent: f64,
    pub score_before: Option<f64>,
}

/// What `--explain` found. It never changes a verdict, and holds nothing of a hidden test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Explanation {
    pub smallest_input: Option<Counterexample>,
    /// The fault and line that a sanitizer names.
    pub sanitizer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unmatched {
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProblemSummary {
    pub name: String,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    pub max_score: f64,
    /// In running order.
    pub tests: Vec<TestSummary>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TestSummary {
    pub name: Arc<str>,
    pub hidden: bool,
    /// What it adds to the score, or null where only its group as a whole has points.
    pub points: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Machine {
    pub host: String,
    pub processor: String,
    pub kernel: String,
    pub grader_version: String,
    /// `landlock`, `namespaces` or `none`.
    pub sandbox: String,
    /// The version of each language that was used.
    pub toolchains: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Identity {
    /// The course platform's id for the student.
    pub id: Option<String>,
    /// `canvas`, `moodle`, `blackboard`, `brightspace` or `gradescope`.
    pub platform: Option<String>,
    /// The folder name under which Moodle takes feedback back.
    pub feedback_folder: Option<String>,
    /// An index into the gradebook's rows.
    pub gradebook_row: Option<usize>,
}

/// A roster as it was read, cell for cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gradebook {
    pub delimiter: char,
    /// An index into `rows`; null for a plain list of names.
    pub header_row: Option<usize>,
    pub rows: Vec<Vec<String>>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            schema: SCHEMA,
            results: Vec::new(),
            unmatched: Vec::new(),
            warnings: Vec::new(),
            incomplete: false,
            problems: Vec::new(),
            machines: Vec::new(),
            students: BTreeMap::new(),
            gradebook: None,
            verifications: Vec::new(),
            mutations: Vec::new(),
            shard: None,
        }
    }
}

impl Document {
    pub fn sort(&mut self) {
        self.results
            .sort_by(|a, b| (&a.student, &a.problem).cmp(&(&b.student, &b.problem)));
    }

    /// Whether the results are those of the setter's own solutions.
    pub fn is_verification(&self) -> bool {
        !self.verifications.is_empty()
            || self
                .results
                .iter()
                .any(|result| result.as_expected.is_some())
    }

    /// The checks of `verify` that failed.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.verifications
            .iter()
            .flat_map(|verification| &verification.findings)
    }

    /// Students' results always do.
    pub fn passes_verification(&self) -> bool {
        self.results
            .iter()
            .all(|result| result.as_expected != Some(false))
            && self.findings().next().is_none()
    }

    pub fn has_judge_error(&self) -> bool {
        self.results
            .iter()
            .any(|result| result.verdict == Verdict::Je)
            || self.findings().any(|finding| finding.judge_error)
    }
}

impl SubmissionResult {
    /// A result for which no test ran: `MISSING`, `CE` or `JE`.
    pub fn untested(
        student: &str,
        problem: &str,
        max_score: f64,
        verdict: Verdict,
        message: Option<String>,
    ) -> Self {
        Self {
            student: student.into(),
            problem: problem.into(),
            language: None,
            verdict,
            score: (verdict != Verdict::Je).then_some(0.0),
            max_score,
            message,
            missing: Vec::new(),
            tests: Vec::new(),
            as_expected: None,
            path: None,
            sources: Vec::new(),
            late: None,
            explanation: None,
        }
    }

    /// The result of a student who has no submission for the problem.
    pub fn without_submission(
        student: &str,
        problem: &str,
        max_score: f64,
        verdict: Verdict,
        reasons: &[MissingReason],
    ) -> Self {
        let message = MissingReason::describe_all(reasons);
        Self {
            missing: reasons.into(),
            ..Self::untested(student, problem, max_score, verdict, message)
        }
    }

    /// `None` for `JE`, whatever an edited document says.
    pub fn trusted_score(&self) -> Option<f64> {
        self.score.filter(|_| self.verdict != Verdict::Je)
    }

    pub fn score_before_penalty(&self) -> Option<f64> {
        self.trusted_score().map(|score| {
            self.late
                .as_ref()
                .and_then(|late| late.score_before)
                .unwrap_or(score)
        })
    }

    /// A submission that is not `AC`, or a setter's solution that is not as expected.
    pub fn needs_attention(&self) -> bool {
        !self.as_expected.unwrap_or(self.verdict == Verdict::Ac)
    }

    /// The test that gave the result its verdict.
    pub fn deciding_test(&self) -> Option<&TestResult> {
        self.deciding_index().map(|at| &self.tests[at])
    }

    pub fn deciding_index(&self) -> Option<usize> {
        self.tests
            .iter()
            .position(|test| test.verdict.is_failure() && test.verdict == self.verdict)
    }
}

impl TestResult {
    /// A result with nothing measured.
    pub fn unmeasured(name: Arc<str>, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name,
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            cached: false,
            message,
            hidden: false,
            difference: None,
            output_digest: None,
            evidence: None,
        }
    }
}
