//! Seeded random outputs: the streaming comparison against the model, and each kernel against the scalar one.

use std::io::{self, Read};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::super::compare;
use super::super::squeeze::{Kernel, Squeezed};
use super::model;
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
/// Within a family, words are alike under some rules.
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

struct Dice(TestRng);

impl Dice {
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

    fn rules(&mut self) -> Comparison {
        let (ignore_case, either) = (self.below(2) == 0, self.below(2) == 0);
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
            ascii_case_only: either,
            tolerance,
        }
    }

    /// Two outputs with many differences that `rules` allow, and a few drawn blindly.
    fn outputs(&mut self, rules: &Comparison, words: usize) -> [Vec<u8>; 2] {
        let mut outputs = [Vec::new(), Vec::new()];
        let (word_odds, gap_odds) = (self.pick(&[1, 50, 5000]), self.pick(&[1, 1, 50, 5000]));
        for at in 0..2 * words + self.below(2) {
            let gaps = GAPS.map(str::as_bytes);
            let (choices, odds) = if at % 2 == 0 {
                (&gaps[..], gap_odds)
            } else {
                (self.pick(&FAMILIES), word_odds)
            };
            let mut pair = [self.pick(choices).to_vec(), self.pick(choices).to_vec()];
            if at % 2 == 0 && self.below(100) == 0 {
                pair[self.below(2)].splice(0..0, b" ".repeat(self.below(200)));
            }
            let framed = |piece: &[u8]| {
                if at % 2 == 0 {
                    [b"a", piece, b"b"].concat()
                } else {
                    piece.to_vec()
                }
            };
            let allowed = self.below(odds) == 0
                && model::accepts(rules, &framed(&pair[0]), &framed(&pair[1]));
            let differs = allowed || self.below(2 * words + 1) == 0;
            outputs[0].extend(&pair[0]);
            outputs[1].extend(&pair[usize::from(differs)]);
        }
        for output in &mut outputs {
            let ragged = self.pick(&[0, 0, 0, 0, 0, 1, 2]).min(output.len());
            drop(if self.below(2) == 0 {
                output.drain(..ragged)
            } else {
                output.drain(output.len() - ragged..)
            });
        }
        outputs
    }
}

struct ShortReads<'a> {
    bytes: &'a [u8],
    longest: usize,
    dice: Dice,
}

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.dice.below(self.longest + 1).min(buffer.len()) {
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

fn agrees_with_the_model(cases: u32, most_words: usize) {
    let seeds = seeds(cases);
    let cases = seeds.len();
    let mut accepted = 0;
    for seed in seeds {
        let mut dice = Dice::new(seed);
        let (rules, words) = (dice.rules(), dice.below(most_words));
        let [expected, actual] = dice.outputs(&rules, words);
        let at_once = compare(&rules, &expected[..], &actual[..]).unwrap();
        assert_eq!(
            at_once.is_none(),
            model::accepts(&rules, &expected, &actual),
            "seed {seed}: {at_once:?}"
        );
        // A byte at a time, nothing is skipped; so this also holds the fast paths to the slow one's message.
        for longest in [1, 9, 1500] {
            let reader = |bytes, seed| ShortReads {
                bytes,
                longest,
                dice: Dice::new(seed),
            };
            let in_pieces =
                compare(&rules, reader(&expected, seed), reader(&actual, !seed)).unwrap();
            assert_eq!(in_pieces, at_once, "seed {seed}, reads of up to {longest}");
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
fn every_kernel_squeezes_as_the_scalar_one_does() {
    let kernels = [
        Kernel::best(),
        #[cfg(target_arch = "x86_64")]
        Kernel::Sse2,
    ];
    let (mut scalar, mut vector) = (Squeezed::EMPTY, Squeezed::EMPTY);
    for seed in seeds(200) {
        let mut dice = Dice::new(seed);
        let rules = Comparison {
            mode: dice.pick(&ORDERED),
            ..dice.rules()
        };
        let (length, odds) = (dice.below(4500), dice.pick(&[1, 2, 50]));
        let byte = |_| {
            if dice.below(odds) == 0 {
                dice.below(256) as u8
            } else {
                dice.pick(b"    \t\r\nA")
            }
        };
        let source: Vec<u8> = (0..length).map(byte).collect();
        let wanted = scalar.load(&source, &rules, Kernel::Scalar).to_vec();
        for kernel in kernels {
            assert!(
                vector.load(&source, &rules, kernel) == wanted,
                "seed {seed}, {kernel:?}"
            );
            assert_eq!(
                vector.source_length(wanted.len()),
                scalar.source_length(wanted.len())
            );
        }
    }
}
