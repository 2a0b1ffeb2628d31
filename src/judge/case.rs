//! Gives one program its verdict on one test.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, compare};
use super::patience::{Patience, is_timing_sensitive};
use super::{Judge, Prepared, Worker, crash};
use crate::build::{Program, SelfTest};
use crate::check;
use crate::model::{Data, milliseconds};
use crate::problem::{Credit, Test, TestOutcome};
use crate::results::{TestResult, Verdict};
use crate::text::shorten;

/// A test with its data at hand. The data need not be the test's own.
#[derive(Clone)]
pub struct Case<'a> {
    pub test: &'a Test,
    pub input: Data,
    /// Absent only for an interactive problem.
    pub answer: Option<Data>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Evidence for a failure only.
    Brief,
    /// For a person who asks about one test: evidence whatever the verdict, and a transcript.
    Full,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    /// Part of the points is still `AC` here; the tally tells it apart.
    pub result: TestResult,
    pub credit: Credit,
    #[serde(skip)]
    pub(super) is_reusable: bool,
}

impl Judge {
    /// Any failure of ours comes back as `JE`.
    pub fn judge_case(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        program: &Program,
        case: &Case<'_>,
        detail: Detail,
    ) -> Judged {
        let judged = Attempt::new(prepared, program, case, detail)
            .and_then(|attempt| self.judge_attempt(worker, attempt, &Patience::default()));
        judged.unwrap_or_else(|error| Judged::fault(case.test, &error))
    }

    pub(super) fn judge_attempt(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        patience: &Patience,
    ) -> Result<Judged> {
        self.judge_keeping_output(worker, attempt, patience)
            .map(|(judged, _)| judged)
    }

    /// Also gives the start of the output.
    pub(super) fn judge_keeping_output(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        patience: &Patience,
    ) -> Result<(Judged, Vec<u8>)> {
        let Attempt {
            prepared,
            program,
            case,
            limits,
            detail,
        } = attempt;
        let jury = self.jury(worker, prepared.problem)?;
        let (outcome, mut finding) = self.patiently(patience, &limits, || match &jury {
            Some(jury) => self.run_before_jury(worker, attempt, jury),
            None => compare(&mut worker.runner, attempt),
        })?;
        let failure = match finding.is_final {
            true => None,
            false => crash::failure(&outcome, program, &limits)?,
        };
        // A thread that runs out of memory ends alone, and the process goes on to exit with 0.
        let starved_thread = || {
            crash::out_of_memory(&outcome, program)
                .filter(|_| program.toolchain.language.starts_at_a_class())
        };
        let failure = failure.or_else(|| {
            (finding.verdict == Verdict::Wa)
                .then(starved_thread)?
                .map(|why| (Verdict::Mle, why))
        });
        if let Some((verdict, message)) = failure {
            (finding.verdict, finding.credit, finding.message) =
                (verdict, Credit::Share(0.0), Some(message));
        }
        if finding.verdict != Verdict::Ac {
            ensure!(
                !self.scratch.is_full(),
                "the disk that holds {} is full; free some or set TMPDIR",
                self.scratch.path().display()
            );
        }
        if finding.verdict == Verdict::Re {
            self.builder
                .self_test(&program.toolchain, SelfTest::Runtime, &mut worker.runner)
                .map_err(anyhow::Error::msg)?;
        }
        let has_full_credit = finding.credit == Credit::Share(1.0);
        let wants_evidence = detail == Detail::Full || !has_full_credit;
        let result = TestResult {
            cpu_ms: milliseconds(outcome.cpu),
            wall_ms: milliseconds(outcome.wall),
            memory_kib: outcome.memory / 1024,
            hidden: case.test.hidden,
            output_digest: (finding.verdict == Verdict::Wa)
                .then(|| check::output_digest(&finding.head)),
            evidence: wants_evidence
                .then(|| attempt.evidence(&outcome, &mut finding).map(Box::new))
                .transpose()?,
            ..TestResult::unmeasured(case.test.name.clone(), finding.verdict, finding.message)
        };
        Ok((
            Judged {
                result,
                credit: finding.credit,
                is_reusable: !is_timing_sensitive(&outcome, &limits),
            },
            finding.head,
        ))
    }
}

impl Judged {
    pub(super) fn fault(test: &Test, error: &anyhow::Error) -> Self {
        let result = TestResult::unmeasured(
            test.name.clone(),
            Verdict::Je,
            Some(shorten(&format!("{error:#}"), 2000)),
        );
        Self {
            result: TestResult {
                hidden: test.hidden,
                ..result
            },
            credit: Credit::Share(0.0),
            is_reusable: false,
        }
    }

    pub(super) fn mark(&self) -> TestOutcome {
        TestOutcome {
            verdict: self.result.verdict,
            credit: self.credit,
        }
    }
}
