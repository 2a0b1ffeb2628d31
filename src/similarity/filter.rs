//! The user's choice of which pairs of submissions to list.

pub struct PairFilter {
    /// The maximum number of pairs that are listed for each problem.
    pub top: usize,
    /// Unless this is empty, each listed pair has one of these students.
    pub students: Vec<String>,
}

impl PairFilter {
    pub fn includes(&self, student: &str) -> bool {
        self.students.is_empty() || self.students.iter().any(|wanted| wanted == student)
    }
}
