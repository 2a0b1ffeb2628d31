//! A YAML map that is read key by key, and can inherit keys from the map around it (DMOJ, CMS).

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::text::shorten;

/// Its errors name the key, but not the file.
#[derive(Clone, Copy)]
pub struct YamlTable<'a> {
    pub value: &'a Value,
    parent: Option<&'a YamlTable<'a>>,
}

impl<'a> YamlTable<'a> {
    pub fn new(value: &'a Value) -> Self {
        let parent = None;
        Self { value, parent }
    }

    /// A table that inherits this one's keys.
    pub fn child(&'a self, value: &'a Value) -> Self {
        let parent = Some(self);
        Self { value, parent }
    }

    /// The key may also be spelt with `-` for `_`. A null value counts as absent.
    pub fn get(&self, key: &str) -> Option<&'a Value> {
        let own = self.value.get(key);
        own.or_else(|| self.value.get(key.replace('_', "-")))
            .or_else(|| self.parent?.get(key))
            .filter(|value| !value.is_null())
    }

    /// The table under `key`, which inherits nothing. It is empty if the key is absent.
    pub fn table(&self, key: &str) -> Self {
        Self::new(self.get(key).unwrap_or(&Value::Null))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.convert(key, "text", as_text)
    }

    /// Reads a list of texts, or a single text as a list of one.
    pub fn texts(&self, key: &str) -> Result<Vec<String>> {
        let texts = self.convert(key, "a list of words", |value| match value {
            Value::Array(items) => items.iter().map(as_text).collect(),
            single => Some(vec![as_text(single)?]),
        })?;
        Ok(texts.unwrap_or_default())
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        let in_range = |value| as_number(value).filter(|number| range.contains(number));
        self.convert(key, &expected, in_range)
    }

    /// An absent key is false. These formats use YAML 1.1, in which `yes` is true.
    pub fn flag(&self, key: &str) -> Result<bool> {
        let as_bool = |value| match as_text(value)?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        };
        Ok(self.convert(key, "true or false", as_bool)? == Some(true))
    }

    pub fn list(&self, key: &str) -> Result<&'a [Value]> {
        let list = self.convert(key, "a list", Value::as_array)?;
        Ok(list.map_or(&[], Vec::as_slice))
    }

    /// Fails if the key, which turns on an unsupported `feature`, is set.
    pub fn refuse(&self, key: &str, feature: &str) -> Result<()> {
        let is_set = |value: &Value| *value != "" && *value != false;
        if self.get(key).is_some_and(is_set) {
            bail!("`{key}` ({feature}) is not supported");
        }
        Ok(())
    }

    /// `expected` describes the values that `convert` accepts.
    fn convert<T>(
        &self,
        key: &str,
        expected: &str,
        convert: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.get(key) else {
            return Ok(None);
        };
        let Some(converted) = convert(value) else {
            let actual = shorten(&value.to_string(), 60);
            bail!("`{key}` must be {expected}, not {actual}");
        };
        Ok(Some(converted))
    }
}

pub fn as_number(value: &Value) -> Option<f64> {
    as_text(value)?.trim().parse().ok()
}

/// Spells a scalar as Python prints it.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(true) => Some("True".into()),
        Value::Bool(false) => Some("False".into()),
        _ => None,
    }
}
