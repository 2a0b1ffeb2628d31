//! Chooses one program for each problem from a student's uploads, and warns where there was a
//! choice.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidates::{
    Candidate, MAX_CANDIDATES, MAX_PROGRAM_FILES, MAX_PROGRAM_MIB, find_candidates,
};
use super::collect::collect_files;
use super::data_files::{MAX_DATA_FILES, MAX_DATA_MIB};
use super::file::{FileRef, SubmittedFile};
use super::listing::Lister;
use super::notes::DiscoveryNotes;
use super::ranking::Ranking;
use super::rules::NameRules;
use super::starts::could_start;
use super::ungraded::report_ungraded;
use super::upload::{Upload, UploadRole};
use super::work::Work;
use super::{fuzzy_match, likeliest_start};
use crate::results::MissingReason;
use crate::text::abbreviated_list;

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
        older_copies: Vec::new(),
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
    /// Each program that a later copy replaces, with that copy.
    older_copies: Vec<(FileRef<'a>, FileRef<'a>)>,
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
                self.older_copies.push((file, latest));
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
        for (problem, mut files) in fuzzy_match::matches(&unused, self.files) {
            let found = by_problem.entry(problem).or_default();
            let has_named_program = !found.is_empty();
            if has_named_program {
                files.retain(|file| could_start(file));
            } else if let [only] = files[..] {
                self.warn_of_fuzzy_match(problem, &only.label);
            }
            for file in files.into_iter().take(MAX_CANDIDATES) {
                let pool = &pools[&file.filed_under];
                let mut drivers = unused.clone();
                drivers.retain(|other| other.is_program() && other.filed_under == file.filed_under);
                let entry = likeliest_start::of_program_with(file, &drivers, pool);
                let candidate = Candidate::starting_at(entry, problem, pool);
                found.push(candidate.ranked(has_named_program.into()));
            }
        }
        for found in by_problem.values_mut() {
            found.extend(self.earlier_copies(found, &pools));
        }
        by_problem
    }

    /// The programs that start at a copy with a lower number, where no platform says which is newer.
    fn earlier_copies(
        &self,
        found: &[Candidate<'a>],
        pools: &BTreeMap<Option<usize>, Vec<FileRef<'a>>>,
    ) -> Vec<Candidate<'a>> {
        let mut candidates = Vec::new();
        let undated = self
            .older_copies
            .iter()
            .filter(|(copy, latest)| copy.record == latest.record);
        for &(copy, latest) in undated.take(MAX_CANDIDATES) {
            if let Some(program) = found.iter().find(|own| own.entry() == Some(latest)) {
                let mut pool = pools[&latest.filed_under].clone();
                pool.retain(|&file| file != latest);
                let candidate = Candidate::starting_at(copy, program.problem, &pool);
                candidates.push(candidate.ranked(program.rank + 1));
            }
        }
        candidates
    }

    /// Takes the likeliest candidate for `problem` with its alternatives, and rejects the others.
    fn choose(&mut self, problem: usize, candidates: Vec<Candidate<'a>>) {
        self.work.problems.insert(problem);
        let Some(name) = self.rules.selected_name(problem) else {
            let files = candidates.iter().flat_map(|candidate| &candidate.files);
            return self.used.extend(files.map(|file| file.id));
        };
        let Some(mut ranking) = Ranking::of(candidates) else {
            return;
        };
        let label = ranking.first.label();
        self.report_others(&ranking, name);
        if !ranking.first.fit_within_limits() {
            return self.reject_as_too_large(&ranking.first, label);
        }
        let first = &ranking.first;
        let other_data = ranking.alternatives.iter().flat_map(|own| &own.data.named);
        let used = first
            .files
            .iter()
            .chain(&first.data.named)
            .chain(other_data);
        self.used.extend(used.map(|file| file.id));
        for file in &first.data.too_large {
            let limit = format!("{MAX_DATA_MIB} MiB or {MAX_DATA_FILES} files");
            let text = format!(
                "has data past the limit of {limit}, so {} is left out",
                file.label
            );
            self.warn(&[&file.label], &text);
        }
        self.work
            .programs
            .insert(name.into(), ranking.into_program());
    }

    /// Says why the programs other than the first may not be graded for the problem `name`.
    fn report_others(&mut self, ranking: &Ranking<'a>, name: &str) {
        let (first, label) = (&ranking.first, ranking.first.label());
        let files_of = |candidates: &[Candidate<'a>]| {
            let files = candidates.iter().flat_map(|other| &other.files).copied();
            Vec::from_iter(files.filter(|file| !first.files.contains(file)))
        };
        let tried = files_of(&ranking.alternatives);
        let mut dropped = files_of(&ranking.dropped);
        dropped.extend(other_versions(first, self.files));
        dropped.retain(|file| !first.files.contains(file) && !tried.contains(file));
        if let Some(other) = dropped
            .iter()
            .find(|file| !self.rejected.contains_key(&file.id))
        {
            self.warn_of_several(name, label, &[&other.label]);
        }
        self.reject(&dropped, &format!("{label} is graded for {name} instead"));
        if ranking.alternatives.is_empty() {
            return;
        }
        let reason = format!("graded for {name} only if it does better on the tests than {label}");
        self.reject(&tried, &reason);
        self.older_copies.retain(|(copy, _)| !tried.contains(copy));
        let others = Vec::from_iter(ranking.alternatives.iter().map(Candidate::entry_label));
        let list = abbreviated_list(&others, 3);
        let text = format!(
            "has several files for {name}: {label} is graded unless {list} does better on the tests"
        );
        self.warn(&[&[label], &others[..]].concat(), &text);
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
        for (copy, latest) in std::mem::take(&mut self.older_copies) {
            self.warn_of_several(&copy.name, &latest.label, &[&copy.label]);
        }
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
    let (Some(depth), Some(entry)) = (program.folder_depth, program.entry()) else {
        return Vec::new();
    };
    let folder = &program.files[0].folders[..depth];
    let sources = files.iter().filter(|file| file.is_source());
    sources
        .filter(|file| file.folders.starts_with(folder))
        .filter(|file| file.stem() == entry.stem() && file.name != entry.name)
        .collect()
}
