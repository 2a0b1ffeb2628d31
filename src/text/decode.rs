//! Reading a small text file whatever its encoding.

use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::model::{Data, MIB};

const MAX_TEXT_FILE: u64 = 16 * MIB;

/// A settings file, package description or roster, with `\n` line ends and no BOM.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = Data::File(path.into()).head(MAX_TEXT_FILE + 1)?;
    ensure!(
        bytes.len() as u64 <= MAX_TEXT_FILE,
        "{} is larger than {} MiB; check that it is the right file",
        path.display(),
        MAX_TEXT_FILE / MIB
    );
    Ok(decode(&bytes))
}

/// UTF-8 or UTF-16, with or without a BOM, and otherwise Windows-1252. Line ends become `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = match Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| unmarked_utf16(bytes))
    {
        Some(encoding) => encoding.decode(bytes).0,
        None => {
            std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0, Into::into)
        }
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// UTF-16 without a BOM shows itself by a zero in every other byte of mostly ASCII text.
pub(super) fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(256)];
    if head.len() < 4 || !head.len().is_multiple_of(2) {
        return None;
    }
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let mostly_ascii = |low: usize| {
        let ascii = head
            .chunks_exact(2)
            .filter(|pair| is_text(pair[low]) && pair[1 - low] == 0)
            .count();
        ascii * 5 >= head.len() / 2 * 4
    };
    [(0, UTF_16LE), (1, UTF_16BE)]
        .into_iter()
        .find(|&(low, _)| mostly_ascii(low))
        .map(|(_, encoding)| encoding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_alike() {
        let wide = |text: &str| {
            text.encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>()
        };
        let saved = [
            "name\nZoë\n".into(),
            "\u{feff}name\r\nZoë\r\n".into(),
            b"name\rZo\xeb\r".to_vec(),
            wide("\u{feff}name\r\nZoë\r\n"),
            wide("name\r\nZoë\r\n"),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "name\nZoë\n");
        }
    }
}
