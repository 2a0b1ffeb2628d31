//! Refuses the formats that have no reader. Otherwise their tests would be taken for loose files,
//! and judged by the wrong rules.

use anyhow::{Result, bail};

use crate::problem::Problem;
use crate::problem::reader::{PackageFormat, ReadContext};

pub const FORMAT: PackageFormat = PackageFormat {
    name: "unsupported",
    recognises: |listing| listing.has_file("task.toml") && !listing.has_file("problem.toml"),
    read: refuse,
};

fn refuse(context: &ReadContext, _: &mut Problem) -> Result<()> {
    bail!(
        "{}: task-maker's task.toml is not supported; generate the tests, and give the limits in a \
         problem.toml",
        context.folder().display()
    )
}
