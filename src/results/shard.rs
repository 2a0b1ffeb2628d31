//! Shards: the parts into which `--shard` splits a run, and what each records for the merge.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most shards into which a run can be split.
pub const MAX_SHARDS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// The shard's number, counted from 1.
    pub index: usize,
    /// How many shards the run has.
    pub count: usize,
}

/// What a shard's results say of the whole run, so that a merge can check them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShardRecord {
    #[serde(flatten)]
    pub shard: Shard,
    /// How many results this shard has if it is complete.
    pub results: usize,
    pub fingerprint: RunFingerprint,
}

/// Hashes of all the inputs of the whole run. They leave out paths and toolchains, which differ
/// between machines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunFingerprint {
    /// A hash of each problem's tests, limits, scoring and programs, by the problem's name.
    pub problems: BTreeMap<String, String>,
    /// A hash of the workspace's languages and `--fail-fast`.
    pub settings: String,
    /// A hash of the students, their sources and lateness, and the roster.
    pub submissions: String,
}

impl Shard {
    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MAX_SHARDS
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            let index = index.trim().parse().ok()?;
            let count = count.trim().parse().ok()?;
            Some(Self { index, count })
        };
        parse().filter(|shard| shard.is_valid()).ok_or_else(|| {
            format!("write I/N, such as 2/8, with I from 1 to N and N at most {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
