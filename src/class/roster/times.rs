//! Reads the times in a roster as spreadsheets write them, and Moodle's extensions.

use jiff::civil::{self, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::class::written_time::{WrittenTime, WrittenZone, digit_runs, parse_time};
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
    /// Only the column's contents suggest that it is the time of submission.
    pub is_untitled: bool,
}

pub struct TimeReader<'a> {
    zone: &'a TimeZone,
    orders: Vec<DateOrder>,
    is_order_stated: bool,
}

impl<'a> TimeReader<'a> {
    /// Unless the order is `stated`, one date such as `14/03/2025` settles it for the whole column.
    pub fn new(column: &[&str], stated: Option<DateOrder>, zone: &'a TimeZone) -> Self {
        let fits = |text: &str, order| WrittenTime::parse(text, order).is_some();
        let is_date = |text: &&&str| BOTH_ORDERS.iter().any(|&order| fits(text, order));
        let fits_all = |order: &DateOrder| {
            let mut dates = column.iter().filter(is_date);
            dates.all(|text| fits(text, *order))
        };
        let mut orders: Vec<_> = match stated {
            Some(order) => vec![order],
            None => BOTH_ORDERS.into_iter().filter(fits_all).collect(),
        };
        if orders.is_empty() {
            orders = BOTH_ORDERS.into();
        }
        Self {
            zone,
            orders,
            is_order_stated: stated.is_some(),
        }
    }

    pub fn read(&self, text: &str) -> TimeCell {
        let mut readings = Vec::from_iter(serial(text));
        readings.extend(
            self.orders_for(text)
                .iter()
                .filter_map(|&order| WrittenTime::parse(text, order)),
        );
        readings.dedup();
        let mut instants = Vec::from_iter(parse_time(text, self.zone));
        // That reading keeps the seconds and a named zone, so it needs no other beside it.
        if !instants.is_empty() {
            readings.clear();
        }
        for reading in &readings {
            let ends = [Time::MIN, LAST_MINUTE].map(|end| reading.instant(end, self.zone));
            instants.extend(ends.into_iter().flatten());
        }
        instants.sort();
        TimeCell {
            text: text.into(),
            range: instants.first().copied().zip(instants.last().copied()),
            has_open_order: readings.len() > 1,
            is_untitled: false,
        }
    }

    /// Unless the order is stated, a date with dots has the day first.
    fn orders_for(&self, text: &str) -> &[DateOrder] {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.starts_with('.') && !self.is_order_stated {
            return &[DateOrder::DayFirst];
        }
        &self.orders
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
    let has_time = |&order: &DateOrder| {
        WrittenTime::parse(text, order).is_some_and(|written| written.clock.is_some())
    };
    BOTH_ORDERS.iter().any(has_time) || parse_time(text, &TimeZone::UTC).is_some()
}

/// Reads the number of days since 30 December 1899, in which spreadsheets store a time.
fn serial(text: &str) -> Option<WrittenTime> {
    let days: f64 = text.replace(',', ".").parse().ok()?;
    let seconds = SERIAL_DAYS.contains(&days).then_some(days * 86_400.0)?;
    let epoch: DateTime = civil::date(1899, 12, 30).at(0, 0, 0, 0);
    let span = Span::new().seconds(seconds.round() as i64);
    let time = epoch.checked_add(span).ok()?;
    Some(WrittenTime {
        date: time.date(),
        clock: text.contains(['.', ',']).then(|| time.time()),
        zone: WrittenZone::Unstated,
    })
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
            "14-Mar-25 23:10",
            "viernes, 14 de marzo de 2025, 11:10 p.\u{a0}m.",
            "am 14. März 2025 um 23:10 Uhr",
            "March 14th, 2025 at 6:10 p.m. GMT-5",
            "15/03/2025 00:10 +01:00",
        ] {
            assert_eq!(first_of(&[text]).unwrap(), ["03-14T23:10"; 2], "{text}");
        }
        for text in [
            "31/31/2025 10:00",
            "3/14/2025 10:00 EST",
            "14 March 2025 23:10 PST",
            "1.2.3",
        ] {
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
