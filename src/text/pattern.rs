//! The regular expression that an expected output holds under `compare = "regex"`.

use regex::{Regex, RegexBuilder};

/// The error says on one line what is wrong with the pattern.
pub fn output_pattern(expected: &str, ignore_case: bool) -> Result<Regex, String> {
    let pattern = expected.strip_suffix('\n').unwrap_or(expected);
    let built = RegexBuilder::new(pattern)
        .case_insensitive(ignore_case)
        .build();
    built.map_err(|error| {
        let text = error.to_string();
        let cause = text.lines().last().unwrap_or_default();
        cause.trim_start_matches("error: ").into()
    })
}
