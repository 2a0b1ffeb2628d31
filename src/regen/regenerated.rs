//! One test as its generator and the reference make it now, before it is written to disk.

use anyhow::{Result, bail};

use crate::authoring::{Producer, rejection_of_answer, validate_cached};
use crate::cache::Key;
use crate::judge::{
    Caching, Case, RunMode, TestData, Worker, check_output, generate_files, open_input, run_case,
    with_observed_effects,
};
use crate::model::Data;
use crate::problem::{ANSWER_FILE, AnswerSource, INPUT_FILE, Problem, Test, TestFiles};
use crate::results::Finding;

pub struct RegeneratedTest<'a> {
    pub test: &'a Test,
    pub input: Data,
    /// Absent if the stored answer is kept, or none is needed.
    pub answer: Option<Data>,
    /// The answer is what a solution printed, and was not given or made by the generator.
    pub is_solved: bool,
    /// The test's further files in another tool's package.
    pub other_files: TestFiles,
    /// The test with the effects that the reference has now, if it expects any.
    pub observed: Option<Test>,
    /// Why the test must not be written.
    pub finding: Option<Finding>,
}

impl<'a> RegeneratedTest<'a> {
    pub fn new(data: &TestData<'a>, worker: &mut Worker, index: usize) -> Result<Self> {
        let problem = data.problem;
        let test = &problem.tests[index];
        let mut files = match &test.generator {
            Some(call) => generate_files(data.judge, worker, call, Caching::Allowed)?,
            None => TestFiles::new(),
        };
        files.extend(test.recipe.iter().flat_map(|recipe| recipe.given.clone()));
        let input = match files.remove(INPUT_FILE) {
            Some(input) => input,
            None => data.input(worker, index)?,
        };
        let failed = |message: &str| Some(Finding::failed(&problem.name, &test.name, message));
        let mut new = Self {
            test,
            input,
            answer: files.remove(ANSWER_FILE),
            is_solved: false,
            other_files: files,
            observed: None,
            finding: None,
        };
        for validator in 0..problem.authoring.validators.len() {
            if let Some(reason) = validate_cached(data, worker, validator, test, &new.input)? {
                new.finding = failed(&format!("the input is invalid: {reason}"));
                return Ok(new);
            }
        }
        if let AnswerSource::Empty = test.answer_source {
            new.answer.get_or_insert(Vec::new().into());
        }
        if new.answer.is_some() || !problem.rules.task.needs_answers() {
            return Ok(new);
        }
        if data.solver_source(test).is_some() {
            new.ask_reference(data, worker)?;
        } else if test.recipe.is_some() {
            if !test.skips_validation {
                bail!("it has no answer; give it `ans` or a `solution` in generators.yaml");
            }
        } else if test.input.is_some()
            && test.has_expectation()
            && !new.input_is_unchanged(problem)?
        {
            new.finding = failed(
                "the input has changed, and there is no reference to answer it anew; add one",
            );
        }
        Ok(new)
    }

    fn ask_reference(&mut self, data: &TestData<'_>, worker: &mut Worker) -> Result<()> {
        let (test, input) = (self.test, &self.input);
        let observed = with_observed_effects(data, worker, test, input)?;
        let output = data.solve(worker, &observed, input, Caching::Allowed)?;
        let is_compared = data.problem.rules.task.uses_comparison();
        match &test.answer {
            // A person has written it, so it is only checked.
            Some(stored) if is_compared && test.is_written_by_hand(stored)? => {
                let case = Case {
                    test,
                    input: input.clone(),
                    answer: Some(stored.clone()),
                };
                let rejection = check_output(data, worker, &case, &output)?.message;
                self.finding = rejection.map(|why| {
                    let message = format!("the reference fails it, so correct one of them: {why}");
                    Finding::failed(&data.problem.name, &test.name, message)
                });
            }
            _ => (self.answer, self.is_solved) = (Some(output), true),
        }
        if !test.effects.is_empty() {
            self.observed = Some(observed);
        }
        Ok(())
    }

    /// The runs that made the input and the answer, each with its output.
    pub fn producers<'b>(&'b self, data: &'b TestData<'b>) -> Vec<(Producer<'b>, &'b Data)> {
        let mut runs = Vec::new();
        let is_given = self
            .test
            .recipe
            .as_ref()
            .is_some_and(|own| own.given.contains_key(INPUT_FILE));
        if let (Some(call), false) = (&self.test.generator, is_given) {
            runs.push((Producer::Generator(call), &self.input));
        }
        if let (Some(answer), true) = (&self.answer, self.is_solved) {
            let test = self.observed.as_ref().unwrap_or(self.test);
            runs.push((Producer::Reference(data, test, &self.input), answer));
        }
        runs
    }

    /// Runs the reference again, and says why if it then fails to have the effects to be stored.
    pub fn unmet_effect(&self, data: &TestData<'_>, worker: &mut Worker) -> Result<Option<String>> {
        let Some(test) = &self.observed else {
            return Ok(None);
        };
        let case = Case {
            test,
            input: self.input.clone(),
            answer: None,
        };
        let reference = data.reference(worker)?;
        let run = run_case(data, worker, reference, &case, RunMode::Normal)?;
        Ok(run.result.message.map(Into::into))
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

    /// What is wrong if the checker does not accept the answer that a solution gave.
    pub fn checker_fault(&self, data: &TestData<'_>, worker: &mut Worker) -> Option<String> {
        let case = Case {
            test: self.test,
            input: self.input.clone(),
            answer: self.answer.clone().filter(|_| self.is_solved),
        };
        let name = &self.test.name;
        match rejection_of_answer(data, worker, &case) {
            Ok(why) => {
                why.map(|why| format!("the checker rejects the new answer of test {name}{why}"))
            }
            Err(error) => Some(format!("given the new answer of test {name}, {error:#}")),
        }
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
