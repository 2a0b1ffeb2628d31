//! Reads a Polygon package, full or standard, from its `problem.xml`.

mod programs;
mod resources;
mod scoring;
#[cfg(test)]
mod tests;
mod testset;
mod xml;

use anyhow::{Context, Result, bail};

use crate::problem::Problem;
use crate::problem::reader::{PackageFormat, ReadContext};
use crate::text::read_text;
use programs::ProgramReader;
use xml::Element;

pub const FORMAT: PackageFormat = PackageFormat {
    name: "polygon",
    recognises: |listing| listing.has_file("problem.xml"),
    read,
};

fn read(context: &ReadContext, problem: &mut Problem) -> Result<()> {
    let path = context.listing.file("problem.xml");
    let path = path.context("there is no problem.xml")?;
    let text = read_text(path)?;
    xml::parse(&text)
        .and_then(|document| read_root(context, Element(document.root_element()), problem))
        .context(path.display().to_string())
}

fn read_root(context: &ReadContext, root: Element, problem: &mut Problem) -> Result<()> {
    let Some(judging) = root.first("judging") else {
        bail!("it has no <judging>, so it is not Polygon's; export it anew");
    };
    if judging.attribute("run-count").unwrap_or("1") != "1" {
        bail!("problems that run a solution twice (run-count) are not supported");
    }
    if root.first("assets/scorer").is_some() {
        bail!("a <scorer> is not supported; score by groups and points");
    }
    let input_file = stream_file(judging, "input-file", "stdin")?;
    let output_file = stream_file(judging, "output-file", "stdout")?;
    let testsets = judging.all("testset");
    let is_main = |testset: &&Element| testset.attribute("name") == Some("tests");
    let Some(&testset) = testsets.iter().find(is_main).or(testsets.first()) else {
        bail!("it has no <testset>; export it anew");
    };

    let mut programs = ProgramReader::new(context, root)?;
    let comparison = programs.add_programs(problem)?;
    problem.rules.task.name_files(input_file, output_file);
    testset::apply_limits(testset, &mut problem.rules.limits)?;
    let tests = testset::add_tests(testset, &mut programs, problem)?;
    for test in &mut problem.tests {
        test.comparison = comparison;
    }
    scoring::set_scoring(context, judging, testset, &tests, problem)
}

/// The file that the attribute `key` names, unless it names the standard `stream`.
fn stream_file(judging: Element, key: &str, stream: &str) -> Result<Option<String>> {
    match judging.attribute(key) {
        Some(name) if name.contains(['/', '\\']) || name == "." || name == ".." => {
            bail!("{key} must be a plain file name")
        }
        Some(name) if name != stream => Ok(Some(name.into())),
        _ => Ok(None),
    }
}
