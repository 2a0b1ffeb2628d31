//! Tests of reading a Kattis package's test data, limits, validators and included files.

use std::path::Path;

use super::*;
use crate::model::{CompareMode, MIB, Tolerance};
use crate::problem::test_package::{file_names, test_names};

#[test]
fn tests_run_in_byte_order_and_only_those_of_sample_and_secret() {
    let tests =
        "secret/2 secret/10 secret/1-a secret/1 secret/-old secret/.x sample/1 invalid_input/1 raw";
    let problem = package("", tests)
        .with("data/sample/1.interaction", "")
        .with("data/sample/2.ans", "")
        .problem();
    assert_eq!(
        test_names(&problem),
        [
            "sample/1",
            "secret/1",
            "secret/1-a",
            "secret/10",
            "secret/2"
        ]
    );
    assert!(!problem.tests[0].hidden);
    assert!(problem.tests[1].hidden);
    assert!(problem.authoring.stray_files.is_empty());
}

#[test]
fn a_missing_input_or_answer_is_always_reported() {
    assert!(
        package("", "secret/1")
            .with("data/secret/2.ans", "")
            .warnings()
            .contains("2.ans has no input")
    );
    package("", "secret/1")
        .with("data/secret/2.in", "")
        .assert_refused("2.in has no .ans");
    modern("", "sample/1")
        .with("generators/generators.yaml", "data:\n secret:\n")
        .assert_refused("generators.yaml");
}

#[test]
fn the_default_validator_takes_flags_from_the_problem_and_the_group() {
    let problem = package(
        "validator_flags: float_relative_tolerance 1E-3",
        "sample/1 secret/deep/1",
    )
    .with(
        "data/secret/testdata.yaml",
        "output_validator_flags: case_sensitive space_change_sensitive",
    )
    .with("data/secret/deep/testdata.yaml", "on_reject: continue")
    .problem();
    let [sample, deep] = [0, 1].map(|index| problem.tests[index].comparison);
    assert_eq!(
        sample.tolerance,
        Some(Tolerance {
            absolute: 0.0,
            relative: 1e-3,
            integers_exact: false
        })
    );
    assert!(sample.ignore_case);
    assert_eq!(sample.mode, CompareMode::Tokens);
    assert!(!deep.ignore_case);
    assert_eq!(deep.mode, CompareMode::Exact);
    assert_eq!(deep.tolerance, sample.tolerance);
    assert!(
        !package("validator: case_sensitive", "secret/1")
            .problem()
            .tests[0]
            .comparison
            .ignore_case
    );
    package("validator_flags: lenient", "secret/1").assert_refused("no flag `lenient`");
    package("validator_flags: float_tolerance", "secret/1").assert_refused("followed by a number");
}

#[test]
fn a_test_has_its_own_arguments_and_files() {
    let problem = modern("constants: {eps: 0.5}", "secret/1 secret/2")
        .with(
            "data/secret/test_group.yaml",
            "args: [a]\noutput_validator_args: [float_tolerance, '{{eps}}']",
        )
        .with(
            "data/secret/2.yaml",
            "args: [007, 1.50, no, two words]\ninput_validator_args: {strict: [-s]}",
        )
        .with("data/secret/2.files/table.in", "")
        .with("input_validators/loose.py", "")
        .with("input_validators/strict.py", "")
        .problem();
    let [first, second] = &problem.tests[..] else {
        panic!("{:?}", test_names(&problem))
    };
    assert_eq!(&first.args[..], &["a".to_string()][..]);
    assert_eq!(first.comparison.tolerance.unwrap().absolute, 0.5);
    assert_eq!(second.args, ["007", "1.50", "no", "two words"]);
    assert_eq!(second.files[0].name, Path::new("table.in"));
    assert_eq!(
        [0, 1].map(|validator| &second.args_for_validator(validator)[0][0]),
        ["007", "-s"]
    );
}

#[test]
fn the_time_limit_is_given_or_derived() {
    let solved = |package: TestPackage| package.with("submissions/accepted/a.c", "").problem();
    let multiplier = |package| {
        solved(package)
            .derived_time
            .map(|derived| derived.multiplier)
    };
    assert_eq!(multiplier(package("", "secret/1")), Some(5.0));
    assert_eq!(multiplier(modern("", "secret/1")), Some(2.0));
    assert_eq!(
        multiplier(modern(
            "limits: {time_multipliers: {ac_to_time_limit: 3}}",
            "secret/1"
        )),
        Some(3.0)
    );
    for given in [
        modern("limits: {time_limit: 1.5}", "secret/1"),
        package("", "secret/1").with(".timelimit", "1.5\r\n"),
        package("", "secret/1").with(
            "domjudge-problem.ini",
            "name = \"a = b\"\ntimelimit='1.5' ; seconds",
        ),
    ] {
        let problem = solved(given);
        assert!(problem.derived_time.is_none());
        assert_eq!(problem.rules.limits.time.as_millis(), 1500);
        assert_eq!(problem.rules.limits.memory, 2048 * MIB);
    }
    assert!(
        package("", "secret/1")
            .warnings()
            .contains("no accepted solution")
    );
}

#[test]
fn validators_are_found_in_every_layout() {
    let legacy_custom = "validation: custom";
    let cases: [(&str, &str, &[&str]); 5] = [
        (
            legacy_custom,
            "output_validators/a.py output_validators/b/b.cc",
            &["a.py", "b.cc"],
        ),
        (
            legacy_custom,
            "output_validators/v.cc output_validators/v.h",
            &["v.cc v.h"],
        ),
        (MODERN, "output_validator/inner/v.cc", &["v.cc"]),
        (MODERN, "output_validators/v/v.cc", &["v.cc"]),
        ("", "output_validators/unused.cc", &[]),
    ];
    for (description, files, expected) in cases {
        let package = package(description, "secret/1");
        for file in files.split(' ') {
            package.write(file, "");
        }
        let task = package.problem().rules.task;
        let checkers = task.checkers().iter();
        let found: Vec<_> = checkers
            .map(|checker| file_names(&checker.source).join(" "))
            .collect();
        assert_eq!(found, expected);
    }
    package(legacy_custom, "secret/1")
        .with("output_validators/.gitkeep", "")
        .assert_refused("validator");
    let scripted = modern("", "secret/1")
        .with("output_validator/build", "")
        .with("output_validator/v.c", "")
        .problem();
    assert_eq!(
        scripted.rules.task.checkers()[0].source.language.as_deref(),
        Some("script")
    );
}

#[test]
fn kinds_of_problem_are_read_from_either_key() {
    let kind = |package: TestPackage| {
        let problem = package
            .with("output_validator/v.py", "")
            .with("data/secret/1.in", "")
            .problem();
        let passes = match &problem.rules.task {
            crate::problem::Task::MultiPass(task) => task.max_passes,
            _ => 1,
        };
        (problem.rules.task.is_interactive(), passes)
    };
    assert_eq!(kind(modern("type: pass-fail interactive", "")), (true, 1));
    assert_eq!(
        kind(modern("type: [interactive, multi-pass]", "")),
        (true, 2)
    );
    assert_eq!(
        kind(package(
            "validation: custom multi-pass\nlimits: {validation_passes: 9}",
            ""
        )),
        (false, 9)
    );
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    modern("type: pass-fail submit-answer", "secret/1").assert_refused("`submit-answer`");
    modern("", "secret/1")
        .with("static_validator/v.py", "")
        .assert_refused("static validators");
    modern("type: interactive", "secret/1").assert_refused("needs one output validator");
    modern("", "secret/1")
        .with("output_validator/v.hs", "")
        .assert_refused("no language for .hs");
    modern("", "secret/1")
        .with("output_validator/v.py", "#!/usr/bin/python2\n")
        .assert_refused("Python 2");
    package("problem_format_version: 2031-01", "secret/1").assert_refused("`2031-01`");
    package("", "secret/1")
        .with("domjudge-problem.ini", "special_compare = float")
        .assert_refused("special_compare");
    assert!(
        package("", "secret/1")
            .with("input_validators/v.ctd", "INT(1,9)")
            .warnings()
            .contains(".ctd")
    );
}

#[test]
fn includes_are_filed_by_language_with_their_constants_filled_in() {
    let problem = modern("constants: {n: 5, x: {value: 10.0, tex: ten}}", "secret/1")
        .with(
            "include/python3/deep/main.py",
            "{{{n}}} {{x}} {{x.tex}} {{1}} {{n",
        )
        .with("include/default/words.txt", "")
        .problem();
    let languages: Vec<_> = problem
        .includes
        .iter()
        .map(|include| include.language.as_deref())
        .collect();
    assert_eq!(languages, [None, Some("pypy"), Some("python")]);
    assert_eq!(
        problem.includes[2].entry.as_deref(),
        Some(Path::new("deep/main.py"))
    );
    assert_eq!(
        problem.includes[2].files[0].data.read().unwrap(),
        b"{5} 10.0 ten {{1}} {{n"
    );
}
