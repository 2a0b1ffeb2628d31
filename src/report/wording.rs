//! The numbers and phrases that several reports share.

use crate::results::{Late, SubmissionResult, TestResult, Verdict};
use crate::text::abbreviated_list;

/// To two decimals, without trailing zeros.
pub fn points(value: f64) -> String {
    decimals(value, 2)
}

pub fn decimals(value: f64, places: i32) -> String {
    let scale = 10f64.powi(places);
    // Adding zero turns -0 into 0.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// `50/100`, or `?/100` where there is no score.
pub fn out_of(score: Option<f64>, max_score: f64) -> String {
    format!("{}/{}", score.map_or("?".into(), points), points(max_score))
}

pub fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1000.0),
    }
}

pub fn memory(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn all_of(items: &[&str]) -> String {
    abbreviated_list(items, usize::MAX)
}

pub fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "accepted",
        Verdict::Wa => "wrong answer",
        Verdict::Tle => "time limit exceeded",
        Verdict::Mle => "memory limit exceeded",
        Verdict::Ole => "output limit exceeded",
        Verdict::Re => "run-time error",
        Verdict::Ce => "compile error",
        Verdict::Partial => "partly right",
        Verdict::Skipped => "not run",
        Verdict::Missing => "nothing to grade",
        Verdict::Je => "judge error",
    }
}

/// The test's message, or else what its verdict means.
pub fn test_reason(test: &TestResult) -> &str {
    filled(&test.message).unwrap_or(meaning(test.verdict))
}

/// Why a result is not `AC`, in a line: the first failing test, or the compiler's first error.
pub fn reason(result: &SubmissionResult) -> String {
    match (result.deciding_test(), filled(&result.message)) {
        (Some(test), _) => format!("test {}: {}", test.name, flat(test_reason(test))),
        (None, Some(message)) if result.verdict == Verdict::Ce => first_error(message).into(),
        (None, Some(message)) => flat(message),
        (None, None) => meaning(result.verdict).into(),
    }
}

pub fn filled(message: &Option<String>) -> Option<&str> {
    message
        .as_deref()
        .filter(|message| !message.trim().is_empty())
        .map(str::trim_end)
}

fn flat(message: &str) -> String {
    message
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn first_error(message: &str) -> &str {
    let lines = || {
        message
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
    };
    let marks = [
        "undefined reference",
        "error:",
        "error[",
        "Error:",
        "error CS",
    ];
    let error = lines().find(|line| marks.iter().any(|mark| line.contains(mark)));
    // Go heads its errors with `# package`.
    error
        .or_else(|| lines().find(|line| !line.starts_with('#')))
        .unwrap_or(message)
}

/// `3 h 5 min late, 20% off: 100 → 80`.
pub fn lateness(late: &Late, score: Option<f64>) -> String {
    let when = match late.minutes {
        None => "late".into(),
        Some(minutes @ ..60) => format!("{minutes} min late"),
        Some(minutes @ ..1440) => format!("{} h {} min late", minutes / 60, minutes % 60),
        Some(minutes) => format!("{} d {} h late", minutes / 1440, minutes % 1440 / 60),
    };
    let penalty = points(late.penalty_percent);
    match (late.score_before, score) {
        _ if late.penalty_percent == 0.0 => format!("{when}, no penalty"),
        (Some(before), Some(after)) => format!(
            "{when}, {penalty}% off: {} → {}",
            points(before),
            points(after)
        ),
        _ => format!("{when}, {penalty}% off"),
    }
}

pub const INCOMPLETE: &str =
    "Incomplete: the run was interrupted, and unfinished submissions are left out.";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_short() {
        assert_eq!(
            [100.0, 66.666, 0.1 + 0.2, -0.0].map(points),
            ["100", "66.67", "0.3", "0"]
        );
    }

    #[test]
    fn a_compile_error_is_told_by_its_first_error() {
        assert_eq!(
            first_error("a.c: In function 'main':\na.c:2:1: error: no\n"),
            "a.c:2:1: error: no"
        );
        assert_eq!(
            first_error("  File \"a.py\", line 1\n    (\nSyntaxError: open\n"),
            "SyntaxError: open"
        );
        assert_eq!(
            first_error("# main\n./a.go:3:2: undefined: x\n"),
            "./a.go:3:2: undefined: x"
        );
    }
}
