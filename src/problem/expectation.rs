//! What one of the setter's solutions must get, and whether it did.

use super::scorecard::same_score;
use super::{Problem, Scorecard};
use crate::results::Verdict::{self, *};

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// As the package words it, such as `wrong_answer`.
    pub label: String,
    /// All must hold.
    pub rules: Vec<(Scope, Requirement)>,
    /// If there are any and all hold, the rules need not: legacy Kattis goes by the package's verdict too.
    pub otherwise: Vec<Requirement>,
    /// The tests on which its time bounds a derived time limit from below.
    pub timed: Vec<Scope>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    All,
    /// A group's or a pattern's name, and its tests in ascending order.
    Part(String, Vec<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    /// Every test that ran has one of these verdicts.
    Every(Vec<Verdict>),
    /// Some test has one of these.
    Any(Vec<Verdict>),
    /// The submission's verdict is one of these.
    Overall(Vec<Verdict>),
    /// The verdict by the package's own rules, of the group that the scope names, is one of these.
    Package(Vec<Verdict>),
    /// The score, of the group that the scope names, is from the one to the other.
    Score(f64, f64),
    /// The score is not this one, the best.
    ShortOf(f64),
    /// The checker's message for some test holds this text.
    Message(String),
}

impl Scope {
    fn holds(&self, test: usize) -> bool {
        match self {
            Self::All => true,
            Self::Part(_, tests) => tests.binary_search(&test).is_ok(),
        }
    }
}

impl Expectation {
    /// Every test has a `permitted` verdict and some test a `required` one. An empty list demands nothing.
    pub fn new(label: &str, permitted: &[Verdict], required: &[Verdict]) -> Self {
        let mut expectation = Self {
            label: label.into(),
            ..Self::default()
        };
        expectation.limit(Scope::All, permitted, required);
        if !permitted.is_empty() && !permitted.contains(&Tle) {
            expectation.timed.push(Scope::All);
        }
        expectation
    }

    pub fn accepted(label: &str) -> Self {
        Self::new(label, &[Ac], &[])
    }

    /// The submission's verdict is one of these.
    pub fn overall(label: &str, verdicts: &[Verdict]) -> Self {
        Self {
            label: label.into(),
            rules: vec![(Scope::All, Requirement::Overall(verdicts.into()))],
            ..Self::default()
        }
    }

    /// For a folder under a workspace's `solutions/`.
    pub fn of_folder(name: &str) -> Option<Self> {
        Some(
            match name.to_lowercase().replace(['-', ' '], "_").as_str() {
                "accepted" => Self::accepted(name),
                "wrong_answer" => Self::overall(name, &[Wa, Partial]),
                "time_limit_exceeded" => Self::overall(name, &[Tle]),
                "memory_limit_exceeded" => Self::overall(name, &[Mle]),
                "run_time_error" => Self::overall(name, &[Re]),
                _ => return None,
            },
        )
    }

    /// Adds the demands of `new` for some of the tests.
    pub fn limit(&mut self, scope: Scope, permitted: &[Verdict], required: &[Verdict]) {
        if !permitted.is_empty() {
            self.rules
                .push((scope.clone(), Requirement::Every(permitted.into())));
        }
        if !required.is_empty() {
            self.rules.push((scope, Requirement::Any(required.into())));
        }
    }

    /// Whether a derived time limit must leave room for this solution's time on this test.
    pub fn bounds_time_on(&self, test: usize) -> bool {
        self.timed.iter().any(|scope| scope.holds(test))
    }

    /// Whether it lacks only a verdict that a skipped test might have had.
    pub fn awaits_skipped_tests(&self, problem: &Problem, scorecard: &Scorecard) -> bool {
        let run = Run {
            problem,
            scorecard,
            messages: &[],
        };
        let is_broken =
            |(scope, demand): &&(Scope, Requirement)| run.breach(scope, demand).is_some();
        let mut broken = self.rules.iter().filter(is_broken).peekable();
        let may_change = scorecard.outcomes.contains(&None)
            && scorecard.verdict() != Je
            && broken.peek().is_some();
        may_change && broken.all(|(_, demand)| matches!(demand, Requirement::Any(_)))
    }

    /// `messages` has the checker's message for each test. A solution that does not build has no tally,
    /// and is never as expected.
    pub fn check(
        &self,
        problem: &Problem,
        scorecard: &Scorecard,
        messages: &[Option<&str>],
    ) -> Result<(), String> {
        if let verdict @ (Je | Ce) = scorecard.verdict() {
            return Err(format!("expected {}, but got {verdict}", self.label));
        }
        let run = Run {
            problem,
            scorecard,
            messages,
        };
        if !self.otherwise.is_empty()
            && self
                .otherwise
                .iter()
                .all(|demand| run.breach(&Scope::All, demand).is_none())
        {
            return Ok(());
        }
        match self
            .rules
            .iter()
            .find_map(|(scope, demand)| run.breach(scope, demand))
        {
            Some(breach) => Err(format!("expected {}, but {breach}", self.label)),
            None => Ok(()),
        }
    }
}

struct Run<'a> {
    problem: &'a Problem,
    scorecard: &'a Scorecard,
    messages: &'a [Option<&'a str>],
}

impl Run<'_> {
    fn breach(&self, scope: &Scope, demand: &Requirement) -> Option<String> {
        let scorecard = self.scorecard;
        let outcomes = scorecard
            .outcomes
            .iter()
            .enumerate()
            .filter(|&(test, _)| scope.holds(test));
        let mut verdicts = outcomes.filter_map(|(test, mark)| Some((test, mark.as_ref()?.verdict)));
        let (place, package_verdict, score) = match scope {
            Scope::All => (String::new(), scorecard.package_verdict, scorecard.score),
            Scope::Part(name, _) => {
                let (verdict, score) = scorecard
                    .groups
                    .get(name)
                    .map_or((Skipped, 0.0), |group| (group.verdict, group.score));
                (format!(" in {name}"), verdict, score)
            }
        };
        match demand {
            Requirement::Every(permitted) => verdicts
                .find(|(_, verdict)| !permitted.contains(verdict))
                .map(|(test, verdict)| {
                    format!("test {} is {verdict}", self.problem.tests[test].name)
                }),
            Requirement::Any(required) => (!verdicts
                .any(|(_, verdict)| required.contains(&verdict)))
            .then(|| format!("no test{place} is {}", either(required))),
            Requirement::Overall(wanted) => (!wanted.contains(&scorecard.verdict()))
                .then(|| format!("got {}", scorecard.verdict())),
            Requirement::Package(wanted) => (!wanted.contains(&package_verdict))
                .then(|| format!("got {package_verdict}{place}")),
            Requirement::Score(least, most) => {
                let wanted = if least == most {
                    least.to_string()
                } else {
                    format!("from {least} to {most}")
                };
                let nearest = score.max(*least).min(*most);
                ((score - nearest).abs() > 1e-6)
                    .then(|| format!("the score{place} is {score}, not {wanted}"))
            }
            Requirement::ShortOf(best) => {
                same_score(score, *best).then(|| format!("it has the best score, {best}"))
            }
            Requirement::Message(text) => {
                let says = |test: usize| {
                    self.messages
                        .get(test)
                        .is_some_and(|said| said.unwrap_or("").contains(text))
                };
                (!verdicts.any(|(test, _)| says(test)))
                    .then(|| format!("no checker's message{place} holds `{text}`"))
            }
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts
        .iter()
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(" or ")
}
