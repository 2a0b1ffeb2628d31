//! Tells the teacher which of a student's files are not graded, and warns where there was a choice.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::candidates::Candidate;
use super::data_files::{MAX_DATA_FILES, MAX_DATA_MIB};
use super::file::{FileRef, SubmittedFile};
use super::fuzzy_match;
use super::notes::DiscoveryNotes;
use super::ranking::Ranking;
use super::rules::NameRules;
use super::ungraded::report_ungraded;
use super::upload::Upload;
use super::work::Work;
use crate::results::MissingReason;
use crate::text::abbreviated_list;

/// What has become of each of one student's files, while their programs are being chosen.
pub struct ChoiceNotes<'a> {
    student: &'a str,
    files: &'a [SubmittedFile<'a>],
    rules: &'a NameRules<'a>,
    notes: &'a mut DiscoveryNotes,
    /// The reason for which a file was considered but not graded, by its id.
    rejected: HashMap<usize, String>,
    refusals: Vec<MissingReason>,
    /// The ids of the files that are graded, or that belong to a problem that is not selected.
    used: HashSet<usize>,
    /// Each program that a later copy replaces, with that copy.
    older_copies: Vec<(FileRef<'a>, FileRef<'a>)>,
}

impl<'a> ChoiceNotes<'a> {
    pub fn new(
        student: &'a str,
        files: &'a [SubmittedFile<'a>],
        rules: &'a NameRules<'a>,
        notes: &'a mut DiscoveryNotes,
    ) -> Self {
        Self {
            student,
            files,
            rules,
            notes,
            rejected: HashMap::new(),
            refusals: Vec::new(),
            used: HashSet::new(),
            older_copies: Vec::new(),
        }
    }

    /// Records that `latest` is a later copy of `file`.
    pub fn replace(&mut self, file: FileRef<'a>, latest: FileRef<'a>) {
        if file.is_program() && file.path != latest.path && file.is_reported() {
            self.older_copies.push((file, latest));
        }
        self.reject(&[file], &format!("{} counts instead", latest.label));
    }

    pub fn older_copies(&self) -> &[(FileRef<'a>, FileRef<'a>)] {
        &self.older_copies
    }

    pub fn mark_used<'f>(&mut self, files: impl Iterator<Item = &'f FileRef<'a>>)
    where
        'a: 'f,
    {
        self.used.extend(files.map(|file| file.id));
    }

    /// Records the files that are graded, and warns of data that is left out.
    pub fn report_graded(&mut self, ranking: &Ranking<'a>) {
        self.mark_used(ranking.first.files.iter());
        self.mark_used(ranking.contenders().flat_map(|own| &own.data.named));
        for file in &ranking.first.data.too_large {
            let limit = format!("{MAX_DATA_MIB} MiB or {MAX_DATA_FILES} files");
            let text = format!(
                "has data past the limit of {limit}, so {} is left out",
                file.label
            );
            self.warn(&[&file.label], &text);
        }
    }

    /// Says why the programs other than the first may not be graded for the problem `name`.
    pub fn report_others(&mut self, ranking: &Ranking<'a>, name: &str) {
        let (first, label) = (&ranking.first, ranking.first.label());
        let files_of = |candidates: &[Candidate<'a>]| {
            let files = candidates.iter().flat_map(|other| &other.files).copied();
            Vec::from_iter(files.filter(|file| !first.files.contains(file)))
        };
        let tried = files_of(&ranking.alternatives);
        let mut dropped = files_of(&ranking.dropped);
        dropped.extend(other_versions(first, self.files));
        dropped.retain(|file| !first.files.contains(file) && !tried.contains(file));
        let is_news =
            |file: &&FileRef| file.resent_upload.is_none() && !self.rejected.contains_key(&file.id);
        if let Some(other) = dropped.iter().find(is_news) {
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

    pub fn reject(&mut self, files: &[FileRef], reason: &str) {
        for file in files {
            self.rejected.insert(file.id, reason.into());
        }
    }

    /// As [`Self::reject`], and the reason also explains a missing result.
    pub fn refuse(&mut self, files: &[FileRef], reason: &str) {
        self.reject(files, reason);
        let missing = |file: &FileRef| MissingReason::UnusableFile {
            path: file.label.clone(),
            reason: reason.into(),
        };
        self.refusals.extend(files.first().map(missing));
    }

    /// Accounts for the files that are not graded.
    pub fn finish(mut self, uploads: &[Upload], work: &mut Work) {
        for (copy, latest) in std::mem::take(&mut self.older_copies) {
            self.warn_of_several(&copy.name, &latest.label, &[&copy.label]);
        }
        work.missing.append(&mut self.refusals);
        let mut ungraded: Vec<FileRef> = self.files.iter().collect();
        ungraded.retain(|file| !self.used.contains(&file.id));
        // Files of an earlier attempt may still explain why a problem has no program.
        let is_graded = |name| work.programs.contains_key(name);
        let mut selected = (0..).map_while(|problem| self.rules.selected_name(problem));
        if selected.all(is_graded) {
            self.summarize_earlier_attempts(&mut ungraded, uploads);
        }
        self.warn_of_near_misses(&ungraded, work);
        report_ungraded(ungraded, &self.rejected, work, self.notes);
    }

    /// Lists each resent upload of which nothing is graded in one line, in place of its files.
    fn summarize_earlier_attempts(&mut self, ungraded: &mut Vec<FileRef>, uploads: &[Upload]) {
        let mut replaced = BTreeSet::from_iter(ungraded.iter().map(|file| file.resent_upload));
        replaced.remove(&None);
        for &id in &self.used {
            replaced.remove(&self.files[id].resent_upload);
        }
        ungraded.retain(|file| !replaced.contains(&file.resent_upload));
        for index in replaced.into_iter().flatten() {
            let reason = "an earlier attempt; a later one counts";
            self.notes.mark_ungraded(&uploads[index].item.label, reason);
        }
    }

    /// Warns once for each problem whose name appears in the name of a source that is not graded.
    fn warn_of_near_misses(&mut self, ungraded: &[FileRef<'a>], work: &Work) {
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
            if let Some(graded) = work.programs.get(name) {
                self.warn_of_several(name, &graded.source.label, &labels);
            } else {
                let list = abbreviated_list(&labels, 3);
                let text = format!("has nothing graded for {name}, but handed in {list}");
                self.warn(&labels, &text);
            }
        }
    }

    pub fn warn_of_fuzzy_match(&mut self, problem: usize, label: &str) {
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
