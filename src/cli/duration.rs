//! Parses the value of a flag that gives a length of time, such as `--budget`.

use std::time::Duration;

const EXPECTED: &str = "give a time such as 30, 500ms, 10s or 2m";

/// Parses a number with an optional unit. A bare number means seconds.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let seconds_per_unit = match &text[number.len()..] {
        "ms" => 0.001,
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return Err(EXPECTED),
    };
    let number: f64 = number.trim().parse().or(Err(EXPECTED))?;
    Duration::try_from_secs_f64(number * seconds_per_unit).or(Err(EXPECTED))
}
