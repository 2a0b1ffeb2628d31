//! Reads a package's YAML file, within limits on its size, nesting and aliases.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_saphyr::{DuplicateKeyPolicy, alias_limits, budget, options};

use crate::text::read_text;

const DEEPEST: usize = 32;
const MAX_VALUES: usize = 250_000;
const MAX_ALIASED_VALUES: usize = 100_000;
const MAX_TEXT: usize = 16 << 20;

/// An empty file is the default.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(&read_text(path)?, path)
}

/// For a reader that looks at the values one by one. Only `true` and `false` are booleans, so that `n` stays a word.
pub fn read_untyped(path: &Path) -> Result<serde_json::Value> {
    parse_with(&read_text(path)?, path, true)
}

pub fn parse<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    parse_with(text, path, false)
}

/// Of two equal keys the last counts, as it does in the Python tools that these files are written for.
fn parse_with<T: DeserializeOwned + Default>(
    text: &str,
    path: &Path,
    is_strict: bool,
) -> Result<T> {
    let options = options! {
        budget: budget! { max_depth: DEEPEST, max_nodes: MAX_VALUES, max_total_scalar_bytes: MAX_TEXT },
        alias_limits: alias_limits! { max_total_replayed_events: MAX_ALIASED_VALUES },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: is_strict,
        with_snippet: false,
    };
    let read: Result<Option<T>, _> = serde_saphyr::from_str_with_options(text, options);
    read.map(Option::unwrap_or_default)
        .map_err(|error| anyhow!("{}: {error}; correct the file", path.display()))
}
