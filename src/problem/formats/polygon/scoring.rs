//! Builds the scoring tree from Polygon's points, groups and dependencies.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::testset::TestScoring;
use super::xml::Element;
use crate::problem::reader::ReadContext;
use crate::problem::reader::programs::source_text;
use crate::problem::{CheckerPoints, Group, Member, Problem, SetterProgram};
use crate::syntax::tokens;

pub fn set_scoring(
    context: &ReadContext,
    judging: Element,
    testset: Element,
    tests: &[TestScoring],
    problem: &mut Problem,
) -> Result<()> {
    let checker_points = match judging.attribute("treat-points-from-checker-as-percent") {
        Some("true") => CheckerPoints::Percent,
        _ => CheckerPoints::ClampToMax,
    };
    let root = build_groups(testset, tests, checker_points)?;
    if root.max_points() > 0.0 {
        problem.set_scoring(root);
    } else if checker_points == CheckerPoints::ClampToMax
        && tests.iter().any(|test| test.points.is_some())
        && problem
            .rules
            .task
            .programs()
            .any(|program| gives_points(context, program))
    {
        let message = "the checker gives points but no test has any, so the tests share 100";
        context.warn_in(context.folder(), message);
        problem.scoring = Group::each("", 0..tests.len(), problem.max_score);
        problem.scoring.checker_points = CheckerPoints::ErrorAboveMax;
    } else {
        problem.scoring = Group::all("", 0..tests.len(), problem.max_score);
        problem.scoring.checker_points = checker_points;
    }
    Ok(())
}

fn build_groups(testset: Element, tests: &[TestScoring], rule: CheckerPoints) -> Result<Group> {
    let mut builder = TreeBuilder::default();
    builder.root.checker_points = rule;
    for (index, test) in tests.iter().enumerate() {
        let group = match test.group {
            Some(name) => builder.group(name),
            None => &mut builder.root,
        };
        group.add_tests([index], test.points.unwrap_or(0.0));
    }
    for element in testset.all("groups/group") {
        let group = builder.group(element.attribute("name").unwrap_or_default());
        apply_points_policy(element, group)?;
        let needs = element.attributes_at("dependencies/dependency", "group");
        group.needs = needs.into_iter().map(Into::into).collect();
        group.checker_points = rule;
    }
    builder.root.order_by_needs()?;
    Ok(builder.root)
}

#[derive(Default)]
struct TreeBuilder<'a> {
    root: Group,
    /// The index of each group among the root's members.
    index_by_name: HashMap<&'a str, usize>,
}

impl<'a> TreeBuilder<'a> {
    /// Adds the group if it is new, so that groups are in the order of their first tests.
    fn group(&mut self, name: &'a str) -> &mut Group {
        let members = &mut self.root.members;
        let index = *self.index_by_name.entry(name).or_insert(members.len());
        if index == members.len() {
            let mut group = Group::named(name);
            group.checker_points = self.root.checker_points;
            members.push(group.into());
        }
        match &mut members[index] {
            Member::Group(group) => group,
            Member::Test { .. } => unreachable!("only groups are indexed by name"),
        }
    }
}

fn apply_points_policy(element: Element, group: &mut Group) -> Result<()> {
    let name = &group.name;
    let stated = element.points()?.filter(|points| *points > 0.0);
    let of_tests = group.max_points();
    match (
        element.attribute("points-policy").unwrap_or("each-test"),
        stated,
    ) {
        ("complete-group", _) => {
            *group = Group::all(name, group.tests(), stated.unwrap_or(of_tests))
        }
        ("each-test", Some(points)) if of_tests == 0.0 => {
            *group = Group::each(name, group.tests(), points);
        }
        ("each-test", _) => {}
        (other, _) => bail!("group `{name}`: the points policy `{other}` is not supported"),
    }
    Ok(())
}

/// Whether the program's own file calls testlib's `quitp`.
fn gives_points(context: &ReadContext, program: &SetterProgram) -> bool {
    let Some(file) = program.source.files.first() else {
        return false;
    };
    let text = source_text(file);
    let rules = &context.languages.for_reading(&file.name).lexical;
    let code: Vec<_> = tokens(&text, rules).map(|token| token.text).collect();
    code.windows(2)
        .any(|two| two[0].ends_with("quitp") && two[1] == "(")
}
