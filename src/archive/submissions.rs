//! Unpacks an archive of submissions. An entry that is damaged or does not fit is skipped, so that
//! it harms no classmate, and no link is kept.

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::budget::{Budget, Cost};
use super::destination::{Destination, SkipCause, UnpackMode, UnpackNotes};
use super::entry::{EntryKind, ListedEntry, OpenEntry};
use super::error::{Result, UnpackError};
use super::paths::{PathError, has_archive_name, relative_path};
use super::reader::Reader;
use super::shares::{Claim, Naming, allocate};
use crate::model::MIB;

/// Maximum bytes in one file. A nested archive has only the budget's limit.
const MAX_FILE_BYTES: u64 = 64 * MIB;

pub struct Salvaged {
    pub notes: UnpackNotes,
    /// The limit at which reading stopped, if the archive is a tar that is too long to read through.
    pub unread: Option<UnpackError>,
}

/// Creates the folder `into`, and unpacks there what fits into the budget.
pub fn salvage(
    archive: &Path,
    into: &Path,
    budget: &mut Budget,
    naming: &dyn Naming,
) -> Result<Salvaged> {
    let mut reader = Reader::open(archive)?;
    let (entries, unread) = reader.list(budget)?;
    let mut destination = Destination::new(into, UnpackMode::Salvage)?;
    if reader.has_duplicate_names() {
        destination.warn_of_duplicates();
    }
    let mut claims = Vec::new();
    // The entries that are not written, each with the folder that is made in its place.
    let mut substitutes = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let (path, refusal) = match relative_path(&entry.name) {
            Ok(path) => {
                let stopped = unread.as_ref().filter(|_| index + 1 == entries.len());
                let refusal = refusal_of(entry, &path, stopped);
                (path, refusal)
            }
            Err(PathError::Outside) => {
                destination.skip_misplaced(&entry.name, PathError::Outside.reason());
                continue;
            }
            Err(ref error @ PathError::TooLong(ref start)) => {
                (start.clone(), Some(error.reason().into()))
            }
        };
        let ignored = ignored_part(&path, naming);
        let mut claim = Claim {
            index,
            path,
            is_folder: entry.is_folder,
            cost: Cost::of_file(entry.size, entry.compressed_size),
        };
        if ignored.is_some() || refusal.is_some() {
            let parent = claim.path.parent().unwrap_or(&claim.path).into();
            let skipped = refusal.filter(|_| ignored.is_none());
            let path = std::mem::replace(&mut claim.path, ignored.unwrap_or(parent));
            claim.is_folder = true;
            substitutes.push((claims.len(), skipped.map(|reason| (path, reason))));
        }
        claims.push(claim);
    }

    let allocation = allocate(&claims, budget, naming);
    let mut wanted: HashSet<usize> = allocation.granted.into_iter().collect();
    for (position, skipped) in substitutes {
        let Claim { index, path, .. } = &claims[position];
        if wanted.remove(index) {
            destination.add(&path.to_string_lossy(), EntryKind::Folder, &mut io::empty())?;
            if let Some((path, reason)) = skipped {
                destination.skip(path, reason, SkipCause::Refused);
            }
        }
    }
    for (path, limit, shortage) in allocation.denied {
        let parent = path.parent().unwrap_or(&path).to_string_lossy();
        destination.add(&parent, EntryKind::Folder, &mut io::empty())?;
        let reason = format!("it does not fit within the limit of {limit}");
        destination.skip(path, reason, SkipCause::NoRoom(shortage));
    }
    if let Some(&last) = wanted.iter().max() {
        reader.visit(&|index| wanted.contains(&index), &mut |entry: OpenEntry| {
            destination.add(entry.name, entry.kind, entry.content)?;
            Ok(match entry.index < last {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            })
        })?;
    }
    let notes = destination.finish()?;
    Ok(Salvaged { notes, unread })
}

/// Why an entry is refused whatever the budget. `stopped` is set if reading stopped at this entry.
fn refusal_of(entry: &ListedEntry, path: &Path, stopped: Option<&UnpackError>) -> Option<String> {
    if let Some(error) = stopped {
        return Some(format!("it and all after it are not read, because {error}"));
    }
    let mib = MAX_FILE_BYTES / MIB;
    (entry.size > MAX_FILE_BYTES && !has_archive_name(path))
        .then(|| format!("it is too large: past the limit of {mib} MiB for one file"))
}

/// If `path` is ignored, the folder to make in its place. An ignored folder is made, but left empty.
fn ignored_part(path: &Path, naming: &dyn Naming) -> Option<PathBuf> {
    let mut names = path.iter();
    let depth = names.position(|name| naming.is_ignored(&name.to_string_lossy()))?;
    let is_inside = names.next().is_some();
    Some(path.iter().take(depth + usize::from(is_inside)).collect())
}
