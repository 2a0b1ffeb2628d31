//! Keeps the launcher's resident memory small, because a program's `ru_maxrss` starts at the launcher's peak.

use std::ffi::c_void;
use std::fs::{self, File};
use std::io::Write;

/// One fault can map megabytes of a cached file, but never past the end of a mapping.
/// Unoptimised code is more scattered, and so needs smaller pieces.
const PIECE: usize = if cfg!(debug_assertions) {
    4 << 10
} else {
    16 << 10
};

/// Drops the code and constants that set-up brought in, and has the kernel forget that peak.
/// What the launcher still needs comes back a piece at a time.
pub fn shrink() {
    let maps = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
    let reset = File::options().write(true).open("/proc/self/clear_refs");
    let (mut mapping, mut unchanged) = (None, Vec::new());
    for line in maps.lines() {
        if line.starts_with("Anonymous:") {
            unchanged.extend(mapping.take().filter(|_| line.ends_with(" 0 kB")));
        } else if !line.starts_with(|letter: char| letter.is_ascii_uppercase()) {
            mapping = read_only_file(line);
        }
    }
    drop(maps);
    // SAFETY: these pages are unchanged copies of files, so dropping them changes no contents; and
    // leaving every other piece out of core dumps only splits the mapping.
    let advise = |start: usize, length, advice| unsafe {
        libc::madvise(start as *mut c_void, length, advice)
    };
    for &(start, end) in unchanged
        .iter()
        .filter(|(start, end)| end - start > 512 << 10)
    {
        for piece in (start..end - PIECE).step_by(2 * PIECE) {
            advise(piece, PIECE, libc::MADV_DONTDUMP);
        }
    }
    for &(start, end) in &unchanged {
        advise(start, end - start, libc::MADV_DONTNEED);
    }
    let _ = reset.and_then(|mut file| file.write_all(b"5"));
}

fn read_only_file(line: &str) -> Option<(usize, usize)> {
    let (range, _) = line
        .split_once(' ')
        .filter(|(_, rest)| rest.starts_with("r-") && rest.contains('/'))?;
    let (start, end) = range.split_once('-')?;
    usize::from_str_radix(start, 16)
        .ok()
        .zip(usize::from_str_radix(end, 16).ok())
}
