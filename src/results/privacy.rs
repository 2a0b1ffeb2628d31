//! Keeps what is said about classmates out of a report on chosen students.

use std::collections::HashSet;
use std::path::Path;

use super::document::Document;
use super::review::ReviewReason;

const REVIEW_WITHHELD: &str =
    "this doubt involves the rest of the class; leave out --student to see it";

/// The uploads of the chosen students. A file is theirs if it is one of these, or lies in one.
pub struct OwnUploads<'a>(HashSet<&'a Path>);

impl<'a> OwnUploads<'a> {
    pub fn new(labels: impl Iterator<Item = &'a String>) -> Self {
        Self(labels.map(Path::new).collect())
    }

    pub fn contain(&self, label: &str) -> bool {
        let mut around = Path::new(label).ancestors();
        around.any(|path| self.0.contains(path))
    }
}

/// The warning that stands for `count` warnings that may name anyone, if there are any.
pub fn class_warnings_withheld(count: usize) -> Option<String> {
    (count > 0).then(|| {
        format!("warnings about the whole class are not shown ({count}); leave out --student")
    })
}

/// Removes the files and the warnings that belong to no student who has a result.
pub fn withhold_classmates(document: &mut Document) {
    let own = OwnUploads::new(document.results.iter().flat_map(|result| &result.uploads));
    document.unmatched.retain(|file| own.contain(&file.path));
    let mut withheld = HashSet::new();
    let mut about_class = 0;
    document.student_warnings.retain(|warning| {
        let is_own = warning
            .upload
            .as_ref()
            .is_some_and(|path| own.contain(path));
        if !is_own {
            withheld.insert(warning.message.clone());
            about_class += usize::from(warning.upload.is_none());
        }
        is_own
    });
    document
        .warnings
        .retain(|warning| !withheld.contains(warning));
    document
        .warnings
        .extend(class_warnings_withheld(about_class));
    withhold_shared_reviews(document);
}

/// Keeps each review mark, but not a message that may name a classmate or their folder.
pub fn withhold_shared_reviews(document: &mut Document) {
    use ReviewReason::{Identity, Layout, Team};
    let results = document.results.iter_mut();
    for review in results.flat_map(|result| &mut result.review) {
        if matches!(review.reason, Identity | Team | Layout) {
            review.message = REVIEW_WITHHELD.into();
        }
    }
}
