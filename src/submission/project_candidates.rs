//! Widens candidates to whole projects, for a problem that builds a solution by a command.

use std::collections::BTreeMap;

use super::build_tools::is_build_file;
use super::candidates::{Candidate, MAX_CANDIDATES, Rank};
use super::data_files::{DataFiles, is_document};
use super::file::FileRef;
use super::file_name::{UNREAD_ARCHIVE_EXTENSIONS, has_extension};
use super::project::root_depth;
use super::upload::UploadRole;

/// Notes and screenshots.
const STRAY_EXTENSIONS: &str = "txt text log png jpg jpeg gif heic pages";

/// One candidate for each project in `pool` that is for `problem`. `found` are the programs that
/// were found for it there. `is_default` says whether a file that names no problem counts for it.
pub fn as_projects<'a>(
    problem: usize,
    found: &[Candidate<'a>],
    pool: &[FileRef<'a>],
    is_default: bool,
) -> Vec<Candidate<'a>> {
    let outputs = cmake_output_folders(pool);
    let mut files = pool.to_vec();
    files.retain(|file| {
        let is_found = || found.iter().any(|own| own.needed.contains(file));
        let folder = file.problem_folder();
        let is_elsewhere =
            file.role == UploadRole::Sibling || folder.is_some_and(|(_, own)| own != problem);
        let is_output = outputs.iter().any(|own| file.folders.starts_with(own));
        !file.is_refused() && !is_output && (!is_elsewhere || is_found())
    });
    let build_files = Vec::from_iter(files.iter().copied().filter(|own| is_build_file(&own.name)));
    let mut roots: BTreeMap<&[String], Option<&Candidate>> = BTreeMap::new();
    let mut ranked = Vec::from_iter(found);
    ranked.sort_by_key(|own| own.rank);
    for program in ranked {
        let entry = program.entry().unwrap_or(program.files[0]);
        if files.contains(&entry) && !entry.is_build_output() {
            let root = root_of(entry, &build_files, &files);
            roots.entry(root).or_insert(Some(program));
        }
    }
    // A project may have no file in a known language.
    let is_for_problem = |file: &&FileRef| is_default || file.problem() == Some(problem);
    let own_files = files
        .iter()
        .filter(|file| !is_document(file) && !is_stray(file) && !file.is_build_output());
    let any_file = own_files
        .filter(is_for_problem)
        .take(roots.is_empty().into());
    for &file in build_files.iter().filter(is_for_problem).chain(any_file) {
        roots
            .entry(root_of(file, &build_files, &files))
            .or_default();
    }
    let has_build_file = |root: &[String]| build_files.iter().any(|own| base_of(own) == root);
    let built = Vec::from_iter(roots.keys().copied().filter(|root| has_build_file(root)));
    roots.retain(|root, _| has_build_file(root) || !built.iter().any(|own| own.starts_with(root)));
    let to_candidate = |(root, program): (&[String], Option<&Candidate<'a>>)| {
        let needed = program.map_or(Vec::new(), |own| own.needed.clone());
        let rank = program.map_or(Rank::SECOND, |own| own.rank);
        let mut members = files.clone();
        members.retain(|file| file.folders.starts_with(root));
        let texts = members.iter().filter(|own| is_build_file(&own.name));
        let listed = String::from_iter(texts.map(|own| own.text()));
        members.retain(|file| {
            let is_misfiled = file.is_program() && file.problem().is_some_and(|own| own != problem);
            !is_misfiled || needed.contains(file) || listed.contains(file.stem())
        });
        Candidate {
            problem,
            needed: Vec::from_iter(needed.into_iter().filter(|own| members.contains(own))),
            files: members,
            data: DataFiles::default(),
            folder_depth: Some(root.len()),
            rank: if has_build_file(root) {
                rank
            } else {
                rank.next()
            },
            is_project: true,
        }
    };
    let candidates = roots.into_iter().take(MAX_CANDIDATES).map(to_candidate);
    candidates.filter(|own| !own.files.is_empty()).collect()
}

/// Whether the file makes no project by itself, unless the teacher's build or tests ask for it.
fn is_stray(file: FileRef) -> bool {
    let has = |extensions| has_extension(&file.name, extensions);
    (has(STRAY_EXTENSIONS) || has(UNREAD_ARCHIVE_EXTENSIONS))
        && !file.rules.is_project_file(&file.name)
}

/// The folders, other than a project's own, in which the student has run CMake.
fn cmake_output_folders<'a>(pool: &[FileRef<'a>]) -> Vec<&'a [String]> {
    let holding = |name: &str| {
        let files = pool.iter().filter(|file| file.name == name);
        Vec::from_iter(files.map(|file| &file.folders[..]))
    };
    let (mut folders, projects) = (holding("CMakeCache.txt"), holding("CMakeLists.txt"));
    folders.retain(|folder| !projects.contains(folder));
    folders
}

/// The folder of the project that `file` is in: that of the outermost build file around it, within
/// the problem's folder if there is one there.
fn root_of<'a>(
    file: FileRef<'a>,
    build_files: &[FileRef<'a>],
    all: &[FileRef<'a>],
) -> &'a [String] {
    let problem_depth = file.problem_folder().map_or(0, |(path, _)| path.len());
    let around = build_files.iter().map(|own| base_of(own));
    let around = around.filter(|root| file.folders.starts_with(root));
    if let Some(root) = around.min_by_key(|root| (root.len() < problem_depth, root.len())) {
        return root;
    }
    // Without a build file, only a second file of the same name shows that there are two projects.
    let is_other_version = |own: &FileRef<'a>| *own != file && own.name == file.name;
    if all.iter().any(is_other_version) {
        return &file.folders[..root_depth(file, all)];
    }
    &file.folders[..problem_depth]
}

/// A build file in `src` is part of the project above it.
fn base_of<'a>(build_file: FileRef<'a>) -> &'a [String] {
    match &build_file.folders[..] {
        [above @ .., last] if last == "src" => above,
        folders => folders,
    }
}
