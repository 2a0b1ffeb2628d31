//! Turns the bytes of a file into text, in whichever common encoding the file was saved.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use regex_lite::Regex;

use crate::model::{Data, MIB};

/// Maximum size in bytes of a file that [`read_text`] reads.
const MAX_TEXT_FILE_BYTES: u64 = 16 * MIB;
/// How many leading bytes are examined to recognise UTF-16 that has no byte order mark (BOM).
const UTF16_SAMPLE_BYTES: usize = 256;
/// How many leading bytes of source code are searched for a declaration of its encoding.
const DECLARATION_BYTES: usize = 200;

/// The encoding that the user has named for files that are not Unicode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct LegacyEncoding(&'static Encoding);

impl LegacyEncoding {
    /// In the others, the second byte of a character may read as a backslash.
    pub fn is_single_byte(self) -> bool {
        self.0.is_single_byte()
    }
}

impl TryFrom<String> for LegacyEncoding {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        let known = Encoding::for_label_no_replacement(label.as_bytes());
        let unknown = || format!("{label:?} is not an encoding; write one such as \"shift_jis\"");
        known.map(Self).ok_or_else(unknown)
    }
}

/// Reads and [`decode`]s a small file, such as settings, a package description or a roster.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_small_file(path)?))
}

/// The bytes that [`read_text`] decodes.
pub fn read_small_file(path: &Path) -> Result<Vec<u8>> {
    let bytes = Data::file(path).head(MAX_TEXT_FILE_BYTES + 1)?;
    ensure!(
        bytes.len() as u64 <= MAX_TEXT_FILE_BYTES,
        "{} is larger than {} MiB; check that it is the right file",
        path.display(),
        MAX_TEXT_FILE_BYTES / MIB
    );
    Ok(bytes)
}

/// Decodes UTF-8 or UTF-16, with or without a BOM, and anything else as Windows-1252. The result
/// has no BOM, and all its lines end in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    decode_as(bytes, None)
}

/// As [`decode`], with `legacy` in place of Windows-1252.
pub fn decode_as(bytes: &[u8], legacy: Option<LegacyEncoding>) -> String {
    let legacy = legacy.map_or(WINDOWS_1252, |named| named.0);
    let text = match detect_encoding(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0,
        None => str::from_utf8(bytes).map_or_else(|_| legacy.decode(bytes).0, Cow::from),
    };
    if !text.contains('\r') {
        return text.into_owned();
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// As [`decode`], but plain UTF-8 is not copied, which matters for a very large file.
pub fn decode_owned(bytes: Vec<u8>) -> String {
    if detect_encoding(&bytes).is_some() || bytes.contains(&b'\r') {
        return decode(&bytes);
    }
    String::from_utf8(bytes).unwrap_or_else(|error| decode(error.as_bytes()))
}

/// Converts source code to UTF-8, unless it already is, or one of its first two lines declares an
/// encoding, as in Python's `# coding: latin-1`.
pub fn source_to_utf8(bytes: Vec<u8>) -> Vec<u8> {
    let pattern = r"^(.*\n)?\s*#.*coding[:=]\s*(?i:latin|iso|cp|windows|gb|big|euc|koi|shift)";
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)]);
    if str::from_utf8(&bytes).is_ok() || Regex::new(pattern).is_ok_and(|re| re.is_match(&head)) {
        return bytes;
    }
    decode(&bytes).into_bytes()
}

/// Returns the encoding that the start of a file shows, if any, and the length of its BOM.
///
/// UTF-16 without a BOM is recognised when at least four in five of its characters are ASCII.
pub(super) fn detect_encoding(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    if let Some(marked) = Encoding::for_bom(bytes) {
        return Some(marked);
    }
    let sample = &bytes[..bytes.len().min(UTF16_SAMPLE_BYTES)];
    let (units @ [_, _, ..], []) = sample.as_chunks::<2>() else {
        return None;
    };
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    for (encoding, low) in [(UTF_16LE, 0), (UTF_16BE, 1)] {
        let is_ascii = |unit: &&[u8; 2]| is_text(unit[low]) && unit[1 - low] == 0;
        if units.iter().filter(is_ascii).count() * 5 >= units.len() * 4 {
            return Some((encoding, 0));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn source_code_is_converted_unless_it_declares_its_encoding() {
        assert_eq!(source_to_utf8(b"'Zo\xeb'".into()), "'Zoë'".as_bytes());
        for unchanged in [&b"# coding: latin-1\n'Zo\xeb'"[..], "'Zoë\r'".as_bytes()] {
            assert_eq!(source_to_utf8(unchanged.into()), unchanged);
        }
    }

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_text() {
        let files = [
            "name\nZoë\n".into(),
            "\u{feff}name\r\nZoë\r\n".into(),
            b"name\rZo\xeb\r".to_vec(),
            utf16("\u{feff}name\r\nZoë\r\n"),
            utf16("name\r\nZoë\r\n"),
        ];
        for bytes in files {
            assert_eq!(decode(&bytes), "name\nZoë\n");
        }
    }
}
