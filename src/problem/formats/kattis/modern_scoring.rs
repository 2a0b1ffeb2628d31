//! Builds the scoring of a Kattis package since the 2023-07 draft, in which `secret` divides a
//! maximum score among its groups. An unbounded group's maximum is infinite.

use anyhow::{Context, Result, bail};

use super::loose_value::words;
use super::test_groups::{GroupChild, TestGroup};
use crate::problem::{Aggregation, CheckerPoints, Group, Problem};

/// Returns the best score, unless the problem is unbounded.
pub fn set_scoring(root: &TestGroup, problem: &mut Problem) -> Result<Option<f64>> {
    let Some(secret) = root.subgroup("secret") else {
        let folder = problem.package.folder.display();
        bail!("{folder} has no tests in data/secret");
    };
    // The group `sample` exists even without tests, because other groups may require it.
    let samples = root.subgroup("sample").map(TestGroup::tests);
    let sample = Group::unscored("sample", samples.unwrap_or_default());
    let max = stated_maximum(secret)?.unwrap_or(100.0);
    let secret = build_group(secret, max, &mut vec![sample.name.clone()])?;
    problem.scoring = Group::sum("", [sample, secret]);
    let best = max.is_finite().then_some(max);
    problem.max_score = best.unwrap_or(problem.max_score);
    Ok(best)
}

/// `earlier` names the groups that run before this one. This one is added to it.
fn build_group(source: &TestGroup, max: f64, earlier: &mut Vec<String>) -> Result<Group> {
    let mut group = empty_group(source, max, earlier).with_context(|| source.location())?;
    let mut tests = Vec::new();
    let mut subgroups = Vec::new();
    for child in &source.children {
        match child {
            GroupChild::Test(_, index) => tests.push(*index),
            // A folder without a file of settings is not a group: its tests count as this one's.
            GroupChild::Group(inner) if inner.settings_file.is_none() => {
                tests.extend(inner.tests())
            }
            GroupChild::Group(inner) => subgroups.push((inner, stated_maximum(inner)?)),
        }
    }
    // This is the maximum of each member that states none.
    let mut member_max = max;
    if matches!(group.aggregation, Aggregation::Sum) && max.is_finite() {
        let stated: Vec<_> = subgroups.iter().filter_map(|(_, max)| *max).collect();
        let total: f64 = stated.iter().sum();
        if total > max + 1e-6 {
            let location = source.location();
            bail!("{location}: its groups are worth {total}, over its {max}; set max_score");
        }
        let unstated = tests.len() + subgroups.len() - stated.len();
        member_max = (max - total).max(0.0) / unstated.max(1) as f64;
    }
    group.add_tests(tests, if max.is_finite() { member_max } else { 0.0 });
    for (inner, stated) in subgroups {
        let inner = build_group(inner, stated.unwrap_or(member_max), earlier)?;
        group.members.push(inner.into());
    }
    earlier.push(source.name.clone());
    Ok(group)
}

/// A group with the rules that the settings give, and no members yet.
fn empty_group(source: &TestGroup, max: f64, earlier: &[String]) -> Result<Group> {
    let settings = source.settings.clone();
    let draft = settings.scoring.unwrap_or_default();
    let mut group = Group::named(&source.name);
    group.checker_points = if max.is_finite() {
        CheckerPoints::ErrorAboveMax
    } else {
        CheckerPoints::Required
    };
    match settings.score_aggregation.or(draft.aggregation).as_deref() {
        Some("sum") => group.aggregation = Aggregation::Sum,
        Some("min") => group.aggregation = Aggregation::Min,
        None if source.name == "secret" => group.aggregation = Aggregation::Sum,
        None | Some("pass-fail") if max.is_finite() => {
            group.aggregation = Aggregation::PassFail(max);
            group.checker_points = CheckerPoints::Forbidden;
        }
        None | Some("pass-fail") => {
            bail!("a pass-fail group cannot be unbounded; set its max_score")
        }
        Some(other) => {
            bail!("the score aggregation is `{other}`; make it `pass-fail`, `sum` or `min`")
        }
    }
    for need in words(settings.require_pass.or(draft.require_pass).as_ref()) {
        let is_needed =
            |name: &&String| **name == need || name.strip_prefix("secret/") == Some(&need);
        let Some(name) = earlier.iter().find(is_needed) else {
            bail!("require_pass names `{need}`, which is no earlier group; correct it");
        };
        group.needs.push(name.clone());
    }
    Ok(group)
}

fn stated_maximum(group: &TestGroup) -> Result<Option<f64>> {
    let settings = group.settings.clone();
    let draft = settings.scoring.unwrap_or_default();
    let Some(stated) = settings.max_score.or(draft.max_score).or(draft.score) else {
        return Ok(None);
    };
    match stated.numbers().as_deref() {
        Some(&[max @ 0.0..1e15]) => Ok(Some(max)),
        _ if stated.words() == ["unbounded"] => Ok(Some(f64::INFINITY)),
        _ => bail!(
            "{}: the maximum score must be `unbounded` or a number that is not negative",
            group.location()
        ),
    }
}
