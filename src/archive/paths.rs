//! Turns an entry's name into a safe relative path, and recognises archives by their file names.

use std::path::{Path, PathBuf};

/// Maximum bytes in one file name, which is the limit of most file systems.
const MAX_NAME_BYTES: usize = 255;
/// Bytes that are kept at each end of a name that is too long.
const KEPT_NAME_BYTES: usize = 120;
const MAX_PATH_BYTES: usize = 2048;
const MAX_PATH_COMPONENTS: usize = 64;
/// Components that are kept of a path that is too long. They are enough to tell whose it is.
const KEPT_PATH_COMPONENTS: usize = 8;

/// Why an entry's name cannot be used.
pub enum PathError {
    Outside,
    /// The value is the start of the path.
    TooLong(PathBuf),
}

impl PathError {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Outside => "its path leads outside the archive",
            Self::TooLong(_) => "its path is past the limit of 64 folders or 2048 bytes",
        }
    }
}

/// No folder is an archive, whatever its name.
pub fn is_archive(path: &Path) -> bool {
    has_archive_name(path) && !path.is_dir()
}

/// A download may have made the name `work.tar (1).gz`.
pub fn has_archive_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_lowercase();
    match name.rsplit_once('.') {
        Some((_, "zip" | "tar" | "tgz")) => true,
        Some((stem, "gz")) => stem.contains(".tar"),
        _ => false,
    }
}

/// The path is empty for the archive's own root.
pub fn relative_path(name: &str) -> Result<PathBuf, PathError> {
    let mut components: Vec<&str> = name.split(['/', '\\']).collect();
    components.retain(|&component| !matches!(component, "" | "."));
    if !components.is_empty() && (is_absolute(name) || components.contains(&"..")) {
        return Err(PathError::Outside);
    }
    let path: PathBuf = components.iter().copied().map(valid_file_name).collect();
    if components.len() > MAX_PATH_COMPONENTS || path.as_os_str().len() > MAX_PATH_BYTES {
        let start = path.iter().take(KEPT_PATH_COMPONENTS).collect();
        return Err(PathError::TooLong(start));
    }
    Ok(path)
}

/// Whether a path is absolute on Unix or on Windows.
fn is_absolute(name: &str) -> bool {
    match name.as_bytes() {
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => true,
        _ => name.starts_with(['/', '\\']),
    }
}

/// Makes a name that the file system accepts. A long one keeps both ends, which hold the student's
/// name and the extension, and gets a hash in between.
fn valid_file_name(name: &str) -> String {
    let name = name.replace('\0', "_");
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let head = &name[..name.floor_char_boundary(KEPT_NAME_BYTES)];
    let tail = &name[name.ceil_char_boundary(name.len() - KEPT_NAME_BYTES)..];
    let hash = blake3::hash(name.as_bytes()).to_hex();
    format!("{head}~{}~{tail}", &hash[..8])
}
