//! Runs the setter's programs that make test data: generators and the reference.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::attempt::Attempt;
use super::patience::Patience;
use super::prepared::given_key;
use super::{Case, Detail, Judge, Prepared, Worker, crash, interaction, jury};
use crate::build::Program;
use crate::cache::{EntryKind, Key};
use crate::check::protocol::OUTPUT;
use crate::model::{Data, Limits, MIB};
use crate::problem::{GeneratorCall, Test};
use crate::results::Verdict;
use crate::sandbox::{Input, Outcome, Output, open_untrusted};

/// For generators, validators and graders.
pub const SETTER_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2048 * MIB,
    output: 1024 * MIB,
};
/// More than this goes to a scratch file.
const MAX_IN_MEMORY: u64 = 64 << 10;
const ERRORS_FILE: &str = "errors";
/// The sandbox keeps only the ends of standard error, so all of it is sent to a file.
const KEEP_ERRORS: [&str; 4] = ["/bin/sh", "-c", r#"exec "$@" 2>"$0""#, ERRORS_FILE];

impl Judge {
    /// With `reuse`, the cache is looked into and added to.
    pub fn generate(
        &self,
        worker: &mut Worker,
        recipe: &GeneratorCall,
        reuse: bool,
    ) -> Result<Data> {
        let program = self.setter_program(worker, "generator", &recipe.source)?;
        let given = recipe.stdin.clone().unwrap_or_else(|| Vec::new().into());
        let key = Key::builder().key(program.key).key(Key::of_data(&given)?);
        let key = reuse.then(|| key.value((&recipe.args, &recipe.output_file)).finish());
        let prefix = if recipe.answer_on_stderr {
            &KEEP_ERRORS[..]
        } else {
            &[]
        };
        let made = self.cached_output(key, || {
            let args = &recipe.args;
            let (outcome, printed) =
                self.run_with_prefix(worker, &program, prefix, args, &mut given.open()?)?;
            if let Some((_, cause)) = crash::failure(&outcome, &program, &SETTER_LIMITS)? {
                bail!(cause);
            }
            let Some(name) = &recipe.output_file else {
                return Ok(printed);
            };
            // Polygon's generators may pad a test's number, or print a test that two commands share.
            let names = ["", "0", "00"].map(|zeros| format!("{zeros}{name}"));
            match names
                .iter()
                .find(|name| worker.runner.folder().join(name).exists())
            {
                None if name.parse::<u32>().is_ok() && printed.size()? > 0 => Ok(printed),
                found => self.keep_file(worker, found.unwrap_or(name)),
            }
        });
        made.with_context(|| {
            format!(
                "the generator {} failed with the arguments {:?}",
                recipe.source.label, recipe.args
            )
        })
    }

    /// The input and, where the generator prints one, the answer that belongs to it.
    pub(super) fn generate_test(
        &self,
        worker: &mut Worker,
        recipe: &GeneratorCall,
    ) -> Result<(Data, Option<Data>)> {
        let input = self.generate(
            worker,
            recipe,
            self.options.reuse_results && !recipe.answer_on_stderr,
        )?;
        Ok((
            input,
            recipe
                .answer_on_stderr
                .then(|| self.keep_file(worker, ERRORS_FILE))
                .transpose()?,
        ))
    }

    fn keep_file(&self, worker: &Worker, name: &str) -> Result<Data> {
        let file = open_untrusted(&worker.runner.folder().join(name))?;
        Ok(self.keep(&mut file.with_context(|| format!("it wrote no file {name}"))?)?)
    }

    /// Runs a generator, validator or grader, and gives what it printed.
    pub fn run_setter_program(
        &self,
        worker: &mut Worker,
        program: &Program,
        args: &[String],
        input: &mut dyn Read,
    ) -> Result<(Outcome, Data)> {
        self.run_with_prefix(worker, program, &[], args, input)
    }

    fn run_with_prefix(
        &self,
        worker: &mut Worker,
        program: &Program,
        prefix: &[&str],
        args: &[String],
        input: &mut dyn Read,
    ) -> Result<(Outcome, Data)> {
        let runner = &mut worker.runner;
        runner.clean()?;
        let mut job = program.job(
            runner.folder(),
            args,
            SETTER_LIMITS,
            Input::Bytes(input),
            Output::Stream,
        );
        job.command.splice(..0, prefix.iter().map(Into::into));
        self.sandbox.take_turn(false, || {
            let mut running = runner.start(job)?;
            let printed = self.keep(&mut running)?;
            Ok((running.finish()?, printed))
        })
    }

    /// The reference's answer to `input`, within the problem's limits. `test` gives the arguments and files.
    pub fn solve(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        test: &Test,
        input: &Data,
        reuse: bool,
    ) -> Result<Data> {
        let problem = prepared.problem;
        let source = problem
            .reference
            .as_ref()
            .with_context(|| format!("{} has no reference solver", problem.name))?;
        let whole = self
            .builder
            .with_includes(source, &problem.includes, &problem.allowed_languages)
            .map_err(|error| anyhow!("{}", error.message()))?;
        let program = &self.setter_program(worker, "reference", &whole)?;
        let key = || {
            anyhow::Ok(
                given_key(test, input)?
                    .key(program.key)
                    .key(self.rules_key(prepared)?)
                    .value(problem.rules.limits)
                    .finish(),
            )
        };
        let answer = self.cached_output(reuse.then(key).transpose()?, || {
            let case = &Case {
                test,
                input: input.clone(),
                answer: None,
            };
            let mut attempt = Attempt::new(prepared, program, case, Detail::Brief)?;
            // Submissions may print twice the answer, so the output limit is no bound on the answer itself.
            attempt.limits.output = attempt.limits.output.max(SETTER_LIMITS.output);
            // Its limit was set on another machine, and a slower one must still get the answers.
            if problem.is_foreign() {
                attempt.limits.time *= 5;
            }
            let jury = problem
                .rules
                .task
                .interactor()
                .as_ref()
                .map(|_| self.jury(worker, problem))
                .transpose()?
                .flatten();
            let (outcome, answer) =
                self.patiently(&Patience::default(), &attempt.limits, || {
                    match jury.as_ref().and_then(|jury| jury.interactor.as_ref()) {
                        Some(interactor) => self.converse(worker, attempt, interactor),
                        None => attempt.run(&mut worker.runner, |output| self.keep(output)),
                    }
                })?;
            match crash::failure(&outcome, program, &attempt.limits)? {
                Some((verdict, cause)) => bail!("{verdict}, {cause}"),
                None => Ok(answer),
            }
        });
        answer.with_context(|| {
            format!(
                "the reference {} failed on test {}",
                source.label, test.name
            )
        })
    }

    /// An interactive test's answer is the file that the interactor writes.
    fn converse(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        interactor: &jury::Juror,
    ) -> Result<(Outcome, Data)> {
        let (runner, bench) = self.runners(worker)?;
        jury::set_out(bench, attempt.prepared, attempt.case)?;
        let (outcome, finding) = interaction::run(runner, bench, attempt, interactor)?;
        if finding.is_final {
            bail!("{}, {}", Verdict::Wa, finding.message.unwrap_or_default());
        }
        let mut written = open_untrusted(&bench.folder().join(OUTPUT))?
            .context("the interactor removed its output")?;
        Ok((outcome, self.keep(&mut written)?))
    }

    fn cached_output(&self, key: Option<Key>, make: impl FnOnce() -> Result<Data>) -> Result<Data> {
        if let Some(mut stored) = key.and_then(|key| self.cache.open(EntryKind::Output, key)) {
            return Ok(self.keep(&mut stored)?);
        }
        let made = make()?;
        if let Some(key) = key {
            self.cache.store(EntryKind::Output, key, |out| {
                io::copy(&mut made.open()?, out).map(drop)
            });
        }
        Ok(made)
    }

    /// A large one lies in the scratch folder until the grader ends.
    fn keep(&self, stream: &mut dyn Read) -> io::Result<Data> {
        let mut head = Vec::new();
        if (stream.take(MAX_IN_MEMORY).read_to_end(&mut head)? as u64) < MAX_IN_MEMORY {
            return Ok(head.into());
        }
        let path = self.scratch.fresh_path("data");
        let mut file = io::BufWriter::with_capacity(1 << 17, File::create(&path)?);
        io::copy(&mut head.chain(stream), &mut file)?;
        file.flush().map(|()| Data::File(path))
    }
}
