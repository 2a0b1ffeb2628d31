//! Keeps the many small test results of one program in one append-only file.
//!
//! Each record is a line, `CHECKSUM KEY TEXT`. It is appended as soon as it is known, so that a
//! killed run loses nothing. A line that was only partly written fails its checksum and is ignored.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::sync::OnceLock;

use super::checksum::hasher_for;
use super::entry_kind::EntryKind;
use super::eviction::open_and_touch;
use super::key::Key;
use super::store::Cache;

pub struct Journal<'a> {
    cache: &'a Cache,
    key: Key,
    /// The records that the file held when the journal was opened.
    records: HashMap<String, String>,
    /// The file is opened for appending at the first write. It is `None` if that failed.
    file: OnceLock<Option<File>>,
}

impl<'a> Journal<'a> {
    pub fn open(cache: &'a Cache, key: Key) -> Self {
        let mut records = HashMap::new();
        if let Some(file) = open_and_touch(&cache.entry_path(EntryKind::Results, key)) {
            let lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
            records.extend(lines.filter_map(|line| parse_line(key, &line)));
        }
        Self {
            cache,
            key,
            records,
            file: OnceLock::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Finds only the records that were there when the journal was opened. Of several with one
    /// key, the last counts.
    pub fn get(&self, record: Key) -> Option<&str> {
        self.records.get(&record.to_string()).map(String::as_str)
    }

    /// Appends a record. `text` must have no line breaks.
    pub fn add(&self, record: Key, text: &str) {
        if let Some(mut file) = self.file.get_or_init(|| self.open_to_append()).as_ref() {
            let body = format!("{record} {text}");
            // The line break comes first, to end a line that was only partly written.
            let line = format!("\n{} {body}", checksum(self.key, &body));
            self.cache.record_error(file.write_all(line.as_bytes()));
        }
    }

    fn open_to_append(&self) -> Option<File> {
        let path = self.cache.entry_path(EntryKind::Results, self.key);
        let prepared = self.cache.prepare_write(EntryKind::Results);
        let file = prepared.and_then(|_| File::options().append(true).create(true).open(path));
        self.cache.record_error(file)
    }
}

/// Returns the key and the text of an intact record.
fn parse_line(journal: Key, line: &[u8]) -> Option<(String, String)> {
    let (stated, body) = str::from_utf8(line).ok()?.split_once(' ')?;
    let (record, text) = body.split_once(' ')?;
    (stated == checksum(journal, body)).then(|| (record.into(), text.into()))
}

fn checksum(journal: Key, body: &str) -> String {
    let hash = hasher_for(journal).update(body.as_bytes()).finalize();
    hash.to_hex()[..16].into()
}
