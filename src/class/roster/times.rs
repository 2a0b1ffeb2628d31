//! Reads the times in a roster as spreadsheets write them, and Moodle's extensions.

use jiff::civil::{self, Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::class::platform::{digit_runs, parse_time};
use crate::class::spelling::letters_of;
use crate::config::DateOrder;

/// The range of day numbers that are taken for a spreadsheet's dates: from 1995 to 2091.
const SERIAL_DAYS: std::ops::Range<f64> = 35_000.0..70_000.0;
const BOTH_ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];
const LAST_MINUTE: Time = civil::time(23, 59, 0, 0);

/// A cell that should hold a time.
#[derive(Clone, Debug, Default)]
pub struct TimeCell {
    pub text: String,
    /// The earliest and the latest instant that it can mean, or `None` if it cannot be read.
    pub range: Option<(Timestamp, Timestamp)>,
    /// The day and the month can be read either way round.
    pub has_open_order: bool,
}

pub struct TimeReader<'a> {
    zone: &'a TimeZone,
    orders: Vec<DateOrder>,
}

impl<'a> TimeReader<'a> {
    /// Unless the order is `stated`, one date such as `14/03/2025` settles it for the whole column.
    pub fn new(column: &[&str], stated: Option<DateOrder>, zone: &'a TimeZone) -> Self {
        let is_date = |text: &&&str| BOTH_ORDERS.iter().any(|&own| numeric(text, own).is_some());
        let fits_all = |order: &DateOrder| {
            let mut dates = column.iter().filter(is_date);
            dates.all(|text| numeric(text, *order).is_some())
        };
        let mut orders: Vec<_> = match stated {
            Some(order) => vec![order],
            None => BOTH_ORDERS.into_iter().filter(fits_all).collect(),
        };
        if orders.is_empty() {
            orders = BOTH_ORDERS.into();
        }
        Self { zone, orders }
    }

    pub fn read(&self, text: &str) -> TimeCell {
        let mut readings = Vec::from_iter(serial(text));
        readings.extend(self.orders.iter().filter_map(|&order| numeric(text, order)));
        readings.dedup();
        let mut instants = Vec::from_iter(parse_time(text, self.zone));
        for &(date, time) in &readings {
            let ends = [time.unwrap_or(Time::MIN), time.unwrap_or(LAST_MINUTE)];
            let ends = ends.map(|time| self.zone.to_timestamp(date.to_datetime(time)));
            instants.extend(ends.into_iter().flatten());
        }
        instants.sort();
        TimeCell {
            text: text.into(),
            range: instants.first().copied().zip(instants.last().copied()),
            has_open_order: readings.len() > 1,
        }
    }

    /// Reads a status such as `No submission - Extension granted until: Friday, 21 March 2025,
    /// 11:59 PM`. In another language than English, an extension is known by the year in its date.
    pub fn read_extension(&self, status: &str) -> Option<TimeCell> {
        status.split(" - ").find_map(|part| {
            let (label, date) = part.split_once([':', '：'])?;
            let has_year = digit_runs(date).iter().any(|run| run.len() == 4);
            let is_extension = label.to_lowercase().contains("extension") || has_year;
            is_extension.then(|| self.read(date.trim()))
        })
    }
}

/// Whether the text is a date with a time of day. A spreadsheet's day number does not count.
pub fn is_time(text: &str) -> bool {
    let has_time =
        |&order: &DateOrder| numeric(text, order).is_some_and(|(_, time)| time.is_some());
    BOTH_ORDERS.iter().any(has_time) || parse_time(text, &TimeZone::UTC).is_some()
}

/// Reads a date in numbers. `order` counts unless the year is first, or dots show that the day is.
fn numeric(text: &str, order: DateOrder) -> Option<(Date, Option<Time>)> {
    let numbers = digit_runs(text);
    let (&[first, second, third], clock) = numbers.split_first_chunk()?;
    let separator = text.strip_prefix(first)?.chars().next()?;
    // Any other word, or a signed number after the time, may be a time zone.
    let letters = letters_of(text).replace(char::is_numeric, "");
    let is_plain = matches!(&*letters, "" | "am" | "pm" | "h" | "t" | "uhr");
    let has_offset = text
        .split_once(':')
        .is_some_and(|(_, rest)| rest.contains(['+', '-']));
    if !"-/.".contains(separator) || !is_plain || has_offset {
        return None;
    }
    let (year, month, day) = match order {
        _ if first.len() == 4 => (first, second, third),
        DateOrder::MonthFirst if separator != '.' => (third, first, second),
        _ => (third, second, first),
    };
    let century = if year.len() == 2 { 2000 } else { 0 };
    let year = century + year.parse::<i16>().ok()?;
    let date = Date::new(year, month.parse().ok()?, day.parse().ok()?).ok();
    let date = date.filter(|_| year > 1900)?;
    let (hour, minute): (i8, i8) = match clock {
        [] => return Some((date, None)),
        [hour, minute, ..] => (hour.parse().ok()?, minute.parse().ok()?),
        [_] => return None,
    };
    let hour = match &*letters {
        "pm" => hour % 12 + 12,
        "am" => hour % 12,
        _ => hour,
    };
    Some((date, Some(Time::new(hour, minute, 0, 0).ok()?)))
}

/// Reads the number of days since 30 December 1899, in which spreadsheets store a time.
fn serial(text: &str) -> Option<(Date, Option<Time>)> {
    let days: f64 = text.replace(',', ".").parse().ok()?;
    let seconds = SERIAL_DAYS.contains(&days).then_some(days * 86_400.0)?;
    let epoch: DateTime = civil::date(1899, 12, 30).at(0, 0, 0, 0);
    let span = Span::new().seconds(seconds.round() as i64);
    let time = epoch.checked_add(span).ok()?;
    Some((time.date(), text.contains(['.', ',']).then(|| time.time())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_of(column: &[&str]) -> Option<[String; 2]> {
        let cell = TimeReader::new(column, None, &TimeZone::UTC).read(column[0]);
        let (earliest, latest) = cell.range?;
        Some([earliest, latest].map(|time| time.to_string()[5..16].into()))
    }

    #[test]
    fn one_instant_may_be_written_in_many_ways() {
        for text in [
            "14/03/2025 23:10",
            "3/14/25 11:10:00\u{202f}PM",
            "14.03.2025, 23:10 Uhr",
            "14-3-2025 23.10",
            "2025/3/14 23:10",
            "2025-03-15T00:10+01:00",
            "45730,965278",
        ] {
            assert_eq!(first_of(&[text]).unwrap(), ["03-14T23:10"; 2], "{text}");
        }
        for text in ["31/31/2025 10:00", "3/14/2025 10:00 EST", "1.2.3"] {
            assert_eq!(first_of(&[text]), None, "{text}");
        }
    }

    #[test]
    fn only_an_extension_is_read_from_moodles_status() {
        let zone = TimeZone::UTC;
        let reader = TimeReader::new(&[], None, &zone);
        let is_readable = |status| Some(reader.read_extension(status)?.range.is_some());
        let overdue = "No submission - Assignment is overdue by: 2 days 3 hours";
        let german = "Keine Abgabe - Verlängert bis: Freitag, 21. März 2025, 23:59 - Bewertet";
        assert_eq!([overdue, german].map(is_readable), [None, Some(true)]);
    }

    #[test]
    fn the_rest_of_the_column_settles_the_order() {
        let open = "03/04/2025 08:00";
        assert_eq!(first_of(&[open]).unwrap(), ["03-04T08:00", "04-03T08:00"]);
        assert_eq!(first_of(&[open, "13/04/2025"]).unwrap(), ["04-03T08:00"; 2]);
        assert_eq!(first_of(&[open, "04/13/2025"]).unwrap(), ["03-04T08:00"; 2]);
    }
}
