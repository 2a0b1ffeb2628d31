//! Reads source files in the form in which a compiler is given them.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::PathBuf;

use super::refusal::Refusal;
use crate::language::{Language, Languages};
use crate::model::{Data, MIB, Source, SourceFile};
use crate::syntax::{TokenKind, tokens};
use crate::text::{LegacyEncoding, NormalizedReader, decode, decode_as, source_to_utf8};

/// Maximum size of one source file or script, in MiB.
pub const MAX_SOURCE_MIB: u64 = 16;

/// A source file whose content is in memory.
pub struct LoadedSource {
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

impl LoadedSource {
    /// The text is converted to UTF-8, unless the file declares its own encoding.
    pub fn read(
        file: &SourceFile,
        source: &Source,
        language: &Language,
        languages: &Languages,
    ) -> Result<Self, Refusal> {
        let name = file.name.clone();
        let max_bytes = MAX_SOURCE_MIB * MIB;
        let mut bytes = read_normalized(&file.data, max_bytes + 1).map_err(Refusal::internal)?;
        if bytes.len() as u64 > max_bytes {
            let reason = format!("{} is larger than {MAX_SOURCE_MIB} MiB", name.display());
            return Err(Refusal::invalid(reason));
        }
        if needs_decoding(&bytes) {
            bytes = match languages.encoding() {
                named
                    if language.any_encoding
                        && named.is_none_or(LegacyEncoding::is_single_byte)
                        && source.keeps_encoding =>
                {
                    bytes
                }
                None if language.any_encoding => decode_strings(&bytes, language),
                named => decode_as(&bytes, named).into_bytes(),
            };
        }
        Ok(Self { name, bytes })
    }

    /// The text for `syntax` to read. Bytes that are not UTF-8 do not affect its answers.
    pub fn code(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    pub fn into_file(self) -> SourceFile {
        SourceFile {
            name: self.name,
            data: self.bytes.into(),
        }
    }
}

/// Whether a source or header of the program is not Unicode, and does not declare its encoding.
pub fn has_legacy_encoding(source: &Source, languages: &Languages) -> bool {
    let is_code = |file: &&SourceFile| {
        languages.of_file(&file.name).is_some() || languages.is_header(&file.name)
    };
    let read = |file: &SourceFile| read_normalized(&file.data, MAX_SOURCE_MIB * MIB).ok();
    let mut texts = source.files.iter().filter(is_code).filter_map(read);
    texts.any(|bytes| needs_decoding(&bytes))
}

fn needs_decoding(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err() && source_to_utf8(bytes.to_vec()) != bytes
}

/// Converts only the string literals that are not UTF-8. A character literal stays one byte, and a
/// stray byte in a comment does not garble the strings of a file that is otherwise UTF-8.
fn decode_strings(bytes: &[u8], language: &Language) -> Vec<u8> {
    let ascii = mask_non_ascii(bytes);
    let mut converted = Vec::new();
    let mut copied_up_to = 0;
    for token in tokens(&ascii, &language.lexical) {
        let is_string = token.kind == TokenKind::String && token.text.ends_with('"');
        if is_string {
            converted.extend(&bytes[copied_up_to..token.start]);
            converted.extend(source_to_utf8(bytes[token.start..token.end()].to_vec()));
            copied_up_to = token.end();
        }
    }
    converted.extend(&bytes[copied_up_to..]);
    converted
}

/// A text with the same offsets as `bytes`, which need not be UTF-8, for `syntax` to read.
pub fn mask_non_ascii(bytes: &[u8]) -> String {
    let to_ascii = |&byte: &u8| if byte.is_ascii() { byte.into() } else { '_' };
    bytes.iter().map(to_ascii).collect()
}

/// The text of a file that is only inspected. It is empty if the file cannot be read, which the
/// build then reports.
pub fn text_of(file: &SourceFile) -> String {
    decode(&file.data.head(MAX_SOURCE_MIB * MIB).unwrap_or_default())
}

/// Reads up to `max_bytes`, without the byte order mark, UTF-16 and CRLF that some tools refuse.
pub fn read_normalized(data: &Data, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut reader = NormalizedReader::new(data.open()?).take(max_bytes);
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn has_uppercase_c_extension(file: &SourceFile) -> bool {
    file.name.extension() == Some("C".as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str, bytes: &[u8]) -> SourceFile {
        SourceFile {
            name: name.into(),
            data: bytes.to_vec().into(),
        }
    }

    fn read(name: &str, bytes: &[u8], encoding: Option<&str>) -> Vec<u8> {
        let encoding = encoding.map(|label| label.to_owned().try_into().unwrap());
        let languages = Languages::builtin().unwrap().with_encoding(encoding);
        let language = languages.for_reading(name.as_ref());
        let text = LoadedSource::read(
            &file(name, bytes),
            &Source::new("", Vec::new()),
            language,
            &languages,
        );
        text.ok().unwrap().bytes
    }

    #[test]
    fn the_named_encoding_decodes_every_language() {
        for name in ["a.c", "a.java"] {
            let text = read(name, b"// \x89\xc2\x94\x5c\n", Some("shift_jis"));
            assert_eq!(text, "// 可能\n".as_bytes());
        }
    }

    #[test]
    fn by_default_only_the_strings_of_c_are_converted() {
        assert_eq!(
            read("a.c", b"f(\"\xe9\", '\xe9', \"\xc3\xa9\"); // \xe9", None),
            b"f(\"\xc3\xa9\", '\xe9', \"\xc3\xa9\"); // \xe9"
        );
    }

    #[test]
    fn data_files_and_declared_encodings_are_no_legacy_sources() {
        let languages = Languages::builtin().unwrap();
        let is_legacy = |name, bytes: &[u8]| {
            has_legacy_encoding(&Source::new("", vec![file(name, bytes)]), &languages)
        };
        assert!(is_legacy("a.h", b"// \xe9"));
        assert!(!is_legacy("a.txt", b"\xe9"));
        assert!(!is_legacy("a.py", b"# coding: latin-1\n'\xe9'"));
        assert!(!is_legacy("a.c", b"\xff\xfe\xe9\0"));
    }
}
