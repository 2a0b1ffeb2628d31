//! Reads a package's YAML file, within limits on its size, nesting and aliases.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_saphyr::{DuplicateKeyPolicy, Options, alias_limits, budget, options};

use crate::text::read_text;

/// How deeply lists and maps may be nested.
const MAX_DEPTH: usize = 32;
/// How many values a file may have.
const MAX_VALUES: usize = 250_000;
/// How many values its aliases may repeat in all.
const MAX_ALIASED_VALUES: usize = 100_000;
/// The maximum total size in bytes of its scalars.
const MAX_SCALAR_BYTES: usize = 16 << 20;

/// An empty file gives the default value.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(&read_text(path)?, path)
}

/// Reads a file whose values are looked at one by one. Only `true` and `false` are booleans here,
/// so that `n` stays a word.
pub fn read_untyped<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse_untyped(&read_text(path)?, path)
}

fn parse_untyped<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    let mut options = limited_options();
    options.strict_booleans = true;
    parse_with(text, path, options)
}

/// A text that is equal for YAML or JSON files with equal values, unless `text` is neither.
pub fn canonical_form(text: &str) -> Option<String> {
    let value: serde_json::Value = parse_untyped(text, Path::new("")).ok()?;
    Some(format!("{value:#}\n"))
}

/// `path` names the file in errors.
pub fn parse<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    parse_with(text, path, limited_options())
}

fn parse_with<T: DeserializeOwned + Default>(text: &str, path: &Path, with: Options) -> Result<T> {
    let value: Option<T> = serde_saphyr::from_str_with_options(text, with)
        .map_err(|error| anyhow!("{}: {error}; correct the file", path.display()))?;
    Ok(value.unwrap_or_default())
}

fn limited_options() -> Options {
    options! {
        budget: budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_VALUES,
            max_total_scalar_bytes: MAX_SCALAR_BYTES,
        },
        alias_limits: alias_limits! { max_total_replayed_events: MAX_ALIASED_VALUES },
        // The Python tools that these files are written for also take the last of two equal keys.
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: false,
        with_snippet: false,
    }
}
