//! What the results record of the machine that produced them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Machine {
    pub host: String,
    pub processor: String,
    pub kernel: String,
    pub grader_version: String,
    /// The kind of sandbox: `landlock`, `namespaces` or `none`.
    pub sandbox: String,
    /// The version of each language that was used, by the language's id.
    pub toolchains: BTreeMap<String, String>,
}
