//! Everything that describes one run of a program on one test, whatever the kind of task.

use anyhow::Result;

use super::case::Case;
use crate::build::Program;
use crate::model::{Data, Limits, MIB};
use crate::problem::Problem;
use crate::sandbox::{Input, Job, Output, Runner};

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    pub case: &'a Case<'a>,
    pub limits: Limits,
    pub detail: Detail,
    /// False from the second pass of a multi-pass task, when the checker's folder must be kept.
    pub is_first_pass: bool,
}

/// How much of a run is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Short excerpts, and only for a failure.
    Brief,
    /// Excerpts whatever the verdict, all of standard error, and a transcript of an interaction.
    Full,
}

impl<'a> Attempt<'a> {
    /// An attempt under the problem's limits, adjusted for the program's language.
    pub fn new(problem: &'a Problem, program: &'a Program, case: &'a Case<'a>) -> Result<Self> {
        let mut limits = problem.rules.limits;
        limits.time = program.toolchain.language.time_allowed(limits.time);
        // A right output must fit, even with more white space than the answer has.
        let answer_size = case.answer.as_ref().map_or(Ok(0), Data::size)?;
        limits.output = limits.output.max(2 * answer_size);
        Ok(Self {
            problem,
            program,
            case,
            limits,
            detail: Detail::Brief,
            is_first_pass: true,
        })
    }

    /// The sandbox job that runs the program with the test's arguments.
    pub fn job(&self, runner: &Runner, input: Input<'a>, output: Output<'a>) -> Job<'a> {
        let args = &self.case.test.args;
        self.program
            .job(runner.folder(), args, self.limits, input, output)
    }

    /// How many bytes at the start of the output are kept.
    pub fn kept_output_bytes(&self) -> usize {
        match self.detail {
            Detail::Brief => 64 << 10,
            Detail::Full => 64 * MIB as usize,
        }
    }
}
