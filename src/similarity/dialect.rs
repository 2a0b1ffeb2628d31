//! The lexical rules of each language, as `dialects.toml` gives them.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Deserializer};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dialect {
    languages: Vec<String>,
    pub comments: Vec<String>,
    pub block_comments: bool,
    pub nested_comments: bool,
    /// A `'` need not open a literal.
    pub lifetimes: bool,
    /// The opening and closing marks of strings that may hold anything.
    pub long_strings: Vec<[String; 2]>,
    /// A long string that opens its line is a comment.
    pub docstrings: bool,
    pub imports: Vec<String>,
    pub types: Words,
    pub fillers: Words,
    pub keywords: Words,
}

#[derive(Default)]
pub struct Words(Vec<String>);

pub struct Dialects(BTreeMap<String, Dialect>);

impl Dialects {
    pub fn builtin() -> Result<Self> {
        Ok(Self(toml::from_str(include_str!("dialects.toml"))?))
    }

    /// The dialect of a language id, with its name.
    pub fn of(&self, language: &str) -> (&str, &Dialect) {
        let known = self
            .0
            .iter()
            .find(|(_, dialect)| dialect.languages.iter().any(|id| id == language));
        known.map_or_else(
            || ("other", &self.0["other"]),
            |(name, dialect)| (name, dialect),
        )
    }
}

impl Words {
    pub fn contains(&self, word: &str) -> bool {
        self.0
            .binary_search_by(|known| known.as_str().cmp(word))
            .is_ok()
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut words: Vec<String> = String::deserialize(deserializer)?
            .split_whitespace()
            .map(Into::into)
            .collect();
        words.sort();
        Ok(Self(words))
    }
}
