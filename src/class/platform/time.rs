//! Parses the times that course platforms write in file names and gradebooks.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::config::Moment;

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

/// Parses ISO 8601, or a time with the month's name, such as `Dec 5, 2024 1149 AM` or
/// `Thursday, 5 December 2024, 23:49`.
pub fn parse_time(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    if text.contains(':')
        && let Some(moment) = Moment::parse(text)
    {
        return moment.in_zone(zone);
    }
    let text = text.to_lowercase().replace(".m.", "m");
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).collect();
    // The search starts at the end, since a `mar` before the month may be a Tuesday.
    let month = words.iter().rev().find_map(|word| month_number(word))?;
    let (day, year, (hour, minute)) = match digit_runs(&text)[..] {
        [day, year, clock] => (day, year, clock.split_at(clock.len().checked_sub(2)?)),
        [day, year, hour, minute] | [day, year, hour, minute, _] => (day, year, (hour, minute)),
        _ => return None,
    };
    let mut hour: i8 = hour.parse().ok()?;
    if words.contains(&"pm") {
        hour = hour % 12 + 12;
    } else if words.contains(&"am") {
        hour %= 12;
    }
    let year = year.parse().ok().filter(|&year| year > 1900)?;
    let day = day.parse().ok()?;
    let time = DateTime::new(year, month, day, hour, minute.parse().ok()?, 0, 0).ok()?;
    zone.to_timestamp(time).ok()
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
