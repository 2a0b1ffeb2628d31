//! Gives a reason for each of a student's files that is not graded.

use std::collections::HashMap;

use super::file::{FileKind, FileRef};
use super::file_name::{ARTIFACT_REASON, UNREAD_ARCHIVE_EXTENSIONS, split_extension};
use super::notes::DiscoveryNotes;
use super::refusal::Fault;
use super::work::Work;
use crate::results::MissingReason;
use crate::text::is_one_of;

/// Maximum number of ungraded files that are listed for one student.
const MAX_LISTED_FILES: usize = 200;
/// From this many, build artifacts are counted and not listed.
const MIN_SUMMARIZED_ARTIFACTS: usize = 3;
/// Maximum number of reasons that are given for a missing result.
const MAX_MISSING_REASONS: usize = 3;

/// Lists `files` in `notes`, and adds to `work` those that may explain a missing result.
/// `rejected` holds the reasons that are known already, by file id.
pub fn report_ungraded(
    mut files: Vec<FileRef>,
    rejected: &HashMap<usize, String>,
    work: &mut Work,
    notes: &mut DiscoveryNotes,
) {
    files.retain(|file| file.is_reported());
    summarize_artifacts(&mut files, work, notes);
    // The files that best explain a missing result come first.
    files.sort_by_key(|file| {
        (
            !file.has_grader_fault(),
            !file.is_refused(),
            !file.is_program(),
        )
    });
    let unnamed = files.iter().filter(|file| names_no_problem(file));
    let unnamed_count = unnamed
        .filter(|file| !rejected.contains_key(&file.id))
        .count();
    let is_ambiguous = unnamed_count > 1 && work.problems.is_empty();
    for file in files.iter().take(MAX_LISTED_FILES) {
        if file.has_grader_fault() {
            work.fault = Fault::Grader;
        }
        if let Some(reason) = rejected.get(&file.id) {
            notes.mark_ungraded(&file.label, reason);
            continue;
        }
        let reason = match file.rules.only_problem() {
            Some(problem) if is_ambiguous && names_no_problem(file) => {
                ambiguity_reason(unnamed_count, file.rules.problems[problem])
            }
            _ => reason_for(file),
        };
        notes.mark_ungraded(&file.label, &reason);
        if work.missing.len() < MAX_MISSING_REASONS {
            let path = file.label.clone();
            let missing = MissingReason::UnusableFile { path, reason };
            work.missing.push(missing);
        }
    }
    if let Some(first) = files.get(MAX_LISTED_FILES) {
        let count = files.len() - MAX_LISTED_FILES;
        let reason = format!("the first of {count} more files that are not graded");
        notes.mark_ungraded(&first.label, reason);
    }
}

/// Lists a student's build artifacts in one line, and takes them out of `files`, if there are many.
fn summarize_artifacts(files: &mut Vec<FileRef>, work: &mut Work, notes: &mut DiscoveryNotes) {
    let is_artifact = |file: &FileRef| matches!(file.kind, FileKind::Artifact);
    let artifacts: Vec<FileRef> = files.iter().copied().filter(is_artifact).collect();
    if artifacts.len() < MIN_SUMMARIZED_ARTIFACTS {
        return;
    }
    files.retain(|file| !is_artifact(file));
    let (path, more) = (artifacts[0].label.clone(), artifacts.len() - 1);
    let reason = format!("{ARTIFACT_REASON}, like {more} more of this student's files");
    notes.mark_ungraded(&path, &reason);
    if files.is_empty() {
        work.missing
            .push(MissingReason::UnusableFile { path, reason });
    }
}

fn names_no_problem(file: FileRef) -> bool {
    file.is_program() && file.named_problem().is_none() && file.problem_folder().is_none()
}

fn ambiguity_reason(count: usize, problem: &str) -> String {
    let count = match count {
        2 => "two".into(),
        _ => count.to_string(),
    };
    format!("names no problem, and is one of {count} programs that could be for {problem}")
}

fn reason_for(file: FileRef) -> String {
    let reason = match &file.kind {
        FileKind::Refused(refusal) => &refusal.reason,
        FileKind::Artifact => ARTIFACT_REASON,
        FileKind::Companion => "no graded source includes it",
        FileKind::Other => return reason_for_extension(split_extension(&file.name).1),
        _ if file.named_problem().is_some() => "another file is graded instead",
        _ if file.problem_folder().is_some() => "not part of the program in its folder",
        FileKind::Source(_) | FileKind::Executable => "names no problem",
    };
    reason.into()
}

fn reason_for_extension(extension: &str) -> String {
    let extension = extension.to_lowercase();
    match extension.as_str() {
        "" => "not a source, a Linux executable or a script with #!".into(),
        ".exe" => "a Windows program; hand in its source".into(),
        _ if is_one_of(extension.trim_start_matches('.'), UNREAD_ARCHIVE_EXTENSIONS) => {
            format!("{extension} archives are not read; use zip or tar.gz")
        }
        _ => format!("not a program: no language has the extension {extension}"),
    }
}
