//! One TOML file of settings, and errors that point into it.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Settings;
use crate::text::{one_line, read_text, shorten};

const MAX_FILE: usize = 4 << 20;

/// A fault in the user's own settings. Unlike a broken package, it stops the whole run.
#[derive(Debug)]
pub struct BadSettings(String);

impl fmt::Display for BadSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadSettings {}

#[derive(Debug, Default)]
pub struct SettingsFile {
    path: PathBuf,
    text: String,
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self, BadSettings> {
        let mut text = read_text(path).map_err(|error| BadSettings(format!("{error:#}")))?;
        if text.len() > MAX_FILE {
            let most = MAX_FILE >> 20;
            return Err(BadSettings(format!(
                "{} is larger than {most} MiB; is it the right file?",
                path.display()
            )));
        }
        // Text pasted from a web page has no-break spaces, which TOML allows only in strings.
        if text.contains('\u{a0}') && DeTable::parse(&text).is_err() {
            text = text.replace('\u{a0}', " ");
        }
        Ok(Self {
            path: path.into(),
            text,
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, BadSettings> {
        toml::from_str(&self.text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let keys = self.keys();
            let key = keys.iter().rev().find(|key| key.starts.contains(&at));
            match (key, DeTable::parse(&self.text)) {
                (Some(key), Ok(_)) => self.error(
                    at,
                    &key.path.join("."),
                    &explain(error.message(), &key.path),
                ),
                _ => self.syntax_error(at, error.message()),
            }
        })
    }

    /// An error at the key with this path, in which a list's item is its index.
    pub fn error_at(&self, path: &[&str], cause: &str) -> BadSettings {
        let at = self
            .keys()
            .iter()
            .find(|key| key.path == path)
            .map_or(0, |key| key.starts[0]);
        self.error(at, &path.join("."), cause)
    }

    fn syntax_error(&self, at: usize, cause: &str) -> BadSettings {
        let line = self
            .text
            .split('\n')
            .nth(self.line_of(at) - 1)
            .unwrap_or_default()
            .trim();
        let hint = if line.contains(['“', '”', '‘', '’']) {
            "; use straight quotes"
        } else {
            ""
        };
        self.error(at, &format!("`{line}`"), &format!("{cause}{hint}"))
    }

    fn error(&self, at: usize, key: &str, cause: &str) -> BadSettings {
        let what = one_line(&format!("{}: {}", shorten(key, 80), shorten(cause, 600)));
        BadSettings(format!(
            "{}:{}: {what}",
            self.path.display(),
            self.line_of(at)
        ))
    }

    fn line_of(&self, at: usize) -> usize {
        self.text
            .bytes()
            .take(at)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1
    }

    /// Every key and list item, parents first.
    fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        if let Ok(table) = DeTable::parse(&self.text) {
            for (name, value) in table.get_ref() {
                collect_keys(
                    vec![name.get_ref().to_string()],
                    name.span().start,
                    value,
                    &mut keys,
                );
            }
        }
        keys
    }
}

struct Key {
    path: Vec<String>,
    /// Where its name and its value start.
    starts: [usize; 2],
}

fn collect_keys(path: Vec<String>, start: usize, value: &Spanned<DeValue>, keys: &mut Vec<Key>) {
    keys.push(Key {
        path: path.clone(),
        starts: [start, value.span().start],
    });
    let below = |name: &str| path.iter().cloned().chain([shorten(name, 200)]).collect();
    match value.get_ref() {
        DeValue::Table(table) => {
            table.iter().for_each(|(name, value)| {
                collect_keys(below(name.get_ref()), name.span().start, value, keys)
            });
        }
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect_keys(below(&index.to_string()), item.span().start, item, keys);
            }
        }
        _ => {}
    }
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" to lead with the nearest choice.
fn explain(message: &str, path: &[String]) -> String {
    let kinds = [("unknown field `", "key"), ("unknown variant `", "value")];
    let unknown = kinds
        .iter()
        .find_map(|(start, kind)| Some((*kind, message.strip_prefix(start)?)));
    let Some((kind, (given, choices))) =
        unknown.and_then(|(kind, rest)| Some((kind, rest.rsplit_once("`, expected")?)))
    else {
        return message.into();
    };
    let choices: Vec<&str> = choices.split('`').skip(1).step_by(2).collect();
    let given = shorten(given, 60);
    let is_setting = |key: &str| {
        schemars::schema_for!(Settings)
            .pointer(&format!("/properties/{key}"))
            .is_some()
    };
    let advice = match path {
        [_] if kind == "key" && is_setting(&given) => "put it under [defaults]".into(),
        [_] if given == "defaults" => {
            "a problem's settings stand at the top, under no heading".into()
        }
        [.., _, _] if kind == "key" && is_setting(&given) => {
            "move it above this table's heading".into()
        }
        _ => format!(
            "did you mean `{}`?",
            nearest(&given, choices.iter().copied()).unwrap_or_default()
        ),
    };
    format!(
        "unknown {kind} `{given}`; {advice} (valid here: {})",
        choices.join(", ")
    )
}

/// The choice that is most like a misspelt name.
pub fn nearest<'a>(given: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = shorten(given, 60).to_lowercase();
    let likeness = |choice: &str| {
        let choice = shorten(choice, 60).to_lowercase();
        let is_part = given.len() > 2 && (choice.contains(&given) || given.contains(&choice));
        strsim::jaro_winkler(&given, &choice)
            + strsim::normalized_damerau_levenshtein(&given, &choice)
            + if is_part { 0.5 } else { 0.0 }
    };
    choices
        .into_iter()
        .map(|choice| (likeness(choice), choice))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}
