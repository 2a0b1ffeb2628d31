//! Tests of which files in a Kattis package are solutions, and what is expected of them.

use super::scoring::subtasks;
use super::*;
use crate::problem::test_package::is_as_expected;

fn with_solutions(package: TestPackage, names: &str) -> TestPackage {
    names.split(' ').fold(package, |package, name| {
        package.with(&format!("submissions/{name}"), "")
    })
}

#[test]
fn the_same_folder_permits_more_in_legacy() {
    let names = "time_limit_exceeded/t.c runtime_error/r.c wrong_answer/w.c";
    let legacy = package("", "secret/1 secret/2").with("data/testdata.yaml", "on_reject: continue");
    let [legacy, modern] =
        [legacy, modern("", "secret/1 secret/2")].map(|bare| with_solutions(bare, names).problem());
    for (solution, words, in_legacy, in_modern) in [
        ("t.c", "AC TLE", true, true),
        ("t.c", "WA TLE", true, false),
        ("r.c", "TLE MLE", true, false),
        ("w.c", "WA TLE", false, false),
        ("w.c", "AC AC", false, false),
    ] {
        assert_eq!(
            [&legacy, &modern].map(|problem| is_as_expected(problem, solution, words)),
            [in_legacy, in_modern],
            "{words}"
        );
    }
    let timed = |problem: &crate::problem::Problem| {
        problem
            .authoring
            .solutions
            .iter()
            .filter(|solution| solution.expectation.bounds_time_on(0))
            .count()
    };
    assert_eq!(timed(&legacy), 0);
    assert_eq!(timed(&modern), 2);
}

#[test]
fn accepted_means_the_best_score_and_partial_less() {
    let problem = with_solutions(
        subtasks("type: scoring"),
        "accepted/a.c partially_accepted/p.c",
    )
    .with("submissions/partial/graded.c", "// @EXPECTED_GRADES@ AC WA")
    .problem();
    let met = |words| {
        ["a.c", "p.c", "graded.c"].map(|solution| is_as_expected(&problem, solution, words))
    };
    assert_eq!(met("WA AC AC AC"), [true, false, false]);
    assert_eq!(met("AC AC AC WA"), [false, true, true]);
    assert_eq!(met("AC AC WA AC"), [false, true, false]);
    assert_eq!(met("AC WA AC AC"), [false, false, false]);
}

#[test]
fn a_folders_name_replaces_its_rule_and_a_pattern_adds_to_it() {
    let rules = "
        time_limit_exceeded: {permitted: [AC, WA, TLE]}
        wrong_answer/*: {permitted: [AC, WA, TLE], message: too many, authors: {name: A}}
        mixed/{x,y}.*:
          score: [0, 50]
          secret/*-hard: {required: [TLE]}
          sample: {permitted: [AC]}
        accepted/slow.c: {permitted: [AC], use_for_time_limit: false}";
    let package = modern("", "sample/1 secret/1-easy secret/2-hard")
        .with("submissions/submissions.yaml", rules);
    let problem = with_solutions(
        package,
        "time_limit_exceeded/t.c wrong_answer/w.c mixed/y.c",
    )
    .problem();
    assert!(is_as_expected(&problem, "t.c", "WA TLE AC"));
    assert!(!is_as_expected(&problem, "t.c", "WA AC AC"));
    assert!(is_as_expected(&problem, "w.c", "WA AC AC"));
    assert!(!is_as_expected(&problem, "w.c", "WA TLE AC"));
    assert!(is_as_expected(&problem, "y.c", "AC RE TLE"));
    assert!(!is_as_expected(&problem, "y.c", "AC TLE AC"));
    let mixed = &problem.authoring.solutions[0].expectation;
    assert!(mixed.bounds_time_on(0));
    assert!(!mixed.bounds_time_on(1));
}

#[test]
fn domjudge_comments_count_outside_the_standard_folders() {
    let comment = "/* @EXPECTED_RESULTS@: correct, TIMELIMIT */";
    let problem = package("", "secret/1")
        .with("submissions/mixed/m.c", comment)
        .with("submissions/accepted/a.c", comment);
    let problem = problem.problem();
    assert!(is_as_expected(&problem, "m.c", "TLE"));
    assert!(!is_as_expected(&problem, "m.c", "WA"));
    assert!(!is_as_expected(&problem, "a.c", "TLE"));
}

#[test]
fn build_artifacts_are_ignored_and_what_cannot_be_run_is_named() {
    let artifacts = "accepted/a.exe accepted/a.cc.bin accepted/b.c.disabled accepted/README \
                     accepted/off.disabled/a.c";
    let (problem, warnings) = with_solutions(
        package("", "secret/1"),
        &format!("{artifacts} accepted/a.hs other/o.c"),
    )
    .with(
        "submissions/accepted/old.py",
        "for i in range(3): print i\n",
    )
    .with(
        "submissions/accepted/new.py",
        "'''\nprint the sum\n'''\nprint (1) # not xrange(3)\n",
    )
    .with("submissions/accepted/many/__main__.py", "import numpy")
    .read();
    let problem = problem.unwrap();
    let found: Vec<_> = problem
        .authoring
        .solutions
        .iter()
        .map(|solution| (solution.name.as_str(), solution.source.language.as_deref()))
        .collect();
    assert_eq!(
        found,
        [
            ("submissions/accepted/many", None),
            ("submissions/accepted/new.py", Some("pypy"))
        ]
    );
    assert_eq!(warnings.lines().count(), 3);
    assert!(
        [".hs", "old.py is in Python 2", "no verdict is expected"]
            .iter()
            .all(|words| warnings.contains(words))
    );
}

#[test]
fn python_runs_on_pypy_unless_its_code_names_numpy() {
    let language = |code| {
        let package = package("", "secret/1").with("submissions/accepted/a.py", code);
        package
            .problem()
            .authoring
            .solutions
            .remove(0)
            .source
            .language
    };
    assert_eq!(language("import numpy as np"), None);
    assert_eq!(language("np = __import__('numpy')"), None);
    assert_eq!(language("# faster than numpy").as_deref(), Some("pypy"));
}

#[test]
fn only_stars_and_braces_are_special_in_a_pattern() {
    let matches =
        |pattern: &str, name: &str| super::super::glob::compile(pattern).unwrap().is_match(name);
    assert!(matches("a?/[b]\\.c", "a?/[b]\\.c"));
    assert!(!matches("a?", "ab"));
    assert!(!matches("[a]", "a"));
    assert!(!matches(
        &format!("{}b", "{a,a*}".repeat(100)),
        &"a".repeat(250)
    ));
}
