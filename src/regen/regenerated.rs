//! One test as its generator and the reference make it now, before it is written to disk.

use anyhow::Result;

use crate::authoring::{Producer, validate_cached};
use crate::cache::Key;
use crate::judge::{Caching, Case, TestData, Worker, check_output, generate, open_input};
use crate::model::Data;
use crate::problem::{Problem, Test};
use crate::results::Finding;

pub struct RegeneratedTest<'a> {
    pub test: &'a Test,
    pub input: Data,
    /// Absent if the stored answer is kept, or none is needed.
    pub answer: Option<Data>,
    /// Why the test must not be written.
    pub finding: Option<Finding>,
}

impl<'a> RegeneratedTest<'a> {
    pub fn new(data: &TestData<'a>, worker: &mut Worker, index: usize) -> Result<Self> {
        let problem = data.problem;
        let test = &problem.tests[index];
        let input = match &test.generator {
            Some(call) => generate(data.judge, worker, call, Caching::Allowed)?,
            None => data.input(worker, index)?,
        };
        let failed = |message: &str| Some(Finding::failed(&problem.name, &test.name, message));
        let mut new = Self {
            test,
            input,
            answer: None,
            finding: None,
        };
        for validator in 0..problem.authoring.validators.len() {
            if let Some(reason) = validate_cached(data, worker, validator, test, &new.input)? {
                new.finding = failed(&format!("the input is invalid: {reason}"));
                return Ok(new);
            }
        }
        if !problem.rules.task.needs_answers() {
            return Ok(new);
        }
        if problem.reference.is_some() {
            new.answer = Some(data.solve(worker, test, &new.input, Caching::Allowed)?);
        } else if test.input.is_some()
            && test.answer.is_some()
            && !new.input_is_unchanged(problem)?
        {
            new.finding = failed(
                "the input has changed, and there is no reference to answer it anew; add one",
            );
        }
        Ok(new)
    }

    /// The runs that made the input and the answer, each with its output.
    pub fn producers<'b>(&'b self, data: &'b TestData<'b>) -> Vec<(Producer<'b>, &'b Data)> {
        let mut runs = Vec::new();
        if let Some(call) = &self.test.generator {
            runs.push((Producer::Generator(call), &self.input));
        }
        if let Some(answer) = &self.answer {
            runs.push((Producer::Reference(data, self.test, &self.input), answer));
        }
        runs
    }

    /// Whether a different output of the reference is accepted against the new answer. If the
    /// stored answer accepts it too, that one is kept, so that the file does not change each time.
    pub fn accepts_alternative(&mut self, data: &TestData<'_>, output: &Data) -> Result<bool> {
        let accepts = |answer: &Option<Data>| {
            let case = Case {
                test: self.test,
                input: self.input.clone(),
                answer: answer.clone(),
            };
            let check = |worker: &mut Worker| check_output(data, worker, &case, output);
            anyhow::Ok(data.judge.scheduler.with_worker(check)??.has_full_credit())
        };
        let is_accepted = accepts(&self.answer)?;
        if self.test.answer.is_some()
            && self.input_is_unchanged(data.problem)?
            && accepts(&self.test.answer).unwrap_or(false)
        {
            self.answer = None;
        }
        Ok(is_accepted)
    }

    /// Whether the new input equals the one on disk.
    fn input_is_unchanged(&self, problem: &Problem) -> Result<bool> {
        let Some(stored) = &self.test.input else {
            return Ok(false);
        };
        let digest = |input| Key::of_stream(open_input(problem, input)?);
        Ok(digest(stored)? == digest(&self.input)?)
    }
}
