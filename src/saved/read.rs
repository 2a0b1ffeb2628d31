//! Reads a saved results document.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::model::{Data, MIB};
use crate::results::{Document, SCHEMA};
use crate::text::decode;

pub struct Saved {
    /// What to call it in messages.
    pub label: String,
    pub document: Document,
}

const LARGEST_DOCUMENT: u64 = 4096 * MIB;

/// `-` is standard input.
pub fn read(path: &Path) -> Result<Saved> {
    let (label, reader, size): (String, Box<dyn Read>, u64) = if path == Path::new("-") {
        ensure!(
            !io::stdin().is_terminal(),
            "- stands for standard input, which is the terminal; name a file"
        );
        ("standard input".into(), Box::new(io::stdin()), 0)
    } else {
        let file = Data::File(path.into());
        (path.display().to_string(), file.open()?, file.size()?)
    };
    let advice =
        || format!("{label} is not a results document; save one with `grader run -o FILE.json`");
    let too_large = || {
        format!(
            "{label} is larger than {} MiB; grade fewer at once",
            LARGEST_DOCUMENT / MIB
        )
    };
    ensure!(size <= LARGEST_DOCUMENT, too_large());
    let (mut reader, mut bytes) = (reader.take(LARGEST_DOCUMENT + 1), Vec::new());
    // The start shows most wrong files, however large they are.
    reader
        .by_ref()
        .take(4096)
        .read_to_end(&mut bytes)
        .with_context(advice)?;
    let start = decode(&bytes);
    ensure!(start.trim_start().starts_with('{'), advice());
    reader.read_to_end(&mut bytes).with_context(advice)?;
    ensure!(bytes.len() as u64 <= LARGEST_DOCUMENT, too_large());
    let text = match String::from_utf8(bytes) {
        Ok(text) if text.starts_with('{') && !text.contains('\0') => text,
        Ok(text) => decode(text.as_bytes()),
        Err(error) => decode(error.as_bytes()),
    };
    let parsed = serde_json::from_str::<Document>(&text);
    let schema = parsed
        .as_ref()
        .map(|it| it.schema)
        .or_else(|_| serde_json::from_str(&text).map(|it: Head| it.schema));
    if let Ok(schema) = schema {
        ensure!(
            schema <= SCHEMA,
            "{label} has schema {schema}, and this grader reads up to {SCHEMA}; use a newer one"
        );
        ensure!(schema > 0, advice());
    }
    let document = parsed.with_context(advice)?;
    Ok(Saved { label, document })
}

/// What every version of the document has.
#[derive(Deserialize)]
struct Head {
    schema: u32,
}
