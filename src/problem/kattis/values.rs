//! The YAML values that packages write in more than one way.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// A scalar, a list of scalars, or a map of either.
#[derive(Clone, Debug)]
pub enum Loose {
    Text(String),
    List(Vec<String>),
    Map(BTreeMap<String, Loose>),
}

impl Loose {
    /// A list as it is, and a text split at its blanks.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.split_whitespace().map(Into::into).collect(),
            Self::List(words) => words.clone(),
            Self::Map(map) => map.get("flags").map(Self::words).unwrap_or_default(),
        }
    }

    /// The arguments for one program, where a map may give each its own, or be legacy's `name` and `flags`.
    pub fn words_for(&self, program: &str) -> Vec<String> {
        let Self::Map(map) = self else {
            return self.words();
        };
        let stem = program.rsplit_once('.').map_or(program, |(stem, _)| stem);
        match map.get("name") {
            Some(Self::Text(name)) if name == program || name == stem => self.words(),
            _ => map
                .get(program)
                .or(map.get(stem))
                .map(Self::words)
                .unwrap_or_default(),
        }
    }

    /// Its words as numbers; `inf` is one.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.words()
            .iter()
            .map(|word| word.parse().ok().filter(|number: &f64| !number.is_nan()))
            .collect()
    }
}

pub fn words(value: &Option<Loose>) -> Vec<String> {
    value.as_ref().map(Loose::words).unwrap_or_default()
}

impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor)
    }
}

struct LooseVisitor;

impl<'de> Visitor<'de> for LooseVisitor {
    type Value = Loose;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text, a number, a list or a map")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::Text(text.into()))
    }

    fn visit_unit<E: Error>(self) -> Result<Loose, E> {
        self.visit_str("")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Loose, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Loose, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Loose, E> {
        self.visit_str(&number.to_string())
    }

    /// `10.0` keeps its point: as a constant in a C++ source it must stay a double.
    fn visit_f64<E: Error>(self, number: f64) -> Result<Loose, E> {
        self.visit_str(&format!("{number:?}"))
    }

    /// Read as strings, the items keep their spelling: `007`, `1.50`, `no`.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Loose::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Loose::Map)
    }
}

/// What `{{name}}` and `{{name.variant}}` stand for.
#[derive(Debug, Default)]
pub struct Constants(BTreeMap<String, String>);

impl Constants {
    /// With these two limits, filling in a text cannot blow it up.
    const MAX_VALUE: usize = 4096;
    const MAX_GROWTH: usize = 16 << 20;

    pub fn new(given: &BTreeMap<String, Loose>) -> anyhow::Result<Self> {
        let mut values = BTreeMap::new();
        for (name, constant) in given {
            let plain = BTreeMap::from([("value".to_string(), constant.clone())]);
            for (variant, value) in if let Loose::Map(variants) = constant {
                variants
            } else {
                &plain
            } {
                let value = match value {
                    Loose::Text(text) if text.len() <= Self::MAX_VALUE => text,
                    _ => anyhow::bail!(
                        "constant `{name}` must be a number or a text of at most 4096 bytes"
                    ),
                };
                values.insert(format!("{name}.{variant}"), value.clone());
                if variant == "value" {
                    values.insert(name.clone(), value.clone());
                }
            }
        }
        Ok(Self(values))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A sequence that names no constant stays, as C++'s `{{1}}` must.
    pub fn fill(&self, text: &[u8]) -> anyhow::Result<Vec<u8>> {
        let mut filled = Vec::with_capacity(text.len());
        let mut rest = text;
        while let Some(open) = memchr::memmem::find(rest, b"{{") {
            let inside = &rest[open + 2..];
            let length = inside
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte))
                .count();
            let name = std::str::from_utf8(&inside[..length])
                .ok()
                .filter(|_| inside[length..].starts_with(b"}}"));
            if let Some(value) = name.and_then(|name| self.0.get(name)) {
                filled.extend([&rest[..open], value.as_bytes()].concat());
                rest = &inside[length + 2..];
            } else {
                filled.extend(&rest[..=open]);
                rest = &rest[open + 1..];
            }
            anyhow::ensure!(
                filled.len() <= text.len() + Self::MAX_GROWTH,
                "its constants add over 16 MiB to it"
            );
        }
        filled.extend(rest);
        Ok(filled)
    }
}
