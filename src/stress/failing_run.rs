//! Runs a program on one sample, and records how it failed.

use anyhow::Result;

use super::sample::Sample;
use crate::build::Program;
use crate::judge::{Failure, RunMode, TestData, Worker, read_answer, read_input, run_case};
use crate::problem::{Credit, Problem};
use crate::results::{Counterexample, Evidence, Verdict};
use crate::text::escape_invalid;

#[derive(Clone)]
pub struct FailingRun {
    pub sample: Sample,
    pub verdict: Verdict,
    pub message: Option<String>,
    failure: Option<Failure>,
    /// The start of the output or, of an interactive test, the transcript.
    output: Vec<u8>,
    /// What was expected and what the run did, if the difference is not in the output.
    other_difference: Option<[String; 2]>,
}

impl FailingRun {
    /// Runs the program on the sample. `None` if it gets full credit.
    pub fn of(
        data: &TestData<'_>,
        worker: &mut Worker,
        program: &Program,
        sample: &Sample,
        mode: RunMode,
    ) -> Result<Option<Self>> {
        let run = run_case(data, worker, program, &sample.case(), mode)?;
        let result = run.result;
        let verdict = match result.verdict {
            Verdict::Ac if is_partial(data, worker, sample, run.credit)? => Verdict::Partial,
            Verdict::Ac => return Ok(None),
            verdict => verdict,
        };
        let other_difference = result.evidence.as_deref().and_then(other_difference);
        let transcript = result.evidence.and_then(|evidence| evidence.transcript);
        Ok(Some(Self {
            sample: sample.clone(),
            verdict,
            message: result.message.map(Into::into),
            failure: run.failure,
            other_difference,
            output: transcript.map_or(run.output_head, String::into_bytes),
        }))
    }

    /// Whether both have the same verdict and, for a crash, the same signal or exception.
    pub fn fails_like(&self, other: &Self) -> bool {
        match (self.verdict, &self.failure, &other.failure) {
            (verdict, ..) if verdict != other.verdict => false,
            (Verdict::Re, Some(own), Some(other)) => own.is_same_crash(other),
            _ => true,
        }
    }

    pub fn counterexample(&self, problem: &Problem) -> Result<Counterexample> {
        let expected = match &self.sample.answer {
            Some(answer) => read_answer(problem, answer)?,
            None => Vec::new(),
        };
        let outputs = || [escape_invalid(&expected), escape_invalid(&self.output)];
        let [expected, actual] = self.other_difference.clone().unwrap_or_else(outputs);
        Ok(Counterexample {
            input: escape_invalid(&read_input(problem, &self.sample.input)?),
            expected,
            actual,
            verdict: self.verdict,
        })
    }
}

fn other_difference(evidence: &Evidence) -> Option<[String; 2]> {
    if let Some(status) = evidence.status.filter(|own| own.expected != own.actual) {
        return Some([status.expected, status.actual].map(|own| format!("(exit status {own})\n")));
    }
    let compared = evidence.compared.as_ref()?;
    let excerpts = [&evidence.expected, &evidence.actual];
    Some(excerpts.map(|excerpt| format!("({compared})\n{}", excerpt.text)))
}

/// A generated input has no maximum score, so absolute points are compared with the reference's.
fn is_partial(
    data: &TestData<'_>,
    worker: &mut Worker,
    sample: &Sample,
    credit: Credit,
) -> Result<bool> {
    let points = match credit {
        Credit::Share(share) => return Ok(share < 1.0),
        Credit::Points(_) if data.problem.reference.is_none() => return Ok(false),
        Credit::Points(points) => points,
    };
    let reference = data.reference(worker)?;
    let run = run_case(data, worker, reference, &sample.case(), RunMode::Normal)?;
    Ok(match run.credit {
        Credit::Points(best) => points < best,
        Credit::Share(share) => share >= 1.0,
    })
}
