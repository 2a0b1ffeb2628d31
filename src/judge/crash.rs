//! Puts the end of a run into a verdict and words.

use std::io;

use anyhow::{Result, bail};

use crate::build::Program;
use crate::model::{Limits, MIB};
use crate::results::Verdict;
use crate::sandbox::{self, ExitReason, Limit, MAX_TASKS, Outcome};
use crate::text::{one_line, shorten};

/// `None` for a run that ended well. An error is our own failure.
pub fn failure(
    outcome: &Outcome,
    program: &Program,
    limits: &Limits,
) -> Result<Option<(Verdict, String)>> {
    let cause = match outcome.exit_reason {
        ExitReason::Exited(0) => return Ok(None),
        ExitReason::Exceeded(limit) => return Ok(Some(exceeded(limit, outcome, limits))),
        ExitReason::Stopped => bail!("the run was stopped"),
        ExitReason::NotExecutable(libc::ENOEXEC) => {
            return Ok(Some((
                Verdict::Re,
                "not an executable for this machine".into(),
            )));
        }
        ExitReason::NotExecutable(errno) => bail!(
            "cannot start the program: {}",
            io::Error::from_raw_os_error(errno)
        ),
        ExitReason::Exited(status) => format!("exit status {status}"),
        ExitReason::Signalled(signal) => describe_signal(signal),
    };
    let refused = out_of_memory(outcome, program);
    if let Some(shortage) = sandbox::host_shortage(outcome, limits, refused.is_some()) {
        bail!(shortage);
    }
    if let Some(message) = refused {
        return Ok(Some((Verdict::Mle, message)));
    }
    let said = exception(
        &program.readable_errors(&outcome.stderr),
        &program.source_names,
    );
    Ok(Some((
        Verdict::Re,
        said.map_or(cause.clone(), |said| format!("{cause}: {said}")),
    )))
}

pub fn out_of_memory(outcome: &Outcome, program: &Program) -> Option<String> {
    let marker = first_marker(outcome, &program.toolchain.language.out_of_memory)?;
    Some(format!("ran out of memory ({marker})"))
}

pub fn has_uncaught_exception(outcome: &Outcome, program: &Program) -> bool {
    !outcome.succeeded() && first_marker(outcome, &program.toolchain.language.uncaught).is_some()
}

fn first_marker<'a>(outcome: &Outcome, markers: &'a [String]) -> Option<&'a String> {
    markers
        .iter()
        .find(|marker| memchr::memmem::find(&outcome.stderr, marker.as_bytes()).is_some())
}

fn exceeded(limit: Limit, outcome: &Outcome, limits: &Limits) -> (Verdict, String) {
    match limit {
        Limit::Cpu => (
            Verdict::Tle,
            format!("over the limit of {:?} of CPU time", limits.time),
        ),
        Limit::Wall if outcome.cpu < limits.time / 4 => (
            Verdict::Tle,
            format!(
                "over {:?} on the wall clock, mostly asleep or waiting for input",
                limits.wall_time()
            ),
        ),
        Limit::Wall => (
            Verdict::Tle,
            format!("over {:?} on the wall clock", limits.wall_time()),
        ),
        Limit::Memory => (
            Verdict::Mle,
            format!("over the memory limit of {} MiB", mib(limits.memory)),
        ),
        Limit::Output => (
            Verdict::Ole,
            format!("over the output limit of {} MiB", mib(limits.output)),
        ),
        Limit::Disk(cap) => (
            Verdict::Ole,
            format!("wrote too many files, or over {} MiB to disk", mib(cap)),
        ),
        Limit::Tasks => (
            Verdict::Re,
            format!("started more than {MAX_TASKS} threads and processes"),
        ),
    }
}

fn mib(bytes: u64) -> f64 {
    (bytes as f64 / MIB as f64 * 1000.0).round() / 1000.0
}

fn describe_signal(signal: i32) -> String {
    let (name, cause) = match signal {
        libc::SIGSEGV => (
            "SIGSEGV",
            "segmentation fault: usually an index out of range or a bad pointer",
        ),
        libc::SIGABRT => (
            "SIGABRT",
            "aborted: usually a failed assertion, an uncaught exception or a damaged heap",
        ),
        libc::SIGFPE => (
            "SIGFPE",
            "arithmetic error: usually an integer division by zero",
        ),
        libc::SIGILL => (
            "SIGILL",
            "illegal instruction: often a function that returns no value",
        ),
        libc::SIGTRAP => (
            "SIGTRAP",
            "trap: often undefined behaviour that the compiler saw",
        ),
        libc::SIGBUS => (
            "SIGBUS",
            "bus error: usually a bad pointer or a read past a mapped file",
        ),
        libc::SIGPIPE => ("SIGPIPE", "wrote to a closed pipe"),
        libc::SIGALRM => ("SIGALRM", "its own alarm went off"),
        libc::SIGSYS => (
            "SIGSYS",
            "a system call of another architecture, which the sandbox forbids",
        ),
        libc::SIGKILL => ("SIGKILL", "killed"),
        libc::SIGTERM => ("SIGTERM", "told to end"),
        _ => return format!("signal {signal}"),
    };
    format!("{name} ({cause})")
}

/// The line of standard error that names the fault, and the place in the program's own sources.
fn exception(stderr: &str, sources: &[String]) -> Option<String> {
    let lines: Vec<_> = stderr
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect();
    let is_traceback = stderr.contains("Traceback (most recent call last)");
    let starts_with_error = |line: &str| {
        line.split([':', ' '])
            .next()
            .is_some_and(|word| word.ends_with("Error"))
    };
    let signs = [
        "Exception",
        "panicked at",
        "panic:",
        "fatal error",
        "terminate called",
        "Assertion",
        "overflowed its",
    ];
    let named = lines
        .iter()
        .position(|line| starts_with_error(line) || signs.iter().any(|sign| line.contains(sign)));
    let at = named
        .filter(|_| !is_traceback)
        .or(lines.len().checked_sub(1))?;
    let next = lines.get(at + 1).map(|line| line.trim_start());
    let fault = match (lines[at], next) {
        (line, Some(next)) if line.contains("panicked at") && line.ends_with(':') => {
            format!("panic: {next}")
        }
        (line, Some(next)) if next.starts_with("what():") || line == "Unhandled Exception:" => {
            format!("{line} {next}")
        }
        (line, _) => line
            .split_once("\" ")
            .filter(|_| line.starts_with("Exception in"))
            .map_or(line, |it| it.1)
            .into(),
    };
    let mut places = lines
        .iter()
        .filter_map(|line| sources.iter().find_map(|name| place_in(line, name)));
    let place = if is_traceback {
        places.next_back()
    } else {
        places.next()
    };
    Some(shorten(&one_line(&fault), 200) + &one_line(&place.unwrap_or_default()))
}

fn place_in(line: &str, name: &str) -> Option<String> {
    let (before, after) = line.split_once(name)?;
    let digits = after
        .strip_prefix(':')
        .or_else(|| after.strip_prefix("\", line "))?;
    let number: u32 = digits
        .split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()?;
    (!before.ends_with(char::is_alphanumeric)).then(|| format!(", at {name} line {number}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exception_and_the_students_own_line_are_picked_out() {
        let said = |stderr, name: &str| exception(stderr, &[name.into()]).unwrap();
        let python = "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n  File \"a.py\", line 2, in f\n  \
                      File \"/usr/lib/data.py\", line 70, in g\nIndexError: too far\n";
        assert_eq!(said(python, "a.py"), "IndexError: too far, at a.py line 2");
        let java = "Exception in thread \"main\" java.util.NoSuchElementException\n\tat java.base/S.n(S.java:9)\n\tat A.main(A.java:4)\n";
        assert_eq!(
            said(java, "A.java"),
            "java.util.NoSuchElementException, at A.java line 4"
        );
        assert_eq!(
            said("\nthread 'main' panicked at a.rs:3:5:\nboom\n", "a.rs"),
            "panic: boom, at a.rs line 3"
        );
    }
}
