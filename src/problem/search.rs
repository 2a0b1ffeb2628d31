//! Finds the folders that are problems, and the archives that may hold more.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::formats::is_package;
use super::listing::{Entry, Listing};
use super::native::PROGRAM_FOLDERS;
use super::pairing::{folder_role, pair};
use crate::archive::is_archive;

/// How far below the given folder a problem may lie.
const DEEPEST: usize = 3;
/// Folders that a contest keeps beside its problems.
const NOT_PROBLEMS: [&str; 8] = [
    "common",
    "shared",
    "lib",
    "template",
    "templates",
    "scripts",
    "tools",
    "testdata_tools",
];
/// Names of folders of tests, without any number at the end.
const TEST_FOLDERS: [&str; 17] = [
    "test",
    "tests",
    "testcase",
    "testcases",
    "test_cases",
    "test-cases",
    "testdata",
    "test_data",
    "case",
    "cases",
    "data",
    "sample",
    "samples",
    "examples",
    "secret",
    "subtask",
    "group",
];

#[derive(Default)]
pub struct Found {
    pub problems: Vec<PathBuf>,
    pub archives: Vec<PathBuf>,
    /// The folders directly in the given one in which nothing was found.
    pub barren: Vec<PathBuf>,
}

/// `holds_problems` says that `folder` is known to be a folder of problems, whatever they are called.
pub fn search(folder: &Path, holds_problems: bool) -> Result<Found> {
    let mut found = Found::default();
    let listing = Listing::of(folder)?;
    // A repository has tests of its own, and may keep whole packages among them.
    if is_marked(folder, &listing)
        || !holds_problems && is_problem(folder, &listing) && !holds_marked(&listing, 1)
    {
        found.problems.push(folder.into());
    } else {
        found.search_in(&listing, 1);
    }
    Ok(found)
}

pub fn is_packed(path: &Path) -> bool {
    is_archive(path)
        || path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("kpp"))
}

impl Found {
    fn search_in(&mut self, listing: &Listing, depth: usize) {
        self.archives.extend(
            listing
                .files()
                .map(|file| file.path.clone())
                .filter(|path| is_packed(path)),
        );
        for entry in listing.folders() {
            let is_aside = entry.is_among(&NOT_PROBLEMS)
                || entry.is_among(&PROGRAM_FOLDERS)
                || entry.name.starts_with('_');
            let before = self.problems.len() + self.archives.len();
            match Listing::of(&entry.path) {
                Ok(inner)
                    if is_aside
                        && !is_marked(&entry.path, &inner)
                        && inner.folder("tests").is_none() =>
                {
                    continue;
                }
                Ok(inner) if !is_problem(&entry.path, &inner) => {
                    if depth < DEEPEST && !leads_upward(entry) {
                        self.search_in(&inner, depth + 1);
                    }
                }
                // A folder that cannot be read may be a problem, so it is reported as a broken one.
                _ => self.problems.push(entry.path.clone()),
            }
            if depth == 1 && before == self.problems.len() + self.archives.len() {
                self.barren.push(entry.path.clone());
            }
        }
    }
}

fn leads_upward(entry: &Entry) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    let leads_above = || Some(real(entry.path.parent()?)?.starts_with(real(&entry.path)?));
    entry.is_linked && leads_above().unwrap_or(true)
}

/// Whether it has a file that only a problem has.
fn is_marked(folder: &Path, listing: &Listing) -> bool {
    listing.file("problem.toml").is_some() || is_package(folder, listing)
}

fn holds_marked(listing: &Listing, depth: usize) -> bool {
    listing
        .folders()
        .filter(|entry| !entry.is_among(&PROGRAM_FOLDERS) && !entry.is_linked)
        .any(|entry| {
            let holds = |inner: Listing| {
                is_marked(&entry.path, &inner) || depth < DEEPEST && holds_marked(&inner, depth + 1)
            };
            Listing::of(&entry.path).is_ok_and(holds)
        })
}

fn is_problem(folder: &Path, listing: &Listing) -> bool {
    if is_marked(folder, listing) {
        return true;
    }
    let is_problems_own = |file: &Entry| {
        let (stem, extension) = file.stem_and_extension();
        file.is_among(&["statement.md"])
            || stem.eq_ignore_ascii_case("reference") && !["pdf", "md"].contains(&&*extension)
    };
    let holds_tests = |inner: &Entry| {
        let name = inner
            .name
            .trim_end_matches(|letter: char| !letter.is_alphabetic())
            .to_lowercase();
        TEST_FOLDERS.contains(&name.as_str()) || folder_role(&inner.name).is_some()
    };
    let seems_one = listing.folders().any(holds_tests)
        || listing.files().any(is_problems_own)
        || !pair(listing.files()).pairs.is_empty();
    // A contest may have a problem called `sample`, or a stray input among its problems.
    seems_one
        && !listing
            .folders()
            .any(|inner| is_surely_problem(inner, listing))
}

fn is_surely_problem(entry: &Entry, beside: &Listing) -> bool {
    let is_own_folder = entry.is_among(&PROGRAM_FOLDERS) || entry.is_among(&["tests"]);
    let has_own_tests = beside.folder("tests").is_some() && !entry.is_among(&["problems"]);
    if is_own_folder || has_own_tests {
        return false;
    }
    let holds_one =
        |inner: Listing| is_marked(&entry.path, &inner) || inner.folder("tests").is_some();
    entry.is_among(&["problems"]) || Listing::of(&entry.path).is_ok_and(holds_one)
}
