//! Says which layouts were found, and whether a folder also fits another.

use std::cmp::Reverse;

use super::shape::Support;
use crate::class::owner::OwnedUpload;
use crate::model::Layout;
use crate::results::{Review, ReviewReason};
use crate::submission::{Item, UploadRole};

/// One student's folder is clear if the files that belong to one student are this many times those
/// that may be classmates'.
const CLEAR_STUDENT_RATIO: usize = 2;
/// A class is clear at this ratio the other way. It is higher because students often keep drafts.
const CLEAR_CLASS_RATIO: usize = 3;

/// How the paths were read.
#[derive(Debug, Default)]
pub struct LayoutReading {
    /// The layouts that occur, the most frequent first.
    pub layouts: Vec<Layout>,
    /// Set if another layout fits too. It applies to every result.
    pub doubt: Option<Review>,
}

/// The layouts in which these uploads were found, the most frequent first.
pub fn layouts_of(uploads: &[OwnedUpload]) -> Vec<Layout> {
    let mut counts: Vec<(Layout, usize)> = Vec::new();
    for layout in uploads.iter().map(layout_of) {
        match counts.iter_mut().find(|(known, _)| *known == layout) {
            Some((_, count)) => *count += 1,
            None => counts.push((layout, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().map(|(layout, _)| layout).collect()
}

fn layout_of(owned: &OwnedUpload) -> Layout {
    let upload = &owned.upload;
    if owned.owner.platform.is_some() {
        Layout::ByStudent
    } else if upload.role != UploadRole::NamedAfterStudent {
        Layout::OneStudent
    } else if upload.filed_under.is_some() {
        Layout::ByProblem
    } else if upload.item.is_container() {
        Layout::ByStudent
    } else {
        Layout::FilePerStudent
    }
}

/// The doubt about a folder that was read as `chosen`, if its names fit `other` nearly as well.
pub fn doubt(folder: &Item, support: Support, chosen: Layout, other: Layout) -> Option<Review> {
    let (own, classmates) = (support.for_one_student, support.for_class);
    let is_close = own < CLEAR_STUDENT_RATIO * classmates && classmates < CLEAR_CLASS_RATIO * own;
    is_close.then(|| {
        let message = format!(
            "{} was read as {chosen}, but could be {other}; state which with --layout, or with \
             `layout` in [classroom]",
            folder.label
        );
        Review::new(ReviewReason::Layout, message)
    })
}
