//! The `[tests."<pattern>"]` tables, which set single tests apart from the rest.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::values::{Points, Size, Time};

/// The tables with their patterns, in the order in which they are written.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "BTreeMap<Spanned<String>, TestSettings>")]
#[schemars(from = "BTreeMap<String, TestSettings>")]
pub struct TestTables(pub Vec<(String, TestSettings)>);

/// The settings of each test whose name matches the pattern, in which `*` stands for anything.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as [tests.\"hard-*\"]")]
pub struct TestSettings {
    /// What the test is worth. If any test has points, the others are worth 1.
    pub points: Option<Points>,
    /// Whether it is hidden from students.
    pub hidden: Option<bool>,
    /// Advice that a student reads if the test fails, even if it is hidden.
    pub hint: Option<String>,
    /// CPU seconds, in place of the problem's limit.
    pub time_limit: Option<Time>,
    /// MiB, in place of the problem's limit.
    pub memory_limit: Option<Size>,
}

impl From<BTreeMap<Spanned<String>, TestSettings>> for TestTables {
    fn from(tables: BTreeMap<Spanned<String>, TestSettings>) -> Self {
        let mut tables = Vec::from_iter(tables);
        tables.sort_by_key(|(pattern, _)| pattern.span().start);
        let plain = |(pattern, table): (Spanned<String>, _)| (pattern.into_inner(), table);
        Self(tables.into_iter().map(plain).collect())
    }
}

impl TestTables {
    /// These tables after those of `defaults`, so that these win.
    pub fn after(self, defaults: Self) -> Self {
        Self([defaults.0, self.0].concat())
    }
}
