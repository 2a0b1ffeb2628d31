//! The `[checks.<name>]` tables, which mark a submission for something other than its output.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::Points;

/// A test named `checks/<name>`. It has one of `memory`, `warnings`, `forbid`, `require` and
/// `command`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as [checks.leaks]")]
pub struct CheckSettings {
    /// On the tests that it passes, the program must have no leak and no invalid access.
    #[serde(default)]
    pub memory: bool,
    /// The build must print no warning under the usual warning flags.
    #[serde(default)]
    pub warnings: bool,
    /// Names that the student's code must not use.
    pub forbid: Option<Vec<String>>,
    /// Names that the student's code must use.
    pub require: Option<Vec<String>>,
    /// A `sh` command that must exit with 0 in a copy of the submission.
    pub command: Option<String>,
    /// What passing adds to the problem's points. Default: 0.
    pub points: Option<Points>,
    /// Whether failing makes the score 0. Default: false.
    #[serde(default)]
    pub required: bool,
    /// Whether students see only its name, verdict and hint. Default: false.
    #[serde(default)]
    pub hidden: bool,
    /// Advice that a student reads if the check fails.
    pub hint: Option<String>,
}

impl CheckSettings {
    /// Why the table describes no check, if it does not.
    pub(super) fn fault(&self) -> Option<&'static str> {
        let lists = [&self.forbid, &self.require];
        let kinds = [self.memory, self.warnings, self.command.is_some()];
        let kinds = kinds.into_iter().chain(lists.map(Option::is_some));
        let is_blank = |text: &String| text.trim().is_empty();
        let lacks_name = |names: &Vec<String>| names.is_empty() || names.iter().any(is_blank);
        match kinds.filter(|&is_set| is_set).count() {
            0 => Some(
                "the check has nothing to do; give it `memory = true`, `warnings = true`, \
                 `forbid`, `require` or `command`",
            ),
            2.. => Some(
                "a check has only one of `memory`, `warnings`, `forbid`, `require` and `command`; \
                 give each a table of its own",
            ),
            _ if lists.into_iter().flatten().any(lacks_name) => {
                Some("the list has no name, or an empty one; write one such as [\"qsort\"]")
            }
            _ if self.command.as_ref().is_some_and(is_blank) => {
                Some("the command is empty; write one such as \"ruff check .\"")
            }
            _ => None,
        }
    }
}
