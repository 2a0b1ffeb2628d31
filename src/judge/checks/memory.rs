//! The check that a program has no leak and no invalid access on the tests that it passes.
//!
//! Valgrind finds leaks, and errors on the heap. It cannot see past the end of an array on the stack
//! or of a global one, so a build with AddressSanitizer runs too. That cannot find leaks here, since
//! the sandbox forbids `ptrace`.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::memory_report::{MemoryError, REPORT_PREFIX, read_reports};
use super::subject::{Subject, Violation};
use crate::build::{BuildError, Program};
use crate::judge::attempt::Attempt;
use crate::judge::evaluator;
use crate::judge::scheduler::Worker;
use crate::judge::test_data::TestData;
use crate::judge::unit::program_for;
use crate::model::MIB;
use crate::sandbox::ExitReason;

/// A run under a tool may take this long, and this many times what the test took without one.
const START_TIME: Duration = Duration::from_secs(30);
const SLOWDOWN: f64 = 300.0;
const MEMORY_FACTOR: u64 = 4;
const TOOL_MEMORY: u64 = 512 * MIB;
/// Valgrind reserves the whole stack, and refuses a much larger one.
const MAX_STACK: u64 = 1024 * MIB;

pub fn find_error(subject: &Subject<'_>, worker: &mut Worker) -> Result<Option<Violation>> {
    let plan = subject.built_plan(worker)?;
    let language = &plan.toolchain.language;
    let is_checked = language.debug_flags.is_some();
    if is_checked && plan.toolchain.missing_programs.contains("valgrind") {
        bail!("`memory = true` needs valgrind, which was not found; install it (Debian: valgrind)");
    }
    if subject.passed_tests().is_empty() {
        let message = "the program passes no test, so its use of memory cannot be checked";
        return Ok(Some(Violation::new(message)));
    }
    if !is_checked {
        return Ok(None);
    }
    let program =
        match subject.rebuild(worker, |own| own.debug_flags.clone().unwrap_or_default())? {
            // An `inline` function of C may link only if it is optimized away.
            Err(BuildError::Rejected(_)) => subject.rebuild(worker, |_| vec!["-g".into()])??,
            built => built?,
        };
    let stack = subject.data.problem.max_memory().min(MAX_STACK);
    let valgrind = format!(
        "exec valgrind --xml=yes --xml-file=%q{{HOME}}/{REPORT_PREFIX}%p.xml --log-file=/dev/null \
         --vgdb=no --child-silent-after-fork=yes --leak-check=full --show-leak-kinds=definite \
         --num-callers=50 --main-stacksize={stack} --max-stackframe={stack}"
    );
    let mut found = run_tests(subject, worker, &program, Tool::Valgrind, &valgrind)?;
    if found.is_none()
        && !language.sanitizer_flags.is_empty()
        // A project's own flags, such as `-static`, may rule the sanitizer out.
        && let Ok(program) = match subject.rebuild(worker, |own| own.sanitizer_flags.clone())? {
            Err(error @ BuildError::Internal(_)) => bail!(error),
            Err(BuildError::Rejected(log)) if log.contains("cannot find") && log.contains("asan") => {
                bail!("`memory = true` needs the compiler's AddressSanitizer library; install it: {log}")
            }
            built => built,
        }
    {
        let options = format!(
            "detect_leaks=0:allocator_may_return_null=1:log_path=$HOME/{REPORT_PREFIX}asan"
        );
        let prefix = format!("ASAN_OPTIONS=\"{options}\" exec");
        found = run_tests(subject, worker, &program, Tool::Sanitizer, &prefix)?;
    }
    Ok(found.map(|(index, error)| {
        let test = &subject.tests[index].name;
        Violation::new(format!("{}, on test {test}", error.describe(subject, plan)))
    }))
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Valgrind,
    Sanitizer,
}

/// The first error, with the index of its test. `prefix` is the `sh` command that starts the tool.
fn run_tests(
    subject: &Subject<'_>,
    worker: &mut Worker,
    program: &Program,
    tool: Tool,
    prefix: &str,
) -> Result<Option<(usize, MemoryError)>> {
    let data = subject.data;
    let TestData { judge, problem, .. } = data;
    let mut has_run = false;
    for index in subject.passed_tests() {
        judge.scheduler.ensure_not_interrupted()?;
        let case = data.case(worker, index)?;
        let program = program_for(judge, worker, problem, program, case.test)?;
        // A script manages no memory itself.
        let Some(program) = judge.builder.wrap(&program, prefix)? else {
            return Ok(None);
        };
        let evaluator = evaluator::for_test(judge, worker, problem, case.test)?;
        let mut attempt = Attempt::new(problem, &program, &case)?;
        let plain_time = Duration::from_secs_f64(subject.tests[index].cpu_ms / 1000.0);
        attempt.limits.time = START_TIME + plain_time.mul_f64(SLOWDOWN);
        attempt.limits.memory = attempt.limits.memory * MEMORY_FACTOR + TOOL_MEMORY;
        let (outcome, _) = judge
            .scheduler
            .sandbox
            .run_shared(|| evaluator.evaluate(worker, attempt))?;
        let reports = read_reports(worker.runner.folder())?;
        if let Some(error) = reports.error {
            return Ok(Some((index, error)));
        }
        has_run |= reports.has_started;
        let name = &case.test.name;
        let is_complete = attempt.ended_well(&outcome)
            || (reports.has_finished && !matches!(outcome.exit_reason, ExitReason::Signalled(_)));
        if tool == Tool::Valgrind && !is_complete {
            let failure = attempt
                .failure(&outcome)?
                .map(|own| own.verdict().to_string());
            bail!(
                "valgrind did not get through test {name} ({})",
                failure.unwrap_or_default()
            );
        }
    }
    ensure!(
        has_run || tool == Tool::Sanitizer,
        "valgrind left no report on any test that the program passes"
    );
    Ok(None)
}
