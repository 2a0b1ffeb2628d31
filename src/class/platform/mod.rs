//! Recognises course platforms' downloads by the names that they give.

mod blackboard;
mod file_names;
mod gradescope;

use std::collections::HashSet;

use jiff::tz::TimeZone;

use super::delivery::{Delivery, Purpose};
use super::listing::{Item, Kind, Lister};
use super::naming::is_class_folder;
pub use file_names::written_time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl Platform {
    pub fn id(self) -> &'static str {
        match self {
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
            Self::Blackboard => "blackboard",
            Self::Brightspace => "brightspace",
            Self::Gradescope => "gradescope",
        }
    }
}

/// Takes the items that a platform named, and gives back the rest.
pub fn claim(
    items: Vec<Item>,
    zone: &TimeZone,
    warnings: &mut Vec<String>,
) -> (Vec<Delivery>, Vec<Item>) {
    let (mut deliveries, items) = gradescope::claim(items, zone, warnings);
    let readings: Vec<_> = items
        .iter()
        .map(|item| file_names::read(&item.name, zone))
        .collect();
    let is_download = readings.iter().flatten().count() * 2 > items.len()
        || readings.iter().flatten().any(|reading| reading.is_sure);
    let mut rest = Vec::new();
    for (item, reading) in items.into_iter().zip(readings) {
        let Some(reading) =
            reading.filter(|reading| reading.is_sure || is_download && !item.is_folder())
        else {
            rest.push(item);
            continue;
        };
        let purpose = if reading.file.is_empty() {
            Purpose::NamedForStudent
        } else {
            Purpose::Work
        };
        let name = if reading.file.is_empty() {
            item.name.clone()
        } else {
            reading.file
        };
        deliveries.push(Delivery {
            stamp: reading.stamp,
            ..Delivery::new(reading.who, Item { name, ..item }, purpose)
        });
    }
    blackboard::identify(&mut deliveries);
    (deliveries, rest)
}

pub fn is_surely_named(item: &Item) -> bool {
    file_names::read(&item.name, &TimeZone::UTC).is_some_and(|reading| reading.is_sure)
}

/// Whether a folder or an archive, perhaps through a wrapper, is a download rather than one student's work.
pub fn is_download(container: &Item, lister: &mut Lister) -> bool {
    let mut items = lister.peek(container);
    if let ([wrapper], false) = (&items[..], container.is_folder())
        && wrapper.is_folder()
        && !is_surely_named(wrapper)
    {
        items = lister.peek(wrapper);
    }
    let readings = items
        .iter()
        .filter_map(|item| file_names::read(&item.name, &TimeZone::UTC));
    let owners: Vec<_> = readings
        .filter(|reading| reading.is_sure)
        .map(|reading| reading.who.id)
        .collect();
    // A teacher may have sorted each student's files into a folder.
    let fewest = if container.kind == Kind::Archive || is_class_folder(&container.name) {
        1
    } else {
        2
    };
    gradescope::is_export(&items)
        || owners.len() * 2 >= items.len() && HashSet::<_>::from_iter(owners).len() >= fewest
}

/// The `<assignment>-` with which the names of all the git clones start, if there are several.
pub fn clones_prefix(items: &[Item]) -> Option<String> {
    let clones = items
        .iter()
        .filter(|item| item.is_folder() && item.path.join(".git").symlink_metadata().is_ok());
    let names: Vec<&str> = clones.map(|clone| clone.name.as_str()).collect();
    let prefix = shared_prefix(&names, '-')?;
    let is_login = |name: &&str| name[prefix.len()..].contains(char::is_alphabetic);
    (names.len() > 1 && names.iter().all(is_login)).then(|| prefix.into())
}

/// The longest start, ending in `separator`, that all the names have and that is none's whole.
fn shared_prefix<'n>(names: &[&'n str], separator: char) -> Option<&'n str> {
    let first = names.first()?;
    let mut prefixes = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
    prefixes.find(|prefix| {
        names
            .iter()
            .all(|name| name.starts_with(prefix) && name != prefix)
    })
}
