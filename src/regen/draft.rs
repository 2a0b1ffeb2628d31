//! One test as its generator and the reference now make it.

use anyhow::Result;

use super::store::is_same;
use crate::judge::{Case, Judge, Maker, Prepared, Progress, Worker};
use crate::model::Data;
use crate::problem::{Credit, Test};
use crate::results::{Finding, Regeneration};

pub const UNSTEADY_GENERATOR: &str =
    "the generator gives different output when it is run twice; seed it from its arguments";

pub struct Draft<'a> {
    pub test: &'a Test,
    pub input: Data,
    /// Absent where the stored one stays, or none is needed.
    pub answer: Option<Data>,
    pub flaw: Option<Finding>,
}

impl<'a> Draft<'a> {
    pub fn make(
        judge: &Judge,
        worker: &mut Worker,
        prepared: &Prepared<'a>,
        index: usize,
    ) -> Result<Self> {
        let (problem, reuse) = (prepared.problem, judge.options.reuse_results);
        let test = &problem.tests[index];
        let input = match &test.generator {
            Some(recipe) => judge.generate(worker, recipe, reuse)?,
            None => judge.input(worker, prepared, index)?,
        };
        let validate = |validator| {
            judge
                .validate_test(worker, prepared, validator, test, &input)
                .transpose()
        };
        let invalid = (0..problem.authoring.validators.len())
            .find_map(validate)
            .transpose()?;
        let (mut flaw, mut answer) = (
            invalid.map(|reason| format!("the input is invalid: {reason}")),
            None,
        );
        let needs_answer = flaw.is_none()
            && (problem.rules.task.interactor().is_none()
                || !problem.rules.task.checkers().is_empty());
        if needs_answer && problem.reference.is_some() {
            answer = Some(judge.solve(worker, prepared, test, &input, reuse)?);
        } else if let (true, Some(stored), Some(_)) = (needs_answer, &test.input, &test.answer)
            && !is_same(prepared.read_input(stored)?, prepared.read_input(&input)?)?
        {
            flaw = Some(
                "the input has changed, and there is no reference to answer it anew; add one"
                    .into(),
            );
        }
        Ok(Self {
            test,
            input,
            answer,
            flaw: flaw.map(|flaw| Finding::failed(&problem.name, &test.name, flaw)),
        })
    }

    fn runs<'b>(
        &'b self,
        prepared: &'b Prepared<'b>,
    ) -> impl Iterator<Item = (Maker<'b>, &'b Data)> {
        let Self {
            test,
            input,
            answer,
            ..
        } = self;
        let generator = test
            .generator
            .as_ref()
            .map(|recipe| (Maker::Generator(recipe), input));
        generator.into_iter().chain(answer.as_ref().map(|answer| {
            (
                Maker::Reference {
                    prepared,
                    test,
                    input,
                },
                answer,
            )
        }))
    }

    /// Whether both of the reference's outputs are right. If so, and they suit the stored answer too, that stays.
    fn settle(&mut self, judge: &Judge, prepared: &Prepared<'_>, second: &Data) -> Result<bool> {
        let suits = |answer: &Option<Data>| {
            let case = Case {
                test: self.test,
                input: self.input.clone(),
                answer: answer.clone(),
            };
            let ruling = judge
                .with_worker(|worker| judge.check_output(worker, prepared, &case, second))??;
            anyhow::Ok(ruling.credit == Credit::Share(1.0))
        };
        let is_right = suits(&self.answer)?;
        if let (Some(stored), Some(_)) = (&self.test.input, &self.test.answer)
            && is_same(
                prepared.read_input(stored)?,
                prepared.read_input(&self.input)?,
            )?
            && suits(&self.test.answer).unwrap_or(false)
        {
            self.answer = None;
        }
        Ok(is_right)
    }
}

/// Reports the generators and references that give another output the second time.
pub fn repeat(
    judge: &Judge,
    problems: &mut [(&Prepared<'_>, Vec<Draft<'_>>)],
    report: &mut Regeneration,
    progress: &dyn Progress,
) -> Result<()> {
    let (mut runs, mut places) = (Vec::new(), Vec::new());
    for (at, (prepared, drafts)) in problems.iter().enumerate() {
        for (index, draft) in drafts.iter().enumerate() {
            runs.extend(draft.runs(prepared));
            places.resize(runs.len(), (at, index));
        }
    }
    let seconds = judge.repeat(&runs, progress)?;
    let by_generator: Vec<_> = runs
        .iter()
        .map(|(maker, _)| matches!(maker, Maker::Generator(_)))
        .collect();
    for (((at, index), is_generator), second) in places.into_iter().zip(by_generator).zip(seconds) {
        let Some(second) = second.transpose() else {
            continue;
        };
        let (prepared, drafts) = &mut problems[at];
        let (name, test) = (&prepared.problem.name, drafts[index].test);
        let unsteady = "the reference gives different output when it is run twice";
        match second
            .and_then(|second| Ok(!is_generator && drafts[index].settle(judge, prepared, &second)?))
        {
            Err(error) => report
                .findings
                .push(Finding::broken(name, Some(&test.name), error)),
            Ok(false) if is_generator => {
                report
                    .findings
                    .push(Finding::failed(name, &test.name, UNSTEADY_GENERATOR))
            }
            Ok(false) => report
                .findings
                .push(Finding::failed(name, &test.name, unsteady)),
            Ok(true) => {
                let warning = format!(
                    "{name}: {unsteady}; both are accepted, so a stored answer that fits is kept"
                );
                if !report.warnings.contains(&warning) {
                    report.warnings.push(warning);
                }
            }
        }
    }
    Ok(())
}
