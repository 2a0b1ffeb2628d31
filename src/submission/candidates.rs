//! Groups a student's files into candidate programs, each with the problem that it is for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::data_files::DataFiles;
use super::dependencies::with_dependencies;
use super::file::{FileKind, FileRef};
use super::file_name::is_main;
use super::narrow::narrow;
use super::starts::{could_start, possible_starts};
use super::upload::{UploadRecord, UploadRole};
use super::{likeliest_start, project};
use crate::language::EXECUTABLE;
use crate::model::{Data, FolderName, MIB, Source, SourceFile};

/// Maximum number of folders, and of single files, that become candidates for one problem.
pub const MAX_CANDIDATES: usize = 10;
/// Maximum number of files in one program.
pub const MAX_PROGRAM_FILES: usize = 2_000;
/// Maximum total size of one program's files, in MiB.
pub const MAX_PROGRAM_MIB: u64 = 64;

/// A program that could be graded for a problem.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub problem: usize,
    /// There is always at least one file.
    pub files: Vec<FileRef<'a>>,
    /// The entry point, followed by the files that it is seen to depend on. It is empty for a
    /// folder in which no file could start. `resolve` then decides, or says why not.
    pub needed: Vec<FileRef<'a>>,
    pub data: DataFiles<'a>,
    /// If the program is a folder, how many of the first file's folders lead to it.
    pub folder_depth: Option<usize>,
    pub rank: Rank,
    /// Its files are all that is in its folder, what a build left there included.
    pub is_project: bool,
}

/// A program's place in the order that names and conventions give. A lower one is likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(usize);

impl Rank {
    /// Names or conventions point to this program.
    pub const FIRST: Self = Self(0);
    /// They point to another program, but this one may have been meant.
    pub const SECOND: Self = Self(1);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Every rank, from the first.
    fn all() -> impl Iterator<Item = Self> {
        (0..).map(Self)
    }
}

impl<'a> Candidate<'a> {
    pub fn starting_at(entry: FileRef<'a>, problem: usize, pool: &[FileRef<'a>]) -> Self {
        let needed = with_dependencies(entry, pool);
        Self::new(needed.clone(), needed, None, problem, pool)
    }

    /// Completes `files` with those that are `needed`, the rest of the project, and the data.
    fn new(
        mut files: Vec<FileRef<'a>>,
        needed: Vec<FileRef<'a>>,
        folder_depth: Option<usize>,
        problem: usize,
        pool: &[FileRef<'a>],
    ) -> Self {
        let mut root_depth = folder_depth.unwrap_or(usize::MAX);
        if let Some(&entry) = needed.first() {
            let mut ids: HashSet<usize> = files.iter().map(|file| file.id).collect();
            let more = needed.iter().copied().chain(project::members(entry, pool));
            files.extend(more.filter(|file| ids.insert(file.id)));
            root_depth = root_depth.min(project::root_depth(entry, pool));
        }
        let code_depth = common_depth(&files);
        let data = DataFiles::find(
            &files,
            pool,
            problem,
            code_depth,
            root_depth.min(code_depth),
        );
        Self {
            problem,
            files,
            needed,
            data,
            folder_depth,
            rank: Rank::FIRST,
            is_project: false,
        }
    }

    pub fn ranked(self, rank: Rank) -> Self {
        Self { rank, ..self }
    }

    pub fn entry(&self) -> Option<FileRef<'a>> {
        self.needed.first().copied()
    }

    /// Whether its entry point has no code.
    pub fn is_blank(&self) -> bool {
        self.entry().is_some_and(|entry| entry.is_blank())
    }

    /// Whether its folder or its entry point has the problem's own name.
    pub fn is_named_after_problem(&self) -> bool {
        self.entry().unwrap_or(self.files[0]).problem() == Some(self.problem)
    }

    /// The record of the latest of its files.
    pub fn record(&self) -> UploadRecord {
        let records = self.files.iter().map(|file| file.record);
        records.max().unwrap_or_default()
    }

    /// The label of the program's folder, or else of its entry point.
    pub fn label(&self) -> &'a str {
        let first = self.files[0];
        let Some(depth) = self.folder_depth else {
            return &first.label;
        };
        // A project that is the student's only file has no folder of its own.
        if self.is_project && self.files.len() == 1 {
            return &first.label;
        }
        let levels_below = first.folders.len() + 1 - depth;
        let parts = first.label.rsplitn(levels_below + 1, '/');
        parts.last().unwrap_or_default()
    }

    /// The label of the entry point, which tells apart the programs of one folder.
    pub fn entry_label(&self) -> &'a str {
        self.entry().map_or(self.label(), |entry| &entry.label)
    }

    /// Gives up the files that are not code if the program is too large. Returns whether it fits.
    pub fn fit_within_limits(&mut self) -> bool {
        let fits = |files: &[FileRef]| {
            let bytes: u64 = files.iter().map(|file| file.size).sum();
            files.len() <= MAX_PROGRAM_FILES && bytes <= MAX_PROGRAM_MIB * MIB
        };
        if self.is_project && !fits(&self.files) {
            self.retain(|file| file.path.is_dir() || !file.is_build_output());
        }
        if !fits(&self.files) {
            self.retain(|file| {
                !matches!(file.kind, FileKind::Other) || project::marks_project_root(file)
            });
        }
        fits(&self.files)
    }

    /// Keeps the files that are wanted, unless none is.
    fn retain(&mut self, is_wanted: impl Fn(FileRef) -> bool) {
        narrow(&mut self.files, is_wanted);
    }

    /// A Makefile may expect the folders in which its student's build left files, so those are kept.
    fn to_project(&self, label: &str, depth: usize) -> Source {
        let mut source = Source::new(label, Vec::new());
        for file in &self.files {
            let name = file.relative_path(depth);
            if file.path.is_dir() {
                source.folders.push(FolderName(name));
            } else if file.is_build_output() {
                source
                    .folders
                    .extend(name.parent().map(|own| FolderName(own.into())));
            } else {
                let data = Data::file(&file.path);
                source.files.push(SourceFile { name, data });
            }
        }
        source.folders.dedup();
        source.entry = self.entry().map(|entry| entry.relative_path(depth));
        source
    }

    /// The files are named relative to the deepest folder that holds them all.
    pub fn to_source(&self, label: &str) -> Source {
        if let (true, Some(depth)) = (self.is_project, self.folder_depth) {
            return self.to_project(label, depth);
        }
        let depth = common_depth(&[&self.files[..], &self.data.files].concat());
        let files = self.files.iter().map(|&file| SourceFile {
            name: file.relative_path(depth),
            data: Data::file(&file.path),
        });
        let mut source = Source::new(label, files.collect());
        source.entry = self.entry().map(|entry| entry.relative_path(depth));
        source.data_files = self.data.to_source_files(depth, source.entry.as_deref());
        let documents = self.data.documents.iter().map(|&file| SourceFile {
            name: file.relative_path(depth.min(file.folders.len())),
            data: Data::file(&file.path),
        });
        source.documents = documents.collect();
        if self.entry().is_some_and(|entry| entry.is_executable()) {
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
        let entry = likeliest_start::of_program_with(file, &unnamed, pool);
        candidates.push(Candidate::starting_at(entry, problem, pool));
    }
    if let Some(problem) = default_problem {
        for (rank, entry) in unnamed_entry_points(problem, unnamed.clone(), &candidates, pool) {
            candidates.push(Candidate::starting_at(entry, problem, pool).ranked(rank));
        }
    }
    candidates.extend(other_main_programs(
        &unnamed,
        &candidates,
        default_problem,
        pool,
    ));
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

/// Makes a program of a folder that is named after `problem`, for each file at which it may start.
/// A program in it that is named after another problem, and that the folder's own program does not
/// need, is moved to `named`.
fn from_folder<'a>(
    depth: usize,
    problem: usize,
    mut members: Vec<FileRef<'a>>,
    pool: &[FileRef<'a>],
    named: &mut Vec<(FileRef<'a>, usize)>,
) -> Vec<Candidate<'a>> {
    members.retain(|file| !matches!(file.kind, FileKind::Artifact | FileKind::Refused(_)));
    let mut own_programs = Vec::new();
    let mut misfiled = Vec::new();
    for &file in members.iter().filter(|file| file.is_program()) {
        match file.named_problem() {
            Some(other) if other != problem => misfiled.push((file, other)),
            _ => own_programs.push(file),
        }
    }
    let starts = possible_starts(&own_programs, problem, pool).into_iter();
    let mut programs: Vec<_> = starts.map(|entry| with_dependencies(entry, pool)).collect();
    if programs.is_empty() {
        programs.push(Vec::new());
    }
    misfiled.retain(|(file, _)| !programs[0].contains(file));
    named.extend(&misfiled);
    if own_programs.is_empty() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for (rank, needed) in Rank::all().zip(&programs) {
        let mut files = members.clone();
        files.retain(|&file| {
            let is_misfiled = misfiled.iter().any(|&(other, _)| other == file);
            let conflicts = || {
                needed
                    .first()
                    .is_some_and(|entry| conflicts_with(file, entry))
            };
            needed.contains(&file) || (!is_misfiled && !conflicts())
        });
        let candidate = Candidate::new(files, needed.clone(), Some(depth), problem, pool);
        candidates.push(candidate.ranked(rank));
    }
    candidates
}

/// The `main` programs among `unnamed` that may be meant in place of those that were `found`. One
/// counts if it uses a folder that cannot start by itself, or if it can only be for one problem.
fn other_main_programs<'a>(
    unnamed: &[FileRef<'a>],
    found: &[Candidate<'a>],
    default_problem: Option<usize>,
    pool: &[FileRef<'a>],
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    let mains = unnamed
        .iter()
        .filter(|file| is_main(file.stem()) && could_start(file));
    for &main in mains.take(MAX_CANDIDATES) {
        if found.iter().any(|other| other.needed.contains(&main)) {
            continue;
        }
        let needed = with_dependencies(main, pool);
        let is_used = |other: &&Candidate<'a>| {
            other
                .entry()
                .is_some_and(|entry| needed.contains(&entry) && !could_start(entry))
        };
        let used = found.iter().find(is_used).map(|other| other.problem);
        let is_rival = |problem: &usize| found.iter().any(|other| other.problem == *problem);
        if let Some(problem) = used.or(default_problem.filter(is_rival)) {
            // Within a project, a folder that `main` uses is only a package of it.
            let has_package = used.is_some() && !project::members(main, pool).is_empty();
            let candidate = Candidate::starting_at(main, problem, pool);
            let rank = if has_package {
                Rank::FIRST
            } else {
                Rank::SECOND
            };
            candidates.push(candidate.ranked(rank));
        }
    }
    candidates
}

/// The number of leading folders that all `files` share.
fn common_depth(files: &[FileRef]) -> usize {
    let depths = files.iter().map(|file| file.shared_depth(files[0]));
    depths.min().unwrap_or(0)
}

/// Whether `file` is another whole program, which cannot be built with the one starting at `entry`.
fn conflicts_with(file: FileRef, entry: FileRef) -> bool {
    file.is_executable()
        || (file.is_source() && file.stem() == entry.stem())
        || (file.is_compiled_together() && file.has_entry_point())
}

/// The ranks and entry points, among files that name no problem, of programs that count for
/// `problem`. They count if the student has no program of that name, or sent them in a later attempt.
fn unnamed_entry_points<'a>(
    problem: usize,
    mut unnamed: Vec<FileRef<'a>>,
    found: &[Candidate<'a>],
    pool: &[FileRef<'a>],
) -> Vec<(Rank, FileRef<'a>)> {
    if unnamed.is_empty() {
        return Vec::new();
    }
    let used = found
        .iter()
        .filter(|candidate| !candidate.is_blank())
        .flat_map(|candidate| &candidate.files);
    let used_ids: HashSet<usize> = used.clone().map(|file| file.id).collect();
    let last_named_time = used.map(|file| file.record.time).max();
    // A file such as `sum/ada.py` is a program for its folder's problem, whenever it was sent.
    let is_filed =
        |file: FileRef| file.filed_under.is_some() && file.role != UploadRole::MayNameProblem;
    unnamed.retain(|&file| {
        !used_ids.contains(&file.id) && (is_filed(file) || Some(file.record.time) > last_named_time)
    });
    if unnamed.iter().all(|&file| is_filed(file)) {
        return unnamed
            .into_iter()
            .map(|file| (Rank::FIRST, file))
            .collect();
    }
    // The last upload stands alone, unless it only replaces a part of an earlier program.
    let last_time = unnamed.iter().map(|file| file.record.time).max();
    let is_last = |file: &FileRef| Some(file.record.time) == last_time;
    let mut starts = possible_starts(&unnamed, problem, pool);
    let is_current = |entry: &FileRef<'a>| with_dependencies(entry, pool).iter().any(is_last);
    if !starts.first().is_some_and(is_current) {
        unnamed.retain(is_last);
        starts = possible_starts(&unnamed, problem, pool);
    }
    Rank::all().zip(starts).collect()
}
