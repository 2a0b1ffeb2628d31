//! Checks the streaming comparison against its reference model, and against itself on short reads.

use std::io::{self, Read};

use crate::check::{self, model};
use crate::model::CompareMode::{self, *};
use crate::model::{Comparison, Tolerance};

const ORDERED: [CompareMode; 5] = [Tokens, Lines, Exact, TokensByLine, TokensByFilledLine];
const UNORDERED: [CompareMode; 3] = [LinesInAnyOrder, TokensInAnyOrder, CharactersInAnyOrder];
/// The model computes in doubles, so it decides only outside this fraction around the tolerance.
const MODEL_ERROR: f64 = 1e-6;

/// The input is three bytes, for the mode, the options and the size of a read. Then come a start
/// that both outputs share, the rest of the expected output and the rest of the actual one, with a
/// `|` between them.
pub fn compare(input: &[u8]) {
    let Some((&[mode, options, read_size], rest)) = input.split_first_chunk() else {
        return;
    };
    let parts = Vec::from_iter(rest.splitn(3, |&byte| byte == b'|'));
    let [shared, expected, actual] = parts[..] else {
        return;
    };
    let [expected, actual] = [expected, actual].map(|rest| [shared, rest].concat());
    let rules = |scale| comparison(mode.into(), options, scale);

    // These modes have no model, but none may fail, and the first two must accept the expected output.
    for mode in [Words, Numbers, Contains] {
        let rules = Comparison { mode, ..rules(1.0) };
        check::compare(&rules, &expected[..], &actual[..]).unwrap();
        if mode != Contains {
            assert_eq!(
                check::compare(&rules, &expected[..], &expected[..]).unwrap(),
                None
            );
        }
    }
    let mismatch = check::compare(&rules(1.0), &expected[..], &actual[..]).unwrap();
    let in_pieces = |bytes| ShortReads(bytes, usize::from(read_size % 48) + 1);
    let again = check::compare(&rules(1.0), in_pieces(&expected), in_pieces(&actual)).unwrap();
    assert_eq!(again, mismatch);

    if is_modelled(&rules(1.0), &expected) && is_modelled(&rules(1.0), &actual) {
        let model_accepts = |scale| model::accepts(&rules(scale), &expected, &actual);
        match &mismatch {
            None => assert!(model_accepts(1.0 + MODEL_ERROR), "wrongly accepted"),
            Some(found) => assert!(!model_accepts(1.0 - MODEL_ERROR), "{found:?}"),
        }
    }
    if let Some(mismatch) = mismatch {
        assert!(!mismatch.message.contains(char::is_control));
        let open_expected = || Ok(Box::new(&expected[..]) as Box<dyn Read>);
        check::evidence(&rules(1.0), &mismatch, &open_expected, &actual, true).unwrap();
    }
}

/// One of the comparisons that a package can ask for. Its tolerance is multiplied by `scale`.
fn comparison(mode: usize, options: u8, scale: f64) -> Comparison {
    let has = |bit: u8| options >> bit & 1 == 1;
    let mode = mode % (ORDERED.len() + UNORDERED.len());
    let is_ordered = mode < ORDERED.len();
    let tolerance = Tolerance {
        absolute: if has(3) { 0.01 * scale } else { 0.0 },
        relative: 1e-4 * scale,
        integers_exact: has(4),
    };
    Comparison {
        mode: [&ORDERED[..], &UNORDERED].concat()[mode],
        ignore_case: has(0),
        ascii_case_only: has(1) || !is_ordered,
        tolerance: (has(2) && is_ordered).then_some(tolerance),
    }
}

/// The model knows neither numbers that its types cannot hold, nor letters such as `ß` and `ς`
/// whose cases do not come in pairs.
fn is_modelled(comparison: &Comparison, output: &[u8]) -> bool {
    let text = String::from_utf8_lossy(output);
    let fits = |token: &str| match token.parse::<f64>() {
        Ok(0.0) => !token.contains(['e', 'E']) && token.len() < 300,
        Ok(number) => (1e-300..1e38).contains(&number.abs()),
        Err(_) => true,
    };
    let has_pair = |letter: char| {
        let lower = letter.to_lowercase().to_string();
        lower.chars().count() == 1 && lower.to_uppercase().to_lowercase() == lower && letter != 'Σ'
    };
    let folds_unicode = comparison.ignore_case && !comparison.ascii_case_only;
    (comparison.tolerance.is_none() || text.split_whitespace().all(fits))
        && (!folds_unicode || text.chars().all(has_pair))
}

/// Reads at most this many bytes at a time.
struct ShortReads<'a>(&'a [u8], usize);

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}
