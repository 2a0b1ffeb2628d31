//! Splits a run among machines, and puts their results together again.

mod fingerprint;
mod merge;
mod whole_set;

use std::collections::HashSet;

pub use fingerprint::fingerprint;
pub use merge::{Saved, merge};

use crate::model::shard::Shard;
use crate::submission::Class;

/// The students and problems whose results `shard` gives.
///
/// The work is dealt like cards, in order of problem and language, so each shard gets its share of the slow
/// problems and the slow compilers. What was not handed in costs nothing, and is dealt last.
pub fn share<'a>(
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
