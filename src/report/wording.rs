//! How scores, times, verdicts and reasons are put into words, so that all reports agree.

use crate::results::{OVERRIDE, SubmissionResult, TestResult, UnmatchedFile, Verdict};
use crate::text::abbreviated_list;

pub const INCOMPLETE: &str =
    "Incomplete: the run was interrupted, and unfinished submissions are left out.";

/// Text by which a line of a compiler's or linker's message is recognised as an error.
const ERROR_MARKERS: [&str; 5] = [
    "undefined reference",
    "error:",
    "error[",
    "Error:",
    "error CS",
];

/// A score, rounded to two decimals and without trailing zeros.
pub fn points(value: f64) -> String {
    rounded(value, 2)
}

/// As [`points`], or the empty string if there is no score.
pub fn points_or_blank(score: Option<f64>) -> String {
    score.map(points).unwrap_or_default()
}

/// A number rounded to `places` decimals, without trailing zeros.
pub fn rounded(value: f64, places: i32) -> String {
    let scale = 10f64.powi(places);
    // Adding zero turns -0 into 0.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// `50/100`, or `?/100` if there is no score.
pub fn out_of(score: Option<f64>, max_score: f64) -> String {
    format!("{}/{}", score.map_or("?".into(), points), points(max_score))
}

/// A result's score and maximum, as [`out_of`] writes them.
pub fn score_of(result: &SubmissionResult) -> String {
    out_of(result.score_unless_judge_error(), result.max_score)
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

/// A number with its noun: `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Lists all the items, however many there are.
pub fn full_list(items: &[&str]) -> String {
    abbreviated_list(items, usize::MAX)
}

pub fn not_graded(file: &UnmatchedFile) -> String {
    format!("{} was not graded: {}", file.path, file.reason)
}

pub fn verdict_name(verdict: Verdict) -> &'static str {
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

/// The message without trailing white space, or `None` if nothing is left of it.
pub fn non_blank(message: &Option<impl AsRef<str>>) -> Option<&str> {
    let message = message.as_ref()?.as_ref().trim_end();
    (!message.is_empty()).then_some(message)
}

/// The test's message, or else the name of its verdict.
pub fn test_reason(test: &TestResult) -> &str {
    non_blank(&test.message).unwrap_or(verdict_name(test.verdict))
}

/// Why a result is not `AC`, on one line: the deciding test, or the compiler's first error.
pub fn failure_reason(result: &SubmissionResult) -> String {
    if let Some(test) = result.deciding_test() {
        let reason = trimmed_lines(test_reason(test)).join(" ");
        return format!("test {}: {reason}", test.name);
    }
    match non_blank(&result.message) {
        Some(message) if result.verdict == Verdict::Ce => first_error(message).into(),
        Some(message) => trimmed_lines(message).join(" "),
        None => verdict_name(result.verdict).into(),
    }
}

fn trimmed_lines(message: &str) -> Vec<&str> {
    let lines = message.lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).collect()
}

fn first_error(message: &str) -> &str {
    let lines = trimmed_lines(message);
    let is_error = |line: &str| ERROR_MARKERS.iter().any(|marker| line.contains(marker));
    let marked = lines.iter().find(|line| is_error(line));
    // Go does not mark its errors, and puts a line `# package` above them.
    let first = lines.iter().find(|line| !line.starts_with('#'));
    // make prints the commands that it runs before any complaint.
    let of_shell = lines
        .iter()
        .find(|line| line.contains("not found") || line.contains("***"));
    marked.or(of_shell).or(first).copied().unwrap_or(message)
}

/// Describes a late result, as in `3 h 5 min late, 20% off: 100 → 80`.
pub fn lateness(result: &SubmissionResult) -> Option<String> {
    const HOUR: u64 = 60;
    const DAY: u64 = 24 * HOUR;
    let late = result.late.as_ref()?;
    let delay = match late.minutes {
        None => "late".into(),
        Some(minutes @ ..HOUR) => format!("{minutes} min late"),
        Some(minutes @ ..DAY) => format!("{} h {} min late", minutes / HOUR, minutes % HOUR),
        Some(minutes) => format!("{} d {} h late", minutes / DAY, minutes % DAY / HOUR),
    };
    if late.penalty_percent == 0.0 || result.points_of(OVERRIDE).is_some() {
        return Some(format!("{delay}, no penalty"));
    }
    let mut text = format!("{delay}, {}% off", points(late.penalty_percent));
    if let Some((before, after)) = late.score_before.zip(result.score_unless_judge_error()) {
        text += &format!(": {} → {}", points(before), points(after));
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_have_at_most_two_decimals_and_no_trailing_zeros() {
        let written = [100.0, 66.666, 0.1 + 0.2, -0.0].map(points);
        assert_eq!(written, ["100", "66.67", "0.3", "0"]);
    }

    #[test]
    fn the_first_error_is_found_in_each_compilers_message() {
        let gcc = "a.c: In function 'main':\na.c:2:1: error: no\n";
        assert_eq!(first_error(gcc), "a.c:2:1: error: no");
        let python = "  File \"a.py\", line 1\n    (\nSyntaxError: open\n";
        assert_eq!(first_error(python), "SyntaxError: open");
        let go = "# main\n./a.go:3:2: undefined: x\n";
        assert_eq!(first_error(go), "./a.go:3:2: undefined: x");
    }
}
