//! Turns one input into a folder of files. A line `== PATH` starts a file, and the lines up to the
//! next such line are its contents.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path};

/// Leaves out a file whose path would leave `folder`, or that the file system refuses.
pub fn write(folder: &Path, input: &[u8]) {
    fs::create_dir_all(folder).unwrap();
    let mut file = None;
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        if let Some(path) = line.strip_prefix(b"== ") {
            file = create(folder, Path::new(OsStr::from_bytes(path.trim_ascii_end())));
        } else if let Some(file) = &mut file {
            file.write_all(line).unwrap();
        }
    }
}

fn create(folder: &Path, path: &Path) -> Option<File> {
    let is_name = |part| matches!(part, Component::Normal(_));
    if !path.components().all(is_name) {
        return None;
    }
    fs::create_dir_all(folder.join(path.parent()?)).ok()?;
    File::create(folder.join(path)).ok()
}
