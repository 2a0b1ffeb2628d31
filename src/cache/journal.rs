//! Many small entries in one file: the test results of one program. Each is a line, appended as soon as it is
//! known, so that a killed run loses nothing; a torn line is passed over.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::sync::OnceLock;

use super::{Cache, EntryKind, Key, checksummer, open_regular};

pub struct Journal<'a> {
    cache: &'a Cache,
    key: Key,
    known: HashMap<String, String>,
    file: OnceLock<Option<File>>,
}

impl Cache {
    pub fn journal(&self, key: Key) -> Journal<'_> {
        let mut journal = Journal {
            cache: self,
            key,
            known: HashMap::new(),
            file: OnceLock::new(),
        };
        let file = open_regular(&self.path(EntryKind::Results, key)).map(BufReader::new);
        for line in file
            .into_iter()
            .flat_map(|file| file.split(b'\n').map_while(Result::ok))
        {
            if let Some((checksum, rest)) = std::str::from_utf8(&line)
                .ok()
                .and_then(|line| line.split_once(' '))
                && checksum == journal.checksum(rest)
                && let Some((entry, text)) = rest.split_once(' ')
            {
                journal.known.insert(entry.into(), text.into());
            }
        }
        journal
    }
}

impl Journal<'_> {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Only what was there when the journal was opened.
    pub fn get(&self, entry: Key) -> Option<&str> {
        self.known.get(&entry.to_string()).map(String::as_str)
    }

    /// `text` has no line breaks.
    pub fn add(&self, entry: Key, text: &str) {
        let open = || {
            let path = self.cache.path(EntryKind::Results, self.key);
            let file = self
                .cache
                .prepare(EntryKind::Results)
                .and_then(|_| File::options().append(true).create(true).open(path));
            file.map_err(|error| self.cache.note(Err(error))).ok()
        };
        if let Some(mut file) = self.file.get_or_init(open).as_ref() {
            let line = format!("{entry} {text}");
            // The line break comes first, to end a torn line.
            self.cache
                .note(file.write_all(format!("\n{} {line}", self.checksum(&line)).as_bytes()));
        }
    }

    fn checksum(&self, line: &str) -> String {
        checksummer(self.key)
            .update(line.as_bytes())
            .finalize()
            .to_hex()[..16]
            .into()
    }
}
