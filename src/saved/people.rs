//! Finds the same person in the results of several runs, in which their name may differ: the name
//! in a download if they handed in work, and the roster's if they did not.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;

use crate::class::Platform;
use crate::results::{Document, Identity};

/// Something that only one person has.
#[derive(PartialEq, Eq, Hash)]
enum PersonKey {
    Row(usize),
    PlatformId { platform: String, id: String },
    Listed { name: String, id: String },
}

/// The people in the documents seen so far, which must all have the same roster or none.
#[derive(Default)]
pub struct KnownPeople {
    identities: HashMap<String, Identity>,
    names: HashMap<PersonKey, String>,
}

impl KnownPeople {
    /// Gives each student in the document the name by which they are known already. A new student
    /// whose name is someone else's gets a suffix.
    pub fn adopt(&mut self, document: &mut Document) {
        let results = document.results.iter();
        let students: BTreeSet<&String> = results.map(|result| &result.student).collect();
        let mut people = Vec::new();
        for &student in &students {
            let mut identity = document.students.get(student).cloned().unwrap_or_default();
            identity.gradebook_row = identity
                .gradebook_row
                .filter(|_| document.gradebook.is_some());
            let known = keys(&identity).find_map(|key| self.names.get(&key).cloned());
            people.push((student, identity, known));
        }
        // Those who are known by an id go first, so that no namesake takes their name.
        people.sort_by_key(|(_, _, known)| known.is_none());
        let mut renames = HashMap::new();
        let mut taken = HashSet::new();
        for (student, identity, known) in people {
            let known = known.filter(|name| !taken.contains(name));
            let name = known.unwrap_or_else(|| self.free_name(student, &identity, &taken));
            self.names
                .extend(keys(&identity).map(|key| (key, name.clone())));
            let earlier = self.identities.entry(name.clone()).or_default();
            *earlier = joined_identity(mem::take(earlier), identity);
            taken.insert(name.clone());
            renames.insert(student.clone(), name);
        }
        rename(document, &renames);
    }

    fn free_name(&self, student: &str, identity: &Identity, taken: &HashSet<String>) -> String {
        let is_other = |known: &Identity| are_different(known, identity);
        let mut name = student.to_owned();
        while taken.contains(&name) || self.identities.get(&name).is_some_and(is_other) {
            name = format!("{name} ({})", identity.shown_id().unwrap_or("2"));
        }
        name
    }
}

/// Gives the students in `old` the names that they have in `new`.
pub fn rename_like(old: &mut Document, new: &Document) {
    let mut people = KnownPeople::default();
    for (name, identity) in &new.students {
        let mut identity = identity.clone();
        identity.gradebook_row = identity
            .gradebook_row
            .filter(|_| old.gradebook == new.gradebook);
        people
            .names
            .extend(keys(&identity).map(|key| (key, name.clone())));
        people.identities.insert(name.clone(), identity);
    }
    people.adopt(old);
}

/// One person's identity from two runs. The first that has a row of the roster is preferred.
pub fn joined_identity(first: Identity, second: Identity) -> Identity {
    let (mut kept, other) = match first.gradebook_row {
        None if second != Identity::default() => (second, first),
        _ => (first, second),
    };
    if kept.platform.is_none() && other.platform.is_some() {
        (kept.platform, kept.id) = (other.platform, other.id);
    } else if has_changing_id(&kept) && other.platform == kept.platform {
        kept.id = kept.id.filter(|id| Some(id) == other.id.as_ref());
    }
    kept.feedback_folder = kept.feedback_folder.or(other.feedback_folder);
    kept
}

fn has_changing_id(identity: &Identity) -> bool {
    let platform = identity.platform.as_deref().and_then(Platform::from_id);
    platform.is_some_and(|platform| !platform.has_lasting_ids())
}

fn lasting_id(identity: &Identity) -> Option<(String, String)> {
    let platform = identity
        .platform
        .clone()
        .filter(|_| !has_changing_id(identity));
    platform.zip(identity.id.clone())
}

fn keys(identity: &Identity) -> impl Iterator<Item = PersonKey> + use<> {
    let listed = identity.roster_name.clone().zip(identity.roster_id.clone());
    let keys = [
        identity.gradebook_row.map(PersonKey::Row),
        lasting_id(identity).map(|(platform, id)| PersonKey::PlatformId { platform, id }),
        listed.map(|(name, id)| PersonKey::Listed { name, id }),
    ];
    keys.into_iter().flatten()
}

fn are_different(a: &Identity, b: &Identity) -> bool {
    let rows = a.gradebook_row.zip(b.gradebook_row);
    let ids = lasting_id(a).zip(lasting_id(b));
    rows.is_some_and(|(a, b)| a != b) || ids.is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1)
}

fn rename(document: &mut Document, renames: &HashMap<String, String>) {
    for result in &mut document.results {
        result.student = renames[&result.student].clone();
    }
    let renamed = |(name, identity): (String, Identity)| {
        (renames.get(&name).cloned().unwrap_or(name), identity)
    };
    let students = mem::take(&mut document.students).into_iter();
    document.students = BTreeMap::from_iter(students.map(renamed));
}
