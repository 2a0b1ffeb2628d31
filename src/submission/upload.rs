//! An upload: one file, folder or archive that is known to belong to one student.

use std::path::PathBuf;

use jiff::Timestamp;

use super::item::Item;

#[derive(Clone, Debug)]
pub struct Upload {
    /// The item has the name that it had before a platform changed it.
    pub item: Item,
    pub role: UploadRole,
    pub channel: UploadOrigin,
    /// The canonical path of the student's own folder. Links that stay inside it are followed.
    pub boundary: Option<PathBuf>,
    /// The problem whose folder or download held the upload.
    pub filed_under: Option<usize>,
    pub record: UploadRecord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UploadRole {
    /// The name of the item may say which problem it is for.
    MayNameProblem,
    /// The name of the item says whose it is, and so it names no problem.
    NamedAfterStudent,
    /// The item lies beside the one file that the user asked for, and counts only if that file
    /// depends on it.
    Sibling,
}

/// How an upload reached the teacher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UploadOrigin {
    /// It lay in an ordinary folder or archive.
    Direct,
    /// It is part of a course platform's download.
    Platform,
    /// The platform also adds `-1`, `-2` and so on to a file name that it has seen before.
    RenamingPlatform,
}

/// What a platform recorded about an upload. Later uploads compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct UploadRecord {
    pub time: Option<Timestamp>,
    /// The platform's serial number for the upload.
    pub serial: u64,
    pub marked_late: Option<bool>,
}

impl UploadRecord {
    /// It is equal for the uploads of one attempt, and greater for those of a later one.
    pub fn attempt(self) -> impl Ord + Copy {
        (self.time, self.marked_late)
    }
}

impl Upload {
    pub fn new(item: Item, role: UploadRole, channel: UploadOrigin) -> Self {
        let mut boundary = None;
        if item.is_folder() {
            boundary = item.path.canonicalize().ok();
        }
        Self {
            item,
            role,
            channel,
            boundary,
            filed_under: None,
            record: UploadRecord::default(),
        }
    }
}
