//! Parses a TOML settings file, and reports errors with their file, line and key.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::suggestion::with_suggestion;
use crate::text::{one_line, read_text, shorten};

/// Maximum size of a settings file, in MiB.
const MAX_FILE_MIB: usize = 4;

/// An error in the user's own settings. Unlike a broken problem package, it stops the whole run.
#[derive(Debug)]
pub struct SettingsError(String);

impl fmt::Display for SettingsError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for SettingsError {}

#[derive(Debug, Default)]
pub struct SettingsFile {
    path: PathBuf,
    text: String,
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self, SettingsError> {
        let mut text = read_text(path).map_err(|error| SettingsError(format!("{error:#}")))?;
        if text.len() > MAX_FILE_MIB << 20 {
            return Err(SettingsError(format!(
                "{} is larger than {MAX_FILE_MIB} MiB; is it the right file?",
                path.display()
            )));
        }
        // Text pasted from a web page has no-break spaces, which TOML allows only in strings.
        if text.contains('\u{a0}') && DeTable::parse(&text).is_err() {
            text = text.replace('\u{a0}', " ");
        }
        let path = path.into();
        Ok(Self { path, text })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, SettingsError> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let is_at_offset = |key: &Key| key.name_offset == offset || key.value_offset == offset;
            let Some(key) = self.keys().into_iter().rfind(is_at_offset) else {
                return self.syntax_error(offset, error.message());
            };
            let cause = with_suggestion(error.message(), &key.path);
            self.error(offset, &key.path.join("."), &cause)
        })
    }

    /// Makes an error that points at the key with this path. A list item is named by its index.
    pub fn error_at(&self, path: &[&str], cause: &str) -> SettingsError {
        let key = self.keys().into_iter().find(|key| key.path == path);
        self.error(key.map_or(0, |key| key.name_offset), &path.join("."), cause)
    }

    /// Makes an error that quotes the line at `offset`, since no key is known there.
    fn syntax_error(&self, offset: usize, cause: &str) -> SettingsError {
        let line = self.text.split('\n').nth(self.line_index(offset));
        let line = line.unwrap_or_default().trim();
        let mut cause = cause.to_owned();
        if line.contains(['“', '”', '‘', '’']) {
            cause += "; use straight quotes";
        }
        self.error(offset, &format!("`{line}`"), &cause)
    }

    fn error(&self, offset: usize, subject: &str, cause: &str) -> SettingsError {
        let message = format!("{}: {}", shorten(subject, 80), shorten(cause, 600));
        let path = self.path.display();
        let line = self.line_index(offset) + 1;
        SettingsError(format!("{path}:{line}: {}", one_line(&message)))
    }

    /// Returns the line that holds the byte at `offset`, counted from 0.
    fn line_index(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        before.filter(|&byte| byte == b'\n').count()
    }

    /// Lists every key and list item, parents first. A file with a syntax error has none.
    fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        if let Ok(table) = DeTable::parse(&self.text) {
            for (name, value) in table.get_ref() {
                let path = vec![name.get_ref().to_string()];
                collect_keys(path, name.span().start, value, &mut keys);
            }
        }
        keys
    }
}

/// A key or list item of a TOML file, with the byte offsets at which its name and value start.
struct Key {
    path: Vec<String>,
    name_offset: usize,
    value_offset: usize,
}

/// Appends the key at `path` to `keys`, and then every key inside its value.
fn collect_keys(path: Vec<String>, offset: usize, value: &Spanned<DeValue>, keys: &mut Vec<Key>) {
    keys.push(Key {
        path: path.clone(),
        name_offset: offset,
        value_offset: value.span().start,
    });
    let child = |name: &str| path.iter().cloned().chain([shorten(name, 200)]).collect();
    match value.get_ref() {
        DeValue::Table(table) => {
            for (name, value) in table {
                collect_keys(child(name.get_ref()), name.span().start, value, keys);
            }
        }
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect_keys(child(&index.to_string()), item.span().start, item, keys);
            }
        }
        _ => {}
    }
}
