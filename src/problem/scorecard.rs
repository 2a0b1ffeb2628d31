//! The walk over a problem's groups that decides which tests run and what they come to.

use std::collections::HashMap;

use super::scoring::tidy;
use super::{Aggregation, CheckerPoints, Credit, Group, Member, Problem, Stop, VerdictRule};
use crate::model::Source;
use crate::results::Verdict;
use crate::text::{one_line, shorten};

/// Scores that differ by less than this share are the same score.
const SLACK: f64 = 1e-9;

pub trait TestRunner {
    /// Called at most once for a test, and never for one that is skipped.
    fn test(&mut self, index: usize) -> TestOutcome;
    /// What a custom grader prints for this input, or why it failed.
    fn grader(&mut self, source: &Source, flags: &[String], input: &str) -> Result<String, String>;
}

/// The credit counts only where the verdict is `AC` or `PARTIAL`; the tally settles which of the two it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestOutcome {
    pub verdict: Verdict,
    pub credit: Credit,
}

#[derive(Clone, Debug)]
pub struct Scorecard {
    pub score: f64,
    /// One for each test; `None` where it was skipped.
    pub outcomes: Vec<Option<TestOutcome>>,
    /// The verdict by the package's own rules, which may accept in spite of failed tests.
    pub package_verdict: Verdict,
    /// By name, for the groups that were reached.
    pub groups: HashMap<String, Outcome>,
    /// Why the result is `JE`, where a custom grader or a checker's score is at fault.
    pub fault: Option<String>,
}

/// What a test or a group came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub score: f64,
    /// Every test in it ran and is `AC`.
    pub flawless: bool,
}

const SKIPPED: Outcome = Outcome {
    verdict: Verdict::Skipped,
    score: 0.0,
    flawless: false,
};
const FAULTY: Outcome = Outcome {
    verdict: Verdict::Je,
    ..SKIPPED
};

impl From<Verdict> for TestOutcome {
    /// With full credit if it is `AC`, and otherwise none.
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            credit: Credit::Share(if verdict == Verdict::Ac { 1.0 } else { 0.0 }),
        }
    }
}

impl Scorecard {
    /// The submission's verdict.
    pub fn verdict(&self) -> Verdict {
        match self.fault {
            Some(_) => Verdict::Je,
            None => Verdict::overall(self.outcomes.iter().flatten().map(|mark| mark.verdict)),
        }
    }
}

/// Asks for tests in the order of `problem.scoring.tests()`, less those that are skipped or already known.
pub fn score_tests(problem: &Problem, fail_fast: bool, runner: &mut impl TestRunner) -> Scorecard {
    let outcomes = vec![None; problem.tests.len()];
    let scorecard = Scorecard {
        score: 0.0,
        outcomes,
        package_verdict: Verdict::Ac,
        groups: HashMap::new(),
        fault: None,
    };
    let mut walk = Walk {
        problem,
        runner,
        halted: false,
        given: scorecard.outcomes.clone(),
        scorecard,
    };
    let root = walk.group(&problem.scoring, fail_fast);
    let score = if same_score(root.score, problem.max_score) {
        problem.max_score
    } else {
        tidy(root.score)
    };
    Scorecard {
        score,
        package_verdict: root.verdict,
        ..walk.scorecard
    }
}

pub(super) fn same_score(a: f64, b: f64) -> bool {
    (a - b).abs() <= SLACK * a.abs().min(b.abs())
}

struct Walk<'a, R> {
    problem: &'a Problem,
    runner: &'a mut R,
    /// Failing fast has ended the run.
    halted: bool,
    /// As the runner gave them: a shared test may be worth more in one group than in another.
    given: Vec<Option<TestOutcome>>,
    scorecard: Scorecard,
}

impl<R: TestRunner> Walk<'_, R> {
    fn group(&mut self, group: &Group, fail_fast: bool) -> Outcome {
        let is_met = |need| {
            self.scorecard
                .groups
                .get(need)
                .is_some_and(|outcome: &Outcome| outcome.flawless)
        };
        let runs = group.needs.iter().all(is_met);
        let outcome = if runs {
            self.members(group, fail_fast && !group.ignored)
        } else {
            SKIPPED
        };
        self.scorecard.groups.insert(group.name.clone(), outcome);
        outcome
    }

    fn members(&mut self, group: &Group, fail_fast: bool) -> Outcome {
        let mut counted = Vec::with_capacity(group.members.len());
        let mut flawless = true;
        for member in &group.members {
            let outcome = match member {
                Member::Test { index, points } => self.test(group, *index, *points, fail_fast),
                Member::Group(inner) => self.group(inner, fail_fast),
            };
            let stops = is_rejection(outcome.verdict)
                && match group.stop {
                    Stop::Never => false,
                    Stop::AtFailure => true,
                    Stop::AtWorthlessFailure => member.worth() == 0.0,
                };
            flawless &= outcome.flawless;
            if stops || !member.is_ignored() {
                counted.push(outcome);
            }
            if stops {
                break;
            }
        }
        Outcome {
            flawless,
            ..self.combine(group, &counted)
        }
    }

    fn test(&mut self, group: &Group, index: usize, worth: f64, fail_fast: bool) -> Outcome {
        if self.halted && self.given[index].is_none() {
            return SKIPPED;
        }
        let given = *self.given[index].get_or_insert_with(|| self.runner.test(index));
        let (verdict, score) = match given.verdict {
            Verdict::Ac | Verdict::Partial => earned(given.credit, worth, group.checker_points)
                .unwrap_or_else(|why| {
                    let name = &self.problem.tests[index].name;
                    self.scorecard
                        .fault
                        .get_or_insert_with(|| format!("on test {name} the checker {why}"));
                    (Verdict::Je, 0.0)
                }),
            failure => (failure, group.reject_score),
        };
        let shown = &mut self.scorecard.outcomes[index];
        if verdict == Verdict::Je || shown.is_none_or(|mark| mark.verdict == Verdict::Ac) {
            *shown = Some(TestOutcome { verdict, ..given });
        }
        self.halted |= fail_fast && verdict.is_failure();
        Outcome {
            verdict,
            score,
            flawless: verdict == Verdict::Ac,
        }
    }

    fn combine(&mut self, group: &Group, outcomes: &[Outcome]) -> Outcome {
        let has = |verdict| outcomes.iter().any(|outcome| outcome.verdict == verdict);
        if has(Verdict::Je) {
            return FAULTY;
        }
        if !outcomes.is_empty()
            && outcomes
                .iter()
                .all(|outcome| outcome.verdict == Verdict::Skipped)
        {
            return SKIPPED;
        }
        if let (Aggregation::Custom(source, flags), false) =
            (&group.aggregation, outcomes.is_empty())
        {
            let printed = self.runner.grader(source, flags, &grader_input(outcomes));
            return printed
                .and_then(|text| grader_outcome(&text))
                .unwrap_or_else(|why| {
                    self.scorecard.fault.get_or_insert_with(|| {
                        format!("the grader {} failed: {why}", source.label)
                    });
                    FAULTY
                });
        }
        let mut rejections = outcomes
            .iter()
            .map(|outcome| outcome.verdict)
            .filter(|&verdict| is_rejection(verdict));
        let rejection = match group.verdict_rule {
            _ if group.accepts_any && (has(Verdict::Ac) || has(Verdict::Partial)) => {
                Some(Verdict::Ac)
            }
            VerdictRule::AlwaysAccept => Some(Verdict::Ac),
            VerdictRule::FirstError => rejections.next(),
            VerdictRule::WorstError => {
                rejections.min_by_key(|&verdict| WORST_FIRST.iter().position(|&v| v == verdict))
            }
        };
        let verdict = rejection.unwrap_or(if has(Verdict::Skipped) {
            Verdict::Skipped
        } else {
            Verdict::Ac
        });
        let score = match &group.aggregation {
            Aggregation::PassFail(_) if verdict != Verdict::Ac => 0.0,
            aggregation => aggregation.of(&outcomes
                .iter()
                .map(|outcome| outcome.score)
                .collect::<Vec<_>>()),
        };
        Outcome {
            verdict,
            score,
            flawless: false,
        }
    }
}

const WORST_FIRST: [Verdict; 5] = [
    Verdict::Re,
    Verdict::Mle,
    Verdict::Tle,
    Verdict::Ole,
    Verdict::Wa,
];

fn is_rejection(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::Partial
}

/// The verdict and score of a test that was not rejected, or what is wrong with the checker's credit.
fn earned(credit: Credit, worth: f64, rule: CheckerPoints) -> Result<(Verdict, f64), String> {
    use CheckerPoints::*;
    let (Credit::Share(number) | Credit::Points(number)) = credit;
    let part = |share: f64| {
        if share >= 1.0 {
            (Verdict::Ac, worth)
        } else {
            (Verdict::Partial, worth * share)
        }
    };
    Ok(match (credit, rule) {
        (_, Ignored) => (Verdict::Ac, worth),
        _ if !number.is_finite() || (number < 0.0 && rule != AsGiven) => {
            return Err(format!("gave {number} points"));
        }
        (Credit::Share(_), Required) => {
            return Err("wrote no score.txt, which an unbounded group requires".into());
        }
        (_, Forbidden) if credit != Credit::Share(1.0) => {
            return Err("gave a score in a pass-fail group".into());
        }
        (Credit::Share(share), _) => part(share),
        (Credit::Points(points), AsGiven | Required) => (Verdict::Ac, points),
        (Credit::Points(0.0), Percent) => (Verdict::Wa, 0.0),
        (Credit::Points(percent), Percent) => part(percent / 100.0),
        // Checkers print a few decimals, so 33.3333 is all that a test worth 100/3 can get.
        (Credit::Points(points), _) if (points - worth).abs() <= 1e-4 * worth.min(1.0) => {
            (Verdict::Ac, worth)
        }
        (Credit::Points(points), Bounded) if points > worth => {
            return Err(format!("gave {points} of {worth} points"));
        }
        (Credit::Points(points), _) if points > worth => (Verdict::Ac, worth),
        (Credit::Points(0.0), Capped) => (Verdict::Wa, 0.0),
        (Credit::Points(points), _) => (Verdict::Partial, points),
    })
}

fn grader_input(outcomes: &[Outcome]) -> String {
    let line = |outcome: &Outcome| match outcome.verdict {
        Verdict::Skipped => String::new(),
        Verdict::Partial => format!("AC {}\n", outcome.score),
        Verdict::Re => format!("RTE {}\n", outcome.score),
        verdict => format!("{verdict} {}\n", outcome.score),
    };
    outcomes.iter().map(line).collect()
}

fn grader_outcome(printed: &str) -> Result<Outcome, String> {
    let unreadable = || {
        format!(
            "it printed `{}`, not a verdict and a score",
            shorten(&one_line(printed), 80)
        )
    };
    let [verdict, score] = printed.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(unreadable());
    };
    let verdict = match verdict {
        "AC" => Verdict::Ac,
        "RTE" => Verdict::Re,
        "JE" => return Err("it reported a judge error".into()),
        code => WORST_FIRST
            .into_iter()
            .find(|verdict| verdict.code() == code)
            .ok_or_else(unreadable)?,
    };
    let score = score
        .parse()
        .ok()
        .filter(|score: &f64| score.is_finite())
        .ok_or_else(unreadable)?;
    Ok(Outcome {
        verdict,
        score,
        flawless: false,
    })
}

#[cfg(test)]
pub(super) mod tests;
