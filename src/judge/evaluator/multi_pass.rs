//! Evaluates a multi-pass task: the program runs again on each new input that the checker writes.

use std::time::Duration;

use anyhow::{Result, bail};

use super::interface::{Assessment, Evaluator};
use crate::judge::attempt::Attempt;
use crate::judge::scheduler::Worker;
use crate::model::Data;
use crate::sandbox::{RunOutcome, Scratch};

pub struct MultiPassEvaluator<'a> {
    pub pass: Box<dyn Evaluator + 'a>,
    pub max_passes: u32,
}

impl Evaluator for MultiPassEvaluator<'_> {
    /// The outcome is that of the last pass, with the highest time and memory of any pass.
    fn evaluate(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let mut case = attempt.case.clone();
        let (mut cpu, mut wall, mut memory) = (Duration::ZERO, Duration::ZERO, 0);
        for number in 1..=self.max_passes {
            let pass = Attempt {
                case: &case,
                is_first_pass: number == 1,
                ..attempt
            };
            let (outcome, mut assessment) = self.pass.evaluate(worker, pass)?;
            cpu = cpu.max(outcome.cpu);
            wall = wall.max(outcome.wall);
            memory = memory.max(outcome.memory);
            match assessment.next_input.take() {
                Some(input) => case.input = input,
                None => {
                    return Ok((
                        RunOutcome {
                            cpu,
                            wall,
                            memory,
                            ..outcome
                        },
                        assessment,
                    ));
                }
            }
        }
        let max_passes = self.max_passes;
        bail!("the checker asked for more than the problem's {max_passes} passes")
    }

    fn record_answer(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        scratch: &Scratch,
    ) -> Result<(RunOutcome, Data)> {
        self.pass.record_answer(worker, attempt, scratch)
    }
}
