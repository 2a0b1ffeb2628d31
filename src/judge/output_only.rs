//! Grades the outputs that were handed in for an output-only problem. No solution runs.

use anyhow::Result;

use super::case::{open_answer, open_input};
use super::case_result::CaseResult;
use super::output_check::check_output;
use super::request::Graded;
use super::scheduler::Worker;
use super::setter_run::{capture, run_custom_grader};
use super::test_data::TestData;
use crate::check::excerpt;
use crate::check::protocol::CheckerResult;
use crate::model::Source;
use crate::problem::{ResultProvider, TestOutcome, score_tests};
use crate::results::{Evidence, TestResult, Verdict};
use crate::submission::OutputNames;

struct OutputChecks<'a> {
    data: &'a TestData<'a>,
    worker: &'a mut Worker,
    source: &'a Source,
    results: Vec<TestResult>,
}

pub fn grade_outputs(data: &TestData<'_>, worker: &mut Worker, source: Source) -> Graded {
    let tests = &data.problem.tests;
    let skipped = tests
        .iter()
        .map(|test| TestResult::unmeasured(test.name.clone(), Verdict::Skipped, None));
    let mut checks = OutputChecks {
        data,
        worker,
        source: &source,
        results: skipped.collect(),
    };
    let scorecard = score_tests(data.problem, data.judge.options.fail_fast, &mut checks);
    let mut results = checks.results;
    for ((result, test), outcome) in results.iter_mut().zip(tests).zip(&scorecard.outcomes) {
        result.verdict = outcome.map_or(Verdict::Skipped, |outcome| outcome.verdict);
        result.hidden = test.hidden;
        result.set_hint(&test.hint);
    }
    let judge_error = results.iter().find(|test| test.verdict == Verdict::Je);
    let cause = judge_error.and_then(|test| test.message.as_deref().map(Into::into));
    Graded {
        source,
        language: None,
        verdict: scorecard.verdict(),
        message: scorecard.fault.clone().or(cause),
        tests: results,
        scorecard: Some(scorecard),
    }
}

impl OutputChecks<'_> {
    fn check(&mut self, index: usize) -> Result<CaseResult> {
        let TestData { judge, problem, .. } = self.data;
        let name = &problem.tests[index].name;
        let file_name = OutputNames::file_name(name);
        let mut evidence = None;
        let checked = match self
            .source
            .files
            .iter()
            .find(|file| file.name == *file_name)
        {
            None => CheckerResult::rejected(Some("no output was handed in for it".into())),
            Some(file) => {
                let case = self.data.case(self.worker, index)?;
                // An editor or a shell may have saved it with a BOM, in UTF-16 or with CRLF.
                let output = capture(&judge.scratch, &mut open_answer(problem, &file.data)?)?;
                let checked = check_output(self.data, self.worker, &case, &output)?;
                if !checked.has_full_credit() {
                    evidence = Some(Box::new(Evidence {
                        input: excerpt(open_input(problem, &case.input)?)?,
                        actual: excerpt(output.open()?)?,
                        ..Evidence::default()
                    }));
                }
                checked
            }
        };
        let result = TestResult {
            student_message: checked.student_message.map(Into::into),
            evidence,
            ..TestResult::unmeasured(name.clone(), checked.verdict, checked.message)
        };
        Ok(CaseResult {
            result,
            credit: checked.credit,
        })
    }
}

impl ResultProvider for OutputChecks<'_> {
    fn test(&mut self, index: usize) -> TestOutcome {
        let test = &self.data.problem.tests[index];
        let case = self
            .check(index)
            .unwrap_or_else(|error| CaseResult::judge_error(test, &error));
        let outcome = TestOutcome {
            verdict: case.result.verdict,
            credit: case.credit,
        };
        self.results[index] = case.result;
        outcome
    }

    fn run_custom_grader(
        &mut self,
        source: &Source,
        flags: &[String],
        input: &str,
    ) -> Result<String, String> {
        run_custom_grader(self.data.judge, self.worker, source, flags, input)
    }
}
