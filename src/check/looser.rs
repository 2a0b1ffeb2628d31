//! Finds the settings under which a rejected output would have been accepted.

use std::io::{self, Read};

use super::compare::{compare, has_number, ignores_order};
use super::hint::OpenExpected;
use crate::model::{CompareMode, Comparison, Tolerance};

/// A longer expected output is no text that a student could word differently.
const MAX_EXPECTED_BYTES: u64 = 16 << 10;

/// Each setting as it is written in `problem.toml`, the strictest first.
pub fn looser_settings(
    comparison: &Comparison,
    expected: OpenExpected,
    actual: &[u8],
) -> io::Result<Vec<Box<str>>> {
    let mut bytes = Vec::new();
    expected()?
        .take(MAX_EXPECTED_BYTES)
        .read_to_end(&mut bytes)?;
    let mode = comparison.mode;
    let is_long = bytes.len().max(actual.len()) as u64 >= MAX_EXPECTED_BYTES;
    if is_long || bytes.trim_ascii().is_empty() || ignores_order(mode) || mode.expects_pattern() {
        return Ok(Vec::new());
    }
    let accepts = |looser| Ok::<_, io::Error>(compare(&looser, &bytes[..], actual)?.is_none());
    let in_mode = |mode| {
        accepts(Comparison {
            mode,
            ..*comparison
        })
    };
    let within = |error| {
        let tolerance = Some(Tolerance::of(error));
        accepts(Comparison {
            tolerance,
            ..*comparison
        })
    };
    let any_case = Comparison {
        ignore_case: true,
        ..*comparison
    };
    let (text, printed) = (
        String::from_utf8_lossy(&bytes),
        String::from_utf8_lossy(actual),
    );
    let contains = in_mode(CompareMode::Contains)?;
    let settings = [
        ("compare = \"tokens\"", in_mode(CompareMode::Tokens)?),
        ("ignore_case = true", accepts(any_case)?),
        ("float_tolerance = 1e-6", within(1e-6)?),
        ("float_tolerance = 0.01", within(0.01)?),
        ("compare = \"words\"", in_mode(CompareMode::Words)?),
        ("ignore_prompts = true", differs_by_prompts(&text, &printed)),
        (
            "compare = \"numbers\"",
            has_number(&text) && in_mode(CompareMode::Numbers)?,
        ),
        ("compare = \"contains\"", contains),
    ];
    let accepting = settings.into_iter().filter(|(_, accepts)| *accepts);
    Ok(accepting.map(|(setting, _)| setting.into()).collect())
}

/// Whether each line is the expected one, perhaps after a text that ends as prompts do.
fn differs_by_prompts(expected: &str, actual: &str) -> bool {
    let [expected, actual] = [expected, actual].map(|text| Vec::from_iter(text.trim().lines()));
    let prompts = expected
        .iter()
        .zip(&actual)
        .map(|(own, line)| line.trim_end().strip_suffix(own.trim_end()));
    let is_prompt = |text: &str| text.trim_end().ends_with([':', '?', '>']);
    expected.len() == actual.len()
        && prompts
            .clone()
            .all(|text| text.is_some_and(|own| own.is_empty() || is_prompt(own)))
        && prompts.flatten().any(is_prompt)
}
