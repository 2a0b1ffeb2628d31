//! The settings that only a problem's setter needs: generated tests, and what solutions must score.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Argument, FileName, Points, TestName};

/// How many tests the `[[generate]]` entries of one problem may describe in all.
pub const MAX_GENERATED_TESTS: u64 = 100_000;
pub const INDEX_PLACEHOLDER: &str = "{i}";

/// One generated test, or several.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[generate]] table")]
pub struct Generate {
    /// The test's name.
    pub name: TestName,
    /// The generator's arguments.
    #[serde(default)]
    pub args: Vec<Argument>,
    /// The number of tests. `{i}` in `name` and `args` runs from 1 to it. Default: one test.
    pub count: Option<u32>,
    /// The name of a program in `generators/`. Default: the problem's `generator.*`.
    pub generator: Option<FileName>,
}

/// What holds for each of the setter's solutions whose path matches the pattern.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as [solutions.\"*/slow.py\"]"
)]
pub struct SolutionSettings {
    /// The score that `verify` expects, or the lowest and the highest.
    pub score: Option<ExpectedScore>,
    /// The id of the language in which it runs, such as "python" or "pypy".
    pub language: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a number of points, or the lowest and the highest, such as [20, 40]"
)]
pub enum ExpectedScore {
    Exactly(Points),
    Between([Points; 2]),
}

impl Generate {
    /// The name and the arguments of each of its tests.
    pub fn tests(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        let args = Argument::words(&self.args);
        (1..=self.count.unwrap_or(1)).map(move |index| {
            let fill = |text: &String| match self.count {
                Some(_) => text.replace(INDEX_PLACEHOLDER, &index.to_string()),
                None => text.clone(),
            };
            (fill(&self.name.0), args.iter().map(fill).collect())
        })
    }
}

impl ExpectedScore {
    /// The lowest score and the highest.
    pub fn bounds(self) -> (f64, f64) {
        match self {
            Self::Exactly(points) => (points.0, points.0),
            Self::Between([a, b]) => (a.0.min(b.0), a.0.max(b.0)),
        }
    }
}
