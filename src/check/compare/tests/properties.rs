//! Property tests on seeded random outputs. They check the streaming comparison against the
//! reference model, and each vector kernel against the scalar one.

use std::io::{self, Read};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::super::canonical::Canonicalizer;
use super::super::compare;
use super::super::simd::Kernel;
use crate::check::model;
use crate::model::CompareMode::{self, *};
use crate::model::{Comparison, Tolerance};

const ORDERED: [CompareMode; 5] = [Tokens, Lines, Exact, TokensByLine, TokensByFilledLine];
const UNORDERED: [CompareMode; 3] = [LinesInAnyOrder, TokensInAnyOrder, CharactersInAnyOrder];
const GAPS: [&str; 10] = [
    " ",
    "\n",
    " ",
    "\n",
    " \n",
    "\r\n",
    "\t",
    "\n\n",
    "\n  ",
    " \x0b\x0c\n \n",
];
/// The words of one family match one another under some rules but not under others.
const FAMILIES: [&[&[u8]]; 6] = [
    &[b"7", b"7.0", b"+7", b"07", b"7.001", b"0.7e1", b"7.5"],
    &[b"1000000", b"1000001", b"1E6", b"1000001."],
    &[b"0", b"-0", b".001", b"-", b"."],
    &[b"yes", b"YES", b"Yes", b"ye"],
    &[
        "éz".as_bytes(),
        "Éz".as_bytes(),
        "éZ".as_bytes(),
        "ⱥ".as_bytes(),
        "Ⱥ".as_bytes(),
    ],
    &[
        b"\xc3",
        b"\xc3a",
        b"\xc3A",
        b"\xe2\xb1",
        b"\0",
        b"\x1f@[",
        b"\x1f`{",
    ],
];

struct Random(TestRng);

impl Random {
    fn new(seed: u32) -> Self {
        Self(TestRng::from_seed(
            RngAlgorithm::ChaCha,
            &seed.to_le_bytes().repeat(8),
        ))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn comparison(&mut self) -> Comparison {
        let (ignore_case, ascii_case_only) = (self.below(2) == 0, self.below(2) == 0);
        if self.below(5) == 0 {
            return Comparison {
                mode: self.pick(&UNORDERED),
                ignore_case,
                ascii_case_only: true,
                tolerance: None,
            };
        }
        let tolerance = Tolerance {
            absolute: 0.0123,
            relative: 0.00123,
            integers_exact: self.below(2) == 0,
        };
        let tolerance = self.pick(&[None, Some(tolerance)]);
        Comparison {
            mode: self.pick(&ORDERED),
            ignore_case,
            ascii_case_only,
            tolerance,
        }
    }

    /// Generates two outputs with many differences that `comparison` allow, and a few arbitrary ones.
    fn outputs(&mut self, comparison: &Comparison, words: usize) -> [Vec<u8>; 2] {
        let mut outputs = [Vec::new(), Vec::new()];
        let (word_odds, gap_odds) = (self.pick(&[1, 50, 5000]), self.pick(&[1, 1, 50, 5000]));
        for index in 0..2 * words + self.below(2) {
            let is_gap = index % 2 == 0;
            let gaps = GAPS.map(str::as_bytes);
            let (choices, odds) = if is_gap {
                (&gaps[..], gap_odds)
            } else {
                (self.pick(&FAMILIES), word_odds)
            };
            let mut pair = [self.pick(choices).to_vec(), self.pick(choices).to_vec()];
            if is_gap && self.below(100) == 0 {
                pair[self.below(2)].splice(0..0, b" ".repeat(self.below(200)));
            }
            let in_context = |piece: &[u8]| {
                if is_gap {
                    [b"a", piece, b"b"].concat()
                } else {
                    piece.to_vec()
                }
            };
            let allowed = self.below(odds) == 0
                && model::accepts(comparison, &in_context(&pair[0]), &in_context(&pair[1]));
            let differs = allowed || self.below(2 * words + 1) == 0;
            outputs[0].extend(&pair[0]);
            outputs[1].extend(&pair[usize::from(differs)]);
        }
        for output in &mut outputs {
            let trimmed = self.pick(&[0, 0, 0, 0, 0, 1, 2]).min(output.len());
            drop(if self.below(2) == 0 {
                output.drain(..trimmed)
            } else {
                output.drain(output.len() - trimmed..)
            });
        }
        outputs
    }
}

/// A reader that returns a random number of bytes at a time, and is sometimes interrupted.
struct ShortReads<'a> {
    bytes: &'a [u8],
    max_read: usize,
    random: Random,
}

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.random.below(self.max_read + 1).min(buffer.len()) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            length => self.bytes.read(&mut buffer[..length]),
        }
    }
}

fn seeds(cases: u32) -> Vec<u32> {
    let mut runner = TestRunner::new(crate::property_test::seeded(cases));
    (0..runner.config().cases)
        .map(|_| runner.rng().next_u32())
        .collect()
}

fn agrees_with_the_model(cases: u32, max_words: usize) {
    let seeds = seeds(cases);
    let cases = seeds.len();
    let mut accepted = 0;
    for seed in seeds {
        let mut random = Random::new(seed);
        let (comparison, words) = (random.comparison(), random.below(max_words));
        let [expected, actual] = random.outputs(&comparison, words);
        let at_once = compare(&comparison, &expected[..], &actual[..]).unwrap();
        assert_eq!(
            at_once.is_none(),
            model::accepts(&comparison, &expected, &actual),
            "seed {seed}: {at_once:?}"
        );
        // With one byte buffered at a time, the fast path skips nothing. So this also checks that
        // the fast path does not change the message.
        for max_read in [1, 9, 1500] {
            let reader = |bytes, seed| ShortReads {
                bytes,
                max_read,
                random: Random::new(seed),
            };
            let in_pieces =
                compare(&comparison, reader(&expected, seed), reader(&actual, !seed)).unwrap();
            assert_eq!(in_pieces, at_once, "seed {seed}, reads of up to {max_read}");
        }
        accepted += usize::from(at_once.is_none());
    }
    assert!(
        (cases / 5..cases * 4 / 5).contains(&accepted),
        "{accepted} of {cases} accepted: both verdicts must occur"
    );
}

#[test]
fn short_outputs_are_judged_as_the_model_judges_them() {
    agrees_with_the_model(4000, 6);
}

#[test]
fn long_outputs_are_judged_as_the_model_judges_them() {
    agrees_with_the_model(120, 2000);
}

#[test]
fn every_kernel_canonicalizes_as_the_scalar_one_does() {
    let kernels = [
        Kernel::best(),
        #[cfg(target_arch = "x86_64")]
        Kernel::Sse2,
    ];
    let (mut scalar, mut vector) = (Canonicalizer::EMPTY, Canonicalizer::EMPTY);
    for seed in seeds(200) {
        let mut random = Random::new(seed);
        let comparison = Comparison {
            mode: random.pick(&ORDERED),
            ..random.comparison()
        };
        let (length, odds) = (random.below(4500), random.pick(&[1, 2, 50]));
        let byte = |_| {
            if random.below(odds) == 0 {
                random.below(256) as u8
            } else {
                random.pick(b"    \t\r\nA")
            }
        };
        let source: Vec<u8> = (0..length).map(byte).collect();
        let wanted = scalar
            .canonicalize(&source, &comparison, Kernel::Scalar)
            .to_vec();
        for kernel in kernels {
            assert!(
                vector.canonicalize(&source, &comparison, kernel) == wanted,
                "seed {seed}, {kernel:?}"
            );
            assert_eq!(
                vector.source_length(wanted.len()),
                scalar.source_length(wanted.len())
            );
        }
    }
}
