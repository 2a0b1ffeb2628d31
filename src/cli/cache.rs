//! `grader cache`: shows the size of the builds and results kept between runs, or removes them.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::console;
use super::status::Status;
use crate::cache::{Cache, EntryKind};
use crate::model::MIB;
use crate::text::one_line;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum CacheAction {
    /// Say where the cache is and what it holds
    #[default]
    Show,
    /// Remove everything from the cache
    Clear,
}

#[derive(Args, Clone, Debug)]
#[command(after_help = "GRADER_CACHE_DIR moves the cache, and GRADER_CACHE_MIB caps its size.")]
pub struct Arguments {
    /// What to do with the cache
    #[arg(value_enum, default_value_t)]
    action: CacheAction,
    /// The same as `clear`
    #[arg(long)]
    clear: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let cache = Cache::from_environment();
    let folder = one_line(&cache.folder().to_string_lossy());
    let usage = EntryKind::ALL.map(|kind| (kind.name(), cache.measure(kind)));
    let total = mib(usage.iter().map(|(_, (_, bytes))| bytes).sum());
    if arguments.clear || arguments.action == CacheAction::Clear {
        let context = || format!("cannot clear the cache in {folder}");
        cache.clear().with_context(context)?;
        console::print_line(&format!("Removed {total:.1} MiB from {folder}"))?;
        return Ok(Status::Done);
    }
    let cap = mib(cache.capacity());
    console::print_line(&format!("{folder}: {total:.1} of at most {cap:.0} MiB"))?;
    for (name, (count, bytes)) in usage {
        console::print_line(&format!("  {name:<15}{count:>7} {:>9.1} MiB", mib(bytes)))?;
    }
    Ok(Status::Done)
}

fn mib(bytes: u64) -> f64 {
    bytes as f64 / MIB as f64
}
