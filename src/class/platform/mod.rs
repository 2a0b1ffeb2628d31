//! Recognises course platforms' downloads by the names that they give to files and folders.

mod blackboard;
mod file_names;
mod gradescope;
mod prefix;
mod rename_marks;

use std::collections::HashSet;

use jiff::tz::TimeZone;

use super::folder_name::is_class_folder;
use super::owner::{OwnedUpload, Platform};
use crate::model::Layout;
use crate::submission::{DiscoveryNotes, Item, ItemKind, Lister, UploadRole};
use file_names::PlatformName;
pub use prefix::{clone_prefix, common_prefix};
pub use rename_marks::collapse_rename_marks;

/// Turns the items that a platform named into uploads, and returns them with the other items.
pub fn claim(
    items: Vec<Item>,
    stated: Option<Layout>,
    zone: &TimeZone,
    notes: &mut DiscoveryNotes,
) -> (Vec<OwnedUpload>, Vec<Item>) {
    let (mut uploads, items) = gradescope::claim(items, zone, notes);
    let names = parse_names(&items, stated, zone);
    // A name that a person could have made up counts only among others from the platform.
    let is_download = names.iter().flatten().count() * 2 > items.len()
        || names.iter().flatten().any(|name| name.is_certain);
    let mut rest = Vec::new();
    for (mut item, name) in items.into_iter().zip(names) {
        match name {
            Some(name) if name.is_certain || (is_download && !item.is_folder()) => {
                let mut role = UploadRole::NamedAfterStudent;
                if !name.file.is_empty() {
                    role = UploadRole::MayNameProblem;
                    item.name = name.file;
                }
                let mut owned = OwnedUpload::new(name.owner, item, role);
                owned.upload.record = name.record;
                uploads.push(owned);
            }
            _ => rest.push(item),
        }
    }
    blackboard::identify_users(&mut uploads);
    (uploads, rest)
}

/// Parses the names in one folder. `cs_101_2025_ada.py` and `cs_101_2025_bo.py` fit Canvas's
/// pattern, but Canvas gives each of a student's files its own number.
fn parse_names(
    items: &[Item],
    stated: Option<Layout>,
    zone: &TimeZone,
) -> Vec<Option<PlatformName>> {
    let names = items.iter().map(|item| file_names::parse(&item.name, zone));
    let mut names = Vec::from_iter(names);
    let is_canvas = |name: &PlatformName| name.owner.platform == Some(Platform::Canvas);
    let from_canvas = Vec::from_iter(names.iter().flatten().filter(|name| is_canvas(name)));
    let students = HashSet::<_>::from_iter(from_canvas.iter().map(|name| &name.owner.name));
    let serials = HashSet::<_>::from_iter(from_canvas.iter().map(|name| name.record.serial));
    let repeats_serial = from_canvas.len() > 1 && serials.len() == 1;
    if students.len() == 1 && (repeats_serial || stated == Some(Layout::FilePerStudent)) {
        for name in &mut names {
            name.take_if(|name| is_canvas(name));
        }
    }
    names
}

/// A key that is the same for all the names that a platform may have made for one student.
pub fn owner_key(name: &str) -> Option<String> {
    let owner = file_names::parse(name, &TimeZone::UTC)?.owner;
    Some(format!("{} {}", owner.name, owner.id?))
}

/// Whether only a platform would give a file or folder this name.
pub fn is_platform_name(name: &str) -> bool {
    file_names::parse(name, &TimeZone::UTC).is_some_and(|name| name.is_certain)
}

/// Whether a folder or an archive is a download rather than one student's work. An archive may hold
/// the download in a folder.
pub fn is_download(container: &Item, lister: &mut Lister) -> bool {
    let mut items = lister.peek(container);
    if let [wrapper] = &items[..]
        && !container.is_folder()
        && wrapper.is_folder()
        && !is_platform_name(&wrapper.name)
    {
        items = lister.peek(wrapper);
    }
    let names = parse_names(&items, None, &TimeZone::UTC)
        .into_iter()
        .flatten();
    let certain = names.filter(|name| name.is_certain);
    let owners: Vec<String> = certain.filter_map(|name| name.owner.id).collect();
    // A folder with one owner's files is a student's: a teacher may have sorted a download so.
    let may_have_one = container.kind == ItemKind::Archive || is_class_folder(&container.name);
    let min_owners = if may_have_one { 1 } else { 2 };
    let has_enough_owners = HashSet::<_>::from_iter(&owners).len() >= min_owners;
    gradescope::is_export(&items) || (owners.len() * 2 >= items.len() && has_enough_owners)
}
