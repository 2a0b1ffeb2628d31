//! The results that are being marked. The file is read anew for each request, so that what a
//! spreadsheet or another marker has saved in the meantime is kept.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::marks::{Edit, Entries, Replace, Scope, Sheet, apply, apply_edits};
use crate::report::{marking_states, write_marking_page};
use crate::results::Document;
use crate::text::LegacyEncoding;

pub struct Session {
    pub document: Document,
    pub scope: Scope,
    pub path: PathBuf,
    pub encoding: Option<LegacyEncoding>,
}

#[derive(Deserialize)]
pub struct SaveRequest {
    edits: Vec<Edit>,
}

impl Session {
    pub(super) fn page(&mut self) -> Result<Vec<u8>> {
        self.load()?;
        let mut page = Vec::new();
        write_marking_page(&self.document, &mut page)?;
        Ok(page)
    }

    /// Returns the marks of the whole class as they then are, and the cause if nothing was saved.
    pub(super) fn save(&mut self, request: &SaveRequest) -> Value {
        let error = self
            .edit(&request.edits)
            .err()
            .map(|own| format!("{own:#}"));
        json!({"error": error, "states": marking_states(&self.document)})
    }

    fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        // The lock keeps two of these servers apart. The file itself is replaced, so it cannot hold one.
        let folder = self
            .path
            .parent()
            .filter(|own| own.is_dir())
            .unwrap_or(Path::new("."));
        let folder = File::open(folder)?;
        let _ = folder.lock();
        let (mut sheet, entries) = self.load()?;
        if edits.is_empty() {
            return Ok(());
        }
        apply_edits(&mut sheet, &entries, &self.document, edits)?;
        let entries = Entries::read(&sheet, &self.scope)?;
        sheet.save()?;
        apply(&mut self.document, &entries, Replace::All);
        Ok(())
    }

    fn load(&mut self) -> Result<(Sheet, Entries)> {
        let sheet = Sheet::read(&self.path, self.encoding)?;
        let sheet = sheet
            .with_context(|| format!("{} no longer has an `item` column", self.path.display()))?;
        let entries = Entries::read(&sheet, &self.scope)?;
        apply(&mut self.document, &entries, Replace::All);
        Ok((sheet, entries))
    }
}
