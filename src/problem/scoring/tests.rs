//! Tests of scoring on small trees of groups, and a scripted runner that the readers' tests share.

use std::path::Path;

use super::*;
use crate::model::Source;
use crate::problem::{Expectation, Problem, Test};
use crate::results::Verdict::{self, *};

/// Gives each test an outcome that was set beforehand, and records which tests were asked for.
pub struct ScriptedRunner {
    outcomes: Vec<TestOutcome>,
    asked: Vec<usize>,
}

impl ResultProvider for ScriptedRunner {
    fn test(&mut self, index: usize) -> TestOutcome {
        self.asked.push(index);
        self.outcomes[index]
    }

    /// Prints its first flag, with `#` standing for the number of `RTE` lines.
    fn run_custom_grader(
        &mut self,
        _: &Source,
        flags: &[String],
        input: &str,
    ) -> Result<String, String> {
        Ok(flags[0].replace('#', &input.matches("RTE 0\n").count().to_string()))
    }
}

/// `words` has one word for each test: a verdict, `N%` for a share, or a number of points.
fn script(words: &str) -> ScriptedRunner {
    let outcome = |word: &str| match (word.strip_suffix('%').map(str::parse::<f64>), word.parse()) {
        (Some(percent), _) => TestOutcome {
            verdict: Ac,
            credit: Credit::Share(percent.unwrap() / 100.0),
        },
        (None, Ok(points)) => TestOutcome {
            verdict: Ac,
            credit: Credit::Points(points),
        },
        (None, Err(_)) => serde_json::from_value::<Verdict>(word.into())
            .unwrap()
            .into(),
    };
    ScriptedRunner {
        outcomes: words.split_whitespace().map(outcome).collect(),
        asked: Vec::new(),
    }
}

pub fn score_scripted(problem: &Problem, words: &str) -> Scorecard {
    let mut script = script(words);
    assert_eq!(script.outcomes.len(), problem.tests.len());
    score_tests(problem, false, &mut script)
}

/// Lists the tests' verdicts, with `-` for a skipped test, and then the score.
pub fn summary(scorecard: &Scorecard) -> String {
    let verdicts: Vec<_> = scorecard
        .outcomes
        .iter()
        .map(|outcome| outcome.map_or("-", |outcome| outcome.verdict.code()))
        .collect();
    format!("{} = {}", verdicts.join(" "), scorecard.score)
}

fn problem(scoring: Group) -> Problem {
    let count = scoring.tests().into_iter().max().unwrap() + 1;
    let tests = (0..count)
        .map(|index| Test {
            name: index.to_string().into(),
            ..Test::default()
        })
        .collect();
    Problem {
        tests,
        max_score: scoring.max_points(),
        scoring,
        ..Problem::new("p", Path::new("p"), "test")
    }
}

fn scored(scoring: &Group, words: &str) -> String {
    summary(&score_scripted(&problem(scoring.clone()), words))
}

#[test]
fn shares_add_up_to_round_numbers() {
    for count in 1..200 {
        let problem = problem(Group::each("", 0..2 * count, 100.0));
        assert_eq!(
            score_scripted(&problem, &"AC ".repeat(2 * count)).score,
            100.0
        );
        assert_eq!(
            score_scripted(&problem, &"AC WA ".repeat(count)).score,
            50.0
        );
    }
}

#[test]
fn a_group_stops_once_its_score_is_decided() {
    let all = Group::all("", 0..3, 40.0);
    assert_eq!(scored(&all, "AC TLE AC"), "AC TLE - = 0");
    assert_eq!(scored(&all, "50% 25% AC"), "PARTIAL PARTIAL AC = 10");
}

#[test]
fn a_needed_group_runs_first_and_must_have_full_marks() {
    let needing = |name, test, need: &str| Group {
        needs: vec![need.into()],
        ..Group::all(name, [test], 10.0)
    };
    let mut root = Group::sum(
        "",
        [
            needing("a", 0, "b"),
            needing("b", 1, "c"),
            Group::each("c", [2], 10.0),
        ],
    );
    root.order_by_needs().unwrap();
    assert_eq!(root.tests(), [2, 1, 0]);
    assert_eq!(scored(&root, "AC AC 50%"), "- - PARTIAL = 5");
    assert_eq!(scored(&root, "AC AC AC"), "AC AC AC = 30");
    let error = |groups: Vec<Group>| {
        Group::sum("", groups)
            .order_by_needs()
            .unwrap_err()
            .to_string()
    };
    assert!(error(vec![needing("a", 0, "b"), needing("b", 1, "a")]).contains("itself"));
    assert!(error(vec![needing("a", 0, "z")]).contains("no such group"));
}

#[test]
fn a_shared_test_is_asked_for_once_and_a_skipped_one_never() {
    let problem = problem(Group::sum(
        "",
        [
            Group::all("a", [0, 1, 2, 3], 30.0),
            Group::all("b", [0, 2], 70.0),
        ],
    ));
    let mut script = script("AC WA AC AC");
    assert_eq!(
        summary(&score_tests(&problem, false, &mut script)),
        "AC WA AC - = 70"
    );
    assert_eq!(script.asked, [0, 1, 2]);
}

#[test]
fn failing_fast_never_gives_points_for_tests_that_did_not_run() {
    let problem = problem(Group::sum(
        "",
        [Group::each("a", [0], 10.0), Group::all("b", 1..3, 90.0)],
    ));
    assert_eq!(
        summary(&score_tests(&problem, true, &mut script("AC 50% WA"))),
        "AC PARTIAL - = 10"
    );
}

#[test]
fn failing_a_case_with_no_points_skips_the_rest() {
    let cases =
        [(0, 5.0), (1, 0.0), (2, 5.0)].map(|(index, points)| Member::Test { index, points });
    let root = Group {
        stop: Stop::AtZeroPointFailure,
        ..Group::sum("", cases)
    };
    assert_eq!(scored(&root, "WA AC AC"), "WA AC AC = 5");
    assert_eq!(scored(&root, "AC WA AC"), "AC WA - = 5");
}

#[test]
fn a_checkers_points_mean_what_the_format_says() {
    let under = |checker_points, words| {
        scored(
            &Group {
                checker_points,
                ..Group::each("", 0..3, 30.0)
            },
            words,
        )
    };
    assert_eq!(
        under(CheckerPoints::ClampToMax, "0 4 99"),
        "WA PARTIAL AC = 14"
    );
    assert_eq!(
        under(CheckerPoints::ClampToMax, "10 -1 NaN"),
        "AC JE JE = 0"
    );
    assert_eq!(
        under(CheckerPoints::Percent, "0 40 100"),
        "WA PARTIAL AC = 14"
    );
    assert_eq!(
        under(CheckerPoints::ErrorAboveMax, "0 10 11"),
        "PARTIAL AC JE = 0"
    );
    assert_eq!(under(CheckerPoints::AsGiven, "-1 99 AC"), "AC AC AC = 108");
    assert_eq!(under(CheckerPoints::Required, "1 99 AC"), "AC AC JE = 0");
    assert_eq!(under(CheckerPoints::Ignored, "0 99 50%"), "AC AC AC = 30");
    assert_eq!(under(CheckerPoints::Forbidden, "AC 10 50%"), "AC JE JE = 0");
}

#[test]
fn a_custom_grader_decides_or_is_a_fault() {
    let graded = |prints: &str| {
        let aggregation = Aggregation::Custom(
            Source::new("grader.py", Vec::new()).into(),
            vec![prints.into()],
        );
        score_scripted(
            &problem(Group {
                aggregation,
                ..Group::each("", 0..3, 3.0)
            }),
            "RE AC RE",
        )
    };
    let scorecard = graded("AC #.5\n");
    assert_eq!(scorecard.score, 2.5);
    assert_eq!(scorecard.package_verdict, Ac);
    assert_eq!(scorecard.verdict(), Re);
    for nonsense in ["", "AC", "OK 1", "AC inf", "JE 0", "AC 1 2"] {
        assert_eq!(graded(nonsense).verdict(), Je, "{nonsense}");
    }
}

#[test]
fn only_tests_that_add_to_the_score_by_themselves_have_points() {
    let groups = [
        Group::all("a", 0..2, 0.0),
        Group::each("b", 2..4, 30.0),
        Group::all("c", 4..6, 70.0),
    ];
    let points = problem(Group::sum("", groups)).points_of_tests();
    assert_eq!(
        points,
        [Some(0.0), Some(0.0), Some(15.0), Some(15.0), None, None]
    );
}

#[test]
fn an_unmet_expectation_gives_its_reason() {
    let problem = problem(Group::each("", 0..2, 100.0));
    let check = |expectation: &Expectation, words| {
        expectation.check(&problem.tests, &score_scripted(&problem, words), &[])
    };
    let slow = Expectation::new("slow", &[Ac, Tle], &[Tle]);
    assert_eq!(check(&slow, "AC TLE"), Ok(()));
    assert_eq!(
        check(&slow, "WA TLE").unwrap_err(),
        "expected slow, but test 0 is WA"
    );
    assert_eq!(
        check(&slow, "AC AC").unwrap_err(),
        "expected slow, but no test is TLE"
    );
    assert!(check(&Expectation::labelled("any"), "AC JE").is_err());
    assert!(Expectation::accepted("main").bounds_time_on(1));
    assert!(!slow.bounds_time_on(1));
}
