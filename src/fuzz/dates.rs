//! Reads a time as a platform or a spreadsheet may have written it.

use jiff::civil::Time;
use jiff::tz::TimeZone;

use crate::class::{WrittenTime, parse_time};
use crate::config::DateOrder::{DayFirst, MonthFirst};

/// The input is one cell.
pub fn dates(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
    parse_time(&text, &zone);
    for order in [DayFirst, MonthFirst] {
        let written = WrittenTime::parse(&text, order);
        let restyled = format!(" {}\t", text.to_ascii_uppercase());
        assert_eq!(WrittenTime::parse(&restyled, order), written);
        let Some(written) = written else { continue };
        let [earliest, latest] = [Time::MIN, Time::MAX].map(|end| written.instant(end, &zone));
        assert!(earliest <= latest || latest.is_none());
        let clock = written.clock.unwrap_or_default().strftime("%H:%M");
        let again = WrittenTime::parse(&format!("{} {clock}", written.date), order);
        assert_eq!(again.unwrap().date, written.date);
    }
}
