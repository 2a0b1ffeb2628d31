//! Writes a user's file atomically: whenever the grader is killed, the file is either the old one
//! or the complete new one.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::temp_file;

/// Creates the folders above `path`, and keeps the permissions of a file that it replaces.
/// A symbolic link is followed, and a device or FIFO is written to directly.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).with_context(|| format!("cannot write {}", path.display()))
}

/// As [`write_atomically`], but a symbolic link is itself replaced, and its target left alone.
pub fn write_over_link(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if !path.is_symlink() {
        return write_atomically(path, write);
    }
    std::path::absolute(path)
        .and_then(|path| rename_over(&path, None, write))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Makes `path` a relative symbolic link to `target`, in place of whatever it is. Both must be given
/// from the same folder.
pub fn link_atomically(path: &Path, target: &Path) -> Result<()> {
    let link = || {
        let folder = path.parent().unwrap_or(Path::new(""));
        let shared = folder
            .iter()
            .zip(target)
            .take_while(|(a, b)| a == b)
            .count();
        let upward = folder.iter().skip(shared).map(|_| OsStr::new(".."));
        let relative = PathBuf::from_iter(upward.chain(target.iter().skip(shared)));
        fs::create_dir_all(folder)?;
        let temporary = tempfile::Builder::new().make_in(folder, |own| symlink(&relative, own))?;
        io::Result::Ok(temporary.persist(path)?)
    };
    link().with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return buffered(&File::options().write(true).open(path)?, write);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    rename_over(&path, old.map(|old| old.permissions()), write)
}

/// `path` must be absolute.
fn rename_over(
    path: &Path,
    permissions: Option<Permissions>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let temporary = temp_file::create(folder, path)?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    buffered(temporary.as_file(), write)?;
    temporary.as_file().sync_data()?;
    temporary.persist(path)?;
    Ok(())
}

fn buffered(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    write(&mut writer)?;
    writer.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_replaced_only_by_a_complete_file() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
        fs::write(&target, "old").unwrap();
        symlink(&target, &link).unwrap();
        assert!(write_over_link(&link, |_| Err(io::Error::other("full"))).is_err());
        assert!(link.is_symlink());
        write_over_link(&link, |out| out.write_all(b"new")).unwrap();
        let texts = [link, target].map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(texts, ["new", "old"]);
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_temporary_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("grades.csv");
        fs::write(&path, "old").unwrap();
        let failed = write_atomically(&path, |out| {
            out.write_all(b"new").and(Err(io::Error::other("full")))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
