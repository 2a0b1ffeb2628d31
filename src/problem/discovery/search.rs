//! Finds the folders that are problems, and the archives that may hold more.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::archive::is_archive;
use crate::problem::formats::is_foreign_package;
use crate::problem::reader::listing::{FolderEntry, FolderListing, PROGRAM_FOLDERS};
use crate::problem::reader::pairing::pair_files;
use crate::problem::reader::test_file_name::folder_role;

/// How many folders below the given one a problem may lie.
const MAX_DEPTH: usize = 3;
/// Folders that a contest keeps beside its problems.
const SUPPORT_FOLDERS: [&str; 8] = [
    "common",
    "shared",
    "lib",
    "template",
    "templates",
    "scripts",
    "tools",
    "testdata_tools",
];
/// The names of folders of tests, without any number at the end.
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

/// What is known beforehand about the folder that is searched.
#[derive(Clone, Copy, PartialEq)]
pub enum RootKind {
    /// The workspace's `problems/`. Its folders are problems, even one that is called `tests`.
    WorkspaceProblems,
    /// It may be one problem, or hold several.
    Unknown,
}

#[derive(Default)]
pub struct SearchResult {
    pub problems: Vec<PathBuf>,
    pub archives: Vec<PathBuf>,
    /// The folders directly in the searched one in which nothing was found.
    pub unrecognised: Vec<PathBuf>,
}

pub fn search(root: &Path, kind: RootKind) -> Result<SearchResult> {
    let mut found = SearchResult::default();
    let listing = FolderListing::of(root)?;
    if has_description(&listing) || (kind == RootKind::Unknown && is_loose_problem(&listing)) {
        found.problems.push(root.into());
    } else {
        found.search_in(&listing, 1);
    }
    Ok(found)
}

/// Whether `folder` is itself a problem, and not a folder of problems.
pub fn is_problem_folder(folder: &Path) -> bool {
    FolderListing::of(folder).is_ok_and(|own| has_description(&own) || is_loose_problem(&own))
}

/// A repository has tests of its own, and may keep whole packages among them.
fn is_loose_problem(listing: &FolderListing) -> bool {
    is_problem(listing) && !holds_description(listing, 1)
}

/// Whether the file is an archive. Kattis calls its zip files `.kpp`.
pub fn is_package_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    is_archive(path) || extension.eq_ignore_ascii_case("kpp")
}

impl SearchResult {
    /// The number of problems and archives.
    pub fn count(&self) -> usize {
        self.problems.len() + self.archives.len()
    }

    fn search_in(&mut self, listing: &FolderListing, depth: usize) {
        let files = listing.files().map(|file| file.path.clone());
        let archives = files.filter(|path| is_package_archive(path));
        self.archives.extend(archives);
        for folder in listing.folders() {
            let count_before = self.count();
            match FolderListing::of(&folder.path) {
                Ok(inner) if is_support_folder(folder) && !is_certainly_problem(&inner) => continue,
                Ok(inner) if !is_problem(&inner) => {
                    if depth < MAX_DEPTH && !links_to_ancestor(folder) {
                        self.search_in(&inner, depth + 1);
                    }
                }
                // A folder that cannot be read may be a problem, so it is reported as a broken one.
                _ => self.problems.push(folder.path.clone()),
            }
            if depth == 1 && self.count() == count_before {
                self.unrecognised.push(folder.path.clone());
            }
        }
    }
}

fn is_support_folder(folder: &FolderEntry) -> bool {
    folder.is_named(&SUPPORT_FOLDERS)
        || folder.is_named(&PROGRAM_FOLDERS)
        || folder.name.starts_with('_')
}

/// A link that cannot be resolved counts as one to an ancestor, so that it is not followed.
fn links_to_ancestor(folder: &FolderEntry) -> bool {
    let is_ancestor = || {
        let parent = folder.path.parent()?.canonicalize().ok()?;
        Some(parent.starts_with(folder.path.canonicalize().ok()?))
    };
    folder.is_linked && is_ancestor().unwrap_or(true)
}

/// Whether the folder has a file that only a problem has, such as `problem.toml`.
fn has_description(listing: &FolderListing) -> bool {
    listing.has_file("problem.toml") || is_foreign_package(listing)
}

/// Whether any folder below this one has a description.
fn holds_description(listing: &FolderListing, depth: usize) -> bool {
    let is_searched =
        |folder: &&FolderEntry| !folder.is_named(&PROGRAM_FOLDERS) && !folder.is_linked;
    let folders = listing.folders().filter(is_searched);
    let mut listings = folders.flat_map(|folder| FolderListing::of(&folder.path));
    listings.any(|inner| {
        has_description(&inner) || (depth < MAX_DEPTH && holds_description(&inner, depth + 1))
    })
}

fn is_certainly_problem(listing: &FolderListing) -> bool {
    has_description(listing) || listing.has_folder("tests") || listing.has_folder("unit_tests")
}

fn is_problem(listing: &FolderListing) -> bool {
    if has_description(listing) {
        return true;
    }
    let looks_like_problem = listing.folders().any(is_test_folder)
        || listing.has_folder("unit_tests")
        || listing.files().any(is_statement_or_reference)
        || !pair_files(listing.files()).pairs.is_empty();
    // A contest may have a problem called `sample`, or a stray input among its problems.
    looks_like_problem && !holds_problems(listing)
}

fn is_test_folder(folder: &FolderEntry) -> bool {
    let name = folder.name.trim_end_matches(|c: char| !c.is_alphabetic());
    TEST_FOLDERS.contains(&name.to_lowercase().as_str()) || folder_role(&folder.name).is_some()
}

fn is_statement_or_reference(file: &FolderEntry) -> bool {
    let is_document = ["pdf", "md"].contains(&file.extension().as_str());
    file.is_named(&["statement.md"]) || (file.has_stem(&["reference"]) && !is_document)
}

/// Whether the folder has a `problems/`, or has no `tests/` and holds what is certainly a problem.
fn holds_problems(listing: &FolderListing) -> bool {
    if listing.has_folder("problems") {
        return true;
    }
    let folders = listing.folders();
    let candidates = folders.filter(|folder| !folder.is_named(&PROGRAM_FOLDERS));
    let mut listings = candidates.flat_map(|folder| FolderListing::of(&folder.path));
    !listing.has_folder("tests") && listings.any(|inner| is_certainly_problem(&inner))
}
