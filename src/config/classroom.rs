//! The `[classroom]` table of `grader.toml`: the deadline, the late penalty, extensions and aliases.

use std::collections::BTreeMap;

use jiff::civil::{self, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Layout;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Classroom {
    /// Such as "2025-03-14 23:59", in `time_zone` unless it has an offset.
    /// A date alone means the end of that day.
    #[schemars(with = "Option<String>")]
    pub deadline: Option<Moment>,
    /// Such as "Europe/Paris": the zone of every time that states none. By default the machine's.
    #[schemars(with = "Option<String>")]
    time_zone: Option<Zone>,
    /// The percentage of its score that late work loses, however late it is.
    #[schemars(with = "super::values::Quantity")]
    late_penalty: Percent,
    /// The further percentage that it loses for each day begun.
    #[schemars(with = "super::values::Quantity")]
    late_penalty_per_day: Percent,
    /// By a student's name or id: their own deadline, or extra time such as "2 days" or "36h".
    #[schemars(with = "BTreeMap<String, String>")]
    pub extensions: BTreeMap<String, Extension>,
    /// Which of a student's attempts counts. Default: "latest".
    pub attempt: Attempt,
    /// Whether scores are scaled to the maximum of a gradebook's column. Default: true.
    pub scale_grades: Option<bool>,
    /// The problems' own deadlines, by their names.
    #[serde(skip)]
    pub problem_deadlines: BTreeMap<String, Moment>,
    /// For a name in the submissions, the student's name, id or login on the roster.
    pub aliases: BTreeMap<String, String>,
    /// How to read a date such as 03/04/2025 in the roster. By default its other dates decide.
    pub date_order: Option<DateOrder>,
    /// How the submissions are laid out. By default the grader works that out.
    pub layout: Option<Layout>,
    /// The encoding of the sources and rosters that are not Unicode, such as "shift_jis". By
    /// default Windows-1252.
    #[schemars(with = "Option<String>")]
    pub encoding: Option<crate::text::LegacyEncoding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Attempt {
    #[default]
    Latest,
    /// The one with the highest score after the late penalty.
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A date and time as the user wrote it, with or without a time zone.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Moment {
    local: DateTime,
    zone: Option<TimeZone>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Extension {
    /// The student has a deadline of their own.
    Until(Moment),
    /// The student has this much time after the class's deadline.
    By(Span),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Zone(TimeZone);

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Percent(f64);

impl Classroom {
    /// Returns the zone of times that do not state their own.
    pub fn zone(&self) -> TimeZone {
        let configured = self.time_zone.clone();
        configured.map_or_else(TimeZone::system, |zone| zone.0)
    }

    /// Returns the percentage that late work loses, by the minutes that the local clock has moved
    /// on since the deadline. An unknown delay counts as one day.
    pub fn penalty_percent(&self, minutes_late: Option<u64>) -> f64 {
        let days = minutes_late.map_or(1, |minutes| minutes.div_ceil(24 * 60));
        (self.late_penalty.0 + self.late_penalty_per_day.0 * days as f64).min(100.0)
    }

    /// Returns the deadline on `problem` of a student with this `extension`. Extra days keep the local
    /// time of day across a change to or from daylight saving time.
    pub fn due(
        &self,
        problem: &str,
        extension: Option<&Extension>,
        zone: &TimeZone,
    ) -> Option<Timestamp> {
        let own = self.problem_deadlines.get(problem);
        match extension {
            None => own.or(self.deadline.as_ref())?.in_zone(zone),
            // An extension on an early problem must not shorten the time for a later one.
            Some(Extension::Until(moment)) => moment
                .in_zone(zone)
                .max(own.and_then(|own| own.in_zone(zone))),
            Some(Extension::By(span)) => {
                let deadline = self
                    .due(problem, None, zone)?
                    .to_zoned_datetime(zone.clone());
                let extended = deadline.checked_add(*span);
                Some(extended.map_or(Timestamp::MAX, |time| time.timestamp()))
            }
        }
    }
}

impl Moment {
    /// Parses ISO 8601. Also accepts slashes in the date and, as Ruby writes it, a space before the
    /// offset.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, time) = text.trim().split_at_checked("YYYY-MM-DD".len())?;
        let mut time = time.to_owned();
        for (written, standard) in [(" UTC", "Z"), (" Z", "Z"), (" +", "+"), (" -", "-")] {
            time = time.replace(written, standard);
        }
        let text = date.replace('/', "-") + &time;
        let pieces = Pieces::parse(&text).ok()?;
        let time_of_day = pieces.time().unwrap_or(civil::time(23, 59, 0, 0));
        let named_zone = pieces.to_time_zone().ok()?;
        let offset = pieces.to_numeric_offset();
        Some(Self {
            local: pieces.date().to_datetime(time_of_day),
            zone: offset.map(|offset| offset.to_time_zone()).or(named_zone),
        })
    }

    /// Returns the instant, taking the time to be in `default_zone` if it stated no zone.
    pub fn in_zone(&self, default_zone: &TimeZone) -> Option<Timestamp> {
        let zone = self.zone.as_ref().unwrap_or(default_zone);
        zone.to_timestamp(self.local).ok()
    }
}

/// Returns the contents of a string, or any other value, such as a bare date, as TOML writes it.
fn text_of(value: toml::Value) -> String {
    match value {
        toml::Value::String(text) => text,
        toml::Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    }
}

impl TryFrom<toml::Value> for Moment {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = text_of(value);
        Self::parse(&text)
            .ok_or_else(|| format!("{text:?} is not a time; write it as \"2025-03-14 23:59\""))
    }
}

impl TryFrom<toml::Value> for Extension {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = text_of(value);
        match (Moment::parse(&text), text.trim().parse::<Span>()) {
            (Some(moment), _) => Ok(Self::Until(moment)),
            (_, Ok(span)) if !span.is_negative() => Ok(Self::By(span)),
            _ => Err(format!(
                "{text:?} is not an extension; write \"2 days\" or \"2025-03-16 23:59\""
            )),
        }
    }
}

impl TryFrom<String> for Zone {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        TimeZone::get(name.trim()).map(Self).map_err(|_| {
            format!("this machine knows no time zone {name:?}; write one such as \"Europe/Paris\"")
        })
    }
}

impl TryFrom<toml::Value> for Percent {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = text_of(value);
        match text.trim().trim_end_matches('%').trim_end().parse::<f64>() {
            Ok(share) if share > 0.0 && share < 1.0 && !text.contains('%') => Err(format!(
                "{text} could be a fraction or a percentage; write it with its sign, \
                 such as \"10%\""
            )),
            Ok(percent) if (0.0..=100.0).contains(&percent) => Ok(Self(percent)),
            _ => Err(format!(
                "{text:?} is not a percentage; write a number from 0 to 100"
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(settings: &str) -> String {
        let classroom: Classroom =
            toml::from_str(&format!("time_zone = 'UTC'\n{settings}")).unwrap();
        let paris = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        classroom
            .due("", classroom.extensions.get("ada"), &paris)
            .unwrap()
            .to_string()
    }

    #[test]
    fn a_deadline_may_be_written_in_many_ways() {
        for written in [
            "2025-03-29",
            "'2025/03/29 23:59'",
            "2025-03-29T23:59:00",
            "2025-03-29 17:59:00-05:00",
        ] {
            assert_eq!(
                due(&format!("deadline = {written}")),
                "2025-03-29T22:59:00Z"
            );
        }
    }

    #[test]
    fn an_extension_of_days_keeps_the_hour_across_summer_time() {
        for written in ["'2 days'", "'2d'", "'47h'", "2025-03-31"] {
            assert_eq!(
                due(&format!(
                    "deadline = 2025-03-29\nextensions.ada = {written}"
                )),
                "2025-03-31T21:59:00Z"
            );
        }
    }

    #[test]
    fn the_penalty_grows_by_the_day_and_stops_at_100_percent() {
        let classroom: Classroom =
            toml::from_str("late_penalty = 5\nlate_penalty_per_day = '10%'").unwrap();
        let minutes = [None, Some(1440), Some(1441), Some(99_999)];
        assert_eq!(
            minutes.map(|late| classroom.penalty_percent(late)),
            [15.0, 15.0, 25.0, 100.0]
        );
    }

    #[test]
    fn ambiguous_and_invalid_values_are_refused() {
        let lines = [
            "deadline = '03/04/2025'",
            "late_penalty = 0.1",
            "late_penalty = 101",
            "late_penalty = nan",
            "time_zone = 'Mars'",
            "extensions.ada = 2",
            "dead_line = 2025-01-01",
        ];
        for line in lines {
            assert!(toml::from_str::<Classroom>(line).is_err(), "{line}");
        }
    }
}
