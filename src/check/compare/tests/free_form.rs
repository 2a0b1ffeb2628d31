//! Tests of the modes `words`, `numbers`, `contains` and `regex`.

use crate::check::compare;
use crate::model::CompareMode::{self, Contains, Numbers, Regex, Words};
use crate::model::Comparison;

fn message(mode: CompareMode, expected: &str, actual: &str) -> Option<String> {
    let comparison = Comparison {
        mode,
        ..Comparison::default()
    };
    let mismatch = compare(&comparison, expected.as_bytes(), actual.as_bytes());
    mismatch.unwrap().map(|own| own.message)
}

#[test]
fn each_mode_accepts_what_it_should_and_nothing_else() {
    for (mode, expected, actual, is_accepted) in [
        (
            Words,
            "Ça coûte: -3.5 €!",
            "c\u{327}a COÛTE \u{2212}3.5",
            true,
        ),
        (
            Words,
            "14.5kg on 2024-01-05",
            "14.5 kg, on 2024/01/05.",
            true,
        ),
        (Words, "it is 1.5", "it is 1 5", false),
        (Words, "is prime", "is not prime", false),
        (Words, "a b", "ab", false),
        (Numbers, "0.5 -0 1000 3", "p=.5, z=0, n=1e3 ...3.", true),
        (Numbers, "5 3", "5-3", true),
        (Numbers, "-3", "x = 3", false),
        (Numbers, "9007199254740993", "9007199254740992", false),
        (Contains, "sum:  42\n\nok\n", "The sum: 42.\r\nok", true),
        (Contains, "42", "合计42元", true),
        (Contains, "42", "-42 42.5 0.42 x42 42nd 142", false),
        (Contains, "prime", "nonprime primes", false),
        (Contains, "a\na", "a", false),
        (Regex, "^\\d+ é$\n", "12 é\r\n", true),
        (Regex, "^42$\n", "1\n42\n", false),
        (Regex, "a\nb\n", "xa\nby", true),
    ] {
        let found = message(mode, expected, actual);
        assert_eq!(
            found.is_none(),
            is_accepted,
            "{expected:?} {actual:?}: {found:?}"
        );
    }
}

#[test]
fn a_failure_is_explained_in_the_modes_own_terms() {
    for (mode, expected, actual, wanted) in [
        (
            Numbers,
            "1 2.5",
            "1 and 3",
            "expected the number 2.5, got 3 as the second number",
        ),
        (
            Numbers,
            "1",
            "1 2",
            "expected no more numbers, got 2 as the second number",
        ),
        (
            Words,
            "Hi, Ada",
            "hi",
            "expected Ada as the second word, but the output has no more",
        ),
        (
            Contains,
            "a\nb",
            "b a",
            "the output does not contain \"b\" after \"a\"",
        ),
        (
            Regex,
            "a+\n",
            "b",
            "the output has no match for the pattern \"a+\"",
        ),
    ] {
        assert_eq!(message(mode, expected, actual).unwrap(), wanted);
    }
}

/// A search that went back over the output would take hours on these.
#[test]
fn repetitive_outputs_are_rejected() {
    let output = "a".repeat(400_000);
    assert!(message(Contains, &output[..200_000], &output).is_some());
    assert!(message(Regex, "(a*)*b", &output).is_some());
    assert!(message(Numbers, "1", &"-.".repeat(200_000)).is_some());
}
