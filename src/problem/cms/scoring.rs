//! A CMS task's scoring: from the subtasks of `gen/GEN`, or from `score_type` and its parameters.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex_lite::RegexBuilder;
use serde_json::Value;

use super::script::Script;
use crate::problem::node::{Node, number};
use crate::problem::overrides::Pattern;
use crate::problem::{Group, Problem};

const MAX_POINTS: f64 = 1e9;
const MAX_SUBTASKS: usize = 1_000;
const MAX_PATTERN: usize = 1 << 16;

pub fn from_script(problem: &Problem, task: Node, script: &Script) -> Result<Group> {
    if script.subtasks.is_empty() {
        let total = task
            .number("total_value", 0.0, MAX_POINTS)?
            .unwrap_or(100.0);
        return Ok(Group::each("", 0..problem.tests.len(), total));
    }
    let mut groups: Vec<Group> = Vec::new();
    for subtask in &script.subtasks {
        let name = &subtask.name;
        ensure!(
            groups.iter().all(|other| other.name != *name),
            "gen/GEN has two subtasks named `{name}`"
        );
        let mut tests: BTreeSet<_> = subtask.tests.clone().collect();
        for included in subtask.includes.iter().collect::<BTreeSet<_>>() {
            let pattern = Pattern::new(included);
            let mut earlier = groups
                .iter()
                .filter(|group| pattern.covers_name(&group.name))
                .peekable();
            ensure!(
                earlier.peek().is_some(),
                "in gen/GEN, `#STDEP: {included}` names no earlier subtask"
            );
            tests.extend(earlier.flat_map(Group::tests));
        }
        ensure!(!tests.is_empty(), "in gen/GEN, {name} has no tests");
        groups.push(Group::all(name, tests, subtask.points));
    }
    Ok(Group::sum("", groups))
}

pub fn stated(problem: &Problem, task: Node) -> Result<Group> {
    let count = problem.tests.len();
    match task.text("score_type")?.unwrap_or_default().as_str() {
        "Sum" => {
            let each = task
                .number("score_type_parameters", 0.0, MAX_POINTS)?
                .unwrap_or_default();
            return Ok(Group::each("", 0..count, each * count as f64));
        }
        "GroupMin" => {}
        // Without a checker every score is 0 or 1, so the product is the least.
        "GroupMul" if problem.rules.task.checkers().is_empty() => {}
        other => bail!(
            "`score_type: {other}` is not supported, only Sum, GroupMin and, with no checker, GroupMul"
        ),
    }
    let subtasks = task.list("score_type_parameters")?;
    ensure!(
        (1..=MAX_SUBTASKS).contains(&subtasks.len()),
        "there must be from 1 to {MAX_SUBTASKS} subtasks"
    );
    let (mut groups, mut next) = (Vec::new(), 0);
    for (subtask, position) in subtasks.iter().zip(1..) {
        let context = || format!("item {position} of `score_type_parameters`");
        let part = |index: usize, key: &str| {
            subtask
                .get(index)
                .or(subtask.get(key))
                .unwrap_or(&Value::Null)
        };
        let points =
            number(part(0, "max_score")).filter(|points| (0.0..=MAX_POINTS).contains(points));
        let points = points
            .context("it does not start with a number of points")
            .with_context(context)?;
        let tests = chosen_tests(problem, part(1, "testcases"), &mut next).with_context(context)?;
        ensure!(!tests.is_empty(), "{} has no tests", context());
        groups.push(Group::all(&format!("subtask{position}"), tests, points));
    }
    let scored: BTreeSet<_> = groups.iter().flat_map(Group::tests).collect();
    let others: Vec<_> = (0..count).filter(|test| !scored.contains(test)).collect();
    groups.extend((!others.is_empty()).then(|| Group::each("other", others, 0.0)));
    Ok(Group::sum("", groups))
}

/// `choice` is a count of the tests from `next` on, a pattern for their names, or a list of the names.
fn chosen_tests(problem: &Problem, choice: &Value, next: &mut usize) -> Result<Vec<usize>> {
    let count = problem.tests.len();
    match choice {
        Value::Number(many) => {
            let many = many.as_u64().filter(|&many| many <= (count - *next) as u64);
            let first = *next;
            *next += many
                .with_context(|| format!("the subtasks do not add up to the {count} tests"))?
                as usize;
            Ok((first..*next).collect())
        }
        Value::String(pattern) => {
            let pattern = RegexBuilder::new(&format!("^(?:{pattern})"))
                .size_limit(MAX_PATTERN)
                .build();
            let pattern =
                pattern.map_err(|error| anyhow!("its pattern is not supported ({error})"))?;
            Ok((0..count)
                .filter(|&test| pattern.is_match(&problem.tests[test].name))
                .collect())
        }
        Value::Array(names) => {
            let test = |name| {
                number(name)
                    .filter(|test| (0.0..count as f64).contains(test))
                    .map(|test| test as usize)
            };
            names
                .iter()
                .map(|name| test(name).with_context(|| format!("there is no test {name}")))
                .collect()
        }
        _ => bail!("its tests must be a count, a pattern or a list"),
    }
}
