//! Writes the contents of one archive entry to a new file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::SystemTime;

use super::error::{Result, UnpackError};

/// What an archive states about a regular file.
pub struct FileHeader {
    pub size: u64,
    /// The Unix mode. Only the owner's execute bit is kept.
    pub mode: u32,
    pub modified: Option<SystemTime>,
}

/// Fails if the path exists.
pub fn create_file(path: &Path, header: &FileHeader) -> io::Result<File> {
    let is_executable = header.mode & 0o100 != 0;
    let mode = if is_executable { 0o755 } else { 0o644 };
    let mut options = File::options();
    options.write(true).create_new(true).mode(mode).open(path)
}

/// Never writes more than the stated size, so that the budget holds for an archive that lies.
pub fn fill_file(mut file: File, header: &FileHeader, mut content: impl Read) -> Result<()> {
    let buffer = &mut [0; 1 << 16];
    let mut remaining = header.size;
    loop {
        let count = content.read(buffer).map_err(UnpackError::from_read_error)?;
        if count == 0 && remaining == 0 {
            break;
        }
        if count == 0 || count as u64 > remaining {
            return Err(UnpackError::Damaged("its size is not as stated".into()));
        }
        remaining -= count as u64;
        let chunk = &buffer[..count];
        file.write_all(chunk).map_err(UnpackError::Host)?;
    }
    if let Some(time) = header.modified {
        // A time that the file system cannot hold is no reason to refuse the file.
        let _ = file.set_modified(time);
    }
    Ok(())
}
