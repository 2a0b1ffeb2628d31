//! The tree by which the results of tests become a score.

use std::collections::HashMap;

use anyhow::{Result, bail};

use crate::model::Source;

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Group {
    /// Empty for the root.
    pub name: String,
    /// In running order.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    /// Earlier groups that must have full marks; otherwise this one is skipped and scores nothing.
    pub needs: Vec<String>,
    pub stop: Stop,
    pub checker_points: CheckerPoints,
    pub verdict_rule: VerdictRule,
    /// One accepted member makes the group accepted.
    pub accepts_any: bool,
    /// What a failed test scores.
    pub reject_score: f64,
    /// It runs, but counts for nothing in the group above.
    pub ignored: bool,
}

#[derive(Clone, Debug, serde::Serialize)]
pub enum Member {
    /// An index into the problem's tests, and what full credit for it is worth here.
    Test {
        index: usize,
        points: f64,
    },
    Group(Group),
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub enum Aggregation {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    /// These points if the group is accepted, whatever its members score.
    PassFail(f64),
    /// A Kattis grader, with its flags.
    Custom(Source, Vec<String>),
}

/// When the rest of a group's members are skipped. Part of the points is no failure here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Stop {
    #[default]
    Never,
    AtFailure,
    /// After a member that fails and is worth no points (DMOJ).
    AtWorthlessFailure,
}

/// What `Credit::Points` means for a group's own tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum CheckerPoints {
    /// At most the test's worth. Less is `PARTIAL`, and nothing is `WA`.
    #[default]
    Capped,
    /// Hundredths of the test's worth (an option of Polygon).
    Percent,
    /// Less than the test's worth is `PARTIAL`, and more is a judge error (Kattis 2025).
    Bounded,
    /// The test is accepted and scores them, however many (legacy Kattis).
    AsGiven,
    /// As `AsGiven`, and to accept without them is a judge error (unbounded, in Kattis 2025).
    Required,
    /// The test is accepted and scores its worth.
    Ignored,
    /// Any score from the checker is a judge error (a pass-fail group in Kattis 2025).
    Forbidden,
}

/// How a group's verdict follows from those of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// What a checker or the comparison gave for one test.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Credit {
    /// A share of the test's points, from 0 to 1.
    Share(f64),
    /// Points as such: testlib's `points`, Kattis's `score.txt`.
    Points(f64),
}

impl Group {
    /// The members' scores add up.
    pub fn sum(name: &str, members: impl IntoIterator<Item = impl Into<Member>>) -> Self {
        Self {
            name: name.into(),
            members: members.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// `points` shared equally among the tests.
    pub fn each(name: &str, tests: impl IntoIterator<Item = usize>, points: f64) -> Self {
        let tests: Vec<_> = tests.into_iter().collect();
        let points = points / tests.len() as f64;
        Self::sum(
            name,
            tests
                .into_iter()
                .map(|index| Member::Test { index, points }),
        )
    }

    /// The worst test decides what share of `points` is won, so a failure skips the rest.
    pub fn all(name: &str, tests: impl IntoIterator<Item = usize>, points: f64) -> Self {
        let members = tests
            .into_iter()
            .map(|index| Member::Test { index, points });
        Self {
            aggregation: Aggregation::Min,
            stop: Stop::AtFailure,
            ..Self::sum(name, members)
        }
    }

    /// Every test runs, and none scores, whatever a checker gives it.
    pub fn unscored(name: &str, tests: Vec<usize>) -> Self {
        Self {
            checker_points: CheckerPoints::Ignored,
            ..Self::each(name, tests, 0.0)
        }
    }

    pub fn needing(self, needs: Vec<String>) -> Self {
        Self { needs, ..self }
    }

    /// The score when every test has its worth. A custom grader is taken to add up.
    pub fn worth(&self) -> f64 {
        let worths: Vec<_> = self.counted().map(Member::worth).collect();
        tidy(self.aggregation.of(&worths))
    }

    /// Its tests and those of the groups below, in running order; a shared test comes each time.
    pub fn tests(&self) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Test { index, .. } => vec![*index],
            Member::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    /// Moves each group among the members ahead of those that need it, and otherwise keeps the order.
    /// A need for a group that is no member, or a circle of needs, is an error.
    pub fn order_by_needs(&mut self) -> Result<()> {
        let groups = self
            .members
            .iter()
            .enumerate()
            .filter_map(|(at, member)| Some((member.group()?, at)));
        let places: HashMap<&str, usize> = groups
            .map(|(group, at)| (group.name.as_str(), at))
            .collect();
        let mut ranks = vec![None; self.members.len()];
        let mut open = vec![false; self.members.len()];
        let mut placed = 0;
        for first in 0..self.members.len() {
            let mut path = vec![(first, 0)];
            while let Some((at, done)) = path.pop() {
                if ranks[at].is_some() {
                    continue;
                }
                open[at] = true;
                let group = self.members[at].group();
                let Some((group, need)) =
                    group.and_then(|group| Some((&group.name, group.needs.get(done)?)))
                else {
                    (ranks[at], open[at]) = (Some(placed), false);
                    placed += 1;
                    continue;
                };
                match places.get(need.as_str()) {
                    None => bail!(
                        "group `{group}` needs `{need}`, but there is no such group; correct the name"
                    ),
                    Some(&next) if open[next] => {
                        bail!("group `{group}` needs `{need}`, and so itself; drop a need")
                    }
                    Some(&next) => path.extend([(at, done + 1), (next, 0)]),
                }
            }
        }
        let mut ranked: Vec<_> = ranks.into_iter().zip(self.members.drain(..)).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        self.members = ranked.into_iter().map(|(_, member)| member).collect();
        Ok(())
    }

    /// Has every group go on after a failure.
    pub fn never_stop(&mut self) {
        self.stop = Stop::Never;
        for member in &mut self.members {
            if let Member::Group(group) = member {
                group.never_stop();
            }
        }
    }

    fn counted(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.is_ignored())
    }

    /// `weight` is what one point here adds to the problem's score, where that is fixed.
    pub(super) fn share_out(&self, weight: Option<f64>, shares: &mut [Option<f64>]) {
        let count = self.counted().count();
        let weight = match self.aggregation {
            _ if weight == Some(0.0) => weight,
            _ if matches!(
                self.checker_points,
                CheckerPoints::AsGiven | CheckerPoints::Required
            ) =>
            {
                None
            }
            Aggregation::Custom(..) => None,
            _ if self.worth() == 0.0 => Some(0.0),
            Aggregation::Sum => weight,
            Aggregation::Average => weight.map(|weight| weight / count as f64),
            Aggregation::Min | Aggregation::Max if count == 1 => weight,
            Aggregation::Min | Aggregation::Max | Aggregation::PassFail(_) => None,
        };
        for member in &self.members {
            match member {
                Member::Group(group) => {
                    group.share_out(if group.ignored { Some(0.0) } else { weight }, shares)
                }
                Member::Test { index, points } => {
                    shares[*index] = shares[*index]
                        .zip(weight)
                        .map(|(share, weight)| share + weight * points);
                }
            }
        }
    }
}

impl Member {
    pub(super) fn worth(&self) -> f64 {
        match self {
            Self::Test { points, .. } => *points,
            Self::Group(group) => group.worth(),
        }
    }

    pub(super) fn is_ignored(&self) -> bool {
        self.group().is_some_and(|group| group.ignored)
    }

    pub(super) fn group(&self) -> Option<&Group> {
        match self {
            Self::Test { .. } => None,
            Self::Group(group) => Some(group),
        }
    }
}

impl From<Group> for Member {
    fn from(group: Group) -> Self {
        Self::Group(group)
    }
}

impl Aggregation {
    /// The score of an accepted group.
    pub(super) fn of(&self, scores: &[f64]) -> f64 {
        let scores = scores.iter().copied();
        let count = scores.len().max(1) as f64;
        match self {
            Self::Sum | Self::Custom(..) => scores.sum(),
            Self::Min => scores.reduce(f64::min).unwrap_or(0.0),
            Self::Max => scores.reduce(f64::max).unwrap_or(0.0),
            Self::Average => scores.sum::<f64>() / count,
            Self::PassFail(points) => *points,
        }
    }
}

/// Rounds to 11 digits, which sheds the error of adding up shares such as 100/3.
pub(super) fn tidy(score: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    format!("{score:.10e}").parse().unwrap_or(score) + 0.0
}
