//! Decodes the file names in an archive. Old archivers store names in the system's code page, and
//! do not say which that is.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

/// Maximum number of path components from which an encoding is guessed.
const MAX_SAMPLE_COMPONENTS: usize = 1000;
/// Bytes 0x80 to 0xA5 of the DOS code page 850, whose letters code page 437 shares.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑ";

/// The encoding of an archive's names that are not UTF-8.
#[derive(Clone, Copy)]
pub enum NameEncoding {
    /// A Western DOS code page, which `encoding_rs` lacks.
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
            .take(MAX_SAMPLE_COMPONENTS)
            .collect();
        let sample = components.join(&b' ');
        if looks_like_dos(&sample) {
            return Self::Dos;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, true);
        Self::Other(detector.guess(None, Utf8Detection::Deny))
    }

    /// No byte is replaced by a placeholder, so that two names do not become one.
    pub fn decode(self, name: &[u8]) -> String {
        let decoded = match (str::from_utf8(name), self) {
            (Ok(text), _) => Some(text.into()),
            (_, Self::Dos) => name.iter().map(|&byte| dos_char(byte)).collect(),
            (_, Self::Other(encoding)) => {
                encoding.decode_without_bom_handling_and_without_replacement(name)
            }
        };
        let fallback = || WINDOWS_1252.decode_without_bom_handling(name).0;
        decoded.unwrap_or_else(fallback).into_owned()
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

/// Western names have a few accented letters among ASCII ones. In other scripts, every letter has
/// a byte that is not ASCII.
fn looks_like_dos(sample: &[u8]) -> bool {
    let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let letters: Vec<&u8> = words.filter(|word| !word.is_ascii()).flatten().collect();
    let ascii = letters.iter().filter(|byte| byte.is_ascii()).count();
    ascii * 2 > letters.len() && letters.iter().all(|&&byte| dos_char(byte).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn legacy_names_are_read_in_their_own_script() {
        let decode = |bytes: &[u8]| NameEncoding::guess([bytes]).decode(bytes);
        assert_eq!(decode(b"Zo\x89 M\x81ller/sum.py"), "Zoë Müller/sum.py");
        for (encoding, name) in [
            (WINDOWS_1252, "José Muñoz/sum.py"),
            (encoding_rs::SHIFT_JIS, "山田太郎/ソース.py"),
            (encoding_rs::GBK, "张伟/第一次作业.py"),
            (encoding_rs::EUC_KR, "김민준/과제.py"),
            (encoding_rs::IBM866, "Иван Петров/задача.py"),
        ] {
            assert_eq!(decode(&encoding.encode(name).0), name);
        }
    }
}
