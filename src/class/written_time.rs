//! Parses the times that course platforms and spreadsheets write, in file names and in rosters.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};

use crate::config::{DateOrder, Moment};

/// The names of each month in English, French, German, Spanish, Portuguese, Italian and Dutch.
const MONTHS: [&str; 12] = [
    "january janvier januar enero janeiro gennaio januari",
    "february février februar febrero fevereiro febbraio februari",
    "march mars märz mrz marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juin juni junio junho giugno",
    "july juillet juli julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october octobre oktober octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december décembre dezember diciembre dezembro dicembre",
];
/// Words around a time of day that do not change it.
const CLOCK_WORDS: [&str; 7] = ["t", "at", "h", "hs", "hrs", "uhr", "uur"];

/// One reading of a text as a date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenTime {
    pub date: Date,
    pub clock: Option<Time>,
    pub zone: WrittenZone,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WrittenZone {
    Unstated,
    Offset(Offset),
    /// A word after the time, such as `cet`. Many stand for several zones.
    Abbreviation(String),
}

impl WrittenTime {
    /// Reads a date in numbers or with the month's name, as in `Dec 5, 2024 1149 AM`. `order`
    /// counts for one in numbers, unless its year is first.
    pub fn parse(text: &str, order: DateOrder) -> Option<Self> {
        let lowercase = text.trim().to_lowercase();
        let (text, offset) = split_offset(&lowercase)?;
        let (text, suffix) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
        let numbers = digit_runs(text);
        // The search starts at the end, since a `mar` before the month may be a Tuesday.
        let (date, clock) = match words(text).rev().find_map(month_number) {
            Some(month) => named_date(&numbers, month)?,
            None => numeric_date(text, &numbers, order)?,
        };
        // `p. m.` is one word.
        let suffix = suffix.replace('.', "");
        let mut suffix = Vec::from_iter(words(&suffix).filter(|word| !CLOCK_WORDS.contains(word)));
        let (is_afternoon, length) = match suffix[..] {
            [half @ ("a" | "p"), "m", ..] => (Some(half == "p"), 2),
            [half @ ("am" | "pm"), ..] => (Some(half == "pm"), 1),
            _ => (None, 0),
        };
        suffix.drain(..length);
        let zone = match (&suffix[..], offset) {
            ([], None) => WrittenZone::Unstated,
            ([] | ["utc" | "gmt" | "z"], _) => WrittenZone::Offset(offset.unwrap_or(Offset::UTC)),
            (&[word], None) => WrittenZone::Abbreviation(word.into()),
            _ => return None,
        };
        let clock = match clock {
            [] => None,
            _ => Some(time_of_day(clock, is_afternoon)?),
        };
        Some(Self { date, clock, zone })
    }

    /// The instant, at `default` if no time of day is written. An abbreviation is understood only
    /// if it is that of the course's `zone`.
    pub fn instant(&self, default: Time, zone: &TimeZone) -> Option<Timestamp> {
        let local = self.date.to_datetime(self.clock.unwrap_or(default));
        match &self.zone {
            WrittenZone::Unstated => zone.to_timestamp(local).ok(),
            WrittenZone::Offset(offset) => offset.to_timestamp(local).ok(),
            WrittenZone::Abbreviation(word) => zone.to_timestamp(local).ok().filter(|&instant| {
                let info = zone.to_offset_info(instant);
                info.abbreviation().eq_ignore_ascii_case(word)
            }),
        }
    }
}

/// Parses a date with a time of day, if it has only one reading.
pub fn parse_time(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    if text.contains(':')
        && let Some(moment) = Moment::parse(text)
    {
        return moment.in_zone(zone);
    }
    let written = WrittenTime::parse(text, DateOrder::DayFirst)?;
    let has_one_reading = WrittenTime::parse(text, DateOrder::MonthFirst)? == written;
    written
        .instant(written.clock?, zone)
        .filter(|_| has_one_reading)
}

/// Splits off a signed number after the time of day, such as `+01:00`, `-0500` or `+2`.
fn split_offset(text: &str) -> Option<(&str, Option<Offset>)> {
    let clock = text.find(':').unwrap_or(text.len());
    let Some(index) = text[clock..].find(['+', '-', '−']) else {
        return Some((text, None));
    };
    let (text, offset) = text.split_at(clock + index);
    let (hours, minutes) = match digit_runs(offset)[..] {
        [both] if both.len() == 4 => both.split_at(2),
        [hours] => (hours, "0"),
        [hours, minutes] => (hours, minutes),
        _ => return None,
    };
    let [hours, minutes] = [hours, minutes].map(|number| number.parse::<u8>().ok().map(i32::from));
    let sign = if offset.starts_with('+') { 1 } else { -1 };
    let offset = Offset::from_seconds(sign * (hours? * 3600 + minutes? * 60)).ok()?;
    Some((text, Some(offset)))
}

/// The date, and the numbers that are left for the time of day.
type DateAndClock<'a> = (Date, &'a [&'a str]);

fn named_date<'a>(numbers: &'a [&'a str], month: i8) -> Option<DateAndClock<'a>> {
    let (&[first, second], clock) = numbers.split_first_chunk()?;
    let (year, day) = if first.len() == 4 {
        (first, second)
    } else {
        (second, first)
    };
    Some((date(year, month, day)?, clock))
}

fn numeric_date<'a>(
    text: &str,
    numbers: &'a [&'a str],
    order: DateOrder,
) -> Option<DateAndClock<'a>> {
    let (&[first, second, third], clock) = numbers.split_first_chunk()?;
    let has_separator = text.strip_prefix(first)?.starts_with(['-', '/', '.']);
    // Any other word may say that it is afternoon.
    if !has_separator || !words(text).all(|word| CLOCK_WORDS.contains(&word)) {
        return None;
    }
    let (year, month, day) = match order {
        _ if first.len() == 4 => (first, second, third),
        DateOrder::MonthFirst => (third, first, second),
        DateOrder::DayFirst => (third, second, first),
    };
    Some((date(year, month.parse().ok()?, day)?, clock))
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    let century = if year.len() == 2 { 2000 } else { 0 };
    let year = century + year.parse::<i16>().ok()?;
    Date::new(year, month, day.parse().ok()?)
        .ok()
        .filter(|_| year > 1900)
}

/// Brightspace writes the hour and the minute as one number.
fn time_of_day(numbers: &[&str], is_afternoon: Option<bool>) -> Option<Time> {
    let (hour, minute) = match *numbers {
        [both] => both.split_at(both.len().checked_sub(2)?),
        [hour, minute, ..] => (hour, minute),
        [] => return None,
    };
    let hour: i8 = hour.parse().ok()?;
    let hour = is_afternoon.map_or(hour, |is_pm| hour % 12 + 12 * i8::from(is_pm));
    Time::new(hour, minute.parse().ok()?, 0, 0).ok()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !word.is_empty())
}

/// The month that `word` names or abbreviates to three or more letters, with January as 1.
fn month_number(word: &str) -> Option<i8> {
    let is_month = |name: &str| word.len() >= 3 && name.starts_with(word);
    let mut months = MONTHS.iter();
    let index = months.position(|names| names.split(' ').any(is_month))?;
    Some(index as i8 + 1)
}

pub fn digit_runs(text: &str) -> Vec<&str> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter(|run| !run.is_empty()).collect()
}
