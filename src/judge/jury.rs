//! Judging by the setter's checkers and interactor, pass after pass. Their folder holds copies of the test's files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::attempt::{Attempt, Finding, compare_output};
use super::{Case, Judge, Prepared, Worker, crash, interaction};
use crate::build::Program;
use crate::check::protocol::{self, ANSWER, CheckerResult, FEEDBACK, INPUT, OUTPUT, Reply, Role};
use crate::model::{Data, Limits, MIB};
use crate::problem::{Credit, Problem, Protocol};
use crate::results::Verdict;
use crate::sandbox::{ExitReason, Input, Job, Outcome, Output, Runner, open_untrusted};
use crate::text::escape_invalid;

const NEXT_PASS: &str = "nextpass.in";

pub(super) struct Jury {
    pub checkers: Vec<Juror>,
    pub interactor: Option<Juror>,
}

pub(super) struct Juror {
    pub program: Program,
    pub protocol: Protocol,
    role: Role,
    limits: Limits,
}

impl Judge {
    /// `None` where the built-in comparison decides.
    pub(super) fn jury(&self, worker: &mut Worker, problem: &Problem) -> Result<Option<Jury>> {
        if problem.rules.task.checkers().is_empty() && problem.rules.task.interactor().is_none() {
            return Ok(None);
        }
        let time = if problem.derived_time.is_some() {
            Duration::ZERO
        } else {
            problem.rules.limits.time * 2
        };
        let limits = Limits {
            time: time.max(Duration::from_secs(10)),
            memory: 2048 * MIB,
            output: 256 * MIB,
        };
        let mut juror = |role: Role, jury: &crate::problem::SetterProgram| -> Result<_> {
            Ok(Juror {
                program: self.setter_program(worker, role.name(), &jury.source)?,
                protocol: jury.protocol,
                role,
                limits,
            })
        };
        let checkers = problem
            .rules
            .task
            .checkers()
            .iter()
            .map(|checker| juror(Role::Checker, checker))
            .collect::<Result<_>>()?;
        let interactor = problem
            .rules
            .task
            .interactor()
            .as_ref()
            .map(|jury| juror(Role::Interactor, jury))
            .transpose()?;
        Ok(Some(Jury {
            checkers,
            interactor,
        }))
    }

    /// The outcome is that of the last pass, with the most time and memory of any.
    pub(super) fn run_before_jury(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        jury: &Jury,
    ) -> Result<(Outcome, Finding)> {
        let max_passes = match &attempt.prepared.problem.rules.task {
            crate::problem::Task::MultiPass(task) => task.max_passes,
            _ => 1,
        };
        let (runner, bench) = self.runners(worker)?;
        set_out(bench, attempt.prepared, attempt.case)?;
        let (mut case, mut most) = (attempt.case.clone(), (Duration::ZERO, Duration::ZERO, 0));
        for _ in 0..max_passes.max(1) {
            let (mut outcome, finding) = one_pass(
                runner,
                bench,
                Attempt {
                    case: &case,
                    ..attempt
                },
                jury,
            )?;
            most = (
                most.0.max(outcome.cpu),
                most.1.max(outcome.wall),
                most.2.max(outcome.memory),
            );
            let next = bench.folder().join(FEEDBACK).join(NEXT_PASS);
            if !outcome.succeeded() || open_untrusted(&next)?.is_none() {
                (outcome.cpu, outcome.wall, outcome.memory) = most;
                return Ok((outcome, finding));
            }
            ensure!(
                finding.verdict == Verdict::Ac,
                "the checker rejected the output and yet wrote {NEXT_PASS}"
            );
            case.input = fs::read(&next)?.into();
            fs::rename(next, bench.folder().join(INPUT))?;
        }
        bail!(
            "the checker asked for more than the problem's {} passes",
            max_passes
        )
    }

    /// Judges an output that no program has just printed. It is not for interactive problems.
    pub fn check_output(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        case: &Case<'_>,
        output: &Data,
    ) -> Result<CheckerResult> {
        let Some(jury) = self.jury(worker, prepared.problem)? else {
            let answer = case
                .answer
                .as_ref()
                .context("the test has no expected output")?;
            let Finding {
                verdict,
                credit,
                message,
                ..
            } = compare_output(prepared, case.test, answer, &mut output.open()?, 0)?;
            return Ok(CheckerResult {
                verdict,
                credit,
                message,
            });
        };
        let (_, bench) = self.runners(worker)?;
        set_out(bench, prepared, case)?;
        put(bench, OUTPUT, &mut output.open()?)?;
        self.sandbox.take_turn(false, || jury.check(bench, case))
    }
}

fn one_pass(
    runner: &mut Runner,
    bench: &mut Runner,
    attempt: Attempt<'_>,
    jury: &Jury,
) -> Result<(Outcome, Finding)> {
    let (outcome, mut finding) = match &jury.interactor {
        Some(interactor) => interaction::run(runner, bench, attempt, interactor)?,
        None => {
            let (outcome, ()) = attempt.run(runner, |output| put(bench, OUTPUT, output))?;
            let head = Data::File(bench.folder().join(OUTPUT)).head(64 << 10)?;
            (
                outcome,
                Finding {
                    verdict: Verdict::Ac,
                    ..Finding::rejected(head)
                },
            )
        }
    };
    if outcome.succeeded() && finding.verdict == Verdict::Ac && !jury.checkers.is_empty() {
        let ruling = jury.check(bench, attempt.case)?;
        // A checker that holds nothing back leaves the interactor's points standing.
        if jury.interactor.is_none()
            || finding.credit == Credit::Share(1.0)
            || ruling.credit != Credit::Share(1.0)
        {
            CheckerResult {
                verdict: finding.verdict,
                credit: finding.credit,
                message: finding.message,
            } = ruling;
        }
    }
    Ok((outcome, finding))
}

pub(super) fn set_out(bench: &mut Runner, prepared: &Prepared<'_>, case: &Case<'_>) -> Result<()> {
    bench.clean()?;
    fs::create_dir(bench.place(Path::new(FEEDBACK))?)?;
    put(bench, INPUT, &mut prepared.read_input(&case.input)?)?;
    put(bench, OUTPUT, &mut io::empty())?;
    match &case.answer {
        Some(answer) => Ok(put(bench, ANSWER, &mut prepared.read_answer(answer)?)?),
        None => Ok(put(bench, ANSWER, &mut io::empty())?),
    }
}

/// An earlier pass may have left anything under this name, so it is never written through.
fn put(bench: &mut Runner, name: &str, contents: &mut dyn Read) -> io::Result<()> {
    let path = bench.place(Path::new(name))?;
    let _ = fs::remove_file(&path);
    let mut file = io::BufWriter::with_capacity(1 << 16, File::create_new(path)?);
    io::copy(contents, &mut file).and_then(|_| io::Write::flush(&mut file))
}

impl Jury {
    /// The first checker that holds something back decides.
    fn check(&self, bench: &mut Runner, case: &Case<'_>) -> Result<CheckerResult> {
        let mut last = None;
        for checker in &self.checkers {
            let mut output =
                open_untrusted(&bench.folder().join(OUTPUT))?.context("the output is gone")?;
            let input = if checker.protocol == Protocol::Kattis {
                Input::Bytes(&mut output)
            } else {
                Input::Empty
            };
            let mut running =
                bench.start(checker.job(bench.folder(), case, input, Output::Stream))?;
            let mut stdout = Vec::new();
            running.by_ref().take(4096).read_to_end(&mut stdout)?;
            let ruling = checker.ruling(&running.finish()?, &stdout, bench.folder())?;
            if ruling.credit != Credit::Share(1.0) {
                return Ok(ruling);
            }
            last = Some(ruling);
        }
        last.context("the problem has no checker")
    }
}

impl Juror {
    pub fn job<'a>(
        &'a self,
        folder: &Path,
        case: &Case<'_>,
        input: Input<'a>,
        output: Output<'a>,
    ) -> Job<'a> {
        let files = self.role.arguments(self.protocol, case.answer.is_some());
        // Whole paths, since a `run` script may change its folder.
        let files = files
            .iter()
            .map(|name| folder.join(name).to_string_lossy().into_owned());
        let args: Vec<_> = files
            .chain(case.test.checker_args.iter().cloned())
            .collect();
        Job {
            wall_time: self.limits.time + Duration::from_secs(2),
            ..self.program.job(folder, &args, self.limits, input, output)
        }
    }

    pub fn ruling(&self, outcome: &Outcome, stdout: &[u8], folder: &Path) -> Result<CheckerResult> {
        let role = self.role.name();
        // Interpreters end with 1 on an uncaught exception, and with 1 or 2 when they cannot start.
        let has_crashed = matches!(outcome.exit_reason, ExitReason::Exited(1 | 2))
            && crash::has_uncaught_exception(outcome, &self.program);
        let (ExitReason::Exited(status), false) = (outcome.exit_reason, has_crashed) else {
            let cause = crash::failure(outcome, &self.program, &self.limits)
                .with_context(|| format!("the {role} failed"))?;
            bail!(
                "the {role} failed: {}",
                cause.map(|(_, cause)| cause).unwrap_or_default()
            );
        };
        let feedback = |name: &str| {
            let mut bytes = Vec::new();
            open_untrusted(&folder.join(FEEDBACK).join(name))
                .ok()??
                .take(1 << 16)
                .read_to_end(&mut bytes)
                .ok()?;
            Some(escape_invalid(&bytes))
        };
        let (stdout, stderr) = (
            &escape_invalid(stdout),
            &self.program.readable_errors(&outcome.stderr),
        );
        protocol::ruling(
            self.protocol,
            &Reply {
                status,
                stdout,
                stderr,
                feedback: &feedback,
            },
        )
        .map_err(|breach| anyhow!("the {role} {breach}"))
    }
}
