//! Finds a file whose name a user may have written in another letter case.

use std::ffi::OsStr;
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

/// An absolute path, with each name as its folder lists it. Where the file system ignores letter
/// case, as under WSL and on macOS, one file has many paths, and `canonicalize` may keep them apart.
pub fn as_spelt_on_disk(path: &Path) -> PathBuf {
    let lower_case = |name: &OsStr| name.to_string_lossy().to_lowercase();
    path.iter().fold(PathBuf::new(), |folder, name| {
        // Listing a folder is slow, and needless if the name is found in only one letter case.
        let spellings = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
        if folder.join(name).exists() && !spellings.iter().all(|own| folder.join(own).exists()) {
            return folder.join(name);
        }
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name());
        let alike = names.filter(|own| lower_case(own) == lower_case(name));
        folder.join(alike.max_by_key(|own| own == name).unwrap_or(name.into()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_respelt_only_if_its_folder_does_not_list_it() {
        let temporary = tempfile::tempdir().unwrap();
        let path = |name| temporary.path().join(name);
        fs::create_dir(path("Übung")).unwrap();
        for name in ["Übung/a.in", "Übung/b.in", "Übung/B.in"] {
            fs::write(path(name), "").unwrap();
        }
        assert_eq!(as_spelt_on_disk(&path("übung/A.IN")), path("Übung/a.in"));
        for name in ["Übung/b.in", "Übung/B.in", "Übung/New.csv"] {
            assert_eq!(as_spelt_on_disk(&path(name)), path(name));
        }
    }
}
