//! Which reader a folder is for.

use std::path::Path;

use anyhow::Result;

use super::{Context, Problem, kattis, native, overrides, polygon};

type Reader = fn(&str, &Path, &Context, &mut Vec<String>) -> Result<Problem>;

/// Another tool's format.
struct Format {
    recognises: fn(&Path) -> bool,
    read: Reader,
}

/// The first that recognises a folder reads it.
const FORMATS: &[Format] = &[
    Format { recognises: polygon::recognises, read: polygon::read },
    Format { recognises: kattis::recognises, read: kattis::read },
];

/// Whether the folder is another tool's package.
pub fn is_package(folder: &Path) -> bool {
    FORMATS.iter().any(|format| (format.recognises)(folder))
}

pub fn read(name: &str, folder: &Path, context: &Context, warnings: &mut Vec<String>) -> Result<Problem> {
    match FORMATS.iter().find(|format| (format.recognises)(folder)) {
        Some(format) => overrides::read_package(folder, context, warnings, |warnings| {
            (format.read)(name, folder, context, warnings)
        }),
        None => native::read(name, folder, context, warnings),
    }
}
