//! Which reader a folder is for.

use std::path::Path;

use anyhow::{Result, bail};

use super::listing::Listing;
use super::{Context, Problem, cms, dmoj, kattis, native, overrides, polygon};

type Reader = fn(&str, &Path, &Context, &mut Vec<String>) -> Result<Problem>;

/// Another tool's format.
struct Format {
    recognises: fn(&Path, &Listing) -> bool,
    read: Reader,
}

/// The first that recognises a folder reads it.
const FORMATS: &[Format] = &[
    Format {
        recognises: polygon::recognises,
        read: polygon::read,
    },
    Format {
        recognises: kattis::recognises,
        read: kattis::read,
    },
    Format {
        recognises: dmoj::recognises,
        read: dmoj::read,
    },
    Format {
        recognises: cms::recognises,
        read: cms::read,
    },
    Format {
        recognises: |_, listing| unsupported(listing).is_some(),
        read: refuse,
    },
];

/// A format with no reader, whose tests must not be taken for loose files and judged by other rules.
fn unsupported(listing: &Listing) -> Option<&'static str> {
    let known = [
        ("info.toml", "Library Checker's info.toml"),
        ("task.toml", "task-maker's task.toml"),
    ];
    let (_, format) = known
        .into_iter()
        .find(|(file, _)| listing.file(file).is_some())?;
    listing.file("problem.toml").is_none().then_some(format)
}

fn refuse(_: &str, folder: &Path, _: &Context, _: &mut Vec<String>) -> Result<Problem> {
    let (path, format) = (
        folder.display(),
        unsupported(&Listing::of(folder)?).unwrap_or("its format"),
    );
    bail!(
        "{path}: {format} is not supported; generate the tests, and give the limits in a problem.toml"
    )
}

/// Whether the folder is another tool's package.
pub fn is_package(folder: &Path, listing: &Listing) -> bool {
    FORMATS
        .iter()
        .any(|format| (format.recognises)(folder, listing))
}

pub fn read(
    name: &str,
    folder: &Path,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    let listing = Listing::of(folder)?;
    match FORMATS
        .iter()
        .find(|format| (format.recognises)(folder, &listing))
    {
        Some(format) => overrides::read_package(&listing, context, warnings, |warnings| {
            (format.read)(name, folder, context, warnings)
        }),
        None => native::read(name, folder, &listing, context, warnings),
    }
}
