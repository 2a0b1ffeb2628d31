//! Whether a program fails on a sample, and in what way.

use std::io::Read;

use anyhow::{Context, Result, anyhow};

use super::bench::{Bench, Sample};
use crate::build::Program;
use crate::judge::{Terms, Worker};
use crate::problem::Credit;
use crate::results::{Counterexample, Verdict};
use crate::text::escape_invalid;

#[derive(Clone)]
pub struct Failure {
    pub sample: Sample,
    pub verdict: Verdict,
    pub message: Option<String>,
    /// The start of the output or, of an interactive test, the dialogue.
    printed: Vec<u8>,
}

impl Failure {
    /// The same verdict and, for a crash, the same signal or exception.
    pub fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict
            && (self.verdict != Verdict::Re || self.cause() == other.cause())
    }

    fn cause(&self) -> (Option<&str>, Option<&str>) {
        let mut parts = self
            .message
            .as_deref()
            .unwrap_or_default()
            .split([':', ','])
            .map(str::trim);
        (
            parts.next(),
            parts
                .next()
                .filter(|name| name.ends_with("Error") || name.ends_with("Exception")),
        )
    }
}

impl Bench<'_> {
    /// `None` if the program is right.
    pub fn test(
        &self,
        worker: &mut Worker,
        program: &Program,
        sample: &Sample,
        terms: Terms,
    ) -> Result<Option<Failure>> {
        let (judged, printed) =
            self.judge
                .try_case(worker, &self.prepared, program, &sample.case(), terms)?;
        let result = judged.result;
        let verdict = match result.verdict {
            Verdict::Ac if self.is_short_of_full(worker, sample, judged.credit)? => {
                Verdict::Partial
            }
            Verdict::Ac => return Ok(None),
            verdict => verdict,
        };
        let printed = result
            .evidence
            .and_then(|evidence| evidence.transcript)
            .map_or(printed, String::into_bytes);
        Ok(Some(Failure {
            sample: sample.clone(),
            verdict,
            message: result.message,
            printed,
        }))
    }

    /// Points as such mean little without a test's worth, so they are held against the reference's.
    fn is_short_of_full(
        &self,
        worker: &mut Worker,
        sample: &Sample,
        credit: Credit,
    ) -> Result<bool> {
        let points = match credit {
            Credit::Share(share) => return Ok(share < 1.0),
            Credit::Points(_) if self.problem().reference.is_none() => return Ok(false),
            Credit::Points(points) => points,
        };
        let reference = self.reference(worker)?;
        Ok(
            match self
                .judge
                .try_case(
                    worker,
                    &self.prepared,
                    reference,
                    &sample.case(),
                    Terms::Graded,
                )?
                .0
                .credit
            {
                Credit::Points(best) => points < best,
                Credit::Share(share) => share >= 1.0,
            },
        )
    }

    pub fn reference(&self, worker: &mut Worker) -> Result<&Program> {
        let source = self
            .problem()
            .reference
            .as_ref()
            .context("the problem has no reference")?;
        let built = self.reference.get_or_init(|| {
            let plan = self.judge.plan_solution(self.problem(), source);
            plan.and_then(|plan| self.judge.builder.build(&plan, &mut worker.runner))
                .map_err(|it| it.message().into())
        });
        built
            .as_ref()
            .map_err(|message| anyhow!("the reference {} does not build: {message}", source.label))
    }

    pub fn counterexample(&self, failure: &Failure) -> Result<Counterexample> {
        let mut expected = Vec::new();
        if let Some(answer) = &failure.sample.answer {
            self.prepared
                .read_answer(answer)?
                .read_to_end(&mut expected)?;
        }
        let [input, expected, actual] = [
            &self.bytes_of(&failure.sample.input)?,
            &expected,
            &failure.printed,
        ]
        .map(|bytes| escape_invalid(bytes));
        Ok(Counterexample {
            input,
            expected,
            actual,
            verdict: failure.verdict,
        })
    }
}
