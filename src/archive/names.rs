//! Turns an entry's stored name into a safe relative path.

use std::path::PathBuf;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

const MAX_NAME: usize = 255;
const MAX_PATH: usize = 2048;
const DEEPEST_PATH: usize = 64;
/// Bytes 0x80 to 0xA5 of the DOS code page 850, whose letters code page 437 shares.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑ";

/// The encoding of names that are not UTF-8. An archive does not say which it uses.
#[derive(Clone, Copy)]
pub enum Legacy {
    Dos,
    Other(&'static Encoding),
}

impl Legacy {
    pub fn guess<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let parts = names
            .filter(|name| str::from_utf8(name).is_err())
            .flat_map(|name| name.split(|&byte| byte == b'/'));
        let sample = parts
            .filter(|part| !part.is_ascii())
            .take(1000)
            .collect::<Vec<_>>()
            .join(&b' ');
        if reads_as_dos(&sample) {
            return Self::Dos;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, true);
        Self::Other(detector.guess(None, Utf8Detection::Deny))
    }

    /// It loses nothing, so two names stay two.
    pub fn decode(self, name: &[u8]) -> String {
        let decoded = str::from_utf8(name)
            .ok()
            .map(String::from)
            .or_else(|| match self {
                Self::Dos => name.iter().map(|&byte| dos_letter(byte)).collect(),
                Self::Other(encoding) => encoding
                    .decode_without_bom_handling_and_without_replacement(name)
                    .map(Into::into),
            });
        decoded.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(name).0.into())
    }
}

fn dos_letter(byte: u8) -> Option<char> {
    match byte {
        ..0x80 => Some(byte.into()),
        0xb5 => Some('Á'),
        0xc6 => Some('ã'),
        0xe1 => Some('ß'),
        _ => DOS_LETTERS.chars().nth(usize::from(byte - 0x80)),
    }
}

/// Western names have a few accents among plain letters; in other scripts every letter has a high byte.
fn reads_as_dos(sample: &[u8]) -> bool {
    let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let letters: Vec<u8> = words
        .filter(|word| !word.is_ascii())
        .flatten()
        .copied()
        .collect();
    let plain = letters.iter().filter(|byte| byte.is_ascii()).count();
    plain * 2 > letters.len() && letters.iter().all(|&byte| dos_letter(byte).is_some())
}

/// The path is empty for the archive's own root. The error is the reason to pass the entry over.
pub fn relative_path(name: &str) -> Result<PathBuf, &'static str> {
    let parts: Vec<&str> = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let has_drive = matches!(
        name.as_bytes(),
        [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]
    );
    if !parts.is_empty() && (name.starts_with(['/', '\\']) || has_drive || parts.contains(&"..")) {
        return Err("its path leads outside the archive");
    }
    let path: PathBuf = parts.iter().map(|part| fitted(part)).collect();
    if parts.len() > DEEPEST_PATH || path.as_os_str().len() > MAX_PATH {
        return Err("its path is past the limit of 64 folders or 2048 bytes");
    }
    Ok(path)
}

/// A name that the file system takes. Both ends of a long one stay, as they hold the student and the extension.
fn fitted(part: &str) -> String {
    let part = part.replace('\0', "_");
    if part.len() <= MAX_NAME {
        return part;
    }
    let (head, tail) = (
        &part[..part.floor_char_boundary(120)],
        &part[part.ceil_char_boundary(part.len() - 120)..],
    );
    format!(
        "{head}~{}~{tail}",
        &blake3::hash(part.as_bytes()).to_hex()[..8]
    )
}
