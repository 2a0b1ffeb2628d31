//! Tests of how each version of the Kattis format is scored.

use super::*;
use crate::problem::test_package::{scored, test_names};

pub fn subtasks(description: &str) -> TestPackage {
    package(description, "sample/1 secret/a/1 secret/a/2 secret/b/3")
        .link("data/secret/b/1.in", "../a/1.in")
        .link("data/secret/b/1.ans", "../a/1.ans")
        .with(
            "data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        )
        .with(
            "data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        )
        .with(
            "data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 30\ngrader_flags: max min",
        )
        .with(
            "data/secret/b/testdata.yaml",
            "on_reject: break\naccept_score: 70\ngrader_flags: min",
        )
}

#[test]
fn a_pass_fail_problem_is_all_or_nothing() {
    let tests = "sample/1 secret/1 secret/2";
    assert_eq!(
        scored(&package("", tests).problem(), "AC AC AC"),
        "AC AC AC = 100"
    );
    assert_eq!(
        scored(&package("", tests).problem(), "AC WA AC"),
        "AC WA - = 0"
    );
    assert_eq!(
        scored(&modern("", tests).problem(), "WA AC 7"),
        "WA AC AC = 0"
    );
}

#[test]
fn legacy_subtasks_share_tests_also_under_a_newer_version() {
    for description in [
        "type: scoring",
        "type: scoring\nproblem_format_version: 2023-07-draft",
    ] {
        let problem = subtasks(description).problem();
        assert_eq!(
            test_names(&problem),
            ["sample/1", "secret/a/1", "secret/a/2", "secret/b/3"]
        );
        assert_eq!(scored(&problem, "WA AC TLE AC"), "WA AC TLE AC = 70");
        assert_eq!(scored(&problem, "AC WA AC AC"), "AC WA - - = 0");
        assert_eq!(problem.max_score, 100.0);
    }
}

#[test]
fn legacy_scores_come_from_the_validator_the_settings_and_the_grader() {
    let scoring = |settings| {
        package(
            "type: scoring\nvalidation: custom score",
            "secret/1 secret/2",
        )
        .with("output_validators/v.py", "")
        .with("data/secret/testdata.yaml", settings)
    };
    let averaged =
        scoring("grader_flags: avg\non_reject: continue\nreject_score: -2\nrange: -2 50").problem();
    assert_eq!(scored(&averaged, "WA 12"), "WA AC = 5");
    assert_eq!(averaged.max_score, 50.0);
    scoring("grading: custom").assert_refused("graders/");
    let graded = scoring("grading: custom\ngrader_flags: ['AC 8']")
        .with("graders/g.py", "")
        .problem();
    assert_eq!(scored(&graded, "1 1"), "AC AC = 8");
}

#[test]
fn modern_groups_divide_their_maximum_and_require_others() {
    let problem = modern(
        "type: scoring",
        "sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/more/1 secret/c/1",
    )
    .with(
        "data/secret/a/test_group.yaml",
        "max_score: 20\nrequire_pass: sample",
    )
    .with(
        "data/secret/b/test_group.yaml",
        "max_score: 50\nscore_aggregation: sum",
    )
    .with(
        "data/secret/c/test_group.yaml",
        "max_score: 30\nscore_aggregation: min\nrequire_pass: [secret/a]",
    )
    .problem();
    assert_eq!(
        scored(&problem, "3 AC AC 25 AC AC"),
        "AC AC AC AC AC AC = 100"
    );
    assert_eq!(
        scored(&problem, "AC AC AC 5 WA 50%"),
        "AC AC AC PARTIAL WA PARTIAL = 40"
    );
    assert_eq!(scored(&problem, "WA AC AC AC AC AC"), "WA - - AC AC - = 50");
    assert_eq!(
        scored(&problem, "AC AC AC 26 AC AC"),
        "AC AC AC JE AC AC = 0"
    );
}

#[test]
fn the_drafts_keys_and_unbounded_scores_are_read() {
    let draft = modern("type: scoring", "secret/a/1 secret/b/1")
        .with(
            "data/secret/a/testdata.yaml",
            "scoring:\n  score: 30\n  aggregation: min",
        )
        .with("data/secret/b/testdata.yaml", "");
    assert_eq!(scored(&draft.problem(), "WA AC"), "WA AC = 70");
    let unbounded = modern("type: scoring", "secret/1 secret/2")
        .with("data/secret/test_group.yaml", "max_score: unbounded");
    assert_eq!(scored(&unbounded.problem(), "400 0.5"), "AC AC = 400.5");
}

#[test]
fn impossible_settings_are_refused() {
    let grouped = |settings| {
        modern("type: scoring", "secret/a/1").with("data/secret/a/test_group.yaml", settings)
    };
    grouped("max_score: 101").assert_refused("worth 101");
    grouped("require_pass: secret/a").assert_refused("no earlier group");
    grouped("score_aggregation: avg").assert_refused("`avg`");
}
