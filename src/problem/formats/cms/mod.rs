//! Reads a CMS task in the Italian layout: `task.yaml`, `gen/GEN`, `input/`, `output/`,
//! `sol/` and `check/`.

mod description;
mod gen_file;
mod programs;
mod scoring;
mod solutions;
mod test_files;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use crate::problem::Problem;
use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::yaml_table::YamlTable;
use crate::problem::reader::{PackageFormat, ReadContext, yaml};
use description::Description;
use gen_file::GenFile;
use programs::ProgramFolders;

pub const FORMAT: PackageFormat = PackageFormat {
    name: "cms",
    recognises: |listing| find_description(listing).is_some(),
    read,
};

fn find_description(task: &FolderListing) -> Option<PathBuf> {
    if let Some(path) = task.file("task.yaml").or(task.file("task.yaml.orig")) {
        return Some(path.into());
    }
    if !task.has_folder("input") && !task.has_folder("gen") {
        return None;
    }
    // Old contests keep `<task>.yaml` beside the task's folder.
    let name = task.path.file_name()?.to_str()?;
    let beside = task.path.with_file_name(format!("{name}.yaml"));
    beside.exists().then_some(beside)
}

fn read(context: &ReadContext, problem: &mut Problem) -> Result<()> {
    let folders = ProgramFolders::read(context)?;
    let path = find_description(&context.listing)
        .with_context(|| format!("{} has no task.yaml", context.folder().display()))?;
    let document = yaml::read_untyped(&path)?;
    let task = YamlTable::new(&document);
    problem.rules.limits = context.defaults.limits(problem.rules.limits);
    let description = Description::read(task, problem).context(path.display().to_string())?;

    let gen_file = folders.generators.file("GEN");
    let states_scoring =
        task.get("score_type").is_some() && task.get("score_type_parameters").is_some();
    if let (false, None) = (states_scoring, gen_file)
        && let Some(newer) = folders.generators.file("cases.gen")
    {
        let newer = newer.display();
        bail!("{newer} is not supported; let task-maker write gen/GEN from it");
    }
    let gen_file = gen_file.map_or(Ok(GenFile::default()), GenFile::read)?;
    let listed = gen_file.inputs.len();
    let count = description.test_count.unwrap_or(listed);
    if !states_scoring && listed > 0 && count != listed {
        let path = path.display();
        bail!("{path}: `n_input` is {count}, but gen/GEN lists {listed} tests");
    }

    folders.add_programs(&description, problem)?;
    let generator = folders.generator()?;
    test_files::add_tests(context, &description, &gen_file, generator, problem)?;
    let scoring = if states_scoring {
        scoring::from_score_type(task, problem)
    } else {
        scoring::from_gen_file(task, &gen_file, problem.tests.len())
    };
    problem.set_scoring(scoring.context(path.display().to_string())?);
    solutions::add_solutions(context, &folders.solutions, problem)
}
