//! Walks a problem's groups, asks for the tests that need to run, and adds up the score.

use std::collections::HashMap;

use super::custom_grader::{self, WORST_FIRST};
use super::group::{Aggregation, Group, Member, Stop, VerdictRule, round_score};
use super::scorecard::{MemberResult, Scorecard, TestOutcome, same_score};
use crate::model::Source;
use crate::problem::Problem;
use crate::results::Verdict::{self, Ac, Je, Partial, Skipped};

const SKIPPED: MemberResult = MemberResult {
    verdict: Skipped,
    score: 0.0,
    all_accepted: false,
};

/// Runs what scoring asks for.
pub trait ResultProvider {
    /// It is called at most once for each test, and never for one that is skipped.
    fn test(&mut self, index: usize) -> TestOutcome;
    /// Returns what a custom grader prints for this input, or why it failed.
    fn run_custom_grader(
        &mut self,
        source: &Source,
        flags: &[String],
        input: &str,
    ) -> Result<String, String>;
}

/// Asks for tests in the order of `problem.scoring.tests()`, except those that are skipped or
/// already known.
pub fn score_tests(
    problem: &Problem,
    fail_fast: bool,
    provider: &mut impl ResultProvider,
) -> Scorecard {
    let mut scorer = Scorer {
        problem,
        provider,
        halted: false,
        raw_outcomes: vec![None; problem.tests.len()],
        outcomes: vec![None; problem.tests.len()],
        groups: HashMap::new(),
        fault: None,
    };
    let root = scorer.score_group(&problem.scoring, fail_fast);
    Scorecard {
        score: rounded(root.score, problem),
        checks: Vec::new(),
        outcomes: scorer.outcomes,
        package_verdict: root.verdict,
        groups: scorer.groups,
        fault: scorer.fault,
    }
}

/// Adds the verdicts of the problem's checks, in their order, to the score of its tests.
pub fn score_checks(problem: &Problem, verdicts: &[Verdict], scorecard: &mut Scorecard) {
    let (mut score, mut is_void) = (scorecard.score, false);
    for (check, &verdict) in problem.checks.iter().zip(verdicts) {
        score += if verdict == Ac { check.points } else { 0.0 };
        is_void |= check.required && verdict == Verdict::Wa;
        scorecard.checks.push((check.name.clone(), verdict));
    }
    scorecard.score = if is_void {
        0.0
    } else {
        rounded(score, problem)
    };
}

fn rounded(score: f64, problem: &Problem) -> f64 {
    if same_score(score, problem.max_score) {
        problem.max_score
    } else {
        round_score(score)
    }
}

struct Scorer<'a, R> {
    problem: &'a Problem,
    provider: &'a mut R,
    /// A test has failed under `--fail-fast`, so no more are run.
    halted: bool,
    /// What the runner gave. It is kept because a shared test may score differently in each group.
    raw_outcomes: Vec<Option<TestOutcome>>,
    outcomes: Vec<Option<TestOutcome>>,
    groups: HashMap<String, MemberResult>,
    fault: Option<String>,
}

impl<R: ResultProvider> Scorer<'_, R> {
    fn score_group(&mut self, group: &Group, fail_fast: bool) -> MemberResult {
        let is_met = |need| self.groups.get(need).is_some_and(|need| need.all_accepted);
        let result = if group.needs.iter().all(is_met) {
            self.score_members(group, fail_fast && !group.ignored)
        } else {
            SKIPPED
        };
        self.groups.insert(group.name.clone(), result);
        result
    }

    fn score_members(&mut self, group: &Group, fail_fast: bool) -> MemberResult {
        let mut counted = Vec::with_capacity(group.members.len());
        let mut all_accepted = true;
        for member in &group.members {
            let result = match member {
                Member::Test { index, points } => {
                    self.score_test(group, *index, *points, fail_fast)
                }
                Member::Group(inner) => self.score_group(inner, fail_fast),
            };
            all_accepted &= result.all_accepted;
            if is_rejection(result.verdict) && stops_at_failure_of(group, member) {
                counted.push(result);
                break;
            }
            if !member.is_ignored() {
                counted.push(result);
            }
        }
        let (verdict, score) = self.aggregate(group, &counted);
        MemberResult {
            verdict,
            score,
            all_accepted,
        }
    }

    /// `max` is what the test scores in this group with full credit.
    fn score_test(
        &mut self,
        group: &Group,
        test: usize,
        max: f64,
        fail_fast: bool,
    ) -> MemberResult {
        if self.halted && self.raw_outcomes[test].is_none() {
            return SKIPPED;
        }
        let raw = *self.raw_outcomes[test].get_or_insert_with(|| self.provider.test(test));
        let scored = match raw.verdict {
            Ac | Partial => group.checker_points.score(raw.credit, max),
            failure => Ok((failure, group.reject_score)),
        };
        let (verdict, score) = scored.unwrap_or_else(|cause| {
            let name = &self.problem.tests[test].name;
            self.judge_error(format!("on test {name} the checker {cause}"))
        });
        // A test that several groups share shows its first verdict other than `AC`, or any `JE`.
        let shown = &mut self.outcomes[test];
        if verdict == Je || shown.is_none_or(|shown| shown.verdict == Ac) {
            *shown = Some(TestOutcome { verdict, ..raw });
        }
        self.halted |= fail_fast && verdict.is_failure();
        MemberResult {
            verdict,
            score,
            all_accepted: verdict == Ac,
        }
    }

    /// The verdict and score of a group whose counted members have these results.
    fn aggregate(&mut self, group: &Group, members: &[MemberResult]) -> (Verdict, f64) {
        let verdicts: Vec<_> = members.iter().map(|member| member.verdict).collect();
        if verdicts.contains(&Je) {
            return (Je, 0.0);
        }
        if !verdicts.is_empty() && verdicts.iter().all(|&verdict| verdict == Skipped) {
            return (Skipped, 0.0);
        }
        let verdict = group_verdict(group, &verdicts);
        let scores: Vec<_> = members.iter().map(|member| member.score).collect();
        match &group.aggregation {
            Aggregation::Custom(grader, flags) if !members.is_empty() => {
                let input = custom_grader::input(members);
                let output = self.provider.run_custom_grader(grader, flags, &input);
                let result = output.and_then(|output| custom_grader::parse_output(&output));
                result.unwrap_or_else(|cause| {
                    self.judge_error(format!("the grader {} failed: {cause}", grader.label))
                })
            }
            Aggregation::PassFail(_) if verdict != Ac => (verdict, 0.0),
            aggregation => (verdict, aggregation.apply(&scores)),
        }
    }

    /// Records the first cause of a judge error, and returns the verdict and score for one.
    fn judge_error(&mut self, cause: String) -> (Verdict, f64) {
        self.fault.get_or_insert(cause);
        (Je, 0.0)
    }
}

fn stops_at_failure_of(group: &Group, member: &Member) -> bool {
    match group.stop {
        Stop::Never => false,
        Stop::AtFailure => true,
        Stop::AtZeroPointFailure => member.max_points() == 0.0,
    }
}

fn group_verdict(group: &Group, verdicts: &[Verdict]) -> Verdict {
    if group.accepts_any && (verdicts.contains(&Ac) || verdicts.contains(&Partial)) {
        return Ac;
    }
    let mut rejections = verdicts.iter().filter(|&&verdict| is_rejection(verdict));
    let mildness = |verdict: &&Verdict| WORST_FIRST.iter().position(|known| known == *verdict);
    let rejection = match group.verdict_rule {
        VerdictRule::AlwaysAccept => return Ac,
        VerdictRule::FirstError => rejections.next(),
        VerdictRule::WorstError => rejections.min_by_key(mildness),
    };
    match rejection {
        Some(&rejection) => rejection,
        None if verdicts.contains(&Skipped) => Skipped,
        None => Ac,
    }
}

fn is_rejection(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Partial
}
