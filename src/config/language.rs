//! The keys of a `[languages.<id>]` table. The built-in languages are written in the same form.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    /// The extensions of its source files.
    pub extensions: Option<Vec<String>>,
    /// The command that builds a program. An empty one builds nothing.
    pub compile: Option<CommandLine>,
    /// Words that are added to the compile command.
    pub flags: Option<CommandLine>,
    /// The command that runs it.
    pub run: Option<CommandLine>,
    /// Multiplies every time limit.
    pub time_multiplier: Option<f64>,
    /// The source of a program that prints `hello`, used to check that the toolchain works.
    pub hello: Option<String>,
    /// More files and folders that the compiler and the program may read.
    pub readable: Option<Vec<String>>,
    /// `false` starts the interpreter or the compiler anew each time, where one would be kept waiting.
    pub quick_start: Option<bool>,
}

/// The words of a command. No shell ever sees them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a command, as a string or a list of strings")]
pub enum CommandLine {
    Line(String),
    Words(Vec<String>),
}

impl CommandLine {
    /// Splits the command as a shell would. Returns `None` if a quote is not closed.
    pub fn words(&self) -> Option<Vec<String>> {
        match self {
            Self::Line(line) => shlex::split(line),
            Self::Words(words) => Some(words.clone()),
        }
    }
}
