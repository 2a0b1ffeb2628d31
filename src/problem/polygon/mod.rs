//! Polygon packages, full and standard.

mod assets;
mod scoring;
mod testset;
mod xml;

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::listing::Listing;
use super::{Context, Problem};
use crate::text::read_text;
use assets::Assets;
use xml::Element;

const DESCRIPTION: &str = "problem.xml";

pub fn recognises(_: &Path, listing: &Listing) -> bool {
    listing.file(DESCRIPTION).is_some()
}

pub fn read(
    name: &str,
    folder: &Path,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    let path = Listing::of(folder)?
        .file(DESCRIPTION)
        .map_or_else(|| folder.join(DESCRIPTION), Into::into);
    let text = read_text(&path)?;
    let mut problem = Problem::new(name, folder, "polygon");
    let read = xml::parse(&text)
        .and_then(|xml| fill(&mut problem, Element(xml.root_element()), context, warnings));
    read.with_context(|| path.display().to_string())?;
    Ok(problem)
}

fn fill(
    problem: &mut Problem,
    root: Element,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let judging = root
        .first("judging")
        .context("it has no <judging>, so it is not Polygon's; export it anew")?;
    let runs_once = judging
        .attribute("run-count")
        .is_none_or(|count| count == "1");
    ensure!(
        runs_once,
        "problems that run a solution twice (run-count) are not supported"
    );
    ensure!(
        root.first("assets/scorer").is_none(),
        "a <scorer> is not supported; score by groups and points"
    );
    problem.rules.task.name_files(
        stream_file(judging, "input-file", "stdin")?,
        stream_file(judging, "output-file", "stdout")?,
    );

    let testsets = judging.all("testset");
    let main = testsets
        .iter()
        .find(|testset| testset.attribute("name") == Some("tests"))
        .or(testsets.first());
    let testset = *main.context("it has no <testset>; export it anew")?;
    let assets = Assets::new(problem.package.folder.clone(), root, context.languages)?;
    assets.add_to(problem)?;
    let comparison = assets.add_checker(problem)?;
    let cases = testset::read(testset, &assets, problem)?;
    problem
        .tests
        .iter_mut()
        .for_each(|test| test.comparison = comparison);
    let in_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    scoring::build(testset, &cases, in_percent, problem, warnings)
}

fn stream_file(judging: Element, key: &str, stream: &str) -> Result<Option<String>> {
    let name = judging.attribute(key).filter(|name| *name != stream);
    let is_plain = |name: &str| !name.contains(['/', '\\']) && ![".", ".."].contains(&name);
    ensure!(name.is_none_or(is_plain), "{key} must be a plain file name");
    Ok(name.map(Into::into))
}

#[cfg(test)]
mod tests;
