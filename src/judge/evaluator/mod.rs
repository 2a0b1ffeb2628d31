//! One evaluator for each kind of task. It runs a program on a test and judges what it did.

mod batch;
mod close_watch;
mod communication;
mod comparison;
mod dialogue;
mod effects;
mod interactive;
mod interface;
mod multi_pass;
mod named_pipe;
mod prompts;
mod terminal_driver;
mod transcript;
mod unit;

use anyhow::Result;

pub use interface::{Assessment, Evaluator};

use super::checker::Checker;
use super::context::Judge;
use super::scheduler::Worker;
use crate::check::protocol::Role;
use crate::problem::{Problem, Task, Test};
use batch::BatchEvaluator;
use interactive::InteractiveEvaluator;
use multi_pass::MultiPassEvaluator;
use prompts::InputMode;
use terminal_driver::TerminalMode;
use unit::UnitEvaluator;

/// The evaluator of a unit test, or else that of the problem's task.
pub fn for_test<'a>(
    judge: &Judge,
    worker: &mut Worker,
    problem: &'a Problem,
    test: &'a Test,
) -> Result<Box<dyn Evaluator + 'a>> {
    match (&problem.unit_tests, &test.unit) {
        (Some(unit_tests), Some(test)) => Ok(Box::new(UnitEvaluator { unit_tests, test })),
        _ => for_grading(judge, worker, problem),
    }
}

/// The evaluator of the problem's task, with its checkers and interactor built.
fn for_grading<'a>(
    judge: &Judge,
    worker: &mut Worker,
    problem: &'a Problem,
) -> Result<Box<dyn Evaluator + 'a>> {
    let checkers = Checker::build_all(judge, worker, problem)?;
    for_task(judge, worker, problem, &problem.rules.task, checkers)
}

/// The evaluator for recording the reference's answers, which a batch task does without checkers.
pub fn for_answers<'a>(
    judge: &Judge,
    worker: &mut Worker,
    problem: &'a Problem,
) -> Result<Box<dyn Evaluator + 'a>> {
    if problem.rules.task.is_interactive() {
        return for_grading(judge, worker, problem);
    }
    for_task(judge, worker, problem, &problem.rules.task, Vec::new())
}

fn for_task<'a>(
    judge: &Judge,
    worker: &mut Worker,
    problem: &Problem,
    task: &'a Task,
    checkers: Vec<Checker>,
) -> Result<Box<dyn Evaluator + 'a>> {
    Ok(match task {
        Task::Batch(task) => Box::new(BatchEvaluator {
            task,
            checkers,
            input_mode: if task.ignores_prompts {
                InputMode::Terminal(TerminalMode {
                    when_idle: !judge.scheduler.sandbox.sees_blocked_readers(),
                    ..TerminalMode::default()
                })
            } else {
                InputMode::File
            },
        }),
        Task::Interactive(task) => Box::new(InteractiveEvaluator {
            task,
            interactor: Checker::build(judge, worker, problem, Role::Interactor, &task.interactor)?,
            checkers,
        }),
        Task::MultiPass(task) => Box::new(MultiPassEvaluator {
            pass: for_task(judge, worker, problem, &task.pass, checkers)?,
            max_passes: task.max_passes,
        }),
    })
}
