//! Writes the settings of a handout. Only known keys are copied, and no comments.

use std::path::Path;

use anyhow::Result;
use toml::{Table, Value};

use crate::export::settings_table::read_table;
use crate::model::MIB;
use crate::problem::{Problem, Test};

/// The keys that say how a program is built, run and compared.
const PUBLIC_KEYS: [&str; 17] = [
    "title",
    "time_limit",
    "memory_limit",
    "output_limit",
    "compare",
    "float_tolerance",
    "ignore_case",
    "ignore_prompts",
    "binary",
    "input_file",
    "output_file",
    "framework",
    "build",
    "run",
    "allowed_languages",
    "languages",
    "protocol",
];

pub fn of_workspace(root: &Path) -> Result<String> {
    let mut settings = read_table(root, "grader.toml")?;
    let defaults = settings
        .remove("defaults")
        .and_then(|own| own.try_into().ok());
    settings.retain(|key, _| ["languages", "frameworks"].contains(&key));
    settings.insert(
        "defaults".into(),
        public_part(defaults.unwrap_or_default()).into(),
    );
    Ok(toml::to_string(&settings)?)
}

/// `tests` are those that are handed out.
pub fn of_problem(problem: &Problem, tests: &[&Test], root: &Path) -> Result<String> {
    let own = read_table(&problem.package.folder, "problem.toml")?;
    let workspace = read_table(root, "grader.toml")?;
    let tables = [
        workspace.get("defaults").and_then(|own| own.get("checks")),
        own.get("checks"),
    ];
    let mut checks: Table = tables
        .into_iter()
        .flatten()
        .filter_map(Value::as_table)
        .flat_map(Table::clone)
        .collect();
    checks.retain(|name, _| {
        problem.checks.iter().any(|check| {
            !check.hidden && check.name.split_once('/').is_some_and(|own| own.1 == name)
        })
    });
    let mut settings = public_part(own);
    if let Some(unit_tests) = &problem.unit_tests {
        settings.insert(
            "framework".into(),
            unit_tests.library.framework.id.clone().into(),
        );
    }
    let tests = Table::from_iter(
        tests
            .iter()
            .filter_map(|test| Some((test.name.to_string(), table_of(test)?.into()))),
    );
    let tables = [("checks", checks), ("tests", tests)]
        .into_iter()
        .filter(|(_, table)| !table.is_empty());
    settings.extend(tables.map(|(key, table)| (key.into(), table.into())));
    Ok(toml::to_string(&settings)?)
}

/// The problem's own patterns may name hidden tests, so each test gets a table of its own.
fn table_of(test: &Test) -> Option<Table> {
    let values = [
        ("hint", test.hint.as_deref().map(Value::from)),
        (
            "time_limit",
            test.time_limit.map(|own| own.as_secs_f64().into()),
        ),
        (
            "memory_limit",
            test.memory_limit
                .map(|own| (own as f64 / MIB as f64).into()),
        ),
    ];
    let table = Table::from_iter(
        values
            .into_iter()
            .filter_map(|(key, value)| Some((key.into(), value?))),
    );
    (!table.is_empty()).then_some(table)
}

fn public_part(mut settings: Table) -> Table {
    settings.retain(|key, _| PUBLIC_KEYS.contains(&key));
    settings
}
