//! Tells when a wrong output is nearly right, by comparing it again under looser rules.

use std::io::{self, Read};

use super::compare::{Number, compare, compare_with, ignores_order, is_space};
use crate::model::{CompareMode, Comparison, Tolerance};

/// Opens the expected output from its start, normalized as it was for the comparison.
pub type OpenExpected<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

/// Returns a sentence that says what alone is wrong with `actual`, if it is nearly right.
pub fn hint(
    comparison: &Comparison,
    expected: OpenExpected,
    actual: &[u8],
) -> io::Result<Option<&'static str>> {
    if ignores_order(comparison.mode) || comparison.mode == CompareMode::Regex {
        return Ok(None);
    }
    let mut any_case = *comparison;
    any_case.ignore_case = true;
    any_case.ascii_case_only = false;
    let tolerance = comparison.tolerance.unwrap_or(Tolerance::of(0.0));
    let mut by_value = *comparison;
    by_value.tolerance = Some(tolerance);
    let any_rounding = |x: &Number, y: &Number| x.admits(y, &tolerance) || x.is_rounding_of(y);

    let hint = if compare(&any_case, expected()?, actual)?.is_none() {
        "only letter case differs"
    } else if matches_ignoring_space(*comparison, expected, actual)? {
        "only white space differs"
    } else if matches_ignoring_space(any_case, expected, actual)? {
        "only letter case and white space differ"
    } else if compare(&by_value, expected()?, actual)?.is_none() {
        "only the rounding or format of numbers differs: their values are equal"
    } else if compare_with(
        comparison,
        Some(&any_rounding),
        &mut expected()?,
        &mut &*actual,
    )?
    .is_none()
    {
        "only rounding differs"
    } else {
        return Ok(None);
    };
    Ok(Some(hint))
}

/// Whether the outputs match token by token, or else with all their white space removed.
fn matches_ignoring_space(
    mut comparison: Comparison,
    expected: OpenExpected,
    actual: &[u8],
) -> io::Result<bool> {
    comparison.mode = CompareMode::Tokens;
    if compare(&comparison, expected()?, actual)?.is_none() {
        return Ok(true);
    }
    // Without white space, neighbouring numbers run together, so a tolerance would mean nothing.
    comparison.tolerance = None;
    Ok(compare(&comparison, WithoutSpace(expected()?), WithoutSpace(actual))?.is_none())
}

/// A reader that drops all white space.
struct WithoutSpace<R>(R);

impl<R: Read> Read for WithoutSpace<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(buffer)?;
            let mut kept = 0;
            for index in 0..count {
                buffer[kept] = buffer[index];
                kept += usize::from(!is_space(buffer[kept]));
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_are_named_and_wrong_answers_are_not() {
        let comparison = Comparison {
            mode: CompareMode::Lines,
            ..Comparison::default()
        };
        for (expected, actual, wanted) in [
            ("YES É", "yes é", Some("only letter case differs")),
            ("1 2", "1\n2", Some("only white space differs")),
            ("Case #1: 5", "Case #1:5", Some("only white space differs")),
            (
                "Case 1",
                "case  1",
                Some("only letter case and white space differ"),
            ),
            (
                "7",
                "7.0",
                Some("only the rounding or format of numbers differs: their values are equal"),
            ),
            ("0.333333 5", "0.33 5", Some("only rounding differs")),
            ("0.667", "0.666", Some("only rounding differs")),
            ("1234567.5", "1.23457e+06", Some("only rounding differs")),
            ("0.001", "0.002", None),
            ("1000000000", "1000000001", None),
            ("0.33 5", "0.333 6", None),
            ("7", "", None),
        ] {
            let found = hint(
                &comparison,
                &|| Ok(Box::new(expected.as_bytes())),
                actual.as_bytes(),
            )
            .unwrap();
            assert_eq!(found, wanted, "{expected:?} against {actual:?}");
        }
    }
}
