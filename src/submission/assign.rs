//! Chooses one program for each problem from a student's uploads, and warns where there was a
//! choice.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidates::{Candidate, find_candidates};
use super::collect::collect_files;
use super::file::{FileKind, FileRef, SubmittedFile};
use super::listing::Lister;
use super::notes::DiscoveryNotes;
use super::rules::NameRules;
use super::ungraded::report_ungraded;
use super::upload::{Upload, UploadRole};
use super::work::{ChosenProgram, Work};
use super::{entry_point, fuzzy_match};
use crate::model::MIB;
use crate::results::MissingReason;
use crate::text::abbreviated_list;

/// Maximum number of files in one program.
const MAX_PROGRAM_FILES: usize = 2_000;
/// Maximum total size of one program's files, in MiB.
const MAX_PROGRAM_MIB: u64 = 64;

/// Finds the programs in one student's uploads. Every other file is listed in `notes`.
pub fn read_work(
    student: &str,
    uploads: &[Upload],
    rules: &NameRules,
    lister: &mut Lister,
    notes: &mut DiscoveryNotes,
) -> Work {
    let files = collect_files(uploads, rules, lister, notes);
    let mut assignment = Assignment {
        student,
        files: &files,
        rules,
        notes,
        work: Work::default(),
        rejected: HashMap::new(),
        used: HashSet::new(),
    };
    assignment.reject_older_copies();
    for (problem, candidates) in assignment.candidates_by_problem() {
        assignment.choose(problem, candidates);
    }
    let mut work = assignment.finish();
    if let ([], [first, ..]) = (&files[..], uploads) {
        let path = first.item.label.clone();
        work.missing.push(MissingReason::NoFiles { path });
    }
    work
}

/// The assignment of one student's files to problems, while it is being made.
struct Assignment<'a> {
    student: &'a str,
    files: &'a [SubmittedFile<'a>],
    rules: &'a NameRules<'a>,
    notes: &'a mut DiscoveryNotes,
    work: Work,
    /// The reason for which a file was considered but not graded, by its id.
    rejected: HashMap<usize, String>,
    /// The ids of the files that are graded, or that belong to a problem that is not selected.
    used: HashSet<usize>,
}

impl<'a> Assignment<'a> {
    /// Rejects each file that a later copy of the same name replaces.
    fn reject_older_copies(&mut self) {
        let mut files: Vec<FileRef> = self.files.iter().collect();
        files.sort_by_key(|file| (file.role == UploadRole::Sibling, Reverse(file.preference())));
        let mut latest_copies = HashMap::new();
        for file in files {
            let key = (&file.folders, &file.name, file.filed_under);
            let latest: FileRef = latest_copies.entry(key).or_insert(file);
            if latest == file {
                continue;
            }
            if file.is_program() && file.path != latest.path && file.is_reported() {
                self.warn_of_several(&file.name, &latest.label, &[&file.label]);
            }
            let reason = format!("{} counts instead", latest.label);
            self.rejected.insert(file.id, reason);
        }
    }

    fn candidates_by_problem(&mut self) -> BTreeMap<usize, Vec<Candidate<'a>>> {
        // Files that were filed under different problems are never parts of one program.
        let mut pools: BTreeMap<Option<usize>, Vec<FileRef>> = BTreeMap::new();
        for file in self.files {
            if !self.rejected.contains_key(&file.id) {
                pools.entry(file.filed_under).or_default().push(file);
            }
        }
        let mut by_problem: BTreeMap<usize, Vec<Candidate>> = BTreeMap::new();
        let mut in_candidates = HashSet::new();
        for (filed_under, pool) in &pools {
            for found in find_candidates(pool, filed_under.or(self.rules.only_problem())) {
                in_candidates.extend(found.files.iter().map(|file| file.id));
                by_problem.entry(found.problem).or_default().push(found);
            }
        }
        let mut unused: Vec<FileRef> = pools.values().flatten().copied().collect();
        unused.retain(|file| !in_candidates.contains(&file.id));
        for (problem, file) in fuzzy_match::unique_matches(&unused, self.files) {
            by_problem.entry(problem).or_insert_with(|| {
                self.warn_of_fuzzy_match(problem, &file.label);
                let pool = &pools[&file.filed_under];
                let mut drivers = unused.clone();
                drivers.retain(|other| other.is_program() && other.filed_under == file.filed_under);
                let entry = entry_point::of_program_with(file, &drivers, pool);
                vec![Candidate::starting_at(entry, problem, pool)]
            });
        }
        by_problem
    }

    /// Grades the preferred candidate for `problem`, and rejects the files of the others.
    fn choose(&mut self, problem: usize, mut candidates: Vec<Candidate<'a>>) {
        self.work.problems.insert(problem);
        let Some(name) = self.rules.selected_name(problem) else {
            let files = candidates.iter().flat_map(|candidate| &candidate.files);
            return self.used.extend(files.map(|file| file.id));
        };
        candidates.sort_by_key(|found| found.entry.unwrap_or(found.files[0]).preference());
        let Some(mut chosen) = candidates.pop() else {
            return;
        };
        let label = chosen.label();
        let mut others = Vec::from_iter(candidates.into_iter().flat_map(|other| other.files));
        others.extend(other_versions(&chosen, self.files));
        others.retain(|file| !chosen.files.contains(file));
        if let Some(other) = others.first() {
            self.warn_of_several(name, label, &[&other.label]);
        }
        self.reject(&others, &format!("{label} is graded for {name} instead"));
        // Data files are given up before the program is.
        if is_too_large(&chosen) {
            let is_data = |file: FileRef| matches!(file.kind, FileKind::Other);
            chosen.files.retain(|&file| !is_data(file));
        }
        if is_too_large(&chosen) {
            return self.reject_as_too_large(&chosen, label);
        }
        self.used.extend(chosen.files.iter().map(|file| file.id));
        let record = chosen.files.iter().map(|file| file.record).max();
        let program = ChosenProgram {
            alternatives: Default::default(),
            source: chosen.to_source(label),
            record: record.unwrap_or_default(),
        };
        self.work.programs.insert(name.into(), program);
    }

    fn reject(&mut self, files: &[FileRef], reason: &str) {
        for file in files {
            self.rejected.insert(file.id, reason.into());
        }
    }

    fn reject_as_too_large(&mut self, program: &Candidate, label: &str) {
        let limit = format!("{MAX_PROGRAM_MIB} MiB or {MAX_PROGRAM_FILES} files");
        let reason = format!("the program is past the limit of {limit}");
        self.reject(&program.files, &reason);
        let path = label.into();
        let missing = MissingReason::UnusableFile { path, reason };
        self.work.missing.push(missing);
    }

    /// Accounts for the files that are not graded.
    fn finish(mut self) -> Work {
        let mut ungraded: Vec<FileRef> = self.files.iter().collect();
        ungraded.retain(|file| !self.used.contains(&file.id));
        self.warn_of_near_misses(&ungraded);
        report_ungraded(ungraded, &self.rejected, &mut self.work, self.notes);
        self.work
    }

    /// Warns once for each problem whose name appears in the name of a source that is not graded.
    fn warn_of_near_misses(&mut self, ungraded: &[FileRef<'a>]) {
        let mut by_problem: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for file in ungraded {
            if self.rejected.contains_key(&file.id) {
                continue;
            }
            let problems = fuzzy_match::possible_problems(file).into_iter();
            for name in problems.filter_map(|problem| self.rules.selected_name(problem)) {
                by_problem.entry(name).or_default().push(&file.label);
            }
        }
        for (name, labels) in by_problem {
            if let Some(graded) = self.work.programs.get(name) {
                self.warn_of_several(name, &graded.source.label.clone(), &labels);
            } else {
                let list = abbreviated_list(&labels, 3);
                let text = format!("has nothing graded for {name}, but handed in {list}");
                self.warn(&labels, &text);
            }
        }
    }

    fn warn_of_fuzzy_match(&mut self, problem: usize, label: &str) {
        if let Some(name) = self.rules.selected_name(problem) {
            let text = format!("has no file named {name}, so {label} is graded for it");
            self.warn(&[label], &text);
        }
    }

    fn warn_of_several(&mut self, subject: &str, graded: &str, others: &[&str]) {
        let list = abbreviated_list(others, 3);
        let text = format!("has several files for {subject}: {graded} is graded, not {list}");
        self.warn(&[&[graded], others].concat(), &text);
    }

    /// `text` continues a sentence that starts with the student's name.
    fn warn(&mut self, paths: &[&str], text: &str) {
        let message = format!("{} {text}", self.student);
        self.notes.warn_about(Some(self.student), paths, message);
    }
}

/// The sources in a program's folder that differ from its entry point only in their extension.
fn other_versions<'a>(program: &Candidate, files: &'a [SubmittedFile<'a>]) -> Vec<FileRef<'a>> {
    let (Some(depth), Some(entry)) = (program.folder_depth, program.entry) else {
        return Vec::new();
    };
    let folder = &program.files[0].folders[..depth];
    let sources = files.iter().filter(|file| file.is_source());
    sources
        .filter(|file| file.folders.starts_with(folder))
        .filter(|file| file.stem() == entry.stem() && file.name != entry.name)
        .collect()
}

fn is_too_large(program: &Candidate) -> bool {
    let bytes: u64 = program.files.iter().map(|file| file.size).sum();
    program.files.len() > MAX_PROGRAM_FILES || bytes > MAX_PROGRAM_MIB * MIB
}
