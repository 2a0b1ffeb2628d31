//! The tree by which the results of tests become a score.

use crate::model::Source;

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Empty for the root.
    pub name: String,
    /// In running order.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    /// Earlier groups that must have full marks; otherwise this one is skipped and scores nothing.
    pub needs: Vec<String>,
    /// After a member that fails, the rest are skipped.
    pub stops_at_failure: bool,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index into the problem's tests, and what full credit for it is worth here.
    Test {
        index: usize,
        points: f64,
    },
    Group(Group),
}

#[derive(Clone, Debug, Default)]
pub enum Aggregation {
    #[default]
    Sum,
    /// All or nothing is `Min` over tests that are each worth the whole group's points.
    Min,
    Max,
    Average,
    /// A Kattis grader, with its flags.
    Custom(Source, Vec<String>),
}

/// What a checker or the comparison gave for one test.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Credit {
    /// A share of the test's points, from 0 to 1.
    Share(f64),
    /// Points as such: testlib's `points`, Kattis's `score.txt`.
    Points(f64),
}
