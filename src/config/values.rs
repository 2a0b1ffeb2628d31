//! The kinds of value that settings take. Each checks itself as it is read, so that an error has a line.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::MIB;

const MAX_SECONDS: f64 = 3600.0;
const MAX_MIB: f64 = 1024.0 * 1024.0;
const MAX_POINTS: f64 = 1e9;

/// A number, or a string of a number and perhaps a unit.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number")]
pub enum Quantity {
    Number(f64),
    Text(String),
}

impl Quantity {
    /// `units` gives the worth of each unit. The result is NaN for what is no quantity, which lies in no range.
    fn amount(&self, units: &[(&[&str], f64)]) -> f64 {
        let text = match self {
            Self::Number(number) => return *number,
            Self::Text(text) => text.trim().to_lowercase(),
        };
        let number = text.trim_end_matches(char::is_alphabetic);
        let worth = match &text[number.len()..] {
            "" => 1.0,
            unit => units
                .iter()
                .find(|(names, _)| names.contains(&unit))
                .map_or(f64::NAN, |(_, worth)| *worth),
        };
        number.trim().parse().unwrap_or(f64::NAN) * worth
    }

    fn within(
        &self,
        units: &[(&[&str], f64)],
        least: f64,
        most: f64,
        wanted: &str,
    ) -> Result<f64, String> {
        match (self.amount(units), self) {
            (amount, _) if (least..=most).contains(&amount) => Ok(amount),
            (_, Self::Number(number)) if number.abs() >= 1e15 => {
                Err(format!("{number:e} is not {wanted}"))
            }
            (_, Self::Number(number)) => Err(format!("{number} is not {wanted}")),
            (_, Self::Text(text)) => Err(format!("{text:?} is not {wanted}")),
        }
    }
}

/// Seconds, or a string such as "500ms" or "1.5s".
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Quantity")]
pub struct Time(pub Duration);

impl TryFrom<Quantity> for Time {
    type Error = String;

    fn try_from(given: Quantity) -> Result<Self, String> {
        let units: [(&[&str], f64); 3] = [
            (&["ms"], 0.001),
            (&["s", "sec", "secs", "second", "seconds"], 1.0),
            (&["min"], 60.0),
        ];
        let wanted =
            "a time from 1 ms to 1 hour; write seconds, such as 2, or a unit, such as \"500ms\"";
        let seconds = given.within(&units, 0.001, MAX_SECONDS, wanted)?;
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
        let byte = 1.0 / MIB as f64;
        let units: [(&[&str], f64); 4] = [
            (&["b", "bytes"], byte),
            (&["k", "kb", "kib"], 1024.0 * byte),
            (&["m", "mb", "mib"], 1.0),
            (&["g", "gb", "gib"], 1024.0),
        ];
        let wanted =
            "a size above 0 and up to 1 TiB; write MiB, such as 256, or a unit, such as \"1GiB\"";
        Ok(Self(
            (given.within(&units, byte, MAX_MIB, wanted)? * MIB as f64).round() as u64,
        ))
    }
}

/// A number of points, 0 or more.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Quantity")]
pub struct Points(pub f64);

impl TryFrom<Quantity> for Points {
    type Error = String;

    fn try_from(given: Quantity) -> Result<Self, String> {
        given
            .within(
                &[],
                0.0,
                MAX_POINTS,
                "a number of points from 0 to 1000000000",
            )
            .map(|points| Self(points.abs()))
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Quantity")]
pub struct Fraction(pub f64);

impl TryFrom<Quantity> for Fraction {
    type Error = String;

    fn try_from(given: Quantity) -> Result<Self, String> {
        given
            .within(&[], 0.0, 1.0, "a number from 0 to 1, such as 1e-6")
            .map(Self)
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
                "{name:?} is not a plain file name; write one with no folder, such as \"task.in\""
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
        // The walk through `tests/` passes over hidden files and `.files` folders, so it would never find these.
        let is_found =
            |part: &str| is_plain_name(part) && !part.starts_with('.') && !part.ends_with(".files");
        if !stem.split('/').all(is_found) {
            return Err(format!(
                "{name:?} is not a name inside the tests folder; write one such as \"large/1\""
            ));
        }
        Ok(Self(stem.into()))
    }
}

fn is_plain_name(name: &str) -> bool {
    let is_barred = |letter: char| letter == '/' || letter == '\\' || letter.is_control();
    !matches!(name.trim(), "" | "." | "..") && name.len() <= 240 && !name.contains(is_barred)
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
