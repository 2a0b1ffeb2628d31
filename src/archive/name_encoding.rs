//! Decodes entry names that are not UTF-8. An archive does not say which encoding it uses, so that
//! is guessed from the names.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

/// Maximum number of file and folder names from which the encoding is guessed.
const MAX_SAMPLED_NAMES: usize = 1000;
/// Bytes 0x80 to 0xA5 of the DOS code page 850, whose letters code page 437 shares.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑ";

#[derive(Clone, Copy)]
pub enum NameEncoding {
    /// The Western DOS code pages, which `encoding_rs` does not have.
    Dos,
    Other(&'static Encoding),
}

impl NameEncoding {
    pub fn guess<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let components: Vec<_> = names
            .into_iter()
            .filter(|name| str::from_utf8(name).is_err())
            .flat_map(|name| name.split(|&byte| byte == b'/'))
            .filter(|component| !component.is_ascii())
            .take(MAX_SAMPLED_NAMES)
            .collect();
        let sample = components.join(&b' ');
        if looks_like_dos(&sample) {
            return Self::Dos;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, true);
        Self::Other(detector.guess(None, Utf8Detection::Deny))
    }

    /// No byte is replaced or dropped, so two different names stay different.
    pub fn decode(self, name: &[u8]) -> String {
        if let Ok(text) = str::from_utf8(name) {
            return text.into();
        }
        let decoded = match self {
            Self::Dos => name.iter().copied().map(dos_char).collect(),
            Self::Other(encoding) => encoding
                .decode_without_bom_handling_and_without_replacement(name)
                .map(String::from),
        };
        decoded.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(name).0.into())
    }
}

fn dos_char(byte: u8) -> Option<char> {
    match byte {
        ..0x80 => Some(byte.into()),
        0xb5 => Some('Á'),
        0xc6 => Some('ã'),
        0xe1 => Some('ß'),
        _ => DOS_LETTERS.chars().nth(usize::from(byte - 0x80)),
    }
}

/// Western words have a few accents among ASCII letters. In other scripts every letter has a high
/// byte.
fn looks_like_dos(sample: &[u8]) -> bool {
    let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let letters: Vec<&u8> = words.filter(|word| !word.is_ascii()).flatten().collect();
    let ascii_count = letters.iter().filter(|byte| byte.is_ascii()).count();
    ascii_count * 2 > letters.len() && letters.iter().all(|&&byte| dos_char(byte).is_some())
}
