//! Scoring since the 2023-07 draft: `secret` and its groups share out a maximum score.

use anyhow::{Context, Result, bail, ensure};

use super::cases::{Branch, Tree};
use super::values::words;
use crate::problem::{Aggregation, CheckerPoints, Group, Member, Problem};

/// Sets the problem's scoring and maximum, and returns the best score if there is one.
pub fn build(tree: &Tree, problem: &mut Problem) -> Result<Option<f64>> {
    let mut groups = Vec::new();
    let mut earlier = vec!["sample".to_string()];
    // Even with no samples, groups may require them.
    groups.push(Group::unscored(
        "sample",
        tree.folder("sample").map(Tree::tests).unwrap_or_default(),
    ));
    let Some(secret) = tree.folder("secret") else {
        bail!(
            "{} has no tests in data/secret",
            problem.package.folder.display()
        )
    };
    let most = stated_maximum(secret)?.unwrap_or(100.0);
    groups.push(group(secret, most, "sum", &mut earlier)?);
    problem.scoring = Group::sum("", groups);
    problem.max_score = if most.is_finite() {
        most
    } else {
        problem.max_score
    };
    Ok(most.is_finite().then_some(most))
}

/// `most` is infinite for an unbounded group; `earlier` names the groups that run before it.
fn group(
    tree: &Tree,
    most: f64,
    usual_aggregation: &str,
    earlier: &mut Vec<String>,
) -> Result<Group> {
    let mut group = rules(tree, most, usual_aggregation, earlier).with_context(|| tree.place())?;
    // A folder without a file of settings is no group: its tests count as this one's.
    let (mut tests, mut inner) = (Vec::new(), Vec::new());
    for branch in &tree.branches {
        match branch {
            Branch::Test(_, index) => tests.push(*index),
            Branch::Folder(folder) if folder.file.is_none() => tests.extend(folder.tests()),
            Branch::Folder(folder) => inner.push((folder, stated_maximum(folder)?)),
        }
    }
    let stated: f64 = inner.iter().filter_map(|(_, stated)| *stated).sum();
    let sharers = tests.len() + inner.iter().filter(|(_, stated)| stated.is_none()).count();
    let share = match group.aggregation {
        Aggregation::Sum if most.is_finite() => {
            let place = tree.place();
            ensure!(
                stated <= most + 1e-6,
                "{place}: its groups are worth {stated}, over its {most}; set max_score"
            );
            (most - stated).max(0.0) / sharers.max(1) as f64
        }
        _ => most,
    };
    let points = if share.is_finite() { share } else { 0.0 };
    group.members.extend(
        tests
            .into_iter()
            .map(|index| Member::Test { index, points }),
    );
    for (folder, stated) in inner {
        group
            .members
            .push(self::group(folder, stated.unwrap_or(share), "pass-fail", earlier)?.into());
    }
    earlier.push(tree.name.clone());
    Ok(group)
}

fn rules(tree: &Tree, most: f64, usual_aggregation: &str, earlier: &[String]) -> Result<Group> {
    let settings = &tree.settings;
    let draft = settings.scoring.clone().unwrap_or_default();
    let scored = if most.is_finite() {
        CheckerPoints::Bounded
    } else {
        CheckerPoints::Required
    };
    let named = settings
        .score_aggregation
        .as_deref()
        .or(draft.aggregation.as_deref());
    let (aggregation, checker_points) = match named.unwrap_or(usual_aggregation) {
        "sum" => (Aggregation::Sum, scored),
        "min" => (Aggregation::Min, scored),
        "pass-fail" if most.is_finite() => (Aggregation::PassFail(most), CheckerPoints::Forbidden),
        "pass-fail" => bail!("a pass-fail group cannot be unbounded; set its max_score"),
        other => bail!("the score aggregation is `{other}`; make it `pass-fail`, `sum` or `min`"),
    };
    let resolve = |need: String| {
        let found = earlier
            .iter()
            .find(|name| **name == need || name.strip_prefix("secret/") == Some(&need));
        found.cloned().with_context(|| {
            format!("require_pass names `{need}`, which is no earlier group; correct it")
        })
    };
    let needs = words(&settings.require_pass.clone().or(draft.require_pass))
        .into_iter()
        .map(resolve);
    let needs = needs.collect::<Result<_>>()?;
    Ok(Group {
        name: tree.name.clone(),
        aggregation,
        checker_points,
        needs,
        ..Group::default()
    })
}

fn stated_maximum(tree: &Tree) -> Result<Option<f64>> {
    let draft = tree.settings.scoring.clone().unwrap_or_default();
    let Some(stated) = tree
        .settings
        .max_score
        .clone()
        .or(draft.max_score)
        .or(draft.score)
    else {
        return Ok(None);
    };
    match stated.numbers().as_deref() {
        Some(&[most]) if (0.0..1e15).contains(&most) => Ok(Some(most)),
        _ if stated.words() == ["unbounded"] => Ok(Some(f64::INFINITY)),
        _ => bail!(
            "{}: the maximum score must be `unbounded` or a number that is not negative",
            tree.place()
        ),
    }
}
