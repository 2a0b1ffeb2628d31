//! Tests of finding problems in folders and archives, and of the settings that apply to them.

use std::time::Duration;

use super::*;
use crate::archive::tests::zip_of;
use crate::config::Workspace;
use crate::language::Languages;
use crate::problem::test_package::TestPackage;

fn workspace(files: &str) -> TestPackage {
    TestPackage::of(
        &files
            .split_whitespace()
            .map(|name| (name, ""))
            .collect::<Vec<_>>(),
    )
}

fn catalog(package: &TestPackage, folder: &str, wanted: &[&str]) -> Result<Catalog> {
    let (workspace, scratch) = (Workspace::open(Some(package.path()))?, tempfile::tempdir()?);
    let wanted: Vec<_> = wanted.iter().map(ToString::to_string).collect();
    let languages = Languages::new(&workspace.languages)?;
    let context = DiscoveryContext {
        workspace: &workspace,
        languages: &languages,
        scratch: scratch.path(),
        wanted: &wanted,
    };
    discover(&package.path().join(folder), &context)
}

/// Lists the problems' names, and then those of the broken ones, each after a `!`.
fn found(package: &TestPackage, folder: &str) -> String {
    let Catalog {
        problems, broken, ..
    } = catalog(package, folder, &[]).unwrap();
    let broken = broken.into_iter().map(|broken| format!("!{}", broken.name));
    problems
        .into_iter()
        .map(|problem| problem.name)
        .chain(broken)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_folder_is_one_problem_or_holds_many_at_any_of_three_depths() {
    let package = workspace(
        "set/p10/tests/1.in set/p2/1.in set/p2/1.out set/sample/tests/1.in \
         set/day1/a/test/1.in set/x/y/b/I.1 set/x/y/b/O.1 set/split/subtask1/1.in \
         set/common/testlib.h set/slides/a.pdf set/.git/tests/1.in",
    );
    assert_eq!(
        found(&package.link("set/day1/up", ".."), "set"),
        "a b p2 p10 sample split"
    );
    let package =
        workspace("set/sum/tests/a/1.in course/problems/p/tests/1.in course/tests/cli.rs");
    assert_eq!(
        [
            found(&package, "set/sum"),
            found(&package, "set/sum/tests/.."),
            found(&package, "course")
        ],
        ["sum", "sum", "p"]
    );
    let repository = workspace(
        "tool/tests/cli/1.in tool/tests/cli/1.out tool/examples/p/problem.toml \
         tool/examples/p/1.in",
    );
    assert!(
        found(&repository, "tool")
            .split(' ')
            .any(|name| name == "p")
    );
    assert!(catalog(&package, "absent", &[]).is_err());
}

#[test]
fn a_broken_problem_does_not_affect_the_others_and_one_without_tests_is_kept_for_stress() {
    let package = workspace(
        "problems/test/tests/1.in problems/new/reference.py problems/odd/notes.txt \
         problems/bad/init.yml problems/lc/info.toml",
    );
    assert_eq!(found(&package, "problems"), "test !bad !lc !new !odd");
    let broken = catalog(&package, "problems", &[]).unwrap().broken;
    assert!(broken[0].without_tests.is_none());
    assert!(broken[1].reason.contains("info.toml"));
    assert!(broken[2].reason.contains("no tests"));
    assert!(
        broken[2]
            .without_tests
            .as_ref()
            .unwrap()
            .reference
            .is_some()
    );
}

#[test]
fn bad_settings_and_clashing_names_stop_the_run_unless_they_are_filtered_out() {
    let package = workspace("problems/Good_One/tests/1.in problems/b/tests/1.in")
        .with("problems/b/problem.toml", "x = 1");
    assert!(
        catalog(&package, "problems", &[])
            .unwrap_err()
            .to_string()
            .contains("problem.toml:1")
    );
    let filtered = catalog(&package, "problems", &["good one"]).unwrap();
    assert_eq!(filtered.problems.len(), 1);
    assert_eq!(filtered.other_names, ["b"]);
    let clashing = workspace("problems/a-b/tests/1.in problems/A_B/tests/1.in");
    assert!(
        catalog(&clashing, "problems", &[])
            .unwrap_err()
            .to_string()
            .contains("match alike")
    );
}

#[test]
fn archives_are_opened_alone_or_among_the_problems() {
    let flat = zip_of(&[("1.in", b""), ("1.out", b""), ("2.out", b"")]);
    let package = workspace("problems/plain/tests/1.in")
        .with("problems/flat-3$linux.zip", &flat)
        .with(
            "problems/download.kpp",
            zip_of(&[("wrapped/tests/1.in", b""), ("__MACOSX/wrapped/._x", b"")]),
        )
        .with("problems/contest.zip", zip_of(&[("inner.zip", &flat)]))
        .with("problems/cut.zip", "PK cut short");
    assert_eq!(found(&package, "problems"), "flat inner plain wrapped !cut");
    let one = catalog(&package, "problems/flat-3$linux.zip", &[]).unwrap();
    assert!(
        one.warnings[0].contains("linux.zip/2.out"),
        "{:?}",
        one.warnings
    );
    let wrapped = catalog(&package, "problems", &["wrapped"]).unwrap();
    assert!(!wrapped.problems[0].package.writable);
    assert!(wrapped.broken.is_empty());
}

#[test]
fn defaults_fill_in_what_a_format_omits_and_problem_toml_overrides_all() {
    let package =
        workspace("problems/a/tests/1.in problems/b/tests/1.in problems/c/input/input0.txt")
            .with(
                "grader.toml",
                "[defaults]\ntime_limit = 7\nhidden = true\ngroups.sample.points = 0",
            )
            .with("problems/b/problem.toml", "time_limit = 3\nhidden = false")
            .with("problems/c/task.yaml", "time_limit: 1")
            .with("problems/d/init.yml", "test_cases: [{}]");
    let facts = || {
        let problems = catalog(&package, "problems", &[]).unwrap().problems;
        problems
            .iter()
            .map(|problem| (problem.rules.limits.time, problem.tests[0].hidden))
            .collect::<Vec<_>>()
    };
    let seconds = Duration::from_secs;
    assert_eq!(
        facts(),
        [
            (seconds(7), true),
            (seconds(3), false),
            (seconds(1), true),
            (seconds(7), true)
        ]
    );
    package.write("problems/c/problem.toml", "time_limit = 4");
    assert_eq!(facts()[2], (seconds(4), true));
    package.write("problems/c/problem.toml", "\npoints = 4");
    assert!(
        catalog(&package, "problems", &[])
            .unwrap_err()
            .to_string()
            .contains("problem.toml:2: points")
    );
}
