//! Refuses the formats that have no reader. Otherwise their tests would be taken for loose files,
//! and judged by the wrong rules.

use anyhow::{Result, bail};

use crate::problem::Problem;
use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::{PackageFormat, ReadContext};

pub const FORMAT: PackageFormat = PackageFormat {
    name: "unsupported",
    recognises: |listing| description(listing).is_some() && !listing.has_file("problem.toml"),
    read: refuse,
};

/// The name in messages of the file that describes the package.
fn description(listing: &FolderListing) -> Option<&'static str> {
    let library_checker = listing
        .file("info.toml")
        .map(|_| "Library Checker's info.toml");
    library_checker.or(listing.file("task.toml").map(|_| "task-maker's task.toml"))
}

fn refuse(context: &ReadContext, _: &mut Problem) -> Result<()> {
    bail!(
        "{}: {} is not supported; generate the tests, and give the limits in a problem.toml",
        context.folder().display(),
        description(&context.listing).unwrap_or("its format")
    )
}
