//! Fills in the placeholders of a `sh` command. Each value is quoted, so it stays text.

use std::collections::BTreeMap;
use std::path::Path;

use regex_lite::{Captures, Regex};

/// The words of each placeholder, by its name.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct ShellValues(BTreeMap<&'static str, Vec<String>>);

impl ShellValues {
    pub fn with(self, name: &'static str, word: impl Into<String>) -> Self {
        self.with_words(name, [word.into()])
    }

    pub fn with_words(
        mut self,
        name: &'static str,
        words: impl IntoIterator<Item = String>,
    ) -> Self {
        self.0.insert(name, words.into_iter().collect());
        self
    }

    /// No path can be taken for an option.
    pub fn with_paths<'a>(
        self,
        name: &'static str,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> Self {
        let word = |path: &Path| match path.to_string_lossy() {
            text if text.starts_with(char::is_alphanumeric) => text.into(),
            text => format!("./{text}"),
        };
        self.with_words(name, paths.into_iter().map(word))
    }

    /// The shell's own `${name}`, and any unknown placeholder, stay as they are.
    pub fn fill(&self, command: &str) -> String {
        let placeholder = Regex::new(r"\$?\{(\w+)\}").expect("the pattern is valid");
        let value = |found: &Captures| match self.0.get(&found[1]) {
            Some(words) if !found[0].starts_with('$') => {
                let quoter = shlex::Quoter::new().allow_nul(true);
                quoter
                    .join(words.iter().map(String::as_str))
                    .unwrap_or_default()
            }
            _ => found[0].into(),
        };
        placeholder.replace_all(command, value).into()
    }
}
