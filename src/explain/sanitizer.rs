//! Runs a C or C++ program under the sanitizers, and keeps only the fault and the line from what they print.

use regex_lite::Regex;

use crate::judge::{Terms, Worker};
use crate::model::Source;
use crate::stress::{Bench, Sample};
use crate::text::{one_line, shorten};

/// From the first sample on which a fault is named.
pub fn fault(
    bench: &Bench<'_>,
    worker: &mut Worker,
    source: &Source,
    samples: &[&Sample],
) -> Option<String> {
    samples.first()?;
    let blueprint = bench
        .judge
        .plan_solution(bench.problem(), source)
        .ok()?
        .sanitized()?;
    let program = bench
        .judge
        .builder
        .build(&blueprint, &mut worker.runner)
        .ok()?;
    let names: Vec<_> = source
        .files
        .iter()
        .filter_map(|file| file.name.file_name()?.to_str())
        .collect();
    samples.iter().find_map(|sample| {
        let (judged, _) = bench
            .judge
            .try_case(
                worker,
                &bench.prepared,
                &program,
                &sample.case(),
                Terms::Sanitized,
            )
            .ok()?;
        summary(&judged.result.evidence?.stderr, &names)
    })
}

/// `sources` are the student's own files.
fn summary(report: &str, sources: &[&str]) -> Option<String> {
    let names = sources
        .iter()
        .map(|name| regex_lite::escape(name))
        .collect::<Vec<_>>()
        .join("|");
    let place = Regex::new(&format!(r"(?m)(?:^|[ /])({names}):(\d+)")).ok()?;
    let addresses = Regex::new(r" (?:at |of |on )?(?:address )?0x[0-9a-f]+").ok()?;
    let said = |fault: &str, text: &str| {
        let fault = shorten(&one_line(&addresses.replace_all(fault, "")), 300);
        let place = place
            .captures(text)
            .map(|found| format!(", at {} line {}", one_line(&found[1]), &found[2]));
        fault + &place.unwrap_or_default()
    };
    // Undefined behaviour does not stop the run, and the last before the crash is the likeliest cause.
    let undefined = report
        .lines()
        .rev()
        .filter(|line| place.is_match(line))
        .find_map(|line| {
            let (at, fault) = line
                .split_once(" runtime error: ")
                .filter(|(_, it)| !it.contains("insufficient space"))?;
            Some(said(fault, at))
        });
    let crash = report
        .split_once("ERROR: AddressSanitizer: ")
        .map(|(before, after)| {
            let mut last_lines = before.lines().rev().take(5);
            let failed = last_lines.find_map(|line| {
                line.find("Assertion ")
                    .map(|at| line[at..].trim_end_matches('.'))
            });
            said(failed.unwrap_or_else(|| in_words(after)), after)
        });
    let faults: Vec<_> = undefined.into_iter().chain(crash).collect();
    (!faults.is_empty()).then(|| faults.join("\n"))
}

fn in_words(error: &str) -> &str {
    match error
        .trim_start_matches("attempting ")
        .split([' ', ':', '\n'])
        .next()
        .unwrap_or_default()
    {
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
        let report = "debug 42\n==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020 at pc 0x40\n\
                      #0 0x7f in memcpy ../../asan/data.c:827\n#1 0x40 in main /tmp/x/a.c:9\n#2 0x41 in f /tmp/x/a.c:2\n";
        assert_eq!(
            summary(report, &["a.c"]).unwrap(),
            "heap-use-after-free, at a.c line 9"
        );
        assert_eq!(summary("a.c:3: debug\n", &["a.c"]), None);
    }
}
