//! The ways in which a hand-in's name or id can fit a row of the roster.

use std::collections::{BTreeSet, HashMap};

use crate::class::owner::Owner;
use crate::class::roster::RosterRow;
use crate::class::spelling::{letters_of, login_of, rotations, unaccented_words};
use crate::text::{name_key, words_of};

/// Indexes into the roster's students.
pub type Rows = BTreeSet<usize>;

/// What is compared. An owner fits a row if the two have a key in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Criterion {
    /// A platform's own serial number, which may equal a student number by chance.
    SerialId,
    /// A student number, a login or an e-mail address.
    SchoolId,
    Name,
    NameInAnyOrder,
    NameWithoutAccents,
    /// The part of an address before the `@`.
    Login,
    /// A value in a column whose title is unknown.
    UntitledId,
}

/// The criteria that compare names, from the most reliable to the least.
pub const BY_NAME: [Criterion; 3] = [
    Criterion::Name,
    Criterion::NameInAnyOrder,
    Criterion::NameWithoutAccents,
];
/// The criteria that count only if no id or name fits.
pub const BY_LOGIN: [Criterion; 2] = [Criterion::Login, Criterion::UntitledId];

/// The rows of a roster, by each of their keys.
pub struct RowIndex(HashMap<(Criterion, String), Rows>);

impl RowIndex {
    pub fn new(rows: &[RosterRow]) -> Self {
        let by_id = [Criterion::SerialId, Criterion::SchoolId];
        let mut rows_by_key: HashMap<_, Rows> = HashMap::new();
        for criterion in by_id.into_iter().chain(BY_NAME).chain(BY_LOGIN) {
            for (index, row) in rows.iter().enumerate() {
                let keys = criterion.keys_of_row(row).into_iter();
                for key in keys.filter(|key| !key.is_empty()) {
                    let rows = rows_by_key.entry((criterion, key)).or_default();
                    rows.insert(index);
                }
            }
        }
        Self(rows_by_key)
    }

    /// The rows that fit by the first of the `criteria` by which any does.
    pub fn find(&self, owner: &Owner, criteria: &[Criterion]) -> Rows {
        let rows_by = |&criterion: &Criterion| -> Rows {
            let keys = criterion.keys_of_owner(owner).into_iter();
            let rows = keys.filter_map(|key| self.0.get(&(criterion, key)));
            rows.flatten().copied().collect()
        };
        let mut found = criteria.iter().map(rows_by);
        found.find(|rows| !rows.is_empty()).unwrap_or_default()
    }
}

impl Criterion {
    fn keys_of_row(self, row: &RosterRow) -> Vec<String> {
        let names = row.names.iter().map(String::as_str);
        let in_any_order = |words: Vec<String>| rotations(&words);
        match self {
            Self::SerialId => row.id.iter().map(id_key).collect(),
            Self::SchoolId => row.ids().map(id_key).collect(),
            Self::Name => names.map(name_key).collect(),
            Self::NameInAnyOrder => names.map(words_of).flat_map(in_any_order).collect(),
            Self::NameWithoutAccents => {
                names.map(unaccented_words).flat_map(in_any_order).collect()
            }
            Self::Login => row.ids().chain(&row.names).map(login_key).collect(),
            Self::UntitledId => row.untitled_ids.iter().map(login_key).collect(),
        }
    }

    fn keys_of_owner(self, owner: &Owner) -> Vec<String> {
        let names = owner.names();
        let is_serial = owner.has_serial_id();
        match self {
            Self::SerialId if is_serial => owner.id.iter().map(id_key).collect(),
            Self::SchoolId if !is_serial => names.chain(&owner.id).map(id_key).collect(),
            Self::Name => names.map(|name| name_key(name)).collect(),
            Self::NameInAnyOrder => names.map(|name| words_of(name).concat()).collect(),
            Self::NameWithoutAccents => names.map(|name| letters_of(name)).collect(),
            Self::Login | Self::UntitledId if !is_serial => {
                names.chain(&owner.id).map(login_key).collect()
            }
            Self::SerialId | Self::SchoolId | Self::Login | Self::UntitledId => Vec::new(),
        }
    }
}

/// A spreadsheet drops a number's leading zeros and may add `.0`, so neither is part of the key.
fn id_key(id: impl AsRef<str>) -> String {
    let id = id.as_ref();
    let (whole, fraction) = id.split_once('.').unwrap_or((id, ""));
    if whole.chars().all(|c| c.is_ascii_digit()) && fraction.chars().all(|c| c == '0') {
        return whole.trim_start_matches('0').into();
    }
    name_key(id)
}

fn login_key(id: impl AsRef<str>) -> String {
    id_key(login_of(id.as_ref()))
}
