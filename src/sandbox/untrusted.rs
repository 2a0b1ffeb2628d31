//! Opens, measures and removes the files that a program leaves in its folder. They are untrusted,
//! so no link is followed and no FIFO is opened.

use std::fs::{self, File, FileType, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

/// A folder with more entries, or more levels, than these counts as over any limit on disk use.
pub(super) const MAX_ENTRIES: usize = 20_000;
const MAX_DEPTH: usize = 100;

/// Opens a file that a program may have made. Returns `None` unless it is a regular file.
pub fn open_untrusted(path: &Path) -> io::Result<Option<File>> {
    if !kind_of(path)?.is_some_and(|kind| kind.is_file()) {
        return Ok(None);
    }
    make_accessible(path)?;
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let file = File::options().read(true).custom_flags(flags).open(path)?;
    Ok(Some(file))
}

/// As [`open_untrusted`], for a relative path on which a program may have made the folders too.
pub fn open_untrusted_in(folder: &Path, name: &Path) -> io::Result<Option<File>> {
    let mut path = folder.to_path_buf();
    for part in name {
        if !kind_of(&path)?.is_some_and(|kind| kind.is_dir()) {
            return Ok(None);
        }
        make_accessible(&path)?;
        path.push(part);
    }
    open_untrusted(&path)
}

/// `None` if the program has left nothing that can be reached there. A failure of the machine is an
/// error, so that it does not count as a missing file.
fn kind_of(path: &Path) -> io::Result<Option<FileType>> {
    use libc::{EACCES, ELOOP, ENAMETOOLONG, ENOENT, ENOTDIR};
    match fs::symlink_metadata(path) {
        Ok(metadata) => Ok(Some(metadata.file_type())),
        Err(error) => match error.raw_os_error() {
            Some(EACCES | ELOOP | ENAMETOOLONG | ENOENT | ENOTDIR) => Ok(None),
            _ => Err(error),
        },
    }
}

/// The bytes that a folder's contents take up, or `u64::MAX` if they cannot be measured.
pub fn disk_use(folder: &Path) -> u64 {
    // A folder that cannot be listed could hide any amount. One refusal may be the machine's fault.
    measure(folder)
        .or_else(|| measure(folder))
        .unwrap_or(u64::MAX)
}

/// `None` if some folder may not be listed.
fn measure(folder: &Path) -> Option<u64> {
    let mut bytes = 0;
    for (index, entry) in WalkDir::new(folder).min_depth(1).into_iter().enumerate() {
        match entry {
            Ok(entry) if index >= MAX_ENTRIES || entry.depth() >= MAX_DEPTH => {
                return Some(u64::MAX);
            }
            Ok(entry) => bytes += entry.metadata().map_or(0, |file| file.blocks() * 512),
            Err(error) if is_permission_denied(&error) => return None,
            Err(_) => {}
        }
    }
    Some(bytes)
}

fn is_permission_denied(error: &walkdir::Error) -> bool {
    error.io_error().map(io::Error::kind) == Some(ErrorKind::PermissionDenied)
}

/// Empties a folder. Nested folders are moved up to the top rather than entered, so that a tree of
/// any depth can be removed.
pub fn clear_folder(folder: &Path) -> io::Result<()> {
    let mut pending = remove_files(folder)?;
    let mut last_number = 0_u64;
    while let Some(subfolder) = pending.pop() {
        for nested in remove_files(&subfolder)? {
            if fs::remove_dir(&nested).is_ok() {
                continue;
            }
            let moved = loop {
                last_number += 1;
                let candidate = folder.join(last_number.to_string());
                if !candidate.exists() {
                    break candidate;
                }
            };
            make_accessible(&nested)?;
            fs::rename(nested, &moved)?;
            pending.push(moved);
        }
        fs::remove_dir(subfolder)?;
    }
    Ok(())
}

/// Removes all that is directly in `folder` except its subfolders, which it returns.
fn remove_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    make_accessible(folder)?;
    let mut subfolders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            subfolders.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(subfolders)
}

/// A program may have taken the owner's permissions away.
fn make_accessible(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

#[cfg(test)]
mod tests {
    use super::*;
    use rustix::fs::{Mode, OFlags, mkdirat, open, openat};

    #[test]
    fn a_tree_deeper_than_any_path_is_removed_and_links_are_not_followed() {
        let folder = tempfile::tempdir().unwrap();
        let outside = tempfile::tempdir().unwrap();
        fs::write(outside.path().join("kept"), "x").unwrap();
        std::os::unix::fs::symlink(outside.path(), folder.path().join("link")).unwrap();
        let mut deepest = open(folder.path(), OFlags::RDONLY, Mode::empty()).unwrap();
        for _ in 0..3000 {
            mkdirat(&deepest, "1", Mode::RWXU).unwrap();
            deepest = openat(&deepest, "1", OFlags::RDONLY, Mode::empty()).unwrap();
        }
        assert_eq!(disk_use(folder.path()), u64::MAX);
        clear_folder(folder.path()).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        assert!(outside.path().join("kept").exists());
    }
}
