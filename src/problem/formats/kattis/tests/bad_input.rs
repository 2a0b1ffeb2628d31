//! Tests of Kattis descriptions that are saved oddly, malformed or built to exhaust memory.

use proptest::test_runner::TestRunner;

use super::*;
use crate::problem::test_package::{mutated, test_names};
use crate::property_test::seeded;

#[test]
fn a_description_reads_alike_however_it_was_saved() {
    let text = "\u{feff}limits:\r\n  memory: 1\r\nname: a\r\nname: b\r\n";
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(
            package("", "secret/1")
                .with("problem.yaml", bytes)
                .problem()
                .rules
                .limits
                .memory,
            1 << 20
        );
    }
    assert_eq!(
        package("# nothing\nlimits:\nvalidator_flags:\n", "Secret/1")
            .problem()
            .tests
            .len(),
        1
    );
}

#[test]
fn deep_nesting_and_alias_bombs_are_refused() {
    package(
        &format!("constants: {}{}", "{a: ".repeat(5000), "}".repeat(5000)),
        "secret/1",
    )
    .assert_refused("problem.yaml");
    let level = |n: usize| {
        format!(
            "  a{}: &a{} {{{}}}\n",
            n + 1,
            n + 1,
            format!("k: *a{n}, ").repeat(9)
        )
    };
    let bomb = format!(
        "constants:\n  a0: &a0 x\n{}",
        (0..20).map(level).collect::<String>()
    );
    package(&bomb, "secret/1").assert_refused("problem.yaml");
}

#[test]
fn a_cycle_of_links_is_not_followed() {
    let looped = package("", "secret/1")
        .link("data/secret/again", ".")
        .link("data/secret/up", "..");
    assert_eq!(test_names(&looped.problem()), ["secret/1"]);
}

#[test]
fn no_mutated_description_panics() {
    let files = [
        (
            "problem.yaml",
            "type: scoring\nlimits: {time_limit: 1, memory: 9, validation_passes: 2}\n\
             constants: {a: 1}",
        ),
        (
            "data/testdata.yaml",
            "range: 0 100\naccept_score: 2\nreject_score: 0\ngrader_flags: avg ignore_sample",
        ),
        ("domjudge-problem.ini", "timelimit = '2'\npoints = 3"),
        (
            "data/secret/a/test_group.yaml",
            "max_score: 20\nscore_aggregation: min\nrequire_pass: [sample]\nargs: [a]",
        ),
        (
            "submissions/submissions.yaml",
            "a*/{a,b}.c:\n  score: [1, 2]\n  secret/*: {required: [AC], score: 1}",
        ),
    ];
    for (name, text) in files {
        let kind = if name.contains("test_group") {
            MODERN
        } else {
            ""
        };
        let package = package(
            &format!("{kind}type: scoring"),
            "sample/1 secret/a/1 secret/a/2",
        );
        let package = package
            .with("submissions/accepted/a.c", "")
            .with(name, text);
        assert_eq!(package.problem().authoring.solutions.len(), 1);
        let check = |text| {
            package.write(name, text);
            package.assert_refused_or_usable();
            Ok(())
        };
        TestRunner::new(seeded(300))
            .run(&mutated(text), check)
            .unwrap();
    }
}
