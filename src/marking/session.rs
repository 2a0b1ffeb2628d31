//! The results that are being marked. The file is read anew for each request, so that what a
//! spreadsheet or another marker has saved in the meantime is kept.

use std::collections::BTreeMap;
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
    document: Document,
    scope: Scope,
    path: PathBuf,
    encoding: Option<LegacyEncoding>,
    /// Each result's state, with the revision in which it last changed.
    states: Vec<(Value, u64)>,
    revision: u64,
}

#[derive(Deserialize)]
pub struct SaveRequest {
    edits: Vec<Edit>,
    /// The last revision that the page has been sent, or 0.
    #[serde(default)]
    revision: u64,
}

impl Session {
    /// `path` is that of the file of marks.
    pub fn new(
        document: Document,
        scope: Scope,
        path: PathBuf,
        encoding: Option<LegacyEncoding>,
    ) -> Self {
        Self {
            document,
            scope,
            path,
            encoding,
            states: Vec::new(),
            revision: 0,
        }
    }

    pub(super) fn page(&mut self) -> Result<Vec<u8>> {
        self.load()?;
        self.record_changes();
        let mut page = Vec::new();
        write_marking_page(&self.document, &mut page)?;
        Ok(page)
    }

    /// Returns the states that have changed since the page's revision, and the cause if nothing was saved.
    pub(super) fn save(&mut self, request: &SaveRequest) -> Value {
        let error = self
            .edit(&request.edits)
            .err()
            .map(|error| format!("{error:#}"));
        self.record_changes();
        let changed = self
            .states
            .iter()
            .enumerate()
            .filter(|(_, (_, revision))| *revision > request.revision);
        let changed = BTreeMap::from_iter(changed.map(|(index, (state, _))| (index, state)));
        json!({"error": error, "revision": self.revision, "changed": changed})
    }

    fn record_changes(&mut self) {
        self.revision += 1;
        for (index, state) in marking_states(&self.document).into_iter().enumerate() {
            match self.states.get_mut(index) {
                None => self.states.push((state, 0)),
                Some(known) if known.0 != state => *known = (state, self.revision),
                Some(_) => {}
            }
        }
    }

    fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        // The lock keeps two of these servers apart. The file itself is replaced, so it cannot hold one.
        let folder = self
            .path
            .parent()
            .filter(|folder| folder.is_dir())
            .unwrap_or(Path::new("."));
        let folder = File::open(folder)?;
        // Some network file systems cannot lock a folder, and one server needs no lock.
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
