//! Unpacks a problem's archive, which is of use only if all of it can be read.

use std::ops::ControlFlow;
use std::path::Path;

use super::budget::{Budget, Cost, Resource};
use super::destination::{Destination, UnpackMode};
use super::entry::OpenEntry;
use super::error::Result;
use super::reader::Reader;

/// Maximum warnings for one archive. Any more are only counted.
const MAX_WARNINGS: usize = 100;

/// Creates the folder `into` and unpacks the archive there. One unreadable entry fails the whole
/// archive, and `into` may then be partly filled. Warnings, like errors, do not name the archive.
pub fn unpack(
    archive: &Path,
    into: &Path,
    budget: &mut Budget,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let mut destination = Destination::new(into, UnpackMode::Strict)?;
    let mut reader = Reader::open(archive)?;
    if reader.has_index() {
        // What is too large is then refused before anything is written.
        let (entries, _) = reader.list(budget)?;
        let costs = entries.iter().map(|entry| Cost([entry.size, 1, 0]));
        budget
            .clone()
            .spend(costs.fold(Cost::default(), |total, cost| total + cost))?;
    }
    if reader.has_duplicate_names() {
        destination.warn_of_duplicates();
    }
    reader.visit(&|_| true, &mut |entry: OpenEntry| {
        let mut cost = Cost::ONE_ENTRY;
        cost[Resource::Bytes] = entry.stored_bytes;
        // Folders that a name only implies are entries too.
        cost[Resource::Entries] += destination.missing_parents(entry.name);
        budget.spend(cost)?;
        destination.add(entry.name, entry.kind, entry.content)?;
        Ok(ControlFlow::Continue(()))
    })?;
    let all = destination.finish()?.warnings;
    let more = all.len().saturating_sub(MAX_WARNINGS);
    let first = all.into_iter().take(MAX_WARNINGS);
    warnings.extend(first.map(|warning| warning.message));
    if more > 0 {
        warnings.push(format!("{more} more entries were passed over or repeated"));
    }
    Ok(())
}
