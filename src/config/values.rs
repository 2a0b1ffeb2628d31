//! The types of the values in a settings file, such as times, sizes and file names.
//!
//! Each value is validated while it is deserialized, so that an error can name its line.

use std::ops::RangeInclusive;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::MIB;

/// The spellings of a unit, and its size in the quantity's default unit.
type Unit = (&'static [&'static str], f64);

const TIME_UNITS: [Unit; 3] = [
    (&["ms"], 0.001),
    (&["s", "sec", "secs", "second", "seconds"], 1.0),
    (&["min"], 60.0),
];
const SIZE_UNITS: [Unit; 4] = [
    (&["b", "bytes"], 1.0 / MIB as f64),
    (&["k", "kb", "kib"], 1.0 / 1024.0),
    (&["m", "mb", "mib"], 1.0),
    (&["g", "gb", "gib"], 1024.0),
];
const VALID_SECONDS: RangeInclusive<f64> = 0.001..=3600.0;
const VALID_MIB: RangeInclusive<f64> = 1.0 / MIB as f64..=1024.0 * 1024.0;

/// A number, or a string of a number and perhaps a unit.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number")]
pub enum Quantity {
    Number(f64),
    Text(String),
}

impl Quantity {
    /// Returns the value in the default unit, or `None` if the number or the unit is not valid.
    fn value(&self, units: &[Unit]) -> Option<f64> {
        let text = match self {
            Self::Number(number) => return Some(*number),
            Self::Text(text) => text.trim().to_lowercase(),
        };
        let number = text.trim_end_matches(char::is_alphabetic);
        let factor = match &text[number.len()..] {
            "" => 1.0,
            unit => units.iter().find(|(names, _)| names.contains(&unit))?.1,
        };
        Some(number.trim().parse::<f64>().ok()? * factor)
    }

    /// Returns the value if it is in `range`. Otherwise the error says that it is not `expected`.
    fn in_range(
        &self,
        units: &[Unit],
        range: RangeInclusive<f64>,
        expected: &str,
    ) -> Result<f64, String> {
        let value = self.value(units).filter(|value| range.contains(value));
        value.ok_or_else(|| match self {
            Self::Number(number) if number.abs() >= 1e15 => format!("{number:e} is not {expected}"),
            Self::Number(number) => format!("{number} is not {expected}"),
            Self::Text(text) => format!("{text:?} is not {expected}"),
        })
    }
}

/// Seconds, or a string such as "500ms" or "1.5s".
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Quantity")]
pub struct Time(pub Duration);

impl TryFrom<Quantity> for Time {
    type Error = String;

    fn try_from(given: Quantity) -> Result<Self, String> {
        let expected =
            "a time from 1 ms to 1 hour; write seconds, such as 2, or a unit, such as \"500ms\"";
        let seconds = given.in_range(&TIME_UNITS, VALID_SECONDS, expected)?;
        Ok(Self(Duration::from_micros((seconds * 1e6).round() as u64)))
    }
}

/// MiB, or a string such as "64KiB", "256MB" or "1GiB". KB, MB and GB mean KiB, MiB and GiB.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Quantity")]
pub struct Size(pub u64);

impl TryFrom<Quantity> for Size {
    type Error = String;

    fn try_from(given: Quantity) -> Result<Self, String> {
        let expected =
            "a size above 0 and up to 1 TiB; write MiB, such as 256, or a unit, such as \"1GiB\"";
        let mib = given.in_range(&SIZE_UNITS, VALID_MIB, expected)?;
        Ok(Self((mib * MIB as f64).round() as u64))
    }
}

/// A number of points, 0 or more.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Quantity")]
pub struct Points(pub f64);

impl TryFrom<Quantity> for Points {
    type Error = String;

    fn try_from(given: Quantity) -> Result<Self, String> {
        let points = given.in_range(&[], 0.0..=1e9, "a number of points from 0 to 1000000000")?;
        // Negative zero is in range, but must not be printed with its sign.
        Ok(Self(points.abs()))
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Quantity")]
pub struct Fraction(pub f64);

impl TryFrom<Quantity> for Fraction {
    type Error = String;

    fn try_from(given: Quantity) -> Result<Self, String> {
        let expected = "a number from 0 to 1, such as 1e-6";
        given.in_range(&[], 0.0..=1.0, expected).map(Self)
    }
}

/// The name of a file, with no folder.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if !is_plain_name(&name) {
            return Err(format!(
                "{name:?} is not a plain file name; write one with no folder, \
                 such as \"task.in\""
            ));
        }
        Ok(Self(name))
    }
}

/// A test's path under `tests/`, without the extension.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct TestName(pub String);

impl TryFrom<String> for TestName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let stem = name.strip_suffix(".in").unwrap_or(&name);
        // The search for tests skips hidden files and `.files` folders, so no test can be in one.
        let holds_files =
            |part: &str| part.ends_with(".files") || part.ends_with(".expected-files");
        let is_visible =
            |part: &str| is_plain_name(part) && !part.starts_with('.') && !holds_files(part);
        if !stem.split('/').all(is_visible) {
            return Err(format!(
                "{name:?} is not a name inside the tests folder; write one such as \"large/1\""
            ));
        }
        Ok(Self(stem.into()))
    }
}

fn is_plain_name(name: &str) -> bool {
    let is_forbidden = |c: char| c == '/' || c == '\\' || c.is_control();
    !matches!(name.trim(), "" | "." | "..") && name.len() <= 240 && !name.contains(is_forbidden)
}

/// A command-line argument: a string or a number.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a number")]
pub enum Argument {
    Text(String),
    Integer(i64),
    Decimal(f64),
}

impl Argument {
    pub fn words(arguments: &[Self]) -> Vec<String> {
        let word = |argument: &Self| match argument {
            Self::Text(text) => text.clone(),
            Self::Integer(number) => number.to_string(),
            Self::Decimal(number) => number.to_string(),
        };
        arguments.iter().map(word).collect()
    }
}

/// Every test, or those with the given names.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected true, false or a list of names of tests or groups, such as [\"secret\"]"
)]
pub enum Selection {
    All(bool),
    Named(Vec<String>),
}
