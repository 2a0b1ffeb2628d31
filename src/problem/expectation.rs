//! The result that one of the setter's solutions should get, and the check that it did.

use super::scoring::{Scorecard, same_score};
use super::test_case::Test;
use crate::results::Verdict::{self, *};

/// How many points a score may lie outside its expected range.
const SCORE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The package's own word for it, such as `wrong_answer`.
    pub label: String,
    /// The requirements that must all hold, each with the tests that it concerns.
    pub rules: Vec<(Scope, Requirement)>,
    /// If there are any and all of them hold, the rules need not. Legacy Kattis tools look only at
    /// the package's verdict.
    pub alternative: Vec<Requirement>,
    /// The tests on which a derived time limit must leave room for the solution's time.
    pub timed: Vec<Scope>,
}

/// The tests that a requirement concerns.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    All,
    /// The name of a group or pattern, and its tests in ascending order.
    Part(String, Vec<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    /// Every test that ran has one of these verdicts.
    Every(Vec<Verdict>),
    /// Some test has one of these verdicts.
    Any(Vec<Verdict>),
    /// The submission's verdict is one of these.
    Overall(Vec<Verdict>),
    /// The package's own rules give one of these verdicts to the group that the scope names.
    Package(Vec<Verdict>),
    /// The group that the scope names has a score between this minimum and this maximum.
    Score(f64, f64),
    /// The score is not this one, which is the best possible.
    NotBestScore(f64),
    /// The score is above 0.
    SomePoints,
    /// The checker's message for some test contains this text.
    Message(String),
}

impl Scope {
    pub fn part(name: &str, mut tests: Vec<usize>) -> Self {
        tests.sort_unstable();
        Self::Part(name.into(), tests)
    }

    fn contains(&self, test: usize) -> bool {
        match self {
            Self::All => true,
            Self::Part(_, tests) => tests.binary_search(&test).is_ok(),
        }
    }
}

impl Expectation {
    /// An expectation that requires nothing yet.
    pub fn labelled(label: &str) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    /// Every test must have a `permitted` verdict, and some test a `required` one. An empty list
    /// requires nothing.
    pub fn new(label: &str, permitted: &[Verdict], required: &[Verdict]) -> Self {
        let mut expectation = Self::labelled(label);
        expectation.require_verdicts(&Scope::All, permitted, required);
        if !permitted.is_empty() && !permitted.contains(&Tle) {
            expectation.timed.push(Scope::All);
        }
        expectation
    }

    pub fn accepted(label: &str) -> Self {
        Self::new(label, &[Ac], &[])
    }

    pub fn require(&mut self, scope: &Scope, requirement: Requirement) {
        self.rules.push((scope.clone(), requirement));
    }

    /// Adds the requirements of [`new`](Self::new) for the tests in `scope`.
    pub fn require_verdicts(&mut self, scope: &Scope, permitted: &[Verdict], required: &[Verdict]) {
        if !permitted.is_empty() {
            self.require(scope, Requirement::Every(permitted.into()));
        }
        if !required.is_empty() {
            self.require(scope, Requirement::Any(required.into()));
        }
    }

    /// Whether a derived time limit must leave room for this solution's time on this test.
    pub fn bounds_time_on(&self, test: usize) -> bool {
        self.timed.iter().any(|scope| scope.contains(test))
    }

    /// Whether all that is missing is a verdict that a skipped test might have had.
    pub fn awaits_skipped_tests(&self, tests: &[Test], scorecard: &Scorecard) -> bool {
        if !scorecard.outcomes.contains(&None) || scorecard.verdict() == Je {
            return false;
        }
        let run = SolutionRun {
            tests,
            scorecard,
            messages: &[],
        };
        let is_unmet = |(scope, rule): &&(Scope, Requirement)| run.check(scope, rule).is_err();
        let mut unmet = self.rules.iter().filter(is_unmet).peekable();
        unmet.peek().is_some() && unmet.all(|(_, rule)| matches!(rule, Requirement::Any(_)))
    }

    /// Says how the result differs from what is expected, if it does. `messages` has the checker's
    /// message for each test. `JE` and `CE` are never as expected.
    pub fn check(
        &self,
        tests: &[Test],
        scorecard: &Scorecard,
        messages: &[Option<&str>],
    ) -> Result<(), String> {
        let label = &self.label;
        if let verdict @ (Je | Ce) = scorecard.verdict() {
            return Err(format!("expected {label}, but got {verdict}"));
        }
        let run = SolutionRun {
            tests,
            scorecard,
            messages,
        };
        let holds = |requirement| run.check(&Scope::All, requirement).is_ok();
        if !self.alternative.is_empty() && self.alternative.iter().all(holds) {
            return Ok(());
        }
        for (scope, requirement) in &self.rules {
            run.check(scope, requirement)
                .map_err(|violation| format!("expected {label}, but {violation}"))?;
        }
        Ok(())
    }
}

/// The results of one solution on a problem.
struct SolutionRun<'a> {
    tests: &'a [Test],
    scorecard: &'a Scorecard,
    messages: &'a [Option<&'a str>],
}

impl SolutionRun<'_> {
    /// Describes the violation of a requirement, if there is one.
    fn check(&self, scope: &Scope, requirement: &Requirement) -> Result<(), String> {
        use Requirement::*;
        let mut verdicts = self.verdicts_in(scope);
        let overall = self.scorecard.verdict();
        let (package_verdict, score) = self.result_of(scope);
        let within = match scope {
            Scope::All => String::new(),
            Scope::Part(name, _) => format!(" in {name}"),
        };
        match requirement {
            Every(permitted) => match verdicts.find(|(_, verdict)| !permitted.contains(verdict)) {
                Some((test, verdict)) => {
                    Err(format!("test {} is {verdict}", self.tests[test].name))
                }
                None if *scope == Scope::All && permitted == &[Ac] => self.check_checks(),
                None => Ok(()),
            },
            Any(required) if !verdicts.any(|(_, verdict)| required.contains(&verdict)) => {
                let codes: Vec<_> = required.iter().map(|verdict| verdict.code()).collect();
                Err(format!("no test{within} is {}", codes.join(" or ")))
            }
            Overall(wanted) if !wanted.contains(&overall) => Err(format!("got {overall}")),
            Package(wanted) if !wanted.contains(&package_verdict) => {
                Err(format!("got {package_verdict}{within}"))
            }
            &Score(min, max) if (score - score.max(min).min(max)).abs() > SCORE_TOLERANCE => {
                let wanted = if min == max {
                    min.to_string()
                } else {
                    format!("from {min} to {max}")
                };
                Err(format!("the score{within} is {score}, not {wanted}"))
            }
            &NotBestScore(best) if same_score(score, best) => {
                Err(format!("it has the best score, {best}"))
            }
            SomePoints if score <= 0.0 => Err("it has no points".into()),
            Message(text) if !verdicts.any(|(test, _)| self.message_contains(test, text)) => {
                Err(format!("no checker's message{within} holds `{text}`"))
            }
            Any(_) | Overall(_) | Package(_) | Score(..) | NotBestScore(_) | SomePoints
            | Message(_) => Ok(()),
        }
    }

    /// Names the first check that failed, if any did.
    fn check_checks(&self) -> Result<(), String> {
        let mut checks = self.scorecard.checks.iter();
        match checks.find(|(_, verdict)| verdict.is_failure()) {
            Some((name, verdict)) => Err(format!("{name} is {verdict}")),
            None => Ok(()),
        }
    }

    /// The index and verdict of each test in `scope` that ran.
    fn verdicts_in(&self, scope: &Scope) -> impl Iterator<Item = (usize, Verdict)> {
        let outcomes = self.scorecard.outcomes.iter().enumerate();
        let in_scope = outcomes.filter(|(test, _)| scope.contains(*test));
        in_scope.filter_map(|(test, outcome)| Some((test, outcome.as_ref()?.verdict)))
    }

    /// The verdict and score that the package's rules give to the group that `scope` names.
    fn result_of(&self, scope: &Scope) -> (Verdict, f64) {
        let Scope::Part(name, _) = scope else {
            return (self.scorecard.package_verdict, self.scorecard.score);
        };
        let group = self.scorecard.groups.get(name);
        group.map_or((Skipped, 0.0), |group| (group.verdict, group.score))
    }

    fn message_contains(&self, test: usize, text: &str) -> bool {
        let message = self.messages.get(test);
        message.is_some_and(|message| message.unwrap_or("").contains(text))
    }
}
