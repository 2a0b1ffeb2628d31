//! Lists the results that are marked for review, for the reports that a teacher reads.

use std::collections::HashMap;
use std::fmt;

use crate::results::{Document, Review};
use crate::text::abbreviated_list;

/// The title of the list.
pub const TITLE: &str = "To review";
/// The most results that are named for one doubt.
const MAX_NAMED_RESULTS: usize = 8;

/// One doubt, with all the results that it applies to.
pub struct ReviewGroup<'a> {
    review: &'a Review,
    /// Each is a student's name, with the problem's if there are several problems.
    results: Vec<String>,
}

/// In the order of the first result of each.
pub fn review_groups(document: &Document) -> Vec<ReviewGroup<'_>> {
    let mut problems = document.results.iter().map(|result| &result.problem);
    let first_problem = problems.next();
    let has_one_problem = problems.all(|problem| Some(problem) == first_problem);
    let mut groups: Vec<ReviewGroup> = Vec::new();
    let mut index_by_message = HashMap::new();
    for result in &document.results {
        for review in &result.review {
            let index = *index_by_message
                .entry(&review.message)
                .or_insert(groups.len());
            if index == groups.len() {
                groups.push(ReviewGroup {
                    review,
                    results: Vec::new(),
                });
            }
            let mut name = result.student.clone();
            if !has_one_problem {
                name += &format!(" ({})", result.problem);
            }
            groups[index].results.push(name);
        }
    }
    groups
}

impl fmt::Display for ReviewGroup<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.results.iter().map(String::as_str));
        let names = abbreviated_list(&names, MAX_NAMED_RESULTS);
        write!(f, "{names}: {}", self.review.message)
    }
}
