//! Links to a submission. The script gives each its address.

use std::collections::HashMap;

use maud::{Markup, html};

use crate::results::Document;

/// The index of each result in its document, by student and problem.
pub struct ResultIndexes<'a>(HashMap<(&'a str, &'a str), usize>);

impl<'a> ResultIndexes<'a> {
    pub fn of(document: &'a Document) -> Self {
        let keys = document
            .results
            .iter()
            .map(|result| (&*result.student, &*result.problem));
        Self(keys.zip(0..).collect())
    }

    pub fn get(&self, student: &str, problem: &str) -> usize {
        self.0.get(&(student, problem)).copied().unwrap_or_default()
    }

    pub fn link(&self, student: &str, problem: &str) -> Markup {
        html! { a data-result=(self.get(student, problem)) { (student) } }
    }
}
