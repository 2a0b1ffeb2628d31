//! The results document: what `--format json` prints, and what every report is rendered from.
//!
//! Saved documents must open in every later release, so a field is never removed or renamed,
//! and a new one has a default.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::mutation::MutationSummary;
use super::problem::ProblemSummary;
use super::roster::{Gradebook, Identity};
use super::shard::ShardRecord;
use super::submission::{SubmissionResult, UnmatchedFile};
use super::verdict::Verdict;
use super::verification::{Finding, Verification};

/// The version of the JSON format that this grader writes, and the newest that it reads.
pub const SCHEMA_VERSION: u32 = 1;

/// The results of one run of `grader run` or `grader verify`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    /// The version of this format.
    pub schema: u32,
    /// One result for each student and problem, sorted by student and then by problem.
    pub results: Vec<SubmissionResult>,
    #[serde(default)]
    pub unmatched: Vec<UnmatchedFile>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// Those of `warnings` that say that most of the class gives the same rejected answer. They
    /// depend on the whole class, so a merge replaces them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub consensus_warnings: Vec<String>,
    /// Those of `warnings` that may name students. A report on other students leaves them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub student_warnings: Vec<StudentWarning>,
    /// The run was interrupted, and the submissions that were not finished are left out.
    #[serde(default)]
    pub incomplete: bool,
    #[serde(default)]
    pub problems: Vec<ProblemSummary>,
    /// Each distinct machine that produced some of the results.
    #[serde(default)]
    pub machines: Vec<Machine>,
    /// What is known of the students besides their names, which are the keys.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub students: BTreeMap<String, Identity>,
    /// The table given with `--roster`, kept so that it can be filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<Gradebook>,
    /// Only some of the students were chosen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial_class: bool,
    /// Scores go into a gradebook as they are, and not scaled to its maximum.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unscaled_grades: bool,
    /// What `verify` found in each problem besides its solutions' verdicts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub verifications: Vec<Verification>,
    /// What `verify --mutate` found in each problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mutations: Vec<MutationSummary>,
    /// Present if these are only a part of a run's results, made with `--shard`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardRecord>,
}

/// A warning that may name students or their files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StudentWarning {
    pub message: String,
    /// One of the `uploads` of the student whom it is about, or null if it is about several.
    pub upload: Option<String>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            schema: SCHEMA_VERSION,
            results: Vec::new(),
            unmatched: Vec::new(),
            warnings: Vec::new(),
            consensus_warnings: Vec::new(),
            student_warnings: Vec::new(),
            incomplete: false,
            problems: Vec::new(),
            machines: Vec::new(),
            students: BTreeMap::new(),
            gradebook: None,
            partial_class: false,
            unscaled_grades: false,
            verifications: Vec::new(),
            mutations: Vec::new(),
            shard: None,
        }
    }
}

impl Document {
    /// Sorts the results by student and then by problem.
    pub fn sort(&mut self) {
        self.results
            .sort_by(|a, b| (&a.student, &a.problem).cmp(&(&b.student, &b.problem)));
    }

    pub fn problem(&self, name: &str) -> Option<&ProblemSummary> {
        self.problems.iter().find(|problem| problem.name == name)
    }

    /// The factor of a problem in a student's total.
    pub fn weight_of(&self, problem: &str) -> f64 {
        self.problem(problem)
            .and_then(|own| own.weight)
            .unwrap_or(1.0)
    }

    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &SubmissionResult> {
        let results = self.results.iter();
        results.filter(move |result| result.verdict == verdict)
    }

    /// The warnings that hold for any subset or superset of these results.
    pub fn warnings_except_consensus(&self) -> impl Iterator<Item = &String> {
        let warnings = self.warnings.iter();
        warnings.filter(|warning| !self.consensus_warnings.contains(warning))
    }

    /// Whether these are the results of `verify`, and so of the setter's own solutions.
    pub fn is_verification(&self) -> bool {
        let has_solutions = self.results.iter().any(SubmissionResult::is_solution);
        has_solutions || !self.verifications.is_empty()
    }

    /// The checks of `verify` that failed.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        let verifications = self.verifications.iter();
        verifications.flat_map(|verification| &verification.findings)
    }

    /// The setter's solutions that did not get the verdict that they are filed under.
    pub fn unexpected_results(&self) -> impl Iterator<Item = &SubmissionResult> {
        self.results.iter().filter(|result| result.is_unexpected())
    }

    /// Whether `verify` found nothing wrong. This is always true of students' results.
    pub fn passes_verification(&self) -> bool {
        self.unexpected_results().next().is_none() && self.findings().next().is_none()
    }

    pub fn needs_review(&self) -> bool {
        self.results.iter().any(|result| !result.review.is_empty())
    }

    pub fn has_judge_error(&self) -> bool {
        self.with_verdict(Verdict::Je).next().is_some()
            || self.findings().any(|finding| finding.judge_error)
    }

    /// How many results fail `--fail-under`. An interrupted run is judged by what it has.
    pub fn count_below(&self, percent: f64) -> usize {
        const ROUNDING_ERROR: f64 = 1e-7;
        let is_low = |result: &&SubmissionResult| result.score_percent() + ROUNDING_ERROR < percent;
        self.results.iter().filter(is_low).count()
    }
}
