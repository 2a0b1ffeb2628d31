//! The folders whose contents are never published, even if the settings do not hide them.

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
