//! One run of a program on a test: its folder, its streams, and the built-in comparison of what it prints.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::{Case, Detail, Prepared};
use crate::build::Program;
use crate::check;
use crate::model::{Data, Limits, MIB};
use crate::problem::{Credit, Problem, Test};
use crate::results::{Evidence, Verdict};
use crate::sandbox::{ExitReason, Input, Limit, Outcome, Output, Runner, open_untrusted};
use crate::text::shorten;

/// What was made of a program's output.
pub(super) struct Finding {
    pub verdict: Verdict,
    pub credit: Credit,
    pub message: Option<String>,
    /// The start of the output.
    pub head: Vec<u8>,
    pub evidence: Option<Evidence>,
    /// It stands however the program ended, as when an interactor had rejected it first.
    pub is_final: bool,
}

/// One program's attempt at one case.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub prepared: &'a Prepared<'a>,
    pub program: &'a Program,
    pub case: &'a Case<'a>,
    pub limits: Limits,
    pub detail: Detail,
}

impl Finding {
    /// Stands in until the output has been judged; the program's own failure then takes its place.
    pub fn rejected(head: Vec<u8>) -> Self {
        Self {
            verdict: Verdict::Wa,
            credit: Credit::Share(0.0),
            message: None,
            head,
            evidence: None,
            is_final: false,
        }
    }
}

impl<'a> Attempt<'a> {
    pub fn new(
        prepared: &'a Prepared<'a>,
        program: &'a Program,
        case: &'a Case<'a>,
        detail: Detail,
    ) -> Result<Self> {
        let mut limits = limits_for(prepared.problem, program);
        let answer_size = case.answer.as_ref().map_or(Ok(0), Data::size)?;
        limits.output = limits.output.max(2 * answer_size);
        Ok(Self {
            prepared,
            program,
            case,
            limits,
            detail,
        })
    }

    /// Gives the runner a clean folder with the test's files.
    pub fn furnish(&self, runner: &mut Runner) -> Result<()> {
        runner.clean()?;
        for file in &self.case.test.files {
            io::copy(
                &mut file.data.open()?,
                &mut File::create(runner.place(&file.name)?)?,
            )?;
        }
        if let Some(name) = self
            .prepared
            .problem
            .rules
            .task
            .clone()
            .batch_mut()
            .and_then(|b| b.input_file.clone())
            .as_ref()
            .filter(|_| self.prepared.problem.rules.task.interactor().is_none())
        {
            io::copy(
                &mut self.prepared.read_input(&self.case.input)?,
                &mut File::create(runner.place(Path::new(name))?)?,
            )?;
        }
        Ok(())
    }

    /// `take` gets the standard output as it comes and, if the program wrote the problem's output file, that too.
    pub fn run<T>(
        &self,
        runner: &mut Runner,
        mut take: impl FnMut(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(Outcome, T)> {
        self.furnish(runner)?;
        let mut input = self.prepared.read_input(&self.case.input)?;
        let job = self.program.job(
            runner.folder(),
            &self.case.test.args,
            self.limits,
            Input::Bytes(&mut input),
            Output::Stream,
        );
        let mut running = runner.start(job)?;
        let mut taken = take(&mut running)?;
        let mut outcome = running.finish()?;
        if let Some(name) = self
            .prepared
            .problem
            .rules
            .task
            .clone()
            .batch_mut()
            .and_then(|b| b.output_file.clone())
            .as_ref()
            .filter(|_| outcome.succeeded())
            && let Some(mut file) = open_untrusted(&runner.folder().join(name))?
        {
            match file.metadata()?.len() {
                0 => {}
                size if size > self.limits.output => {
                    outcome.exit_reason = ExitReason::Exceeded(Limit::Output)
                }
                _ => taken = take(&mut file)?,
            }
        }
        Ok((outcome, taken))
    }

    pub fn head_length(&self) -> usize {
        if self.detail == Detail::Full {
            64 * MIB as usize
        } else {
            64 << 10
        }
    }

    pub fn evidence(&self, outcome: &Outcome, finding: &mut Finding) -> Result<Evidence> {
        let mut evidence = finding.evidence.take().unwrap_or_default();
        if evidence.expected.text.is_empty() && evidence.actual.text.is_empty() {
            let answer = self
                .case
                .answer
                .as_ref()
                .map(|answer| check::excerpt(self.prepared.read_answer(answer)?));
            (evidence.expected, evidence.actual) = (
                answer.transpose()?.unwrap_or_default(),
                check::excerpt(&finding.head[..])?,
            );
        }
        evidence.hint.take_if(|_| finding.verdict != Verdict::Wa);
        evidence.input = check::excerpt(self.prepared.read_input(&self.case.input)?)?;
        evidence.stderr = self.program.readable_errors(&outcome.stderr);
        let length = evidence.stderr.chars().count();
        if self.detail == Detail::Brief && length > 2000 {
            let tail: String = evidence.stderr.chars().skip(length - 1000).collect();
            evidence.stderr = format!("{}\n{tail}", shorten(&evidence.stderr, 1000));
        }
        Ok(evidence)
    }
}

fn limits_for(problem: &Problem, program: &Program) -> Limits {
    Limits {
        time: program
            .toolchain
            .language
            .time_allowed(problem.rules.limits.time),
        ..problem.rules.limits
    }
}

pub(super) fn compare(runner: &mut Runner, attempt: Attempt<'_>) -> Result<(Outcome, Finding)> {
    let answer = attempt
        .case
        .answer
        .as_ref()
        .context("the test has no expected output")?;
    attempt.run(runner, |output| {
        compare_output(
            attempt.prepared,
            attempt.case.test,
            answer,
            output,
            attempt.head_length(),
        )
    })
}

pub(super) fn compare_output(
    prepared: &Prepared<'_>,
    test: &Test,
    answer: &Data,
    output: &mut dyn Read,
    most: usize,
) -> io::Result<Finding> {
    let mut output = WithHead {
        source: output,
        head: Vec::new(),
        most,
    };
    let Some(mismatch) =
        check::compare(&test.comparison, prepared.read_answer(answer)?, &mut output)?
    else {
        return Ok(Finding {
            verdict: Verdict::Ac,
            credit: Credit::Share(1.0),
            ..Finding::rejected(output.head)
        });
    };
    let WithHead {
        source, mut head, ..
    } = output;
    source
        .take((most - head.len()) as u64)
        .read_to_end(&mut head)?;
    let evidence = check::evidence(
        &test.comparison,
        &mismatch,
        &|| prepared.read_answer(answer),
        &head,
        head.len() < most,
    )?;
    Ok(Finding {
        message: Some(mismatch.message),
        evidence: Some(evidence),
        ..Finding::rejected(head)
    })
}

/// Keeps the start of what is read through it.
struct WithHead<'a> {
    source: &'a mut dyn Read,
    head: Vec<u8>,
    most: usize,
}

impl Read for WithHead<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.head
            .extend_from_slice(&buffer[..count.min(self.most - self.head.len())]);
        Ok(count)
    }
}
