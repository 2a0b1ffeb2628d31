//! Groups a student's files into candidate programs, each with the problem that it is for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::dependencies::with_dependencies;
use super::entry_point;
use super::file::{FileKind, FileRef};
use super::upload::UploadRole;
use crate::language::EXECUTABLE;
use crate::model::{Data, Source, SourceFile};

/// Maximum number of folders, and of single files, that become candidates for one problem.
const MAX_CANDIDATES: usize = 10;

/// A program that could be graded for a problem.
pub struct Candidate<'a> {
    pub problem: usize,
    /// There is always at least one file.
    pub files: Vec<FileRef<'a>>,
    /// `None` for a folder in which no file stands out. `resolve` then decides, or says why not.
    pub entry: Option<FileRef<'a>>,
    /// If the program is a folder, how many of the first file's folders lead to it.
    pub folder_depth: Option<usize>,
}

impl<'a> Candidate<'a> {
    pub fn starting_at(entry: FileRef<'a>, problem: usize, pool: &[FileRef<'a>]) -> Self {
        Self {
            problem,
            files: with_dependencies(entry, pool),
            entry: Some(entry),
            folder_depth: None,
        }
    }

    /// The label of the program's folder, or else of its entry point.
    pub fn label(&self) -> &'a str {
        let first = self.files[0];
        let Some(depth) = self.folder_depth else {
            return &first.label;
        };
        let levels_below = first.folders.len() + 1 - depth;
        let parts = first.label.rsplitn(levels_below + 1, '/');
        parts.last().unwrap_or_default()
    }

    /// The files are named relative to the deepest folder that holds them all.
    pub fn to_source(&self, label: &str) -> Source {
        let first = self.files[0];
        let depths = self.files.iter().map(|file| file.shared_depth(first));
        let depth = depths.min().unwrap_or(0);
        let relative_name =
            |file: FileRef| PathBuf::from_iter(&file.folders[depth..]).join(&file.name);
        let files = self.files.iter().map(|&file| SourceFile {
            name: relative_name(file),
            data: Data::File(file.path.clone()),
        });
        let mut source = Source::new(label, files.collect());
        source.entry = self.entry.map(relative_name);
        if self.entry.is_some_and(|entry| entry.is_executable()) {
            source.language = Some(EXECUTABLE.into());
        }
        source
    }
}

/// Finds the programs in `pool`. One whose path names no problem is for `default_problem`.
pub fn find_candidates<'a>(
    pool: &[FileRef<'a>],
    default_problem: Option<usize>,
) -> Vec<Candidate<'a>> {
    let mut folders: BTreeMap<_, Vec<FileRef>> = BTreeMap::new();
    let mut named = Vec::new();
    let mut unnamed = Vec::new();
    for &file in pool.iter().filter(|file| file.role != UploadRole::Sibling) {
        match (file.problem_folder(), file.named_problem()) {
            (Some(folder), _) => folders.entry(folder).or_default().push(file),
            _ if !file.is_program() => {}
            (None, Some(problem)) => named.push((file, problem)),
            (None, None) => unnamed.push(file),
        }
    }
    let mut candidates = Vec::new();
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_key(|((path, _), members)| (Reverse(members[0].record), path.len()));
    limit_per_problem(&mut folders, |((_, problem), _)| *problem);
    for ((path, problem), members) in folders {
        candidates.extend(from_folder(path.len(), problem, members, pool, &mut named));
    }
    named.sort_by_key(|(file, _)| Reverse(file.preference()));
    limit_per_problem(&mut named, |(_, problem)| *problem);
    for (file, problem) in named {
        let entry = entry_point::of_program_with(file, &unnamed, pool);
        candidates.push(Candidate::starting_at(entry, problem, pool));
    }
    if let Some(problem) = default_problem {
        for entry in unnamed_entry_points(problem, unnamed, &candidates, pool) {
            candidates.push(Candidate::starting_at(entry, problem, pool));
        }
    }
    candidates
}

/// Keeps the first `MAX_CANDIDATES` items for each problem.
fn limit_per_problem<T>(items: &mut Vec<T>, problem_of: impl Fn(&T) -> usize) {
    let mut counts: HashMap<usize, usize> = HashMap::new();
    items.retain(|item| {
        let count = counts.entry(problem_of(item)).or_default();
        *count += 1;
        *count <= MAX_CANDIDATES
    });
}

/// Makes one program of a folder that is named after `problem`. A program in it that is named after
/// another problem, and that the folder's own program does not need, is moved to `named`.
fn from_folder<'a>(
    depth: usize,
    problem: usize,
    mut members: Vec<FileRef<'a>>,
    pool: &[FileRef<'a>],
    named: &mut Vec<(FileRef<'a>, usize)>,
) -> Option<Candidate<'a>> {
    let is_incomplete = members.iter().any(|file| file.has_grader_fault());
    members.retain(|file| !matches!(file.kind, FileKind::Artifact | FileKind::Refused(_)));
    let mut own_programs = Vec::new();
    let mut misfiled = Vec::new();
    for &file in members.iter().filter(|file| file.is_program()) {
        match file.named_problem() {
            Some(other) if other != problem => misfiled.push((file, other)),
            _ => own_programs.push(file),
        }
    }
    let entry = entry_point::among_submitted(&own_programs, problem, pool);
    let mut needed = entry.map_or(Vec::new(), |entry| with_dependencies(entry, pool));
    misfiled.retain(|(file, _)| !needed.contains(file));
    named.extend(&misfiled);
    if own_programs.is_empty() || is_incomplete {
        return None;
    }
    members.retain(|&file| {
        let is_misfiled = misfiled.iter().any(|&(other, _)| other == file);
        let conflicts = || entry.is_some_and(|entry| conflicts_with(file, entry));
        needed.contains(&file) || (!is_misfiled && !conflicts())
    });
    needed.retain(|file| !members.contains(file));
    members.extend(needed);
    Some(Candidate {
        problem,
        files: members,
        entry,
        folder_depth: Some(depth),
    })
}

/// Whether `file` is another whole program, which cannot be built with the one starting at `entry`.
fn conflicts_with(file: FileRef, entry: FileRef) -> bool {
    file.is_executable()
        || (file.is_source() && file.stem() == entry.stem())
        || (file.is_compiled_together() && file.has_entry_point())
}

/// The entry points, among files that name no problem, of programs that count for `problem`.
/// A student's only program counts whatever its name, and so does the only one of a later attempt.
fn unnamed_entry_points<'a>(
    problem: usize,
    mut unnamed: Vec<FileRef<'a>>,
    found: &[Candidate<'a>],
    pool: &[FileRef<'a>],
) -> Vec<FileRef<'a>> {
    let used = found.iter().flat_map(|candidate| &candidate.files);
    let used_ids: HashSet<usize> = used.clone().map(|file| file.id).collect();
    // A file that could not be read may be the attempt that was meant.
    let lost = pool.iter().filter(|file| {
        file.has_grader_fault() || (file.is_refused() && file.named_problem() == Some(problem))
    });
    let last_named_time = used.chain(lost).map(|file| file.record.time).max();
    // A file such as `sum/ada.py` is a program for its folder's problem, whenever it was sent.
    let is_filed =
        |file: FileRef| file.filed_under.is_some() && file.role != UploadRole::MayNameProblem;
    unnamed.retain(|&file| {
        !used_ids.contains(&file.id) && (is_filed(file) || Some(file.record.time) > last_named_time)
    });
    if unnamed.iter().all(|&file| is_filed(file)) {
        return unnamed;
    }
    // The last upload stands alone, unless it only replaces a part of an earlier program.
    let last_time = unnamed.iter().map(|file| file.record.time).max();
    let is_last = |file: &FileRef| Some(file.record.time) == last_time;
    if let Some(entry) = entry_point::among_submitted(&unnamed, problem, pool)
        && with_dependencies(entry, pool).iter().any(is_last)
    {
        return vec![entry];
    }
    unnamed.retain(is_last);
    Vec::from_iter(entry_point::among_submitted(&unnamed, problem, pool))
}
