//! The tree of groups by which the results of tests become a score.

use std::collections::HashMap;

use anyhow::{Result, bail};
use serde::Serialize;

use super::credit::CheckerPoints;
use crate::model::Source;

/// A subtask, or the whole problem.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    /// The root's name is empty.
    pub name: String,
    /// Its tests and inner groups, in running order.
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
    /// The group runs, but counts for nothing in its parent.
    pub ignored: bool,
}

#[derive(Clone, Debug, Serialize)]
pub enum Member {
    /// An index into the problem's tests, and what full credit for the test scores in this group.
    Test {
        index: usize,
        points: f64,
    },
    Group(Group),
}

/// How a group's score follows from those of its members.
#[derive(Clone, Debug, Default, Serialize)]
pub enum Aggregation {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    /// An accepted group scores these points, whatever its members score.
    PassFail(f64),
    /// A Kattis grader decides. It is run with these flags.
    Custom(Box<Source>, Vec<String>),
}

/// When the rest of a group's members are skipped. Partial credit is not a failure here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Stop {
    #[default]
    Never,
    AtFailure,
    /// The group stops when a member with no points fails (DMOJ).
    AtZeroPointFailure,
}

/// How a group's verdict follows from those of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

impl Group {
    /// A group without members.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Whether all its tests are run, whatever their results.
    pub fn never_skips(&self) -> bool {
        let never_skips = |member: &Member| match member {
            Member::Test { .. } => true,
            Member::Group(inner) => inner.never_skips(),
        };
        self.stop == Stop::Never && self.needs.is_empty() && self.members.iter().all(never_skips)
    }

    /// A group whose members' scores add up.
    pub fn sum(name: &str, members: impl IntoIterator<Item = impl Into<Member>>) -> Self {
        let mut group = Self::named(name);
        group.members.extend(members.into_iter().map(Into::into));
        group
    }

    /// A group in which each test earns an equal share of `points`.
    pub fn each(name: &str, tests: impl IntoIterator<Item = usize>, points: f64) -> Self {
        let tests = Vec::from_iter(tests);
        let share = points / tests.len() as f64;
        let mut group = Self::named(name);
        group.add_tests(tests, share);
        group
    }

    /// A group whose worst test decides what share of `points` is won, so a failure skips the rest.
    pub fn all(name: &str, tests: impl IntoIterator<Item = usize>, points: f64) -> Self {
        let mut group = Self::named(name);
        group.aggregation = Aggregation::Min;
        group.stop = Stop::AtFailure;
        group.add_tests(tests, points);
        group
    }

    /// A group in which every test runs and none scores, whatever a checker gives it.
    pub fn unscored(name: &str, tests: Vec<usize>) -> Self {
        Self {
            checker_points: CheckerPoints::Ignored,
            ..Self::each(name, tests, 0.0)
        }
    }

    /// Adds tests that are each worth `points`.
    pub fn add_tests(&mut self, tests: impl IntoIterator<Item = usize>, points: f64) {
        for index in tests {
            self.members.push(Member::Test { index, points });
        }
    }

    /// The score when every test gets full credit. A custom grader is assumed to add up.
    pub fn max_points(&self) -> f64 {
        let points: Vec<_> = self.counted_members().map(Member::max_points).collect();
        round_score(self.aggregation.apply(&points))
    }

    /// Its tests and those of its inner groups, in running order. A shared test is repeated.
    pub fn tests(&self) -> Vec<usize> {
        let tests_of = |member: &Member| match member {
            Member::Test { index, .. } => vec![*index],
            Member::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(tests_of).collect()
    }

    /// Moves each inner group ahead of those that need it, and otherwise keeps the order.
    /// Needing a group that is not a member is an error, and so is a cycle of needs.
    pub fn order_by_needs(&mut self) -> Result<()> {
        let ranks = topological_ranks(&self.members)?;
        let mut ranked: Vec<_> = ranks.into_iter().zip(self.members.drain(..)).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        self.members = ranked.into_iter().map(|(_, member)| member).collect();
        Ok(())
    }

    /// Makes this group and all its inner groups continue after a failure.
    pub fn never_stop(&mut self) {
        self.stop = Stop::Never;
        for member in &mut self.members {
            if let Member::Group(group) = member {
                group.never_stop();
            }
        }
    }

    fn counted_members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.is_ignored())
    }

    /// Adds to `totals` what each test contributes to the problem's score through this group.
    /// `weight` is what one point of the group adds to that score, or `None` if that varies.
    pub(in crate::problem) fn add_test_points(
        &self,
        weight: Option<f64>,
        totals: &mut [Option<f64>],
    ) {
        let weight = self.member_weight(weight);
        for member in &self.members {
            match member {
                Member::Group(group) if group.ignored => group.add_test_points(Some(0.0), totals),
                Member::Group(group) => group.add_test_points(weight, totals),
                Member::Test { index, points } => {
                    let known = totals[*index].zip(weight);
                    totals[*index] = known.map(|(total, weight)| total + weight * points);
                }
            }
        }
    }

    /// What one point of a member adds to the problem's score, given the group's own `weight`.
    fn member_weight(&self, weight: Option<f64>) -> Option<f64> {
        let count = self.counted_members().count();
        match self.aggregation {
            _ if weight == Some(0.0) => weight,
            _ if self.checker_points.is_unbounded() => None,
            Aggregation::Custom(..) => None,
            _ if self.max_points() == 0.0 => Some(0.0),
            Aggregation::Sum => weight,
            Aggregation::Average => weight.map(|weight| weight / count as f64),
            Aggregation::Min | Aggregation::Max if count == 1 => weight,
            Aggregation::Min | Aggregation::Max | Aggregation::PassFail(_) => None,
        }
    }
}

/// The position of each member in an order that puts every group after those that it needs.
/// The depth-first search keeps its own stack, because a package can chain any number of groups.
fn topological_ranks(members: &[Member]) -> Result<Vec<Option<usize>>> {
    let mut index_by_name = HashMap::new();
    for (index, member) in members.iter().enumerate() {
        if let Member::Group(group) = member {
            index_by_name.insert(&group.name, index);
        }
    }
    let mut ranks = vec![None; members.len()];
    let mut in_progress = vec![false; members.len()];
    let mut next_rank = 0;
    // Each item is a member's index, and how many of its needs have been visited.
    let mut stack: Vec<_> = (0..members.len()).rev().map(|index| (index, 0)).collect();
    while let Some((index, visited)) = stack.pop() {
        if ranks[index].is_some() {
            continue;
        }
        let group = members[index].as_group();
        let Some(group) = group.filter(|group| visited < group.needs.len()) else {
            ranks[index] = Some(next_rank);
            next_rank += 1;
            in_progress[index] = false;
            continue;
        };
        in_progress[index] = true;
        let name = &group.name;
        let need = &group.needs[visited];
        let Some(&needed) = index_by_name.get(need) else {
            bail!("group `{name}` needs `{need}`, but there is no such group; correct the name");
        };
        if in_progress[needed] {
            bail!("group `{name}` needs `{need}`, and so itself; drop a need");
        }
        stack.extend([(index, visited + 1), (needed, 0)]);
    }
    Ok(ranks)
}

impl Member {
    pub fn max_points(&self) -> f64 {
        match self {
            Self::Test { points, .. } => *points,
            Self::Group(group) => group.max_points(),
        }
    }

    pub fn is_ignored(&self) -> bool {
        self.as_group().is_some_and(|group| group.ignored)
    }

    pub fn as_group(&self) -> Option<&Group> {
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
    /// The score of an accepted group whose members have these scores.
    pub fn apply(&self, scores: &[f64]) -> f64 {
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

/// Rounds to 11 significant digits, which removes the error of adding up shares such as 100/3.
pub fn round_score(score: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    format!("{score:.10e}").parse().unwrap_or(score) + 0.0
}
