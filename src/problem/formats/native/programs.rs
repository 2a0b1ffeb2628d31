//! Reads the setter's reference, checker, interactor and validator.

use anyhow::Result;

use crate::config::Convention;
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::FolderEntry;
use crate::problem::reader::programs::find_program;
use crate::problem::{Problem, Protocol, SetterProgram, Task};

pub fn add_programs(
    context: &ReadContext,
    convention: Option<Convention>,
    problem: &mut Problem,
) -> Result<()> {
    let protocol = match convention {
        None | Some(Convention::Testlib) => Protocol::Testlib,
        Some(Convention::Kattis) => Protocol::Kattis,
        Some(Convention::Cms) => Protocol::Cms,
    };
    let with_protocol = |source| SetterProgram { source, protocol };
    let find = |role| find_program(context, &context.listing, role);
    problem.reference = find("reference")?;
    let checker = find("checker")?.map(with_protocol);
    let interactor = find("interactor")?.map(with_protocol);
    problem.authoring.validators = Vec::from_iter(find("validator")?.map(with_protocol));
    if checker.is_none() {
        warn_of_misnamed_checker(context, problem);
    }
    problem.rules.task = Task::new(Vec::from_iter(checker), interactor);
    Ok(())
}

fn warn_of_misnamed_checker(context: &ReadContext, problem: &mut Problem) {
    let is_misnamed = |file: &&FolderEntry| {
        let stem = file.stem().to_lowercase();
        ["check", "chk", "spj", "cheker"].contains(&stem.as_str()) && context.is_source(&file.path)
    };
    if let Some(FolderEntry { path, .. }) = context.listing.files().find(is_misnamed) {
        context.warn_that(path, "is not used; if it is the checker, name it checker.*");
        problem.authoring.reported_files.insert(path.clone());
    }
}
