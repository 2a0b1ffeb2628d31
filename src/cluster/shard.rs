//! Decides which submissions belong to a shard, and grades them. Every machine makes the same
//! division by itself, so the shards need not communicate.

use std::collections::HashSet;
use std::ffi::OsStr;

use anyhow::Result;

use crate::class::Class;
use crate::course::{Course, fingerprint};
use crate::grade::grade_selected;
use crate::judge::{Judge, Progress};
use crate::results::{Document, MAX_SHARDS, Shard, ShardRecord};

/// One student's work on one problem. The order of the fields is the sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WorkItem<'a> {
    /// Missing work takes no time to grade, so it is assigned last.
    is_missing: bool,
    problem: &'a str,
    /// The extension of a source file, which stands for the language.
    extension: Option<&'a OsStr>,
    student: &'a str,
}

/// The number of shards to use: as requested, but no more than there are submissions.
pub fn shard_count(requested: usize, class: &Class) -> usize {
    let students = class.students.values();
    let submissions = students.map(|student| student.submissions.len()).sum();
    requested.min(submissions).clamp(1, MAX_SHARDS)
}

pub fn grade_shard(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    shard: Shard,
    progress: &dyn Progress,
) -> Result<Document> {
    let problems = course.problem_names();
    let assigned = assigned_work(shard, class, &problems);
    let fingerprint = fingerprint(course, class, judge.options.fail_fast)?;
    let mut common_warnings: HashSet<String> = HashSet::from_iter(course.warnings());
    common_warnings.extend(class.warning_messages());
    let is_assigned = |student: &str, problem: &str| assigned.contains(&(student, problem));
    let mut document = grade_selected(course, judge, class, &is_assigned, None, progress)?;
    // Only the first shard reports what all of them find. These messages may hold paths that differ
    // between machines, so a merge could not recognise them as duplicates.
    if shard.index > 1 {
        document.unmatched.clear();
        document.student_warnings.clear();
        let warnings = &mut document.warnings;
        warnings.retain(|warning| !common_warnings.contains(warning));
    }
    document.shard = Some(ShardRecord {
        shard,
        results: assigned.len(),
        fingerprint,
    });
    Ok(document)
}

/// The pairs of student and problem that `shard` grades.
///
/// The work is sorted by problem and language, and assigned round-robin, so that each shard gets an
/// equal part of the slow problems and the slow compilers.
fn assigned_work<'a>(
    shard: Shard,
    class: &'a Class,
    problems: &'a [String],
) -> HashSet<(&'a str, &'a str)> {
    let mut work = Vec::new();
    for (name, student) in &class.students {
        for problem in problems {
            let submission = student.submissions.get(problem);
            let files = submission.iter().flat_map(|found| &found.source.files);
            work.push(WorkItem {
                is_missing: submission.is_none(),
                problem,
                extension: files.filter_map(|file| file.name.extension()).min(),
                student: name,
            });
        }
    }
    work.sort_unstable();
    let assigned = work.iter().skip(shard.index - 1).step_by(shard.count);
    assigned.map(|item| (item.student, item.problem)).collect()
}
