//! Checks that shards are all those of one run, each once and each finished.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

use super::Saved;
use crate::results::{Shard, ShardRecord};
use crate::text::abbreviated_list;

/// `sharded` is any one of `all` that is a shard.
pub fn check(all: &[Saved], sharded: &Saved) -> Result<()> {
    let record = |saved: &Saved| {
        let (label, other) = (&saved.label, &sharded.label);
        saved
            .document
            .shard
            .clone()
            .with_context(|| format!("{other} is a shard and {label} is not; leave one out"))
    };
    let first = record(sharded)?;
    let mut seen = BTreeMap::new();
    for saved in all {
        let (own, label) = (record(saved)?, &saved.label);
        let shard = own.shard;
        ensure!(
            shard.is_valid(),
            "{label} calls itself shard {shard}, which cannot be; run the shard again"
        );
        if let Some(difference) = other_release(sharded, saved).or_else(|| difference(&first, &own))
        {
            bail!(
                "{} and {label} are shards of different runs: {difference}; run them again alike",
                sharded.label
            );
        }
        if let Some(earlier) = seen.insert(shard.index, label) {
            bail!("shard {shard} is repeated, in {earlier} and {label}; give each shard once");
        }
        let (found, due) = (saved.document.results.len(), own.results);
        ensure!(
            !saved.document.incomplete && found == due,
            "shard {shard} in {label} is incomplete, with {found} of {due} results; run it again"
        );
    }
    let count = first.shard.count;
    let absent = (1..=count).filter(|index| !seen.contains_key(index));
    let absent: Vec<_> = absent
        .map(|index| Shard { index, count }.to_string())
        .collect();
    match &absent.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        [one] => {
            bail!("shard {one} is missing; give its results too, from `grader run --shard {one}`")
        }
        many => bail!(
            "shards {} are missing; give the results of all {count}",
            abbreviated_list(many, 20)
        ),
    }
}

fn difference(a: &ShardRecord, b: &ShardRecord) -> Option<String> {
    let (ours, theirs) = (&a.fingerprint, &b.fingerprint);
    let names = ours.problems.keys().chain(theirs.problems.keys());
    let changed = names.filter(|&name| ours.problems.get(name) != theirs.problems.get(name));
    let changed = Vec::from_iter(changed.map(String::as_str).collect::<BTreeSet<_>>());
    Some(match () {
        () if a.shard.count != b.shard.count => {
            format!("one is {} and the other {}", a.shard, b.shard)
        }
        () if !changed.is_empty() => {
            format!(
                "they have different problems ({})",
                abbreviated_list(&changed, 5)
            )
        }
        () if ours.settings != theirs.settings => {
            "they have different settings ([languages] or --fail-fast)".into()
        }
        () if ours.submissions != theirs.submissions => {
            "they have different submissions, rosters or deadlines".into()
        }
        () => return None,
    })
}

/// Another release may split the work otherwise, and hash it otherwise.
fn other_release(a: &Saved, b: &Saved) -> Option<String> {
    let [a, b] = [a, b].map(|saved| {
        saved
            .document
            .machines
            .first()
            .map(|machine| &machine.grader_version)
    });
    a.zip(b)
        .filter(|(a, b)| a != b)
        .map(|(a, b)| format!("one was made by grader {a} and the other by {b}"))
}
