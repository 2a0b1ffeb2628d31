//! Builds a CMS task's scoring, from the subtasks of `gen/GEN` or from `score_type`.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use super::gen_file::{GenFile, MAX_POINTS, MAX_SUBTASKS};
use crate::problem::reader::name_pattern::NamePattern;
use crate::problem::reader::values::prefix_regex;
use crate::problem::reader::yaml_table::{YamlTable, as_number};
use crate::problem::{Group, Problem, Test};
use crate::text::name_key;

pub fn from_gen_file(task: YamlTable, gen_file: &GenFile, test_count: usize) -> Result<Group> {
    if gen_file.subtasks.is_empty() {
        let total = task.number("total_value", 0.0..=MAX_POINTS)?;
        return Ok(Group::each("", 0..test_count, total.unwrap_or(100.0)));
    }
    let mut groups: Vec<Group> = Vec::new();
    for subtask in &gen_file.subtasks {
        let name = &subtask.name;
        if groups.iter().any(|other| other.name == *name) {
            bail!("gen/GEN has two subtasks named `{name}`");
        }
        let mut tests: BTreeSet<_> = subtask.tests.clone().collect();
        for dependency in BTreeSet::from_iter(&subtask.dependencies) {
            let pattern = NamePattern::new(dependency);
            let is_named = |group: &&Group| pattern.matches(&name_key(&group.name));
            let earlier: Vec<_> = groups.iter().filter(is_named).collect();
            if earlier.is_empty() {
                bail!("in gen/GEN, `#STDEP: {dependency}` names no earlier subtask");
            }
            tests.extend(earlier.into_iter().flat_map(Group::tests));
        }
        ensure!(!tests.is_empty(), "in gen/GEN, {name} has no tests");
        groups.push(Group::all(name, tests, subtask.points));
    }
    Ok(Group::sum("", groups))
}

pub fn from_score_type(task: YamlTable, problem: &Problem) -> Result<Group> {
    let key = "score_type_parameters";
    let tests = &problem.tests;
    match task.text("score_type")?.unwrap_or_default().as_str() {
        "Sum" => {
            let each = task.number(key, 0.0..=MAX_POINTS)?.unwrap_or_default();
            Ok(Group::each("", 0..tests.len(), each * tests.len() as f64))
        }
        "GroupMin" => group_min(task.list(key)?, tests),
        // Without a checker every score is 0 or 1, so the product is the minimum.
        "GroupMul" if problem.rules.task.uses_comparison() => group_min(task.list(key)?, tests),
        other => bail!(
            "`score_type: {other}` is not supported, only Sum, GroupMin and, with no checker, \
             GroupMul"
        ),
    }
}

/// Each subtask is `[points, tests]`, or a map with the keys `max_score` and `testcases`.
fn group_min(subtasks: &[Value], tests: &[Test]) -> Result<Group> {
    if !(1..=MAX_SUBTASKS).contains(&subtasks.len()) {
        bail!("there must be from 1 to {MAX_SUBTASKS} subtasks");
    }
    let mut groups = Vec::new();
    let mut next_test = 0;
    for (subtask, number) in subtasks.iter().zip(1..) {
        let item = format!("item {number} of `score_type_parameters`");
        let field = |index, key| subtask.get::<usize>(index).unwrap_or(&subtask[key]);
        let Some(points @ 0.0..=MAX_POINTS) = as_number(field(0, "max_score")) else {
            bail!("{item}: it does not start with a number of points");
        };
        let selected = select_tests(field(1, "testcases"), tests, &mut next_test);
        let selected = selected.context(item.clone())?;
        ensure!(!selected.is_empty(), "{item} has no tests");
        groups.push(Group::all(&format!("subtask{number}"), selected, points));
    }
    let scored: BTreeSet<_> = groups.iter().flat_map(Group::tests).collect();
    if scored.len() < tests.len() {
        let unscored = (0..tests.len()).filter(|test| !scored.contains(test));
        groups.push(Group::each("other", unscored, 0.0));
    }
    Ok(Group::sum("", groups))
}

/// `selector` is a number of tests from `next` on, a pattern for their names, or a list of names.
fn select_tests(selector: &Value, tests: &[Test], next: &mut usize) -> Result<Vec<usize>> {
    let total = tests.len();
    match selector {
        Value::Number(count) => {
            let first = *next;
            match count.as_u64() {
                Some(count) if count <= (total - first) as u64 => *next += count as usize,
                _ => bail!("the subtasks do not add up to the {total} tests"),
            }
            Ok((first..*next).collect())
        }
        Value::String(pattern) => {
            let regex = prefix_regex(pattern).build();
            let regex = regex.map_err(|error| anyhow!("its pattern is not supported ({error})"))?;
            let is_selected = |&index: &usize| regex.is_match(&tests[index].name);
            Ok((0..total).filter(is_selected).collect())
        }
        Value::Array(names) => {
            let index_of = |name| match as_number(name) {
                Some(number) if (0.0..total as f64).contains(&number) => Ok(number as usize),
                _ => bail!("there is no test {name}"),
            };
            names.iter().map(index_of).collect()
        }
        _ => bail!("its tests must be a count, a pattern or a list"),
    }
}
