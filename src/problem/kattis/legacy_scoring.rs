//! The legacy scoring tree: each folder is a group, graded as its `testdata.yaml` says.

use anyhow::{Context, Result, bail, ensure};

use super::cases::{Branch, Tree};
use super::programs::Programs;
use super::values::words;
use crate::problem::{Aggregation, CheckerPoints, Group, Member, Problem, Stop, VerdictRule};

/// Sets the problem's scoring and maximum, and returns the best score, where the package states or implies one.
pub fn build(tree: &Tree, programs: &Programs, problem: &mut Problem) -> Result<Option<f64>> {
    let has_validator = !problem.rules.task.uses_comparison();
    let gives_scores = programs.metadata.is_scoring && has_validator;
    let checker_points = if gives_scores {
        CheckerPoints::AsGiven
    } else {
        CheckerPoints::Ignored
    };
    let (root, highest) = Builder {
        programs,
        checker_points,
    }
    .group(tree)?;
    let highest = Some(highest).filter(|score| score.is_finite());
    problem.max_score = highest.unwrap_or(root.worth());
    problem.scoring = root;
    Ok(if programs.metadata.minimises {
        Some(range(tree)?.0).filter(|score| score.is_finite())
    } else {
        highest
    })
}

struct Builder<'a> {
    programs: &'a Programs<'a>,
    checker_points: CheckerPoints,
}

impl Builder<'_> {
    /// With its highest score, which may be infinite.
    fn group(&self, tree: &Tree) -> Result<(Group, f64)> {
        let (mut group, ignores_sample) = self.rules(tree).with_context(|| tree.place())?;
        let points = tree.settings.accept_score.unwrap_or(1.0);
        ensure!(
            points.abs() < 1e15 && group.reject_score.abs() < 1e15,
            "{}: a score is too large",
            tree.place()
        );
        let mut highests = Vec::new();
        for branch in &tree.branches {
            group.members.push(match branch {
                &Branch::Test(_, index) => {
                    highests.push(if self.programs.metadata.validation_is("score") {
                        f64::INFINITY
                    } else {
                        points
                    });
                    Member::Test { index, points }
                }
                Branch::Folder(inner) => {
                    let (inner, highest) = self.group(inner)?;
                    let ignored =
                        ignores_sample && inner.name == "sample" && tree.branches.len() > 1;
                    highests.extend((!ignored).then_some(highest));
                    Group { ignored, ..inner }.into()
                }
            });
        }
        let highest = match (range(tree)?.1, &group.aggregation) {
            (stated, Aggregation::Custom(..)) => stated,
            (stated, _) if stated.is_finite() => stated,
            (_, aggregation) => aggregation.of(&highests),
        };
        Ok((group, highest))
    }

    /// The group without its members, and whether it ignores the samples.
    fn rules(&self, tree: &Tree) -> Result<(Group, bool)> {
        let settings = &tree.settings;
        let mut group = Group {
            name: tree.name.clone(),
            checker_points: self.checker_points,
            ..Group::default()
        };
        group.verdict_rule = VerdictRule::WorstError;
        group.reject_score = settings.reject_score.unwrap_or(0.0);
        group.stop = match settings.on_reject.as_deref() {
            None | Some("break" | "first_error") => Stop::AtFailure,
            Some("continue" | "grade" | "worst_error") => Stop::Never,
            Some(other) => bail!("on_reject is `{other}`; make it `break` or `continue`"),
        };
        let flags = words(&settings.grader_flags);
        match settings.grading.as_deref() {
            None | Some("default") => {}
            Some("custom") => {
                let aggregation = Aggregation::Custom(self.programs.grader()?, flags);
                return Ok((
                    Group {
                        aggregation,
                        ..group
                    },
                    false,
                ));
            }
            Some(other) => bail!("grading is `{other}`; make it `default` or `custom`"),
        }
        // Kattis's own grader passes over flags that it does not know, too.
        for flag in &flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstError,
                "first_error" => group.verdict_rule = VerdictRule::FirstError,
                "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
                "accept_if_any_accepted" => group.accepts_any = true,
                "sum" => group.aggregation = Aggregation::Sum,
                "avg" => group.aggregation = Aggregation::Average,
                "min" => group.aggregation = Aggregation::Min,
                "max" => group.aggregation = Aggregation::Max,
                _ => {}
            }
        }
        Ok((group, flags.iter().any(|flag| flag == "ignore_sample")))
    }
}

fn range(tree: &Tree) -> Result<(f64, f64)> {
    let Some(range) = &tree.settings.range else {
        return Ok((f64::NEG_INFINITY, f64::INFINITY));
    };
    match range.numbers().as_deref() {
        Some(&[least, most]) if least <= most => Ok((least, most)),
        _ => bail!(
            "{}: range must be two numbers in order, such as `0 100`",
            tree.place()
        ),
    }
}
