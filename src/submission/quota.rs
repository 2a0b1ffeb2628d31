//! Holds one student's files to their limit, and tells their own excess from a lack of room in an
//! archive that they share with the class.

use std::collections::BTreeMap;

use super::data_files::MAX_DATA_MIB;
use super::item::{Item, ItemKind};
use super::listing::Lister;
use super::refusal::Refusal;
use super::relevance::{file_relevance, folder_relevance};
use super::rules::NameRules;
use crate::archive::{Relevance, Shortage};
use crate::model::MIB;

/// Maximum number of files and folders that are listed for one student. Each kind of `Relevance`
/// is counted by itself, so that no number of logs can crowd out a program.
const MAX_ITEMS: usize = 10_000;

#[derive(Default)]
pub struct Quota {
    counts: BTreeMap<Relevance, usize>,
    bytes: u64,
    /// The items that did not fit when the class's archive was unpacked.
    left_in_archive: Vec<(Item, Shortage)>,
}

/// What the limits on a class's archive cost a student who is within their own.
pub struct ClassShortage {
    pub refusal: Refusal,
    /// A program may need what was left out, so that no result could be trusted.
    pub may_break_programs: bool,
}

impl Quota {
    /// Counts an item, and returns whether it is within the limit.
    pub fn admits(&mut self, item: &Item, rules: &NameRules) -> bool {
        let relevance = match item.kind {
            ItemKind::File { size } => {
                self.bytes = self.bytes.saturating_add(size);
                file_relevance(&item.name, size, rules)
            }
            ItemKind::Folder | ItemKind::Archive => folder_relevance(item.stem(), rules),
            ItemKind::Link | ItemKind::Refused(_) => Relevance::Other,
        };
        let count = self.counts.entry(relevance).or_default();
        *count += 1;
        *count <= MAX_ITEMS
    }

    /// Makes the first item that was not admitted stand for all of them.
    pub fn refused(mut first: Item) -> Item {
        first.kind = ItemKind::Refused(Refusal::invalid(format!(
            "it and others are past the limit of {MAX_ITEMS} files for one student"
        )));
        first
    }

    /// Takes note of an item that lies in none of the student's own archives.
    pub fn check_unpacked(&mut self, item: &Item, lister: &Lister) {
        if let Some(shortage) = lister.shortage(item) {
            self.bytes = self.bytes.saturating_add(shortage.bytes);
            self.left_in_archive.push((item.clone(), shortage));
        }
    }

    pub fn class_shortage(&self, rules: &NameRules) -> Option<ClassShortage> {
        if self.counts.values().sum::<usize>() > MAX_ITEMS {
            return None;
        }
        let left_out = self.left_in_archive.iter();
        let mut left_out = left_out.filter(|(_, shortage)| self.bytes <= shortage.own_limit_bytes);
        let (first, _) = left_out.clone().next()?;
        let may_break_programs = left_out.any(|(item, Shortage { bytes, .. })| {
            *bytes <= MAX_DATA_MIB * MIB
                || !item.name.contains('.')
                || file_relevance(&item.name, *bytes, rules) != Relevance::Other
        });
        let refusal = Refusal::internal(format!(
            "the class's archive is too large, so there was no room for {}; unpack the archive \
             yourself, and grade the folder",
            first.name
        ));
        Some(ClassShortage {
            refusal,
            may_break_programs,
        })
    }
}
