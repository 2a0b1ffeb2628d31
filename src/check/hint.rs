//! Tells when a wrong output is nearly right, by comparing it again under looser rules.

use std::io::{self, Read};

use super::compare::{Number, NumberRule, compare, compare_by, is_space};
use crate::model::{CompareMode, Comparison, Tolerance};

/// Opens the expected output anew, mended as it was for the comparison.
pub type Reopen<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

const SAME_VALUE: Tolerance = Tolerance {
    absolute: 0.0,
    relative: 0.0,
    integers_exact: true,
};

pub fn hint(
    rules: &Comparison,
    expected: Reopen,
    actual: &[u8],
) -> io::Result<Option<&'static str>> {
    if matches!(
        rules.mode,
        CompareMode::LinesInAnyOrder
            | CompareMode::TokensInAnyOrder
            | CompareMode::CharactersInAnyOrder
    ) {
        return Ok(None);
    }
    let passes =
        |rules: Comparison| Ok::<_, io::Error>(compare(&rules, expected()?, actual)?.is_none());
    let any_case = Comparison {
        ignore_case: true,
        ascii_case_only: false,
        ..*rules
    };
    let any_space = |rules: Comparison| {
        let tokens = Comparison {
            mode: CompareMode::Tokens,
            ..rules
        };
        let joined = Comparison {
            tolerance: None,
            ..tokens
        };
        Ok::<_, io::Error>(
            passes(tokens)? || compare(&joined, Unspaced(expected()?), Unspaced(actual))?.is_none(),
        )
    };
    let tolerance = rules.tolerance.unwrap_or(SAME_VALUE);
    let rounded: NumberRule =
        &|a: &Number, b: &Number| a.admits(b, &tolerance) || a.is_rounding_of(b);
    Ok(if passes(any_case)? {
        Some("only letter case differs")
    } else if any_space(*rules)? {
        Some("only white space differs")
    } else if any_space(any_case)? {
        Some("only letter case and white space differ")
    } else if passes(Comparison {
        tolerance: Some(tolerance),
        ..*rules
    })? {
        Some("only the rounding or format of numbers differs: their values are equal")
    } else if compare_by(rules, Some(rounded), &mut expected()?, &mut &*actual)?.is_none() {
        Some("only rounding differs")
    } else {
        None
    })
}

/// Reads all but white space.
struct Unspaced<R>(R);

impl<R: Read> Read for Unspaced<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.0.read(buffer)?, 0);
            for at in 0..count {
                buffer[kept] = buffer[at];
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
        let rules = Comparison {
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
                &rules,
                &|| Ok(Box::new(expected.as_bytes())),
                actual.as_bytes(),
            )
            .unwrap();
            assert_eq!(found, wanted, "{expected:?} against {actual:?}");
        }
    }
}
