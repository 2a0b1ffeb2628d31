//! Sorts a problem's tests into the folders of `data/`. In the Kattis format, the tests of one
//! folder share their arguments and their points.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use super::names::in_order;
use crate::model::{CompareMode, Comparison};
use crate::problem::{Aggregation, Group, Member, Problem, Test};

pub struct Layout {
    /// Otherwise a program passes or fails as a whole.
    pub is_scoring: bool,
    pub sample: Option<TestFolder>,
    pub secret: Vec<TestFolder>,
}

#[derive(Clone)]
pub struct TestFolder {
    pub name: String,
    /// Indexes into the problem's tests.
    pub tests: Vec<usize>,
    pub arguments: Arguments,
    /// What full credit for one test is worth.
    pub test_points: f64,
    /// The worst test decides the folder's score, and not the sum.
    pub takes_minimum: bool,
    /// The indexes of all secret folders that must be passed for this one to score.
    pub needs: BTreeSet<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Arguments {
    pub program: Vec<String>,
    pub input_validator: Vec<String>,
    pub output_validator: Vec<String>,
}

impl TestFolder {
    pub fn points(&self) -> f64 {
        match self.takes_minimum {
            true => self.test_points,
            false => self.test_points * self.tests.len() as f64,
        }
    }
}

impl Layout {
    pub fn of(problem: &Problem) -> Result<Self> {
        let samples = problem.samples();
        let mut sample = folders_of(&Group::unscored("sample", samples.clone()), problem)?;
        ensure!(
            sample.len() <= 1,
            "its samples differ in their arguments; give them all the same ones"
        );
        let is_scoring = is_scoring(&problem.scoring);
        let groups = match is_scoring {
            true => subtasks(&problem.scoring, &samples)?,
            false => vec![Group::unscored("tests", secret_tests(problem, &samples))],
        };
        let mut secret: Vec<TestFolder> = Vec::new();
        for group in &groups {
            let is_needed = |&index: &usize| group.needs.contains(&secret[index].name);
            let direct = Vec::from_iter((0..secret.len()).filter(is_needed));
            let mut needs =
                BTreeSet::from_iter(direct.iter().flat_map(|&own| secret[own].needs.clone()));
            needs.extend(direct);
            for folder in folders_of(group, problem)? {
                secret.push(TestFolder {
                    needs: needs.clone(),
                    ..folder
                });
            }
        }
        let names = in_order(secret.iter().map(|folder| &*folder.name));
        secret
            .iter_mut()
            .zip(names)
            .for_each(|(folder, name)| folder.name = name);
        Ok(Self {
            is_scoring,
            sample: sample.pop(),
            secret,
        })
    }
}

/// Whether it has groups or unequal points. Equal points are only the default, so such a problem
/// is exported as pass-fail.
fn is_scoring(root: &Group) -> bool {
    let has_group = root
        .members
        .iter()
        .any(|member| member.as_group().is_some());
    let points = Vec::from_iter(root.members.iter().map(Member::max_points));
    matches!(root.aggregation, Aggregation::Sum)
        && root.max_points() > 0.0
        && (has_group || points.windows(2).any(|two| two[0] != two[1]))
}

/// A package must have secret tests, so the samples stand in where there are no others.
fn secret_tests(problem: &Problem, samples: &[usize]) -> Vec<usize> {
    let mut seen = HashSet::<_>::from_iter(samples.iter().copied());
    let mut tests = problem.scoring.tests();
    tests.retain(|&index| seen.insert(index));
    if tests.is_empty() {
        samples.into()
    } else {
        tests
    }
}

/// The root's groups, and a group for each run of its own tests. Samples earn nothing in the
/// format, so one that has points, or that a group needs, is a secret test too.
fn subtasks(root: &Group, samples: &[usize]) -> Result<Vec<Group>> {
    let is_unscored_sample = |member: &Member| matches!(member, Member::Test { index, points } if *points == 0.0 && samples.contains(index));
    let all_groups = root.members.iter().filter_map(Member::as_group);
    let needed = HashSet::<_>::from_iter(all_groups.flat_map(|group| &group.needs));
    let mut groups = Vec::new();
    for run in root
        .members
        .chunk_by(|a, b| a.as_group().is_none() && b.as_group().is_none())
    {
        let mut group = match run[0].as_group() {
            Some(group) => group.clone(),
            None => Group::sum("other", run.iter().cloned()),
        };
        if group
            .members
            .iter()
            .any(|member| member.as_group().is_some())
        {
            bail!(
                "the group {} holds groups, which cannot be exported",
                group.name
            );
        }
        if !needed.contains(&group.name) {
            group.members.retain(|member| !is_unscored_sample(member));
        }
        groups.push(group);
    }
    Ok(groups)
}

/// One folder for each run of tests with the same arguments and points.
fn folders_of(group: &Group, problem: &Problem) -> Result<Vec<TestFolder>> {
    let takes_minimum = matches!(group.aggregation, Aggregation::Min);
    let tests = Vec::from_iter(group.tests().into_iter().map(|index| &problem.tests[index]));
    // A test that groups share has the validator's arguments of each.
    let is_common = |args: &&[String]| {
        tests
            .iter()
            .all(|test| test.args_for_validator(0).contains(args))
    };
    let common = tests
        .first()
        .and_then(|first| first.args_for_validator(0).into_iter().find(is_common));
    let mut folders: Vec<TestFolder> = Vec::new();
    for (member, test) in group.members.iter().zip(&tests) {
        let &Member::Test { index, points } = member else {
            continue;
        };
        let arguments = arguments_of(test, common, problem);
        match folders.last_mut() {
            Some(last) if last.arguments == arguments && last.test_points == points => {
                last.tests.push(index)
            }
            _ => folders.push(TestFolder {
                name: group.name.clone(),
                tests: vec![index],
                arguments,
                test_points: points,
                takes_minimum,
                needs: BTreeSet::new(),
            }),
        }
    }
    ensure!(
        !takes_minimum || folders.len() <= 1,
        "the tests of the group {} differ in their arguments; give them all the same ones",
        group.name
    );
    Ok(folders)
}

fn arguments_of(test: &Test, validator_args: Option<&[String]>, problem: &Problem) -> Arguments {
    Arguments {
        program: test.args.clone(),
        input_validator: validator_args.unwrap_or(&test.validator_args).into(),
        output_validator: match problem.rules.task.uses_comparison() {
            true => default_validator_flags(&test.comparison),
            false => test.checker_args.clone(),
        },
    }
}

fn default_validator_flags(comparison: &Comparison) -> Vec<String> {
    let mut flags = Vec::new();
    if !comparison.ignore_case {
        flags.push("case_sensitive".into());
    }
    if comparison.mode == CompareMode::Exact {
        flags.push("space_change_sensitive".into());
    }
    if let Some(tolerance) = comparison.tolerance {
        for (kind, bound) in [
            ("absolute", tolerance.absolute),
            ("relative", tolerance.relative),
        ] {
            flags.extend([format!("float_{kind}_tolerance"), format!("{bound:e}")]);
        }
    }
    flags
}
