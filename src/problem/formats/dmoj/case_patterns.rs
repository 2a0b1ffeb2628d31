//! Lists a DMOJ problem's cases from its files' names, if `init.yml` gives patterns or nothing.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use regex_lite::Match;
use serde_json::{Map, Value, json};

use super::files::PackageFiles;
use crate::problem::reader::values::prefix_regex;
use crate::problem::reader::yaml_table::YamlTable;

/// DMOJ's default pattern. The last number in a name is the case. A number before it is the batch,
/// if it starts a word.
const DEFAULT_PATTERN: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// The label of a batch or case, by which they are sorted. DMOJ puts words before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(u128),
}

impl Label {
    fn of(capture: Match) -> Self {
        let text = capture.as_str();
        text.parse().map_or(Self::Word(text.into()), Self::Number)
    }
}

/// One item of the list of cases: a batch, or a single case.
#[derive(Default)]
struct ListItem {
    is_batch: bool,
    /// The keys `in` and `out` of each case.
    cases: BTreeMap<Label, Map<String, Value>>,
}

/// Returns the cases as `init.yml` would list them. `patterns` is the table `test_cases`.
pub fn match_cases(patterns: YamlTable, files: &PackageFiles) -> Result<Vec<Value>> {
    let mut items = BTreeMap::new();
    add_files(patterns, "input_format", "in", files, &mut items)?;
    add_files(patterns, "output_format", "out", files, &mut items)?;
    let points = patterns.list("case_points")?;
    if !points.is_empty() && points.len() < items.len() {
        let (given, found) = (points.len(), items.len());
        bail!("`case_points` has {given} items for {found} cases and batches");
    }
    let mut list = Vec::new();
    for item in items.into_values() {
        let mut cases: Vec<_> = item.cases.into_values().map(Value::Object).collect();
        list.push(if item.is_batch {
            json!({ "batched": cases })
        } else {
            cases.swap_remove(0)
        });
    }
    for (item, points) in list.iter_mut().zip(points) {
        item["points"] = points.clone();
    }
    Ok(list)
}

/// Adds each file that matches the pattern under `key` to its case, as its `in` or its `out`.
fn add_files(
    patterns: YamlTable,
    key: &str,
    role: &str,
    files: &PackageFiles,
    items: &mut BTreeMap<Label, ListItem>,
) -> Result<()> {
    // DMOJ's default patterns start by looking ahead for the role. The regex crate has no
    // look-ahead, so `has_role` stands in for it.
    let lookahead = format!(r"^(?=.*?\.{role}|{role})");
    let has_role = |name: &str| name.starts_with(role) || name.contains(&format!(".{role}"));
    let given = patterns.text(key)?;
    let given = given.unwrap_or_else(|| format!("{lookahead}{DEFAULT_PATTERN}"));
    let after_lookahead = given.strip_prefix(&lookahead);
    let mut builder = prefix_regex(after_lookahead.unwrap_or(&given));
    let regex = builder.case_insensitive(true).build().or_else(|error| {
        bail!("`{key}`: this pattern is not supported ({error}); simplify it, or list the cases")
    })?;
    for name in files.test_candidates() {
        if after_lookahead.is_some() && !has_role(&name.to_lowercase()) {
            continue;
        }
        let Some(captures) = regex.captures(name) else {
            continue;
        };
        let batch = captures.name("batch").map(Label::of);
        let case = captures.name("case").map(Label::of);
        let case = case.with_context(|| format!("`{key}` finds no group `case` in {name}"))?;
        let is_batch = batch.is_some();
        let item = items.entry(batch.unwrap_or(case.clone())).or_default();
        item.is_batch |= is_batch;
        let case = item.cases.entry(case).or_default();
        if let Some(other) = case.insert(role.into(), json!(name)) {
            bail!("{other} and \"{name}\" are the same case; list the cases, or set `{key}`");
        }
    }
    Ok(())
}
