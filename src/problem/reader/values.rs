//! Reads and checks the numbers, paths and patterns that packages of several formats contain.

use std::ops::RangeBounds;
use std::path::{Component, Path};
use std::str::FromStr;

use anyhow::{Error, Result};
use regex_lite::RegexBuilder;

use crate::config::FileName;
use crate::model::Tolerance;

/// The maximum size in bytes of a compiled regular expression from a package.
const MAX_REGEX_BYTES: usize = 1 << 16;

/// The number that `text` spells, if it lies in `range`.
pub fn parse_in<T: FromStr + PartialOrd>(text: &str, range: impl RangeBounds<T>) -> Option<T> {
    text.parse().ok().filter(|number| range.contains(number))
}

/// Whether the path is relative and cannot lead out of the folder that it is joined to.
pub fn stays_inside(path: &Path) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    path.components().all(is_plain)
}

/// Checks that `name` is a file's name, and not a path.
pub fn plain_file_name(name: String) -> Result<String> {
    Ok(FileName::try_from(name).map_err(Error::msg)?.0)
}

/// A regular expression that matches at the start of a text, as Python's `re.match` does.
pub fn prefix_regex(pattern: &str) -> RegexBuilder {
    let mut builder = RegexBuilder::new(&format!("^(?:{pattern})"));
    builder.size_limit(MAX_REGEX_BYTES);
    builder
}

/// A tolerance as other judges apply it, which is to integers too.
pub fn tolerance(absolute: f64, relative: f64) -> Tolerance {
    Tolerance {
        absolute,
        relative,
        integers_exact: false,
    }
}
