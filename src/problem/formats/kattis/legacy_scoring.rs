//! Builds the scoring of a legacy Kattis package, in which each folder is a group that is graded as
//! its `testdata.yaml` says.

use anyhow::{Context, Result, bail};

use super::loose_value::words;
use super::programs::ProgramReader;
use super::test_groups::{GroupChild, TestGroup};
use crate::problem::{Aggregation, CheckerPoints, Group, Problem, Stop, VerdictRule};

/// A test's score must be smaller than this, so that sums of scores stay finite.
const MAX_SCORE: f64 = 1e15;

/// Returns the best score, if the package states or implies one.
pub fn set_scoring(
    programs: ProgramReader,
    root: &TestGroup,
    problem: &mut Problem,
) -> Result<Option<f64>> {
    let checker_points = if programs.metadata.is_scoring && !problem.rules.task.uses_comparison() {
        CheckerPoints::AsGiven
    } else {
        CheckerPoints::Ignored
    };
    let (scoring, highest) = build_group(programs, root, checker_points)?;
    problem.set_scoring(scoring);
    if highest.is_finite() {
        problem.max_score = highest;
    }
    let (lowest, _) = score_range(root)?;
    let lower_is_better = programs.metadata.lower_is_better;
    let best = if lower_is_better { lowest } else { highest };
    Ok(best.is_finite().then_some(best))
}

/// Returns the group and its highest score, which may be infinite.
fn build_group(
    programs: ProgramReader,
    source: &TestGroup,
    checker_points: CheckerPoints,
) -> Result<(Group, f64)> {
    let mut group = empty_group(programs, source).with_context(|| source.location())?;
    group.checker_points = checker_points;
    let points = source.settings.accept_score.unwrap_or(1.0);
    if !(points.abs() < MAX_SCORE && group.reject_score.abs() < MAX_SCORE) {
        bail!("{}: a score is too large", source.location());
    }
    let has_custom_grader = matches!(group.aggregation, Aggregation::Custom(..));
    let flags = words(source.settings.grader_flags.as_ref());
    let ignores_sample = !has_custom_grader && flags.iter().any(|flag| flag == "ignore_sample");
    let is_unbounded = programs.metadata.validation_is("score");
    let mut highest_scores = Vec::new();
    for child in &source.children {
        match child {
            GroupChild::Test(_, index) => {
                group.add_tests([*index], points);
                highest_scores.push(if is_unbounded { f64::INFINITY } else { points });
            }
            GroupChild::Group(child) => {
                let (mut inner, highest) = build_group(programs, child, checker_points)?;
                inner.ignored =
                    ignores_sample && inner.name == "sample" && source.children.len() > 1;
                if !inner.ignored {
                    highest_scores.push(highest);
                }
                group.members.push(inner.into());
            }
        }
    }
    let (_, mut highest) = score_range(source)?;
    if !highest.is_finite() && !has_custom_grader {
        highest = group.aggregation.apply(&highest_scores);
    }
    Ok((group, highest))
}

/// A group with the rules that the settings give, and no members yet.
fn empty_group(programs: ProgramReader, source: &TestGroup) -> Result<Group> {
    let settings = &source.settings;
    let mut group = Group::named(&source.name);
    group.verdict_rule = VerdictRule::WorstError;
    group.reject_score = settings.reject_score.unwrap_or(0.0);
    group.stop = match settings.on_reject.as_deref().unwrap_or("break") {
        "break" | "first_error" => Stop::AtFailure,
        "continue" | "grade" | "worst_error" => Stop::Never,
        other => bail!("on_reject is `{other}`; make it `break` or `continue`"),
    };
    let flags = words(settings.grader_flags.as_ref());
    match settings.grading.as_deref().unwrap_or("default") {
        "default" => apply_grader_flags(&flags, &mut group),
        "custom" => group.aggregation = Aggregation::Custom(programs.grader()?.into(), flags),
        other => bail!("grading is `{other}`; make it `default` or `custom`"),
    }
    Ok(group)
}

/// Like Kattis's default grader, this ignores the flags that it does not know.
fn apply_grader_flags(flags: &[String], group: &mut Group) {
    for flag in flags {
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
}

/// The lowest and the highest score that the group's `range` allows.
fn score_range(group: &TestGroup) -> Result<(f64, f64)> {
    let Some(range) = &group.settings.range else {
        return Ok((f64::NEG_INFINITY, f64::INFINITY));
    };
    match range.numbers().as_deref() {
        Some(&[min, max]) if min <= max => Ok((min, max)),
        _ => bail!(
            "{}: range must be two numbers in order, such as `0 100`",
            group.location()
        ),
    }
}
