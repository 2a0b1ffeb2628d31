//! Tests the verdicts and messages of the comparison on chosen examples.

mod free_form;
mod properties;

use std::io::{self, Read};

use super::compare;
use crate::model::{CompareMode, Comparison, Tolerance};

fn with_mode(mode: CompareMode) -> Comparison {
    Comparison {
        mode,
        ..Comparison::default()
    }
}

fn tolerant(absolute: f64, relative: f64, integers_exact: bool) -> Comparison {
    Comparison {
        tolerance: Some(Tolerance {
            absolute,
            relative,
            integers_exact,
        }),
        ..Comparison::default()
    }
}

/// Each pair is the expected output and the actual one.
#[track_caller]
fn assert_verdicts(comparison: Comparison, accepted: &[(&str, &str)], rejected: &[(&str, &str)]) {
    for (pairs, verdict) in [(accepted, true), (rejected, false)] {
        for (expected, actual) in pairs {
            let found = compare(&comparison, expected.as_bytes(), actual.as_bytes()).unwrap();
            assert_eq!(found.is_none(), verdict, "{expected:?} against {actual:?}");
        }
    }
}

#[test]
fn messages_give_the_line_and_both_values() {
    use CompareMode::*;
    let rows: &[(CompareMode, &[u8], &[u8], &str)] = &[
        (Tokens, b"7\n", b"8\n", "line 1: expected 7, got 8"),
        (
            Tokens,
            b"1\n123\n",
            b"1\n12\n",
            "line 2: expected 123, got 12",
        ),
        (Tokens, b"7\n", b"\n", "line 1: expected 7, got no output"),
        (
            Tokens,
            b"7\n8\n",
            b"7",
            "line 2: expected 8, got the end of the output",
        ),
        (
            Tokens,
            b"7\n",
            b"7\n\0",
            r"line 2: expected the end of the output, got \x00",
        ),
        (
            Tokens,
            b"7",
            b"\xef\xbb\xbf7",
            r"line 1: expected 7, got \u{feff}7",
        ),
        (
            Tokens,
            b"1 2",
            b"1\xc2\xa02\xff\x1b",
            r"line 1: expected 1, got 1\u{a0}2\xff\x1b",
        ),
        (
            Tokens,
            b"caf\xc3\xa9",
            b"caf\xc3\xa8",
            "line 1: expected café, got cafè",
        ),
        (
            Lines,
            b"1 2\n",
            b"1\n2\n",
            "line 1: expected 2, got the end of the line",
        ),
        (
            Lines,
            b"1\n2\n",
            b"1 2\n",
            "line 1: expected the end of the line, got 2",
        ),
        (
            Lines,
            b"1\n",
            b"\n1\n",
            "line 1: expected 1, got an empty line",
        ),
        (
            Lines,
            b"a b\n",
            b"a\tb \n",
            r#"line 1: expected "a b", got "a\tb""#,
        ),
        (Exact, b"7\n", b"7", r#"line 1: expected "7\n", got "7""#),
        (
            Exact,
            b"7\n",
            b"7\r\n",
            r#"line 1: expected "7\n", got "7\r\n""#,
        ),
        (
            Exact,
            b"7\n",
            b"7\n\n",
            r#"line 2: expected the end of the output, got "\n""#,
        ),
        (
            LinesInAnyOrder,
            b"1\n2\n",
            b"1 2\n",
            "expected 2 lines, got 1",
        ),
        (
            TokensInAnyOrder,
            b"1 1 2",
            b"1 2 2",
            "the tokens are not the expected ones, in any order",
        ),
    ];
    for &(mode, expected, actual, message) in rows {
        let mismatch = compare(&with_mode(mode), expected, actual).unwrap();
        assert_eq!(mismatch.unwrap().message, message);
    }
}

#[test]
fn a_long_token_is_cut_around_the_difference() {
    let token = |middle: &'static [u8]| {
        io::repeat(b'a')
            .take(1 << 20)
            .chain(middle)
            .chain(io::repeat(b'b').take(999))
    };
    let message = compare(&Comparison::default(), token(b"X"), token(b"Y"))
        .unwrap()
        .unwrap()
        .message;
    let (before, after) = ("a".repeat(24), "b".repeat(23));
    assert_eq!(
        message,
        format!("line 1: expected …{before}X{after}…, got …{before}Y{after}…")
    );
}

#[test]
fn an_endless_wrong_output_is_left_unread() {
    for comparison in [
        Comparison::default(),
        tolerant(0.1, 0.1, true),
        with_mode(CompareMode::Lines),
    ] {
        assert!(
            compare(&comparison, &b"1\n"[..], io::repeat(b'x'))
                .unwrap()
                .is_some()
        );
    }
}

#[test]
fn a_failed_read_is_an_error_and_no_verdict() {
    let folder = std::fs::File::open(".").unwrap();
    assert!(compare(&Comparison::default(), folder, &b""[..]).is_err());
}

#[test]
fn letter_case_is_ignored_beyond_ascii_unless_told_not_to() {
    let comparison = Comparison {
        ignore_case: true,
        ..Comparison::default()
    };
    assert_verdicts(
        comparison,
        &[("ÉCOLE Да", "école дА"), ("ΟΔΟΣ", "οδος"), ("Ⱥb", "ⱥB")],
        &[("é", "e"), ("ı", "i")],
    );
    assert_verdicts(
        Comparison {
            ascii_case_only: true,
            ..comparison
        },
        &[("YÉS", "yÉs")],
        &[("É", "é")],
    );
}

#[test]
fn only_decimal_and_scientific_syntax_is_a_number() {
    let accepted = [
        ("0", "-0"),
        ("5", "+5"),
        ("7", "007"),
        ("0.5", ".5"),
        ("5", "5."),
        ("1E3", "1000"),
        ("inf", "inf"),
    ];
    let rejected = [
        ("16", "0x10"),
        ("0", "."),
        ("0", "-"),
        ("1", "1e"),
        ("0", "e0"),
        ("1.5", "1,5"),
        ("1e999", "inf"),
    ];
    assert_verdicts(tolerant(1e-6, 1e-6, true), &accepted, &rejected);
}

#[test]
fn a_difference_of_exactly_the_tolerance_is_accepted() {
    let (inside, outside) = ("123456789012.000001", "123456789012.0000010001");
    assert_verdicts(
        tolerant(1e-6, 0.0, true),
        &[("123456789012", inside)],
        &[("123456789012", outside)],
    );
    assert_verdicts(
        tolerant(0.1, 0.0, true),
        &[("1.0", "1.1"), ("0.3", "0.4")],
        &[("1.0", "1.100000001")],
    );
    assert_verdicts(
        tolerant(0.0, 0.3, true),
        &[("10", "13.0"), ("-10", "-7.0")],
        &[("7.0", "10"), ("0", "1e-999")],
    );
}

#[test]
fn numbers_may_be_of_any_size_and_length() {
    let long = |start: &str, end: &str| format!("{start}{}{end}", "0".repeat(300_000));
    let (one, two, padded) = (long("1", "1"), long("1", "2"), long("+001", "1"));
    let accepted = [
        ("1e999", "1.0000001e999"),
        ("0", "1e-999"),
        ("0e999", "0.0"),
        (&one, &padded),
        (&one, "1e300001"),
    ];
    let rejected = [
        ("1e999", "2e999"),
        ("1", "1e99999999999999999999"),
        (&one, &two),
        (&one, &long("1", "10")),
    ];
    assert_verdicts(tolerant(1e-6, 1e-6, true), &accepted, &rejected);
    let accepted = [
        (&*one, &*two),
        ("1", &long("1.", "1")),
        ("1", &long("0.", "1e300001")),
    ];
    assert_verdicts(
        tolerant(1e-6, 1e-6, false),
        &accepted,
        &[("1", &long("1.", "x"))],
    );
}
