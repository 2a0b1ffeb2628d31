//! What the judge is asked to grade, and what it returns. Neither says whose the program is: it
//! may be a student's submission or one of the setter's solutions.

use super::case_result::CaseResult;
use super::test_data::TestData;
use crate::model::Source;
use crate::problem::Scorecard;
use crate::results::{SubmissionResult, TestResult, Verdict};

pub struct GradingRequest<'a> {
    pub data: &'a TestData<'a>,
    pub source: &'a Source,
    pub first_test: Option<FirstTest<'a>>,
    pub on_test: Option<TestListener<'a>>,
}

/// Gets the index and the result of each test that ends before any interrupt.
pub type TestListener<'a> = Box<dyn Fn(usize, &CaseResult) + Sync + 'a>;

/// A test to run before all others and to report at once. It changes no result.
pub struct FirstTest<'a> {
    pub index: usize,
    pub report: Box<dyn Fn(&TestResult) + Sync + 'a>,
}

pub struct Graded {
    /// The program's files as they were when it was graded.
    pub source: Source,
    pub language: Option<String>,
    pub verdict: Verdict,
    /// The compiler's message, or the cause of a judge error.
    pub message: Option<String>,
    pub tests: Vec<TestResult>,
    /// Absent if the program could not be built.
    pub scorecard: Option<Scorecard>,
}

impl<'a> GradingRequest<'a> {
    pub fn new(data: &'a TestData<'a>, source: &'a Source) -> Self {
        Self {
            data,
            source,
            first_test: None,
            on_test: None,
        }
    }

    /// The row for the results document, under the name of the program's author.
    pub fn result(&self, author: &str, graded: Graded) -> SubmissionResult {
        let problem = self.data.problem;
        let Graded {
            verdict, message, ..
        } = graded;
        let mut result =
            SubmissionResult::untested(author, &problem.name, problem.max_score, verdict, message);
        result.path = Some(self.source.label.clone());
        result.language = graded.language;
        result.tests = graded.tests;
        if let Some(scorecard) = graded.scorecard
            && verdict != Verdict::Je
        {
            result.score = Some(scorecard.score);
        }
        result
    }
}
