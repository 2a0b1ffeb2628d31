//! The names that the format allows. It treats a file or folder with any other name as absent.

use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::FolderEntry;

pub fn is_valid_name(name: &str) -> bool {
    let is_word_character = |c: char| c.is_ascii_alphanumeric() || c == '_';
    name.starts_with(is_word_character)
        && name
            .chars()
            .all(|c| is_word_character(c) || ".-".contains(c))
}

/// Whether the entry's own name is valid.
pub fn has_valid_name(entry: &FolderEntry) -> bool {
    is_valid_name(own_name(entry))
}

/// Warns of an entry with an invalid name, unless a leading `-` shows that this is meant.
pub fn warn_of_ignored(context: &ReadContext, entry: &FolderEntry) {
    if !own_name(entry).starts_with('-') {
        let fault = "is ignored, as the format requires; to use it, name it with only A-Z, a-z, \
                     0-9, `_`, `.` and `-`";
        context.warn_that(&entry.path, fault);
    }
}

fn own_name(entry: &FolderEntry) -> &str {
    entry.name.rsplit('/').next().unwrap_or_default()
}
