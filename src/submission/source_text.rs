//! Reads source files in the form in which a compiler is given them.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::PathBuf;

use super::refusal::Refusal;
use crate::language::Language;
use crate::model::{Data, MIB, SourceFile};
use crate::text::{NormalizedReader, source_to_utf8};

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
        if !language.any_encoding {
            bytes = source_to_utf8(bytes);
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

pub fn has_uppercase_c_extension(file: &SourceFile) -> bool {
    file.name.extension() == Some("C".as_ref())
}
