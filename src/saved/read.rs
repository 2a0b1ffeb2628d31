//! Reads a results document that was saved as JSON.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::upgrade::upgrade;
use crate::model::{Data, MIB};
use crate::results::{Document, SCHEMA_VERSION};
use crate::text::{decode, decode_owned};

/// The size of the largest document that is read, in bytes.
const MAX_DOCUMENT_BYTES: u64 = 4096 * MIB;
/// How many bytes are read first, so that a large file that is not JSON is refused quickly.
const PROBE_BYTES: u64 = 4096;

pub struct SavedResults {
    /// What messages call the document: its path, or "standard input".
    pub label: String,
    pub document: Document,
}

/// The one field that every version of the document has.
#[derive(Deserialize)]
struct VersionOnly {
    schema: u32,
}

/// Reads the document at `path`, or from standard input if `path` is `-`.
pub fn read(path: &Path) -> Result<SavedResults> {
    let (label, reader): (String, Box<dyn Read>) = if path == Path::new("-") {
        ensure!(
            !io::stdin().is_terminal(),
            "- stands for standard input, which is the terminal; name a file"
        );
        ("standard input".into(), Box::new(io::stdin()))
    } else {
        let label = path.display().to_string();
        let file = Data::file(path);
        let reader = file.open()?;
        check_size(file.size()?, &label)?;
        (label, reader)
    };
    let mut document = parse(&read_json_text(reader, &label)?, &label)?;
    upgrade(&mut document);
    Ok(SavedResults { label, document })
}

fn read_json_text(reader: impl Read, label: &str) -> Result<String> {
    let context = || not_a_document(label);
    let mut reader = reader.take(MAX_DOCUMENT_BYTES + 1);
    let mut bytes = Vec::new();
    let mut probe = reader.by_ref().take(PROBE_BYTES);
    probe.read_to_end(&mut bytes).with_context(context)?;
    ensure!(decode(&bytes).trim_start().starts_with('{'), context());

    reader.read_to_end(&mut bytes).with_context(context)?;
    check_size(bytes.len() as u64, label)?;
    Ok(decode_owned(bytes))
}

fn parse(text: &str, label: &str) -> Result<Document> {
    let parsed = serde_json::from_str::<Document>(text);
    // A newer version may fail to parse, and then its number is the more useful message.
    let version = match &parsed {
        Ok(document) => Ok(document.schema),
        Err(_) => serde_json::from_str(text).map(|VersionOnly { schema }| schema),
    };
    if let Ok(version) = version {
        ensure!(
            version <= SCHEMA_VERSION,
            "{label} has schema {version}, and this grader reads up to {SCHEMA_VERSION}; use a \
             newer one"
        );
        ensure!(version > 0, not_a_document(label));
    }
    parsed.with_context(|| not_a_document(label))
}

fn check_size(bytes: u64, label: &str) -> Result<()> {
    ensure!(
        bytes <= MAX_DOCUMENT_BYTES,
        "{label} is larger than {} MiB; grade fewer at once",
        MAX_DOCUMENT_BYTES / MIB
    );
    Ok(())
}

fn not_a_document(label: &str) -> String {
    format!("{label} is not a results document; save one with `grader run -o FILE.json`")
}
