//! Chooses one program for each problem from a student's uploads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidates::{
    Candidate, MAX_CANDIDATES, MAX_PROGRAM_FILES, MAX_PROGRAM_MIB, Rank, find_candidates,
};
use super::choice_notes::ChoiceNotes;
use super::collect::collect_files;
use super::doubts::{doubts, lost_part};
use super::file::{FileRef, Pool, SubmittedFile};
use super::listing::Lister;
use super::notes::DiscoveryNotes;
use super::output_choice::choose_outputs;
use super::project_candidates::as_projects;
use super::ranking::Ranking;
use super::refusal::Fault;
use super::rules::NameRules;
use super::starts::could_start;
use super::upload::{Upload, UploadRole};
use super::work::Work;
use super::{fuzzy_match, likeliest_start};
use crate::results::MissingReason;

/// Finds the programs in one student's uploads. Every other file is listed in `notes`.
pub fn read_work(
    student: &str,
    uploads: &[Upload],
    rules: &NameRules,
    lister: &mut Lister,
    notes: &mut DiscoveryNotes,
) -> Work {
    let files = collect_files(uploads, rules, lister);
    let mut notes = ChoiceNotes::new(student, &files, rules, notes);
    let mut chooser = ProgramChooser {
        files: latest_copies(&files, &mut notes),
        unused: Vec::new(),
        rules,
        notes,
        work: Work::default(),
    };
    let mut by_problem = chooser.candidates_by_problem();
    for (problem, names) in &rules.output_only {
        let programs = by_problem.remove(problem).unwrap_or_default();
        let programs = Vec::from_iter(programs.into_iter().flat_map(|own| own.needed));
        let reason = format!(
            "{} takes the outputs for its tests, and no program",
            rules.problems[*problem]
        );
        chooser.notes.refuse(&programs, &reason);
        if let Some(outputs) =
            choose_outputs(*problem, names, &chooser.files, rules, &mut chooser.notes)
        {
            chooser.work.problems.insert(*problem);
            chooser
                .work
                .programs
                .insert(rules.problems[*problem].into(), outputs);
        }
    }
    for (problem, candidates) in by_problem {
        chooser.choose(problem, candidates);
    }
    let mut work = chooser.work;
    chooser.notes.finish(uploads, &mut work);
    work.uploads = uploads.iter().map(|own| own.item.label.clone()).collect();
    if let ([], [first, ..]) = (&files[..], uploads) {
        let path = first.item.label.clone();
        work.missing.push(MissingReason::NoFiles { path });
    }
    work
}

/// Leaves out each file that a later copy of the same name replaces.
fn latest_copies<'a>(
    all: &'a [SubmittedFile<'a>],
    notes: &mut ChoiceNotes<'a>,
) -> Vec<FileRef<'a>> {
    let mut files: Vec<FileRef> = all.iter().collect();
    files.sort_by_key(|file| (file.role == UploadRole::Sibling, Reverse(file.preference())));
    let mut latest_copies = HashMap::new();
    files.retain(|&file| {
        let key = (&file.folders, &file.name, file.pool());
        let latest: FileRef = latest_copies.entry(key).or_insert(file);
        if latest != file {
            notes.replace(file, latest);
        }
        latest == file
    });
    files.sort_by_key(|file| file.id);
    files
}

struct ProgramChooser<'a> {
    /// The student's files, without those that a later copy replaces.
    files: Vec<FileRef<'a>>,
    /// Those of `files` that are in no candidate.
    unused: Vec<FileRef<'a>>,
    rules: &'a NameRules<'a>,
    notes: ChoiceNotes<'a>,
    work: Work,
}

impl<'a> ProgramChooser<'a> {
    fn candidates_by_problem(&mut self) -> BTreeMap<usize, Vec<Candidate<'a>>> {
        let mut pools: BTreeMap<Pool, Vec<FileRef>> = BTreeMap::new();
        for &file in &self.files {
            pools.entry(file.pool()).or_default().push(file);
        }
        let mut by_problem: BTreeMap<usize, Vec<Candidate>> = BTreeMap::new();
        for (pool, files) in &pools {
            for found in find_candidates(files, pool.filed_under.or(self.rules.only_problem())) {
                by_problem.entry(found.problem).or_default().push(found);
            }
        }
        let unused = self.files_outside(&by_problem);
        for (problem, files) in fuzzy_match::matches(&unused) {
            let found = by_problem.entry(problem).or_default();
            if let ([], [only]) = (&found[..], &files[..]) {
                self.notes.warn_of_fuzzy_match(problem, &only.label);
            }
            found.extend(loosely_named(problem, files, found, &unused, &pools));
        }
        for found in by_problem.values_mut() {
            found.extend(self.earlier_copies(found, &pools));
        }
        for &problem in &self.rules.projects {
            let found = by_problem.remove(&problem).unwrap_or_default();
            for (&pool, files) in &pools {
                let mut own = found.clone();
                own.retain(|candidate| candidate.files[0].pool() == pool);
                let is_default = pool.filed_under.or(self.rules.only_problem()) == Some(problem);
                for project in as_projects(problem, &own, files, is_default) {
                    by_problem.entry(problem).or_default().push(project);
                }
            }
        }
        self.unused = self.files_outside(&by_problem);
        by_problem
    }

    fn files_outside(&self, by_problem: &BTreeMap<usize, Vec<Candidate>>) -> Vec<FileRef<'a>> {
        let inside = by_problem.values().flatten().flat_map(|found| &found.files);
        let ids: HashSet<usize> = inside.map(|file| file.id).collect();
        let files = self.files.iter().copied();
        files.filter(|file| !ids.contains(&file.id)).collect()
    }

    /// The programs that start at a copy with a lower number, where no platform says which is newer.
    fn earlier_copies(
        &self,
        found: &[Candidate<'a>],
        pools: &BTreeMap<Pool, Vec<FileRef<'a>>>,
    ) -> Vec<Candidate<'a>> {
        let mut candidates = Vec::new();
        let undated = self
            .notes
            .older_copies()
            .iter()
            .filter(|(copy, latest)| copy.record == latest.record);
        for &(copy, latest) in undated.take(MAX_CANDIDATES) {
            if let Some(program) = found.iter().find(|own| own.entry() == Some(latest)) {
                let mut pool = pools[&latest.pool()].clone();
                pool.retain(|&file| file != latest);
                let candidate = Candidate::starting_at(copy, program.problem, &pool);
                candidates.push(candidate.ranked(program.rank.next()));
            }
        }
        candidates
    }

    /// Takes the likeliest candidate for `problem` with its alternatives, and rejects the others.
    fn choose(&mut self, problem: usize, candidates: Vec<Candidate<'a>>) {
        self.work.problems.insert(problem);
        let Some(name) = self.rules.selected_name(problem) else {
            let files = candidates.iter().flat_map(|candidate| &candidate.files);
            return self.notes.mark_used(files);
        };
        let Some(mut ranking) = Ranking::of(candidates) else {
            return;
        };
        if let Some(lost) = lost_part(&ranking, &self.files) {
            self.work.fault = Fault::Grader;
            let reason = format!("{} could not be read, and may belong to it", lost.label);
            return self.refuse(&ranking.first, reason);
        }
        self.notes.report_others(&ranking, name);
        if !ranking.first.fit_within_limits() {
            let limit = format!("{MAX_PROGRAM_MIB} MiB or {MAX_PROGRAM_FILES} files");
            let reason = format!("the program is past the limit of {limit}");
            return self.refuse(&ranking.first, reason);
        }
        self.notes.report_graded(&ranking);
        let doubts = doubts(&ranking, &self.files, &self.unused);
        let program = ranking.into_program(doubts);
        self.work.programs.insert(name.into(), program);
    }

    /// Leaves the problem without a program, rather than grade this one.
    fn refuse(&mut self, program: &Candidate, reason: String) {
        self.notes.reject(&program.files, &reason);
        let path = program.label().into();
        let missing = MissingReason::UnusableFile { path, reason };
        self.work.missing.push(missing);
    }
}

/// The programs of `files`, whose names hold that of `problem` and more. Where a program among
/// `named` is no older, such a file goes second, and counts only if it could start.
fn loosely_named<'a>(
    problem: usize,
    mut files: Vec<FileRef<'a>>,
    named: &[Candidate<'a>],
    unused: &[FileRef<'a>],
    pools: &BTreeMap<Pool, Vec<FileRef<'a>>>,
) -> Vec<Candidate<'a>> {
    let with_code = named.iter().filter(|own| !own.is_blank());
    let named_attempt = with_code.map(|own| own.record().attempt()).max();
    let is_outranked = |file: FileRef| named_attempt >= Some(file.record.attempt());
    files.retain(|file| !is_outranked(file) || could_start(file));
    let to_candidate = |file: FileRef<'a>| {
        let pool = &pools[&file.pool()];
        let mut drivers = unused.to_vec();
        drivers.retain(|other| other.is_program() && other.pool() == file.pool());
        let entry = likeliest_start::of_program_with(file, &drivers, pool);
        let rank = if is_outranked(file) {
            Rank::SECOND
        } else {
            Rank::FIRST
        };
        Candidate::starting_at(entry, problem, pool).ranked(rank)
    };
    files
        .into_iter()
        .take(MAX_CANDIDATES)
        .map(to_candidate)
        .collect()
}
