//! Checks that the shards to be merged are all those of one run, each once and each complete.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

use super::read::SavedResults;
use crate::results::{Shard, ShardRecord};
use crate::text::abbreviated_list;

/// Checks the parts against the first shard among them. Parts with no shard among them pass.
pub fn check(parts: &[SavedResults]) -> Result<()> {
    let mut shards = parts
        .iter()
        .filter_map(|part| Some((part, part.document.shard.as_ref()?)));
    let Some((first, first_record)) = shards.next() else {
        return Ok(());
    };
    let first_label = &first.label;
    let mut labels_by_index = BTreeMap::new();
    for part in parts {
        let SavedResults { label, document } = part;
        let Some(record) = &document.shard else {
            bail!("{first_label} is a shard and {label} is not; leave one out");
        };
        let shard = record.shard;
        ensure!(
            shard.is_valid(),
            "{label} calls itself shard {shard}, which cannot be; run the shard again"
        );
        let mismatch = version_mismatch(first, part).or_else(|| run_mismatch(first_record, record));
        if let Some(mismatch) = mismatch {
            bail!(
                "{first_label} and {label} are shards of different runs: {mismatch}; run them \
                 again alike"
            );
        }
        if let Some(earlier) = labels_by_index.insert(shard.index, label) {
            bail!("shard {shard} is repeated, in {earlier} and {label}; give each shard once");
        }
        let found = document.results.len();
        ensure!(
            !document.incomplete && found == record.results,
            "shard {shard} in {label} is incomplete, with {found} of {} results; run it again",
            record.results
        );
    }
    check_none_missing(first_record.shard.count, &labels_by_index)
}

fn check_none_missing(count: usize, labels_by_index: &BTreeMap<usize, &String>) -> Result<()> {
    let missing: Vec<String> = (1..=count)
        .filter(|index| !labels_by_index.contains_key(index))
        .map(|index| Shard { index, count }.to_string())
        .collect();
    let missing: Vec<&str> = missing.iter().map(String::as_str).collect();
    match missing[..] {
        [] => Ok(()),
        [one] => {
            bail!("shard {one} is missing; give its results too, from `grader run --shard {one}`")
        }
        _ => {
            let missing = abbreviated_list(&missing, 20);
            bail!("shards {missing} are missing; give the results of all {count}")
        }
    }
}

/// Describes the first way in which two shards' records show that they are of different runs.
fn run_mismatch(a: &ShardRecord, b: &ShardRecord) -> Option<String> {
    if a.shard.count != b.shard.count {
        return Some(format!("one is {} and the other {}", a.shard, b.shard));
    }
    let (a, b) = (&a.fingerprint, &b.fingerprint);
    let problems = a.problems.keys().chain(b.problems.keys());
    let changed: BTreeSet<&str> = problems
        .filter(|&name| a.problems.get(name) != b.problems.get(name))
        .map(String::as_str)
        .collect();
    if !changed.is_empty() {
        let changed = abbreviated_list(&Vec::from_iter(changed), 5);
        Some(format!("they have different problems ({changed})"))
    } else if a.settings != b.settings {
        Some("they have different settings ([languages] or --fail-fast)".into())
    } else if a.submissions != b.submissions {
        Some("they have different submissions, rosters or deadlines".into())
    } else {
        None
    }
}

/// Another version of the grader may split and hash the work differently.
fn version_mismatch(a: &SavedResults, b: &SavedResults) -> Option<String> {
    let a = &a.document.machines.first()?.grader_version;
    let b = &b.document.machines.first()?.grader_version;
    (a != b).then(|| format!("one was made by grader {a} and the other by {b}"))
}
