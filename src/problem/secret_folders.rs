//! The folders whose contents are never published, even if the settings do not hide them.

use std::collections::BTreeSet;
use std::path::Path;

use crate::text::is_one_of;

const SECRET_FOLDERS: &str = "secret secrets hidden private solutions";

pub fn is_secret_name(name: &str) -> bool {
    is_one_of(name, SECRET_FOLDERS)
}

pub fn is_in_secret_folder(path: &Path) -> bool {
    let mut folders = path.iter().rev().skip(1);
    folders.any(|folder| is_secret_name(&folder.to_string_lossy()))
}

/// A warning if any of a problem's `visible` tests is in such a folder, since feedback shows it.
pub fn visible_secrets_warning<'a>(
    problem: &str,
    visible: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let folder_of = |test: &'a str| {
        let mut folders = test.match_indices('/').map(|(end, _)| &test[..end]);
        folders.find(|path| path.rsplit('/').next().is_some_and(is_secret_name))
    };
    let folders = Vec::from_iter(BTreeSet::from_iter(visible.filter_map(folder_of)));
    (!folders.is_empty()).then(|| {
        format!(
            "{problem}: the tests in {} are not hidden, so feedback shows students their data, \
             although `grader handout` leaves them out; to hide them, write `hidden = {folders:?}` \
             at the top of problem.toml, or add to the list that is there",
            folders.join(", ")
        )
    })
}
