//! Lists all of one student's files, through folders, archives and the links that stay inside.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::PathBuf;

use super::Class;
use super::delivery::{Delivery, Purpose};
use super::handed::{Handed, Role};
use super::listing::{Fault, Item, Kind, Lister};
use super::naming::{Rules, without_brackets};
use super::platform::Platform;
use crate::archive::Budget;

const MAX_ITEMS: usize = 10_000;
const DEEPEST_FOLDER: usize = 32;
const DEEPEST_ARCHIVE: usize = 4;

/// How an item was reached.
#[derive(Clone, Default)]
struct Way {
    folders: Vec<String>,
    is_inside: bool,
    archives: usize,
    /// A second link to a folder could close a loop.
    through_link: bool,
    copy: u32,
}

pub fn gather<'a>(
    deliveries: &[Delivery],
    rules: &Rules<'a>,
    lister: &mut Lister,
    class: &mut Class,
) -> Vec<Handed<'a>> {
    let mut budget = Budget::student();
    let latest = without_replaced(deliveries, class);
    // Breadth first, so that a limit cuts off what lies deepest.
    let mut queue: VecDeque<_> = latest
        .into_iter()
        .map(|from| (from, from.item.clone(), Way::default()))
        .collect();
    let (mut files, mut count) = (Vec::new(), 0);
    while let Some((from, mut item, mut way)) = queue.pop_front() {
        if item.kind == Kind::Link {
            follow(&mut item, from, &mut way);
        }
        let is_students_own = !way.is_inside && from.purpose == Purpose::NamedForStudent;
        if item.is_container()
            && (is_students_own || !item.is_folder() || !rules.is_litter_folder(&item.name))
        {
            match check_limits(&item, &way, count).and_then(|()| lister.open(&item, &mut budget)) {
                Ok(items) if items.len() > MAX_ITEMS => item.kind = Kind::Refused(too_many()),
                Ok(items) => {
                    count += items.len();
                    way.is_inside = true;
                    way.archives += usize::from(!item.is_folder());
                    way.copy = without_brackets(item.stem()).map_or(way.copy, |(_, copy)| copy);
                    // `sum/ada/` is a folder of sources, just as `ada/sum/` is.
                    let problem = from
                        .problem
                        .filter(|_| from.who.platform.is_none())
                        .map(|it| rules.name(it).into());
                    way.folders.extend(if is_students_own {
                        problem
                    } else {
                        Some(item.name)
                    });
                    queue.extend(items.into_iter().map(|inner| (from, inner, way.clone())));
                    continue;
                }
                Err(fault) => item.kind = Kind::Refused(fault),
            }
        }
        files.push(handed(&item, from, way, rules));
    }
    files
}

/// Drops a folder or an archive that was sent again, so that files deleted from it do not come back,
/// and whatever two paths both lead to.
fn without_replaced<'d>(deliveries: &'d [Delivery], class: &mut Class) -> Vec<&'d Delivery> {
    let mut newest_first: Vec<&Delivery> = deliveries.iter().collect();
    newest_first.sort_by_key(|delivery| {
        (
            delivery.purpose == Purpose::Neighbour,
            std::cmp::Reverse(delivery.stamp),
        )
    });
    let (mut seen, mut newest) = (HashSet::new(), HashMap::new());
    newest_first.retain(|&delivery| {
        let Delivery { item, stamp, .. } = delivery;
        let name = if delivery.purpose == Purpose::NamedForStudent {
            ""
        } else {
            &item.name
        };
        let latest: &Delivery = newest.entry((name, delivery.problem)).or_insert(delivery);
        let is_replaced =
            item.is_container() && stamp.time.is_some() && stamp.time < latest.stamp.time;
        if is_replaced {
            class.leave_out(
                &item.label,
                format!("an earlier attempt; {} counts", latest.item.label),
            );
        }
        !is_replaced && seen.insert(&item.path)
    });
    newest_first
}

/// Leaves the item a link, which is never graded, unless it leads to a place inside the student's own folder.
fn follow(item: &mut Item, from: &Delivery, way: &mut Way) {
    let is_inside = |target: &PathBuf| {
        from.boundary
            .as_ref()
            .is_some_and(|own| target.starts_with(own))
    };
    let Some(target) = item.path.canonicalize().ok().filter(is_inside) else {
        return;
    };
    let kind = Kind::of(&target, fs::symlink_metadata(&target));
    let leads_up = || {
        item.path
            .parent()
            .and_then(|above| above.canonicalize().ok())
            .is_none_or(|above| above.starts_with(&target))
    };
    if kind == Kind::Folder && (std::mem::replace(&mut way.through_link, true) || leads_up()) {
        return;
    }
    (item.kind, item.path) = (kind, target);
}

fn check_limits(item: &Item, way: &Way, count: usize) -> Result<(), Fault> {
    if count > MAX_ITEMS {
        Err(too_many())
    } else if way.folders.len() >= DEEPEST_FOLDER {
        Err(Fault::theirs(format!(
            "it is past the limit of {DEEPEST_FOLDER} nested folders"
        )))
    } else if !item.is_folder() && way.archives >= DEEPEST_ARCHIVE {
        Err(Fault::theirs(format!(
            "it is past the limit of {DEEPEST_ARCHIVE} nested archives"
        )))
    } else {
        Ok(())
    }
}

fn too_many() -> Fault {
    Fault::theirs(format!(
        "it is past the limit of {MAX_ITEMS} files for one student"
    ))
}

fn handed<'a>(item: &Item, from: &Delivery, way: Way, rules: &Rules<'a>) -> Handed<'a> {
    let mut file = Handed::new(item, rules);
    if let Role::Refused(fault) = &mut file.role {
        // The student did not make an archive that lies around their delivery.
        let is_among_classmates =
            from.who.platform.is_some() || from.purpose == Purpose::NamedForStudent;
        fault.is_ours |= fault.is_damaged_entry && way.archives == 0 && is_among_classmates;
    }
    if matches!(
        file.role,
        Role::Source(_) | Role::Companion | Role::Executable
    ) {
        let platform_renames = !way.is_inside && from.who.platform == Some(Platform::Canvas);
        (file.name, file.copy) = rules.restore(&item.name, platform_renames);
    }
    file.copy = file.copy.max(way.copy);
    file.purpose = if way.is_inside && from.purpose != Purpose::Neighbour {
        Purpose::Work
    } else {
        from.purpose
    };
    (file.folders, file.stamp, file.filed_under) = (way.folders, from.stamp, from.problem);
    file
}
