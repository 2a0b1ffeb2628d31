//! Finds what makes the choice of a program unsafe in a way that the tests cannot settle: a file
//! that could not be read, or an attempt that may not have been meant to replace an earlier one.

use super::candidates::Candidate;
use super::file::{FileKind, FileRef};
use super::file_name::{ARCHIVE_EXTENSIONS, has_extension};
use super::ranking::Ranking;
use super::upload::UploadRole;
use crate::model::{Data, Fingerprint};

/// Maximum number of files that could not be read which are checked against a program's code.
const MAX_REFUSED_FILES: usize = 100;

/// The one among `files` that the program may need, or that may replace it, and that was lost
/// through no fault of the student's.
pub fn lost_part<'a>(ranking: &Ranking<'a>, files: &[FileRef<'a>]) -> Option<FileRef<'a>> {
    let lost = files.iter().copied().filter(|file| file.has_grader_fault());
    let mut lost = lost.take(MAX_REFUSED_FILES);
    lost.find(|file| ranking.contenders().any(|own| may_belong_to(own, file)))
}

/// A message for each doubt. `unused` are those of `files` that are in no candidate for any problem.
pub fn doubts<'a>(
    ranking: &Ranking<'a>,
    files: &[FileRef<'a>],
    unused: &[FileRef<'a>],
) -> Vec<String> {
    let first = &ranking.first;
    let causes = [
        refused_part(first, files),
        part_sent_alone(ranking, files),
        better_named_attempt(ranking),
        source_beside_blank(first, unused),
    ];
    let label = first.label();
    let to_message = |cause| {
        format!(
            "{label} was chosen, but {cause}; to settle it, leave only what was meant in the submission"
        )
    };
    causes.into_iter().flatten().map(to_message).collect()
}

fn refused_part<'a>(program: &Candidate<'a>, files: &[FileRef<'a>]) -> Option<String> {
    let refused = files.iter().filter_map(|file| match &file.kind {
        FileKind::Refused(refusal) => Some((file, &refusal.reason)),
        _ => None,
    });
    let mut refused = refused.take(MAX_REFUSED_FILES);
    let (file, reason) = refused.find(|(file, _)| may_belong_to(program, file))?;
    Some(format!("{} could not be used ({reason})", file.label))
}

/// A student who corrects a helper may send it without the file that starts the program.
fn part_sent_alone<'a>(ranking: &Ranking<'a>, files: &[FileRef<'a>]) -> Option<String> {
    let later_copy = |old: FileRef<'a>| {
        let mut files = files.iter().copied();
        files.find(|file| file.record.time > old.record.time && file.is_namesake_of(old))
    };
    let contents = |file: FileRef| Fingerprint::of(&Data::file(&file.path)).ok();
    let graded_parts = ranking.first.needed.get(1..).unwrap_or_default();
    let mut programs = ranking.contenders().chain(&ranking.dropped);
    programs.find_map(|program| {
        let (&entry, parts) = program.needed.split_first()?;
        if entry.resent_upload.is_none() || later_copy(entry).is_some() {
            return None;
        }
        let copy = parts.iter().find_map(|&part| {
            let copy = later_copy(part)?;
            (!graded_parts.contains(&copy) && contents(copy) != contents(part)).then_some(copy)
        })?;
        Some(format!(
            "{} may be a corrected part of {}",
            copy.label, entry.label
        ))
    })
}

fn better_named_attempt(ranking: &Ranking) -> Option<String> {
    let first = &ranking.first;
    let earlier = ranking.dropped.iter().find(|other| {
        other.record().attempt() < first.record().attempt()
            && other.is_named_after_problem()
            && !first.is_named_after_problem()
            && !other.is_blank()
    })?;
    Some(format!(
        "only the earlier {} has the problem's name",
        earlier.label()
    ))
}

fn source_beside_blank(program: &Candidate, unused: &[FileRef]) -> Option<String> {
    let mut sources = unused
        .iter()
        .filter(|file| file.is_source() && file.is_reported());
    let other = sources.find(|file| program.is_blank() && !file.is_blank())?;
    Some(format!(
        "it has no code, and {} names no problem",
        other.label
    ))
}

/// Whether `file`, of which only the path is known, may be a part of `program` or a newer version.
fn may_belong_to(program: &Candidate, file: FileRef) -> bool {
    let is_in_pool = file.pool() == program.files[0].pool();
    if is_in_pool && program.needed.iter().any(|user| is_named_by(user, file)) {
        return true;
    }
    let problem = file.problem().or(file.filed_under);
    let is_current = file.record.attempt() >= program.record().attempt();
    // A name without an extension may be that of a folder which could not be listed.
    let may_hold_parts = file.problem_folder().is_some() || !file.name.contains('.');
    let is_code = file.rules.language(&file.name).is_some()
        || file.rules.languages.is_header(file.name.as_ref())
        || has_extension(&file.name, ARCHIVE_EXTENSIONS);
    file.role != UploadRole::Sibling
        && problem.is_none_or(|own| own == program.problem)
        && if file.has_grader_fault() {
            (is_current || is_in_pool) && (is_code || may_hold_parts)
        } else {
            is_current && is_code
        }
}

/// Whether the code of `user` names `file` as data, as a module or as a class.
fn is_named_by(user: FileRef, file: FileRef) -> bool {
    let (outline, stem) = (user.outline(), file.stem());
    let has_classes = user.language().is_some_and(|own| own.has_main_class());
    (file.name.contains('.') && user.text().contains(&file.name))
        || outline.imports(stem)
        || (has_classes && outline.names().used.contains(stem))
}
