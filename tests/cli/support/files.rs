//! Builds the contents of test files in formats that cannot be written as literals.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Encodes `text` as little-endian UTF-16, as Windows programs do.
pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Builds a zip archive from pairs of a name and contents.
pub fn zip_of(
    method: CompressionMethod,
    files: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>,
) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(method);
    for (name, contents) in files {
        zip.start_file(name.to_string(), options).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
