//! Makes the list of cases from the files' names, where `init.yml` gives patterns or nothing.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use regex_lite::{Regex, RegexBuilder};
use serde_json::{Map, Value, json};

use super::store::Store;
use crate::problem::node::Node;

/// The last number in a name is the case, and one before it, if it starts a word, is the batch.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";
const MAX_PATTERN: usize = 1 << 16;

/// DMOJ puts words before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Word(String),
    Number(u128),
}

#[derive(Default)]
struct Batch {
    is_batch: bool,
    cases: BTreeMap<Position, Map<String, Value>>,
}

/// The cases in the form in which they can be listed. `formats` is the table `test_cases`.
pub fn cases(formats: Node, store: &Store) -> Result<Vec<Value>> {
    let mut batches: BTreeMap<Position, Batch> = BTreeMap::new();
    for (role, key) in [("in", "input_format"), ("out", "output_format")] {
        // The default patterns start by looking ahead for the role, which is done by hand here.
        let lookahead = format!(r"^(?=.*?\.{role}|{role})");
        let given = formats
            .text(key)?
            .unwrap_or_else(|| format!("{lookahead}{NUMBERS}"));
        let rest = given.strip_prefix(&lookahead);
        let pattern = compile(rest.unwrap_or(&given)).with_context(|| format!("`{key}`"))?;
        let has_role = |name: &str| name.starts_with(role) || name.contains(&format!(".{role}"));
        for name in store
            .data_names()
            .filter(|name| rest.is_none() || has_role(&name.to_lowercase()))
        {
            let Some(found) = pattern.captures(name) else {
                continue;
            };
            let position = |group| {
                let text = found.name(group)?.as_str();
                Some(
                    text.parse()
                        .map_or_else(|_| Position::Word(text.into()), Position::Number),
                )
            };
            let case = position("case")
                .with_context(|| format!("`{key}` finds no group `case` in {name}"))?;
            let batch = batches
                .entry(position("batch").unwrap_or_else(|| case.clone()))
                .or_default();
            batch.is_batch |= position("batch").is_some();
            if let Some(other) = batch
                .cases
                .entry(case)
                .or_default()
                .insert(role.into(), name.into())
            {
                return Err(anyhow!(
                    "{other} and \"{name}\" are the same case; list the cases, or set `{key}`"
                ));
            }
        }
    }
    let points = formats.list("case_points")?;
    let (given, found) = (points.len(), batches.len());
    ensure!(
        given == 0 || given >= found,
        "`case_points` has {given} items for {found} cases and batches"
    );
    let listed = batches.into_values().enumerate().map(|(index, batch)| {
        let mut cases: Vec<Value> = batch.cases.into_values().map(Value::Object).collect();
        let mut case = if batch.is_batch {
            json!({ "batched": cases })
        } else {
            cases.swap_remove(0)
        };
        if let Some(points) = points.get(index) {
            case["points"] = points.clone();
        }
        case
    });
    Ok(listed.collect())
}

fn compile(pattern: &str) -> Result<Regex> {
    let built = RegexBuilder::new(&format!("^(?:{pattern})"))
        .case_insensitive(true)
        .size_limit(MAX_PATTERN)
        .build();
    built.map_err(|error| {
        anyhow!("this pattern is not supported ({error}); simplify it, or list the cases")
    })
}
