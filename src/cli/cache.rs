//! `grader cache`

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::{Status, console};
use crate::cache::{Cache, EntryKind};
use crate::model::MIB;
use crate::text::one_line;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Action {
    /// Say where it is and what it holds
    #[default]
    Show,
    /// Remove all that it holds
    Clear,
}

#[derive(Args, Clone, Debug)]
#[command(after_help = "GRADER_CACHE_DIR moves the cache, and GRADER_CACHE_MIB caps its size.")]
pub struct Arguments {
    #[arg(value_enum, default_value_t)]
    action: Action,
    /// The same as `clear`
    #[arg(long)]
    clear: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let cache = Cache::from_environment();
    let folder = one_line(&cache.folder().to_string_lossy());
    let shelves = EntryKind::ALL.map(|kind| (kind.name(), cache.measure(kind)));
    let mib = |bytes: u64| bytes as f64 / MIB as f64;
    let total = mib(shelves.iter().map(|(_, (_, bytes))| bytes).sum());
    if arguments.clear || arguments.action == Action::Clear {
        cache
            .clear()
            .with_context(|| format!("cannot clear the cache in {folder}"))?;
        return console::print(|out| Ok(writeln!(out, "Removed {total:.1} MiB from {folder}")?))
            .map(|()| Status::Done);
    }
    console::print(|out| {
        writeln!(
            out,
            "{folder}: {total:.1} of at most {:.0} MiB",
            mib(cache.cap())
        )?;
        Ok(shelves.iter().try_for_each(|(name, (count, bytes))| {
            writeln!(out, "  {name:<15}{count:>7} {:>9.1} MiB", mib(*bytes))
        })?)
    })?;
    Ok(Status::Done)
}
