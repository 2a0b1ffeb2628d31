//! Measuring, trimming and clearing the cache.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::SystemTime;
use std::{fs, io};

use super::{Cache, EntryKind};
use crate::model::MIB;

const DEFAULT_CAP: u64 = 2048 * MIB;

struct Entry {
    used: SystemTime,
    size: u64,
    path: PathBuf,
}

impl Cache {
    /// In bytes; `GRADER_CACHE_MIB` sets it.
    pub fn cap(&self) -> u64 {
        let given = std::env::var("GRADER_CACHE_MIB")
            .ok()
            .and_then(|text| text.trim().parse::<u64>().ok());
        given.map_or(DEFAULT_CAP, |mib| mib.saturating_mul(MIB))
    }

    /// How many entries there are, and their bytes.
    pub fn measure(&self, kind: EntryKind) -> (usize, u64) {
        self.entries(kind).fold((0, 0), |(count, bytes), entry| {
            (count + 1, bytes + entry.size)
        })
    }

    /// Removes the entries that were used longest ago until the rest fit.
    pub fn trim(&self) {
        if !self.has_grown.swap(false, Ordering::Relaxed) {
            return;
        }
        let mut entries: Vec<_> = EntryKind::ALL
            .into_iter()
            .flat_map(|kind| self.entries(kind))
            .collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        let mut room = self.cap();
        for entry in entries {
            match room.checked_sub(entry.size) {
                Some(left) => room = left,
                None => drop(fs::remove_file(entry.path)),
            }
        }
    }

    /// Leaves alone whatever else is in the cache's folder.
    pub fn clear(&self) -> io::Result<()> {
        let shelves = EntryKind::ALL.into_iter().map(|kind| self.shelf(kind));
        shelves
            .filter(|shelf| shelf.exists())
            .try_for_each(fs::remove_dir_all)
    }

    fn entries(&self, kind: EntryKind) -> impl Iterator<Item = Entry> + use<> {
        fs::read_dir(self.shelf(kind))
            .into_iter()
            .flatten()
            .filter_map(|entry| {
                let entry = entry.ok()?;
                let metadata = entry.metadata().ok()?;
                Some(Entry {
                    used: metadata.modified().ok()?,
                    size: metadata.len(),
                    path: entry.path(),
                })
            })
    }
}
