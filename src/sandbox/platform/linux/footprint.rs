//! Keeps the launcher's resident memory small, because a program's `ru_maxrss` starts at the
//! launcher's peak.

use std::ffi::c_void;
use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;

/// Bytes in each chunk into which large mappings are split. One page fault can map megabytes of a
/// cached file, but never past the end of a mapping. Unoptimised code is more scattered, and so
/// needs smaller chunks.
const CHUNK_BYTES: usize = if cfg!(debug_assertions) { 4 } else { 16 } << 10;
/// Mappings of up to this many bytes are not split.
const MAX_UNSPLIT_BYTES: usize = 512 << 10;

/// Drops the code and constants that the set-up paged in, and has the kernel forget that peak.
/// What the launcher still needs comes back one chunk at a time.
pub fn shrink() {
    let mappings = clean_file_mappings();
    let clear_refs = File::options().write(true).open("/proc/self/clear_refs");
    // SAFETY: these pages are unchanged copies of files, so dropping them changes no contents, and
    // leaving every other chunk out of core dumps only splits the mapping.
    let advise = |start: usize, length, advice| unsafe {
        libc::madvise(start as *mut c_void, length, advice)
    };
    for mapping in &mappings {
        if mapping.len() > MAX_UNSPLIT_BYTES {
            for chunk in (mapping.start..mapping.end - CHUNK_BYTES).step_by(2 * CHUNK_BYTES) {
                advise(chunk, CHUNK_BYTES, libc::MADV_DONTDUMP);
            }
        }
    }
    for mapping in &mappings {
        advise(mapping.start, mapping.len(), libc::MADV_DONTNEED);
    }
    // Writing 5 resets the peak resident size. See proc_pid_clear_refs(5).
    let _ = clear_refs.and_then(|mut file| file.write_all(b"5"));
}

/// The addresses of the read-only file mappings in which no page has been modified.
fn clean_file_mappings() -> Vec<Range<usize>> {
    let smaps = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
    let mut clean = Vec::new();
    let mut current = None;
    // Each mapping has a header line, followed by fields whose names start with a capital.
    for line in smaps.lines() {
        if line.starts_with("Anonymous:") && line.ends_with(" 0 kB") {
            clean.extend(current.take());
        } else if !line.starts_with(|first: char| first.is_ascii_uppercase()) {
            current = parse_read_only_file_mapping(line);
        }
    }
    clean
}

fn parse_read_only_file_mapping(header: &str) -> Option<Range<usize>> {
    let (addresses, rest) = header.split_once(' ')?;
    if !rest.starts_with("r-") || !rest.contains('/') {
        return None;
    }
    let (start, end) = addresses.split_once('-')?;
    Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
}
