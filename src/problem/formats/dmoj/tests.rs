//! Tests of the DMOJ reader, on small problems with loose or archived data.

use proptest::prelude::*;

use crate::archive::tests::zip_of;
use crate::model::{CompareMode, Data, MIB};
use crate::problem::Protocol;
use crate::problem::test_package::{TestPackage, batch, mutated, scored, test_names};
use crate::property_test::seeded;

fn package(init: &str) -> TestPackage {
    TestPackage::of(&[
        ("init.yml", init),
        ("1.in", "in"),
        ("1.out", "out"),
        ("x.cpp", ""),
        ("x.h", ""),
        ("x.py", ""),
    ])
}

/// A package with an archive of these files, each of which holds its own name.
fn packed(init: &str, files: &str) -> TestPackage {
    let files: Vec<_> = files
        .split(' ')
        .map(|name| (name, name.as_bytes()))
        .collect();
    package(&format!("archive: data.zip\n{init}")).with("data.zip", zip_of(&files))
}

/// The text of each test's input and answer, separated by spaces.
fn data(package: &TestPackage) -> String {
    let problem = package.problem();
    let text =
        |data: &Option<Data>| String::from_utf8(data.as_ref().unwrap().read().unwrap()).unwrap();
    problem
        .tests
        .iter()
        .flat_map(|test| [text(&test.input), text(&test.answer)])
        .collect::<Vec<_>>()
        .join(" ")
}

const BATCHED: &str = "
points: 5
in: 1.in
checker: {name: floats, args: {precision: 2}}
test_cases:
- {out: 1.out, points: 0}
- batched: [{out: 1.out}, {checker: sorted}]
  points: 20
- {batched: [{}], dependencies: [1]}
- {output_limit_length: 100}
";

#[test]
fn batches_depend_inherit_and_stop_after_a_case_worth_nothing() {
    let problem = package(BATCHED).problem();
    assert_eq!(
        test_names(&problem),
        ["1", "batch1/1", "batch1/2", "batch2/1", "2"]
    );
    assert_eq!(problem.max_score, 30.0);
    assert_eq!(data(&package(BATCHED)), "in out in out in  in  in ");
    assert_eq!(scored(&problem, "AC WA AC AC AC"), "AC WA - - AC = 5");
    assert_eq!(scored(&problem, "WA AC AC AC AC"), "WA - - - - = 0");
    assert_eq!(
        problem.tests[1]
            .comparison
            .tolerance
            .map(|bounds| (bounds.absolute, bounds.relative)),
        Some((0.01, 0.01))
    );
    assert_eq!(
        problem.tests[2].comparison.mode,
        CompareMode::LinesInAnyOrder
    );
    assert_eq!(problem.rules.limits.output, 24 * MIB);
}

#[test]
fn an_archive_alone_gives_cases_by_the_default_patterns() {
    let files = "a.1.in a.1.out a.2.1.in a.2.1.out a.2.10.in a.2.10.out a.10.IN a.10.OUT";
    let package = packed("", &format!("{files} notes3.txt"));
    assert_eq!(
        test_names(&package.problem()),
        ["1", "batch1/1", "batch1/2", "2"]
    );
    assert_eq!(data(&package), files);
    packed("", "a.1.in a.1.out a.2.in").assert_refused("a.2.in has no file to pair with");
}

#[test]
fn given_patterns_put_words_before_numbers() {
    let init = r"test_cases:
        input_format: '(?P<batch>\w+)-(?P<case>\d)i'
        output_format: '(?P<batch>\w+)-(?P<case>\d)o'
        case_points: [0, 9]";
    let package = packed(init, "1-1i 1-1o sample-1i sample-1o");
    assert_eq!(data(&package), "sample-1i sample-1o 1-1i 1-1o");
    assert_eq!(package.problem().max_score, 9.0);
    packed(init, "1-1i 1-1o 2-1i 2-1o 3-1i 3-1o").assert_refused("`case_points` has 2 items");
}

#[test]
fn built_in_checkers_become_comparisons() {
    let read =
        |checker: &str| package(&format!("checker: {checker}\ntest_cases: [{{out: 1.out}}]"));
    let comparison = |checker| read(checker).problem().tests[0].comparison;
    assert_eq!(comparison("~").mode, CompareMode::TokensByFilledLine);
    assert_eq!(
        comparison("{name: sorted, args: {split_on: whitespace}}"),
        comparison("unordered")
    );
    assert!(comparison("easy").ignore_case);
    assert_eq!(
        comparison("floatsabs")
            .tolerance
            .map(|bounds| (bounds.absolute, bounds.relative)),
        Some((1e-6, 0.0))
    );
    assert_eq!(
        [data(&read("identical")), data(&read("standard"))],
        [" out\n", " out"]
    );
    assert_eq!(read("linecount").problem().rules.task.checkers().len(), 1);
}

#[test]
fn programs_keep_their_protocols_flags_and_arguments() {
    let read = |keys: &str| {
        package(&format!("{keys}\ntest_cases: [{{generator_args: [n, 2]}}]")).problem()
    };
    let bridged = read(
        "checker: {name: bridged, args: {files: [x.cpp, x.h], type: testlib, flags: [-DA=2, -O2]}}",
    );
    assert_eq!(bridged.rules.task.checkers()[0].protocol, Protocol::Testlib);
    assert!(
        bridged.rules.task.checkers()[0].source.files[0]
            .data
            .read()
            .unwrap()
            .starts_with(b"#define A 2\n")
    );
    let interactive = read("interactive: {files: x.py}\nchecker: x.py");
    assert_eq!(
        interactive.rules.task.interactor().unwrap().protocol,
        Protocol::Dmoj
    );
    assert_eq!(interactive.rules.task.checkers().len(), 0);
    let call = read("generator: x.cpp").tests.remove(0).generator.unwrap();
    assert_eq!(call.args.join(" "), "n 2");
    assert!(call.may_make_answer());
    assert_eq!(
        read("signature_grader: {entry: x.cpp, header: x.h}").supported_languages,
        ["c", "cpp"]
    );
    assert_eq!(
        batch(&read("symlinks: {a.in: /dev/stdin}\nbinary_data: yes"))
            .input_file
            .as_deref(),
        Some("a.in")
    );
}

#[test]
fn what_is_not_supported_is_named() {
    let refusals = [
        ("custom_judge: x.py", "`custom_judge`"),
        ("points+: '1 + 1'", "`points+`"),
        ("checker: fuzzy", "`fuzzy`"),
        (
            "checker: {name: bridged, args: {files: x.py, type: peg}}",
            "`type: peg`",
        ),
        (
            "checker: {name: bridged, args: {files: x.py, lang: PY2}}",
            "Python 2",
        ),
        (
            "interactive: {files: x.py, args_format_string: '{input_file}'}",
            "`args_format_string`",
        ),
        ("interactive: {files: x.cpp, flags: [-lgmp]}", "-lgmp"),
        ("symlinks: {a: /etc/passwd}", "`symlinks`"),
        ("in: ../1.in", "no file ../1.in"),
        ("archive: 1.in", "damaged"),
        ("points: -1", "`points`"),
        ("pretest_test_cases: [{checker: x.py}]", "differ by case"),
        (
            "pretest_test_cases: [{batched: [{}], dependencies: [1]}]",
            "earlier batch",
        ),
        ("test_cases: {input_format: '(?!a)'}", "`input_format`"),
    ];
    for (keys, named) in refusals {
        package(&format!("test_cases: [{{}}]\n{keys}")).assert_refused(named);
    }
}

#[test]
fn aliases_that_multiply_and_deep_nesting_are_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    package(&format!(
        "a0: &a0 [x]\n{}",
        (1..12).map(level).collect::<String>()
    ))
    .assert_refused("init.yml");
    package(&format!("test_cases: {}", "[".repeat(10_000))).assert_refused("init.yml");
}

const MATCHED: &str = r"
generator: {source: [x.cpp, x.h], args: [1], flags: [-DA]}
checker: {name: x.py, args: {a: 1}}
test_cases: {input_format: '(?P<case>\d+).in', output_format: '(?P<case>\d+).out', case_points: [3]}
";

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn mutated_descriptions_are_read_or_refused(
        init in prop_oneof![mutated(BATCHED), mutated(MATCHED)],
    ) {
        package(&init).assert_refused_or_usable();
    }
}
