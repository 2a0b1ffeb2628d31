//! Evaluates a unit test: its framework runs it, and must report that it passed.

use anyhow::{Result, bail};

use super::interface::{Assessment, Evaluator};
use crate::check::protocol::CheckerResult;
use crate::check::{Status, UnitReport};
use crate::config::ResultForm;
use crate::judge::attempt::Attempt;
use crate::judge::scheduler::Worker;
use crate::judge::unit::{UnitRun, run_command};
use crate::model::Data;
use crate::problem::{Credit, UnitTest, UnitTests};
use crate::results::Verdict;
use crate::sandbox::{ExitReason, RunOutcome, Scratch};
use crate::text::{shorten, without_middle};

const MAX_MESSAGE_CHARS: usize = 300;

pub struct UnitEvaluator<'a> {
    pub unit_tests: &'a UnitTests,
    pub test: &'a UnitTest,
}

impl Evaluator for UnitEvaluator<'_> {
    fn evaluate(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let run = UnitRun {
            unit_tests: self.unit_tests,
            file: self.test.file,
            program: attempt.program,
            command: &self.unit_tests.library.framework.run,
            test: &self.test.id,
            limits: attempt.limits,
            start_up: self.test.start_up,
        };
        let (outcome, report) = run_command(&mut worker.runner, run)?;
        let mut assessment = self.assess(attempt, &outcome, &report);
        assessment.evidence.unit_test = true;
        assessment.output_head = report.printed.into_bytes();
        Ok((outcome, assessment))
    }

    fn record_answer(
        &self,
        _: &mut Worker,
        _: Attempt<'_>,
        _: &Scratch,
    ) -> Result<(RunOutcome, Data)> {
        bail!("a unit test has no answer to record")
    }
}

impl UnitEvaluator<'_> {
    fn assess(
        &self,
        attempt: Attempt<'_>,
        outcome: &RunOutcome,
        report: &UnitReport,
    ) -> Assessment {
        let framework = &self.unit_tests.library.framework;
        let reported = report.outcome_of(&self.test.id);
        // Where a run has all the tests of a file, its end says nothing about one that has reported.
        let has_ended_well = !framework.selects_tests()
            || (report.is_complete
                && (outcome.succeeded() || framework.results == ResultForm::Events));
        let is_stopped =
            matches!(outcome.exit_reason, ExitReason::Exceeded(_)) && framework.selects_tests();
        let reported =
            reported.filter(|own| !is_stopped && (has_ended_well || own.status != Status::Passed));
        let Some(entry) = reported else {
            // The caller replaces this if the run crashed or exceeded a limit.
            let cause = match framework.results == ResultForm::Events
                && report.is_complete
                && !is_stopped
            {
                true => {
                    "the framework found no test of this name; names must be the same in every run"
                }
                false => "the program ended before the test did",
            };
            let mut result = CheckerResult::rejected(Some(cause.into()));
            result.verdict = Verdict::Re;
            return Assessment::new(result);
        };
        let program = attempt.program;
        let message = program.readable_errors(entry.message.as_bytes());
        let is_out_of_memory = || {
            program
                .toolchain
                .language
                .out_of_memory
                .iter()
                .any(|own| message.contains(own))
        };
        let brief = shorten(
            &Vec::from_iter(message.split_whitespace()).join(" "),
            MAX_MESSAGE_CHARS,
        );
        let (verdict, brief) = match entry.status {
            Status::Passed | Status::Listed => (Verdict::Ac, String::new()),
            Status::Skipped => (
                Verdict::Wa,
                format!("the test was skipped, which is no pass. {brief}")
                    .trim()
                    .into(),
            ),
            Status::Error if is_out_of_memory() => (Verdict::Mle, brief),
            Status::Error => (Verdict::Re, brief),
            Status::Failed => (Verdict::Wa, brief),
        };
        let mut result = match verdict {
            Verdict::Ac => CheckerResult::ACCEPTED,
            _ if brief.is_empty() => CheckerResult::rejected(Some("the test failed".into())),
            _ => CheckerResult::rejected(Some(brief.clone())),
        };
        result.verdict = verdict;
        // As on Gradescope, a score that the test has set holds even if it then fails.
        if let Some(share) = report.share.map(|own| own.clamp(0.0, 1.0)) {
            result.message = result.message.or(Some(format!(
                "the test gave {:.0}% of its points",
                share * 100.0
            )));
            result.credit = Credit::Share(share);
            result.verdict = if share > 0.0 {
                Verdict::Ac
            } else {
                Verdict::Wa
            };
            result.message = result.message.filter(|_| share < 1.0);
        }
        let mut assessment = Assessment::new(result);
        assessment.overrides_exit_reason = true;
        assessment.was_skipped = entry.status == Status::Skipped;
        let trace = program.readable_errors(entry.trace.as_bytes());
        let details = format!(
            "{}\n{trace}",
            if message.trim() == brief {
                ""
            } else {
                &message
            }
        );
        assessment.evidence.log =
            Some(without_middle(details.trim_matches('\n'))).filter(|own| !own.is_empty());
        assessment
    }
}
