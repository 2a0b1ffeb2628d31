//! Finds the programs of a student's earlier attempts, for `attempt = "best"`.

use std::collections::{BTreeMap, BTreeSet};

use crate::submission::{
    ChosenProgram, DiscoveryNotes, Lister, NameRules, Upload, Work, read_work,
};

/// Only this many of a student's latest attempts are graded.
const MAX_ATTEMPTS: usize = 50;

/// For each problem, the programs that would have been graded after each earlier attempt, the latest
/// first. `latest` is the work in all of the `uploads`.
pub fn earlier_programs(
    latest: &Work,
    uploads: &[Upload],
    rules: &NameRules,
    lister: &mut Lister,
) -> BTreeMap<String, Vec<ChosenProgram>> {
    let attempts = BTreeSet::from_iter(uploads.iter().map(|own| own.record.attempt()));
    let mut earlier: BTreeMap<String, Vec<ChosenProgram>> = BTreeMap::new();
    for attempt in attempts.into_iter().rev().take(MAX_ATTEMPTS).skip(1) {
        let mut so_far = uploads.to_vec();
        so_far.retain(|own| own.record.attempt() <= attempt);
        let work = read_work("", &so_far, rules, lister, &mut DiscoveryNotes::default());
        for (problem, program) in work.programs {
            let is_same =
                |other: &ChosenProgram| other.record.attempt() == program.record.attempt();
            let is_latest = latest.programs.get(&problem).is_none_or(is_same);
            let known = earlier.entry(problem).or_default();
            if !is_latest && !known.iter().any(is_same) {
                known.push(program);
            }
        }
    }
    earlier
}
