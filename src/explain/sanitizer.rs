//! Runs a C or C++ program under the sanitizers, and sums up their report as an error and a line.

use regex_lite::Regex;

use crate::judge::{RunMode, TestData, Worker, run_case};
use crate::model::Source;
use crate::stress::Sample;
use crate::text::{one_line, shorten};

const MAX_ERROR_CHARS: usize = 300;

/// The summary for the first sample on which a sanitizer reports an error.
pub fn diagnose(
    data: &TestData<'_>,
    worker: &mut Worker,
    source: &Source,
    samples: &[Sample],
) -> Option<String> {
    if samples.is_empty() {
        return None;
    }
    let TestData { judge, problem, .. } = data;
    let plan = judge.plan_solution(problem, source).ok()?.sanitized()?;
    let program = judge.builder.build(&plan, &mut worker.runner).ok()?;
    let program = program.with_data(judge.data_files(problem, source)).ok()?;
    let files = source.files.iter();
    let names = Vec::from_iter(files.filter_map(|file| file.name.file_name()?.to_str()));
    samples.iter().find_map(|sample| {
        let run = run_case(data, worker, &program, &sample.case(), RunMode::Sanitized).ok()?;
        summary(&run.result.evidence?.stderr, &names)
    })
}

/// `sources` are the names of the student's own files.
fn summary(report: &str, sources: &[&str]) -> Option<String> {
    let names = Vec::from_iter(sources.iter().map(|name| regex_lite::escape(name))).join("|");
    let location = Regex::new(&format!(r"(?m)(?:^|[ /])({names}):(\d+)")).ok()?;
    let address = Regex::new(r" (?:at |of |on )?(?:address )?0x[0-9a-f]+").ok()?;
    let describe = |error: &str, trace: &str| {
        let error = shorten(&one_line(&address.replace_all(error, "")), MAX_ERROR_CHARS);
        match location.captures(trace) {
            Some(found) => format!("{error}, at {} line {}", one_line(&found[1]), &found[2]),
            None => error,
        }
    };
    let mut errors = Vec::new();
    // Undefined behaviour does not stop the run, so the last case of it is the likeliest cause.
    for line in report.lines().rev().filter(|line| location.is_match(line)) {
        if let Some((trace, error)) = line.split_once(" runtime error: ")
            && !error.contains("insufficient space")
        {
            errors.push(describe(error, trace));
            break;
        }
    }
    if let Some((before, trace)) = report.split_once("ERROR: AddressSanitizer: ") {
        let mut last_lines = before.lines().rev().take(5);
        let error = match last_lines.find_map(|line| line.get(line.find("Assertion ")?..)) {
            Some(assertion) => assertion.trim_end_matches('.'),
            None => describe_error_kind(trace),
        };
        errors.push(describe(error, trace));
    }
    (!errors.is_empty()).then(|| errors.join("\n"))
}

/// Explains the first word of an AddressSanitizer error, where that is only a signal's name.
fn describe_error_kind(error: &str) -> &str {
    let mut words = error
        .trim_start_matches("attempting ")
        .split([' ', ':', '\n']);
    match words.next().unwrap_or_default() {
        "SEGV" => "SEGV (an access through a bad pointer or index)",
        "FPE" => "FPE (an integer division by zero)",
        "ABRT" => "ABRT (an uncaught exception, or a call to abort)",
        "ILL" => "ILL (an illegal instruction)",
        "free" => "free of memory that was not allocated",
        name => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_the_students_own_and_nothing_else_is_kept() {
        let report = "debug 42\n==7==ERROR: AddressSanitizer: heap-use-after-free \
                      on address 0x6020 at pc 0x40\n\
                      #0 0x7f in memcpy ../../asan/data.c:827\n\
                      #1 0x40 in main /tmp/x/a.c:9\n#2 0x41 in f /tmp/x/a.c:2\n";
        assert_eq!(
            summary(report, &["a.c"]).unwrap(),
            "heap-use-after-free, at a.c line 9"
        );
        assert_eq!(summary("a.c:3: debug\n", &["a.c"]), None);
    }
}
