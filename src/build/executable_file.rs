//! Writes a file so that it can be executed at once.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::SystemTime;

pub fn write_executable(
    path: &Path,
    content: &mut (impl Read + ?Sized),
    modified: Option<SystemTime>,
) -> io::Result<()> {
    let mut options = File::options();
    let mut file = options
        .write(true)
        .create(true)
        .truncate(true)
        .mode(0o755)
        .open(path)?;
    io::copy(content, &mut file)?;
    if let Some(time) = modified {
        file.set_modified(time)?;
    }
    // `exec` refuses a file that is open for writing, and a child that another thread is starting
    // has a copy of the descriptor. The lock is free once every copy is closed.
    if file.lock().is_ok() {
        drop(file);
        File::open(path)?.lock_shared()?;
    }
    Ok(())
}
