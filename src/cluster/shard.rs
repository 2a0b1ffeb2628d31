//! Splits a run among machines, and puts their results together again.

use std::collections::HashSet;

use anyhow::Result;

use crate::class::Class;
use crate::course::{Course, fingerprint};
use crate::grade::grade_selected;
use crate::judge::{Judge, Progress};
use crate::results::{Document, Shard, ShardRecord};

pub fn grade_shard(
    course: &mut Course,
    judge: &Judge,
    class: &Class,
    shard: Shard,
    progress: &dyn Progress,
) -> Result<Document> {
    let problems = course.problem_names();
    let share = share(shard, class, &problems);
    let fingerprint = fingerprint(course, class, judge.options.fail_fast)?;
    let common: HashSet<_> = course
        .warnings()
        .into_iter()
        .chain(class.warnings.iter().cloned())
        .collect();
    let is_chosen = |student: &str, problem: &str| share.contains(&(student, problem));
    let mut document = grade_selected(course, judge, class, &is_chosen, None, progress)?;
    // What every shard finds is left to the first: it may hold paths, by which a merge could not tell a repeat.
    if shard.index > 1 {
        document.unmatched.clear();
        document
            .warnings
            .retain(|warning| !common.contains(warning));
    }
    Ok(Document {
        shard: Some(ShardRecord {
            shard,
            results: share.len(),
            fingerprint,
        }),
        ..document
    })
}

/// The students and problems whose results `shard` gives.
///
/// The work is dealt like cards, in order of problem and language, so each shard gets its share of the slow
/// problems and the slow compilers. What was not handed in costs nothing, and is dealt last.
fn share<'a>(
    shard: Shard,
    class: &'a Class,
    problems: &'a [String],
) -> HashSet<(&'a str, &'a str)> {
    let mut pack = Vec::new();
    for (name, student) in &class.students {
        for problem in problems {
            let files = student
                .submissions
                .get(problem)
                .map(|submission| &submission.source.files);
            let language =
                files.and_then(|files| files.iter().filter_map(|file| file.name.extension()).min());
            pack.push((files.is_none(), problem.as_str(), language, name.as_str()));
        }
    }
    pack.sort_unstable();
    let hand = pack.into_iter().skip(shard.index - 1).step_by(shard.count);
    hand.map(|(_, problem, _, student)| (student, problem))
        .collect()
}
