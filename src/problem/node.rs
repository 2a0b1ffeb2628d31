//! A YAML table read key by key, for formats whose tables take what they lack from those around them.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use crate::text::shorten;

/// Errors name the key, but not the file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub value: &'a Value,
    parent: Option<&'a Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn new(value: &'a Value) -> Self {
        Self {
            value,
            parent: None,
        }
    }

    /// A table that inherits this one's keys.
    pub fn child(&'a self, value: &'a Value) -> Self {
        Self {
            value,
            parent: Some(self),
        }
    }

    pub fn get(&self, key: &str) -> Option<&'a Value> {
        let own = self
            .value
            .get(key)
            .or_else(|| self.value.get(key.replace('_', "-")));
        own.or_else(|| self.parent?.get(key))
            .filter(|value| !value.is_null())
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.read(key, "text", scalar)
    }

    /// A list, or a single item.
    pub fn texts(&self, key: &str) -> Result<Vec<String>> {
        let items = |value: &Value| match value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            single => Some(vec![scalar(single)?]),
        };
        Ok(self
            .read(key, "a list of words", items)?
            .unwrap_or_default())
    }

    pub fn number(&self, key: &str, least: f64, most: f64) -> Result<Option<f64>> {
        let wanted = format!("a number from {least} to {most}");
        self.read(key, &wanted, |value| {
            number(value).filter(|number| (least..=most).contains(number))
        })
    }

    /// False where absent. These formats are YAML 1.1, in which `yes` is true.
    pub fn flag(&self, key: &str) -> Result<bool> {
        let truth = |value: &Value| match scalar(value)?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        };
        Ok(self.read(key, "true or false", truth)?.unwrap_or(false))
    }

    pub fn list(&self, key: &str) -> Result<&'a [Value]> {
        Ok(self
            .read(key, "a list", Value::as_array)?
            .map_or(&[], Vec::as_slice))
    }

    pub fn refuse(&self, key: &str, feature: &str) -> Result<()> {
        if self
            .get(key)
            .is_some_and(|value| *value != "" && *value != false)
        {
            bail!("`{key}` ({feature}) is not supported");
        }
        Ok(())
    }

    fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let fault = |value: &Value| {
            anyhow!(
                "`{key}` must be {wanted}, not {}",
                shorten(&value.to_string(), 60)
            )
        };
        self.get(key)
            .map(|value| read(value).ok_or_else(|| fault(value)))
            .transpose()
    }
}

pub fn number(value: &Value) -> Option<f64> {
    scalar(value)?.trim().parse().ok()
}

/// As Python prints it.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(if *truth { "True" } else { "False" }.into()),
        _ => None,
    }
}
