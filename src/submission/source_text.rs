//! Reads source files in the form in which a compiler is given them.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::PathBuf;

use regex_lite::Regex;

use super::refusal::Refusal;
use crate::language::Language;
use crate::model::{Data, MIB, SourceFile};
use crate::text::{NormalizedReader, decode};

/// Maximum size of one source file or script, in MiB.
pub const MAX_SOURCE_MIB: u64 = 16;

/// A source file whose content is in memory.
pub struct SourceText {
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

impl SourceText {
    /// The text is converted to UTF-8, unless the language takes any encoding or the file declares
    /// its own.
    pub fn read(file: &SourceFile, language: &Language) -> Result<Self, Refusal> {
        let name = file.name.clone();
        let max_bytes = MAX_SOURCE_MIB * MIB;
        let mut bytes = read_normalized(&file.data, max_bytes + 1).map_err(Refusal::internal)?;
        if bytes.len() as u64 > max_bytes {
            let reason = format!("{} is larger than {MAX_SOURCE_MIB} MiB", name.display());
            return Err(Refusal::invalid(reason));
        }
        if !language.any_encoding && str::from_utf8(&bytes).is_err() && !declares_encoding(&bytes) {
            bytes = decode(&bytes).into_bytes();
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

/// Reads up to `max_bytes`, without the byte order mark, UTF-16 and CRLF that some tools refuse.
pub fn read_normalized(data: &Data, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut reader = NormalizedReader::new(data.open()?).take(max_bytes);
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether one of the first two lines is a comment such as Python's `# coding: latin-1`.
fn declares_encoding(bytes: &[u8]) -> bool {
    let pattern = r"^(.*\n)?\s*#.*coding[:=]\s*(?i:latin|iso|cp|windows|gb|big|euc|koi|shift)";
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&head))
}

pub fn has_uppercase_c_extension(file: &SourceFile) -> bool {
    file.name.extension() == Some("C".as_ref())
}
