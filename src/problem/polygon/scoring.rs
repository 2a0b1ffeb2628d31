//! Polygon's points, groups and dependencies.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::testset::Case;
use super::xml::Element;
use crate::problem::foreign_code::text_of;
use crate::problem::{CheckerPoints, Group, Member, Problem};

pub fn build(
    testset: Element,
    cases: &[Case],
    in_percent: bool,
    problem: &mut Problem,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let checker_points = if in_percent {
        CheckerPoints::Percent
    } else {
        CheckerPoints::Capped
    };
    let mut root = Group {
        checker_points,
        ..Group::default()
    };
    let mut places: HashMap<&str, usize> = HashMap::new();
    for (index, case) in cases.iter().enumerate() {
        let test = Member::Test {
            index,
            points: case.points.unwrap_or(0.0),
        };
        match case.group {
            Some(name) => group_in(&mut root, &mut places, name).members.push(test),
            None => root.members.push(test),
        }
    }
    for element in testset.all("groups/group") {
        apply(
            element,
            group_in(
                &mut root,
                &mut places,
                element.attribute("name").unwrap_or_default(),
            ),
        )?;
    }
    root.order_by_needs()?;
    if root.worth() > 0.0 {
        (problem.max_score, problem.scoring) = (root.worth(), root);
    } else if !in_percent
        && cases.iter().any(|case| case.points.is_some())
        && checker_scores(problem)
    {
        let folder = problem.package.folder.display();
        warnings.push(format!(
            "{folder}: the checker gives points but no test has any, so the tests share 100"
        ));
        let tests = Group::each("", 0..cases.len(), problem.max_score);
        problem.scoring = Group {
            checker_points: CheckerPoints::Bounded,
            ..tests
        };
    } else {
        problem.scoring = Group {
            checker_points,
            ..Group::all("", 0..cases.len(), problem.max_score)
        };
    }
    Ok(())
}

/// Groups stand in the order of their first tests.
fn group_in<'a, 'n>(
    root: &'a mut Group,
    places: &mut HashMap<&'n str, usize>,
    name: &'n str,
) -> &'a mut Group {
    let place = *places.entry(name).or_insert_with(|| {
        root.members.push(
            Group {
                name: name.into(),
                checker_points: root.checker_points,
                ..Group::default()
            }
            .into(),
        );
        root.members.len() - 1
    });
    match &mut root.members[place] {
        Member::Group(group) => group,
        Member::Test { .. } => unreachable!("only groups are given places"),
    }
}

fn apply(element: Element, group: &mut Group) -> Result<()> {
    let (name, tests, checker_points) = (group.name.clone(), group.tests(), group.checker_points);
    let stated = element.points()?.filter(|points| *points > 0.0);
    match (element.attribute("points-policy"), stated) {
        (Some("complete-group"), _) => {
            *group = Group::all(&name, tests, stated.unwrap_or(group.worth()))
        }
        (Some("each-test") | None, Some(points)) if group.worth() == 0.0 => {
            *group = Group::each(&name, tests, points)
        }
        (Some("each-test") | None, _) => {}
        (Some(other), _) => bail!("group `{name}`: the points policy `{other}` is not supported"),
    }
    let needs = element
        .all("dependencies/dependency")
        .into_iter()
        .filter_map(|need| need.attribute("group"));
    (group.needs, group.checker_points) = (needs.map(Into::into).collect(), checker_points);
    Ok(())
}

fn checker_scores(problem: &Problem) -> bool {
    let mut programs = problem
        .rules
        .task
        .programs()
        .filter_map(|jury| jury.source.files.first());
    programs.any(|file| text_of(file).contains("quitp("))
}
