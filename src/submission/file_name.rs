//! What a name says by itself: its extension, whether a download numbered it as a copy, and
//! whether a tool made it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::text::{escape_invalid, is_one_of, is_zone_identifier};

/// The reason that is given for leaving out a build artifact.
pub const ARTIFACT_REASON: &str = "left by an editor or a build";
pub const ARCHIVE_EXTENSIONS: &str = "zip tar tgz tar.gz";
pub const UNREAD_ARCHIVE_EXTENSIONS: &str = "rar 7z gz xz bz2 zst";
const ARTIFACT_EXTENSIONS: &str = "o obj so a class pyc pyo iml pdb ilk gch swp bak orig tmp";
const EXTENSIONS_BEFORE_TXT: &str = "c cc cpp cs go ipynb java js kt py rs";
const ARTIFACT_FILES: &str = "thumbs.db desktop.ini gradlew mvnw";
/// Bytes in `-<uuid>`, which Canvas adds to a file name after seven copies.
const UUID_SUFFIX_BYTES: usize = 37;

/// The last component of a path, with bytes that are not UTF-8 escaped so that names stay distinct.
pub fn name_of(path: &Path) -> String {
    escape_invalid(path.file_name().unwrap_or(path.as_os_str()).as_bytes())
}

/// Splits off ` (1)`, `-1` or `-<uuid>`, and returns the rest with the number of the copy.
pub fn split_copy_suffix(stem: &str) -> Option<(&str, u32)> {
    split_bracketed_number(stem)
        .or_else(|| Some((strip_uuid(stem)?, u32::MAX)))
        .or_else(|| split_plain_number(stem))
        .filter(|(base, _)| !base.is_empty())
}

/// Splits off ` (1)` only. It is for names such as `student-1`, where a plain number has a meaning.
pub fn split_bracketed_number(stem: &str) -> Option<(&str, u32)> {
    let (base, digits) = stem.strip_suffix(')')?.rsplit_once('(')?;
    let base = base.trim_end_matches([' ', '_']);
    (!base.is_empty()).then_some((base, copy_number(digits)?))
}

pub fn without_bracketed_number(stem: &str) -> &str {
    split_bracketed_number(stem).map_or(stem, |(base, _)| base)
}

fn split_plain_number(stem: &str) -> Option<(&str, u32)> {
    let (base, digits) = stem.rsplit_once(['-', '_', ' '])?;
    Some((base, copy_number(digits)?))
}

fn strip_uuid(stem: &str) -> Option<&str> {
    let (base, suffix) = stem.split_at_checked(stem.len().checked_sub(UUID_SUFFIX_BYTES)?)?;
    let is_hex = suffix.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    (is_hex && suffix.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])).then_some(base)
}

fn copy_number(digits: &str) -> Option<u32> {
    if digits.len() > 3 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

/// The extension keeps its dot. `.tar.gz` is one extension, and so are `.tar-1.gz` and `.py.txt`.
pub fn split_extension(name: &str) -> (&str, &str) {
    let lower = name.to_ascii_lowercase();
    let dot = match lower.rfind(".tar") {
        Some(tar) if lower.ends_with(".gz") => Some(tar),
        _ => without_text_suffix(&lower).unwrap_or(&lower).rfind('.'),
    };
    name.split_at(dot.filter(|&index| index > 0).unwrap_or(name.len()))
}

/// `sum.py` for `sum.py.txt`, as Notepad saves it.
pub fn without_text_suffix(name: &str) -> Option<&str> {
    let (plain, suffix) = name.rsplit_once('.')?;
    let (_, extension) = plain.rsplit_once('.')?;
    (is_one_of(suffix, "txt") && is_one_of(extension, EXTENSIONS_BEFORE_TXT)).then_some(plain)
}

pub fn has_extension(name: &str, extensions: &str) -> bool {
    is_one_of(split_extension(name).1.trim_start_matches('.'), extensions)
}

pub fn is_main(stem: &str) -> bool {
    is_one_of(stem, "main __main__")
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX" || is_zone_identifier(name)
}

/// Whether only a tool would give a folder this name, so that it cannot be a student's.
pub fn is_tool_folder(name: &str) -> bool {
    is_one_of(name, "__pycache__ node_modules site-packages CMakeFiles")
}

/// Whether `folder` is where .NET puts a build, as in `bin/Debug/net8.0`.
pub fn is_dotnet_output(parents: &[String], folder: &str) -> bool {
    matches!(parents, [.., bin, _] if bin == "bin") && folder.starts_with("net")
}

/// Whether the file was left by an editor or a build.
pub fn is_artifact_file(name: &str) -> bool {
    has_extension(name, ARTIFACT_EXTENSIONS)
        || is_one_of(name, ARTIFACT_FILES)
        || name.ends_with(['~', '#'])
}
