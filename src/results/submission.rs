//! The result of one student's submission for one problem.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mark::{Mark, OVERRIDE};
use super::missing::MissingReason;
use super::review::{Review, ReviewReason};
use super::test_result::TestResult;
use super::verdict::Verdict;

/// The result of one student on one problem, or in `verify` of one of the setter's solutions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubmissionResult {
    /// The student's name, or in `verify` the solution's path.
    pub student: String,
    pub problem: String,
    pub language: Option<String>,
    pub verdict: Verdict,
    /// What has been earned so far, with marks and after any late penalty. It is null for a `JE` that
    /// no mark overrides.
    pub score: Option<f64>,
    /// For `JE`, the points of the tests that could be judged, after any late penalty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_so_far: Option<f64>,
    /// The result is `JE` because the run stopped before all the tests were done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    pub max_score: f64,
    /// The compiler's message, or the reason for `MISSING` or `JE`.
    pub message: Option<String>,
    /// Why there is no submission, where that is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<MissingReason>,
    #[serde(default)]
    pub tests: Vec<TestResult>,
    /// In `verify`, whether the solution got the verdict that it is filed under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
    /// The file or folder that was graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The files, folders and archives that the student handed in, for any problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uploads: Vec<String>,
    /// The submission's source files, cut short where they are large.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<LatePenalty>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// The doubts that a teacher should settle before this result becomes a grade.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub review: Vec<Review>,
    /// The name of the team whose work this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// Each item of the rubric, and the other marks and comments that were given by hand.
    #[serde(default)]
    pub marks: Vec<Mark>,
    /// Where there are marks, the points of the tests and checks alone, before any late penalty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_score: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

/// How late a submission is, and what that costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LatePenalty {
    /// Minutes after the deadline, or null if the platform only marks the work as late.
    pub minutes: Option<u64>,
    pub penalty_percent: f64,
    /// The score before the penalty.
    pub score_before: Option<f64>,
}

/// What `--explain` found. It never changes a verdict, and holds nothing of a hidden test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Explanation {
    pub smallest_input: Option<Counterexample>,
    /// The error and source line that a sanitizer reports.
    pub sanitizer: Option<String>,
}

/// An input on which a program fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
}

/// A submitted file that was not graded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct UnmatchedFile {
    pub path: String,
    pub reason: String,
}

impl fmt::Display for UnmatchedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.reason)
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
            score_so_far: None,
            unfinished: false,
            max_score,
            message,
            missing: Vec::new(),
            tests: Vec::new(),
            as_expected: None,
            path: None,
            uploads: Vec::new(),
            sources: Vec::new(),
            late: None,
            explanation: None,
            review: Vec::new(),
            team: None,
            marks: Vec::new(),
            test_score: None,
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

    /// The score, which is `None` for `JE` even if an edited document gives one, unless a mark sets it.
    pub fn score_unless_judge_error(&self) -> Option<f64> {
        match self.verdict {
            Verdict::Je => self.points_of(OVERRIDE),
            _ => self.score,
        }
    }

    pub fn score_before_penalty(&self) -> Option<f64> {
        let score = self.score_unless_judge_error()?;
        let before = self.late.as_ref().and_then(|late| late.score_before);
        Some(before.unwrap_or(score))
    }

    /// The points of the tests and checks alone, before any late penalty.
    pub fn score_of_tests(&self) -> Option<f64> {
        if self.marks.is_empty() {
            self.score_before_penalty()
        } else {
            self.test_score
        }
    }

    /// The points that were given by hand for an item.
    pub fn points_of(&self, item: &str) -> Option<f64> {
        self.marks.iter().find(|mark| mark.item == item)?.points
    }

    /// A short hash of the source that a marker sees. Its prefix keeps a spreadsheet from reading a number.
    pub fn source_digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for line in self.sources.iter().flat_map(|source| source.text.lines()) {
            hasher.update(line.as_bytes()).update(b"\n");
        }
        format!("src-{}", &hasher.finalize().to_hex()[..10])
    }

    pub fn has_stale_marks(&self) -> bool {
        self.review
            .iter()
            .any(|review| review.reason == ReviewReason::StaleMarks)
    }

    pub fn has_given_marks(&self) -> bool {
        self.marks
            .iter()
            .any(|mark| mark.points.is_some() || mark.comment.is_some())
    }

    /// Whether work was handed in whose score is not final, because an item is unmarked.
    pub fn awaits_marks(&self) -> bool {
        self.verdict != Verdict::Missing
            && self.points_of(OVERRIDE).is_none()
            && self.marks.iter().any(Mark::is_unmarked)
    }

    /// The score in percent of the maximum. A problem without points gives 100 if it is accepted.
    pub fn score_percent(&self) -> f64 {
        match self.score_unless_judge_error() {
            Some(score) if self.max_score > 0.0 => score / self.max_score * 100.0,
            _ if self.verdict.is_failure() => 0.0,
            _ => 100.0,
        }
    }

    /// Whether this is the result of one of the setter's solutions, and not of a student.
    pub fn is_solution(&self) -> bool {
        self.as_expected.is_some()
    }

    /// Whether this is a solution that did not get the verdict that it is filed under.
    pub fn is_unexpected(&self) -> bool {
        self.as_expected == Some(false)
    }

    /// Whether this is a submission that is not `AC`, or a solution that is not as expected.
    pub fn needs_attention(&self) -> bool {
        !self.as_expected.unwrap_or(self.verdict == Verdict::Ac)
    }

    pub fn has_hidden_tests(&self) -> bool {
        self.tests.iter().any(|test| test.hidden)
    }

    /// The CPU time of the slowest test, in milliseconds.
    pub fn slowest_ms(&self) -> Option<f64> {
        self.tests.iter().map(|test| test.cpu_ms).reduce(f64::max)
    }

    /// The failed test that gave the result its verdict.
    pub fn deciding_test(&self) -> Option<&TestResult> {
        self.deciding_index().map(|index| &self.tests[index])
    }

    /// The index of [`Self::deciding_test`] in `tests`.
    pub fn deciding_index(&self) -> Option<usize> {
        let mut tests = self.tests.iter();
        tests.position(|test| test.verdict.is_failure() && test.verdict == self.verdict)
    }
}
