//! Handling what a program leaves in its folder. All of it is untrusted: no link is followed, no FIFO opened.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

/// Past these a folder counts as over any cap on disk use.
const MAX_ENTRIES: usize = 20_000;
const MAX_DEPTH: usize = 100;

/// Opens a regular file that a program may have made. `None` if there is nothing, or anything else, by that name.
pub fn open_untrusted(path: &Path) -> io::Result<Option<File>> {
    if !fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file()) {
        return Ok(None);
    }
    fs::set_permissions(path, Permissions::from_mode(0o700))?;
    File::options()
        .read(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
        .map(Some)
}

/// The bytes that a folder's contents take up.
pub fn disk_use(folder: &Path) -> u64 {
    let mut bytes = 0;
    for (count, entry) in WalkDir::new(folder).min_depth(1).into_iter().enumerate() {
        match entry {
            Ok(entry) if count < MAX_ENTRIES && entry.depth() < MAX_DEPTH => {
                bytes += entry
                    .metadata()
                    .map_or(0, |metadata| metadata.blocks() * 512);
            }
            // A folder closed to us could hide any amount.
            Err(error)
                if error
                    .io_error()
                    .is_none_or(|error| error.kind() != io::ErrorKind::PermissionDenied) => {}
            _ => return u64::MAX,
        }
    }
    bytes
}

/// Empties a folder. Sub-folders are moved up rather than entered, so that no depth is too great.
pub fn clear_folder(folder: &Path) -> io::Result<()> {
    let open_up = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    open_up(folder)?;
    let (mut pending, mut moved) = (Vec::new(), 0_u64);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            pending.push(entry.path())
        } else {
            fs::remove_file(entry.path())?
        }
    }
    while let Some(inner) = pending.pop() {
        open_up(&inner)?;
        for entry in fs::read_dir(&inner)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            let place = loop {
                moved += 1;
                let place = folder.join(moved.to_string());
                if !place.exists() {
                    break place;
                }
            };
            open_up(&entry.path())?;
            fs::rename(entry.path(), &place)?;
            pending.push(place);
        }
        fs::remove_dir(inner)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rustix::fs::{Mode, OFlags, mkdirat, open, openat};

    #[test]
    fn a_tree_deeper_than_any_path_is_wiped_and_links_are_not_followed() {
        let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(outside.path().join("kept"), "x").unwrap();
        std::os::unix::fs::symlink(outside.path(), folder.path().join("link")).unwrap();
        let mut place = open(folder.path(), OFlags::RDONLY, Mode::empty()).unwrap();
        for _ in 0..3000 {
            mkdirat(&place, "1", Mode::RWXU).unwrap();
            place = openat(&place, "1", OFlags::RDONLY, Mode::empty()).unwrap();
        }
        assert_eq!(disk_use(folder.path()), u64::MAX);
        clear_folder(folder.path()).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        assert!(outside.path().join("kept").exists());
    }
}
