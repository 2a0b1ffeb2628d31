//! Finds a file whose name a user may have written in another letter case.

use std::fs;
use std::path::{Path, PathBuf};

/// The path of `name` in `folder` as it is spelt on disk, or as given if there is no such file.
pub fn in_any_case(folder: &Path, name: &str) -> PathBuf {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name());
    // Of several spellings, the one in lower case sorts last.
    let found = names.filter(|own| own.eq_ignore_ascii_case(name)).max();
    folder.join(found.unwrap_or(name.into()))
}
