//! A YAML value that Kattis packages write in several ways: as a text, a list or a map.

use std::collections::BTreeMap;
use std::{fmt, iter};

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::problem::reader::listing::stem_of;

#[derive(Clone, Debug)]
pub enum LooseValue {
    /// Any scalar.
    Text(String),
    List(Vec<String>),
    Map(BTreeMap<String, LooseValue>),
}

impl LooseValue {
    /// A text split at white space, a list as it is, or the `flags` of a map.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.split_whitespace().map(Into::into).collect(),
            Self::List(words) => words.clone(),
            Self::Map(map) => words(map.get("flags")),
        }
    }

    /// The arguments for the program with this file name. A map either gives each program its own,
    /// or has the legacy keys `name` and `flags`.
    pub fn words_for(&self, program: &str) -> Vec<String> {
        let Self::Map(map) = self else {
            return self.words();
        };
        let stem = stem_of(program);
        match map.get("name") {
            Some(Self::Text(name)) if name == program || name == stem => self.words(),
            _ => words(map.get(program).or(map.get(stem))),
        }
    }

    /// A text, or that of a map by language which is in English, or else the first.
    pub fn english_text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()).filter(|text| !text.is_empty()),
            Self::List(_) => None,
            Self::Map(map) => map.get("en").or(map.values().next())?.english_text(),
        }
    }

    /// Its words as numbers, if all of them are numbers. `inf` is one.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let parse = |word: &String| word.parse().ok().filter(|number: &f64| !number.is_nan());
        self.words().iter().map(parse).collect()
    }
}

/// The words of an optional value. An absent value has none.
pub fn words(value: Option<&LooseValue>) -> Vec<String> {
    value.map(LooseValue::words).unwrap_or_default()
}

impl<'de> Deserialize<'de> for LooseValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor)
    }
}

struct LooseVisitor;

impl<'de> Visitor<'de> for LooseVisitor {
    type Value = LooseValue;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text, a number, a list or a map")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<LooseValue, E> {
        Ok(LooseValue::Text(text.into()))
    }

    fn visit_unit<E: Error>(self) -> Result<LooseValue, E> {
        self.visit_str("")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<LooseValue, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<LooseValue, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<LooseValue, E> {
        self.visit_str(&number.to_string())
    }

    /// `10.0` keeps its point, because as a constant in a C++ source it must stay a double.
    fn visit_f64<E: Error>(self, number: f64) -> Result<LooseValue, E> {
        self.visit_str(&format!("{number:?}"))
    }

    /// The items are read as strings, so that `007`, `1.50` and `no` keep their spelling.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<LooseValue, A::Error> {
        let items = iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(LooseValue::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<LooseValue, A::Error> {
        let entries = iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(LooseValue::Map)
    }
}
