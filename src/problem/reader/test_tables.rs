//! Applies the `[tests."<pattern>"]` and `[checks.<name>]` tables to a problem of any format.

use super::name_pattern::{NamePattern, ancestors};
use super::shell_syntax::check_syntax;
use crate::config::{
    CheckSettings, ProblemSettings, Settings, SettingsError, TestSettings, closest_match,
};
use crate::problem::check::CHECKS_FOLDER;
use crate::problem::{Check, CheckRule, Problem, Test};
use crate::text::name_key;

pub fn apply_to_tests(settings: &Settings, tests: &mut [Test]) {
    let tables = tables(settings).map(|(pattern, table)| (NamePattern::new(pattern), table));
    let tables = Vec::from_iter(tables);
    if tables.is_empty() {
        return;
    }
    for test in tests {
        let key = name_key(&test.name);
        for (_, table) in tables.iter().filter(|(pattern, _)| pattern.matches(&key)) {
            test.hidden = table.hidden.unwrap_or(test.hidden);
            test.hint = table.hint.as_deref().map(Into::into).or(test.hint.take());
            test.points = table.points.map(|points| points.0).or(test.points);
            test.time_limit = table.time_limit.map(|time| time.0).or(test.time_limit);
            test.memory_limit = table.memory_limit.map(|size| size.0).or(test.memory_limit);
        }
    }
}

/// Adds the checks, and their points to the maximum score. Then refuses a pattern of the problem's
/// own that matches nothing; one in `[defaults]` holds for the problems that have such tests.
pub fn add_checks(
    settings: &Settings,
    file: &ProblemSettings,
    problem: &mut Problem,
) -> Result<(), SettingsError> {
    for (name, table) in settings.checks.iter().flatten() {
        let mut check = new_check(name, table);
        let key = name_key(&check.name);
        if problem.test_names().any(|other| name_key(other) == key) {
            let cause = format!("a test or a check is named {} too; rename one", check.name);
            return Err(file.error_at(&["checks", name], &cause));
        }
        for (_, table) in tables(settings).filter(|(pattern, _)| selects_check(pattern, &key)) {
            check.hidden = table.hidden.unwrap_or(check.hidden);
            check.hint = table.hint.as_deref().map(Into::into).or(check.hint);
            check.points = table.points.map_or(check.points, |points| points.0);
        }
        match &check.rule {
            CheckRule::Command(command) => {
                check_syntax(command).map_err(|cause| file.error_at(&["checks", name], &cause))?;
                problem.building.add_command(command);
            }
            CheckRule::Memory => problem.building.add_command("valgrind"),
            _ => {}
        }
        problem.max_score += check.points;
        problem.checks.push(check);
    }
    check_patterns(file, problem)
}

fn tables(settings: &Settings) -> impl Iterator<Item = &(String, TestSettings)> {
    settings.tests.iter().flat_map(|tables| &tables.0)
}

fn new_check(name: &str, table: &CheckSettings) -> Check {
    let rule = match (&table.forbid, &table.require, &table.command) {
        (Some(names), ..) => CheckRule::Forbid(names.clone()),
        (_, Some(names), _) => CheckRule::Require(names.clone()),
        (.., Some(command)) => CheckRule::Command(command.clone()),
        _ if table.memory => CheckRule::Memory,
        _ => CheckRule::Warnings,
    };
    Check {
        name: format!("{CHECKS_FOLDER}{name}").into(),
        rule,
        points: table.points.map_or(0.0, |points| points.0),
        required: table.required,
        hidden: table.hidden,
        hint: table.hint.as_deref().map(Into::into),
    }
}

/// A pattern must name the checks' folder to reach a check, so that `*` leaves their points alone.
fn selects_check(pattern: &str, key: &str) -> bool {
    format!("{}/", name_key(pattern)).starts_with(CHECKS_FOLDER)
        && NamePattern::new(pattern).matches(key)
}

fn check_patterns(file: &ProblemSettings, problem: &Problem) -> Result<(), SettingsError> {
    for (text, _) in tables(&file.own) {
        let pattern = NamePattern::new(text);
        let selects_test = |test: &Test| pattern.matches(&name_key(&test.name));
        let mut checks = problem.checks.iter();
        if !problem.tests.iter().any(selects_test)
            && !checks.any(|check| selects_check(text, &name_key(&check.name)))
        {
            // pytest, cargo and JUnit write a test's name with other separators.
            let name = text
                .replace(".py::", "/")
                .replace("::", "/")
                .replace('#', "/");
            let closest = closest_match(&name, problem.test_names().flat_map(ancestors));
            let closest = closest.unwrap_or_default();
            let cause = format!("`{text}` matches no test; did you mean `{closest}`?");
            return Err(file.error_at(&["tests", text], &cause));
        }
    }
    Ok(())
}
