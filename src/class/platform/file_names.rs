//! Reads the student, the time and the file's own name from a name that a platform made.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::Platform;
use crate::class::delivery::{Stamp, Who};
use crate::config::Moment;

/// In English, French, German, Spanish, Portuguese, Italian and Dutch. Any start of three letters stands for one.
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

#[derive(Debug)]
pub struct Reading {
    pub who: Who,
    pub stamp: Stamp,
    /// Empty for a student's folder or a receipt.
    pub file: String,
    /// False for one such as `lab_1_2_sum.py`, which a person may have made up.
    pub is_sure: bool,
}

/// A student can put one platform's marks in a file's own name, so the reading that ends first is right.
pub fn read(name: &str, zone: &TimeZone) -> Option<Reading> {
    let readings = [
        canvas(name),
        moodle(name),
        blackboard(name, zone),
        brightspace(name, zone),
    ];
    let is_other = |reading: &Reading| reading.who.platform != Some(Platform::Canvas);
    readings
        .into_iter()
        .flatten()
        .max_by_key(|reading| (reading.is_sure, reading.file.len(), is_other(reading)))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `lastfirst[_LATE]_<user>_<attachment>_<file>` or `[LATE_]anon_<id>_<attachment>_<file>`.
/// Typed text and links are `…_<user>_text.html` and `…_<user>_link.html`.
fn canvas(name: &str) -> Option<Reading> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_id = |part: &str| is_number(part) && !part.starts_with('0');
    let is_upload = |rest: &[&str]| match rest {
        [attachment, _, ..] => is_id(attachment),
        [page] => ["text.html", "link.html"].contains(page),
        [] => false,
    };
    let is_anonymous = |at: usize| matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
    let at = (1..parts.len())
        .find(|&at| (is_id(parts[at]) || is_anonymous(at)) && is_upload(&parts[at + 1..]))?;
    let (id, rest) = (parts[at], &parts[at + 1..]);
    let is_late = parts[0] == "LATE" || at > 1 && parts[at - 1].eq_ignore_ascii_case("LATE");
    let student = parts[..at - usize::from(is_late)].join("_");
    let student = if is_anonymous(at) || student.is_empty() {
        format!("anon_{id}")
    } else {
        student
    };
    let (attachment, file) = if rest.len() == 1 {
        ("", rest[0].into())
    } else {
        (rest[0], rest[1..].join("_"))
    };
    let serial = attachment.parse().unwrap_or(0);
    let is_sure = id.len() + attachment.len() > 6 || attachment.is_empty();
    let reading = Reading {
        who: Who::on(Platform::Canvas, &student, id),
        stamp: Stamp {
            time: None,
            serial,
            marked_late: Some(is_late),
        },
        is_sure: is_sure && !student.contains([' ', '.']),
        file,
    };
    (!reading.file.is_empty()).then_some(reading)
}

/// `Full Name_<participant>_assignsubmission_file[_][<file>]`, or `onlinetext` for `file`.
fn moodle(name: &str) -> Option<Reading> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner
        .rsplit_once('_')
        .filter(|(student, id)| !student.is_empty() && is_number(id))?;
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    // Moodle takes feedback back under the name that it gave.
    let folder = if file.is_empty() && plugin == "file" {
        name.into()
    } else {
        format!("{owner}_assignsubmission_file_")
    };
    let who = Who {
        feedback_folder: Some(folder),
        ..Who::on(Platform::Moodle, student, id)
    };
    Some(Reading {
        who,
        stamp: Stamp::default(),
        file: file.into(),
        is_sure: true,
    })
}

/// `<assignment>_<user>_attempt_YYYY-MM-DD-HH-MM-SS[_<file>]`. Either of the first two may hold `_`,
/// so they are left together until the whole download is seen.
fn blackboard(name: &str, zone: &TimeZone) -> Option<Reading> {
    name.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, rest) = name[at + mark.len()..].split_at_checked(19)?;
        let time = zone
            .to_timestamp(DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?)
            .ok();
        let file = if matches!(rest, "" | ".txt") {
            ""
        } else {
            rest.strip_prefix('_')?
        };
        let who = Who::on(Platform::Blackboard, &name[..at], &name[..at]);
        Some(Reading {
            who,
            stamp: Stamp {
                time,
                ..Stamp::default()
            },
            file: file.into(),
            is_sure: true,
        })
    })
}

/// `<user>-<assignment> - First Last - Dec 5, 2024 1149 AM[ - <file>]`.
fn brightspace(name: &str, zone: &TimeZone) -> Option<Reading> {
    let parts: Vec<&str> = name.split(" - ").collect();
    let (id, _) = parts[0]
        .split_once('-')
        .filter(|(user, assignment)| is_number(user) && is_number(assignment))?;
    let has_year = |part: &str| {
        part.split(|letter: char| !letter.is_ascii_digit())
            .any(|run| run.len() == 4)
    };
    let at = (2..parts.len()).find(|&at| has_year(parts[at]))?;
    let who = Who::on(Platform::Brightspace, &parts[1..at].join(" - "), id);
    let stamp = Stamp {
        time: written_time(parts[at], zone),
        ..Stamp::default()
    };
    Some(Reading {
        who,
        stamp,
        file: parts[at + 1..].join(" - "),
        is_sure: true,
    })
}

/// ISO 8601, or with the month's name: `Dec 5, 2024 1149 AM`, `Thursday, 5 December 2024, 23:49`.
pub fn written_time(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    if let Some(moment) = Moment::parse(text).filter(|_| text.contains(':')) {
        return moment.in_zone(zone);
    }
    let text = text.to_lowercase().replace(".m.", "m");
    let words: Vec<&str> = text.split(|letter: char| !letter.is_alphabetic()).collect();
    let month_of = |word: &&str| {
        MONTHS
            .iter()
            .position(|names| names.split(' ').any(|name| name.starts_with(word)))
    };
    // From the end, as `mar` before it may be a Tuesday.
    let month = words
        .iter()
        .rev()
        .filter(|word| word.len() >= 3)
        .find_map(month_of)?;
    let numbers: Vec<&str> = text
        .split(|letter: char| !letter.is_ascii_digit())
        .filter(|run| !run.is_empty())
        .collect();
    let (day, year, (hour, minute)) = match numbers[..] {
        [day, year, clock] => (day, year, clock.split_at(clock.len().checked_sub(2)?)),
        [day, year, hour, minute] | [day, year, hour, minute, _] => (day, year, (hour, minute)),
        _ => return None,
    };
    let hour: i8 = hour.parse().ok()?;
    let hour = match (words.contains(&"am"), words.contains(&"pm")) {
        (false, false) => hour,
        (_, is_afternoon) => hour % 12 + if is_afternoon { 12 } else { 0 },
    };
    let year = year.parse().ok().filter(|&year| year > 1900)?;
    let clock = DateTime::new(
        year,
        month as i8 + 1,
        day.parse().ok()?,
        hour,
        minute.parse().ok()?,
        0,
        0,
    );
    zone.to_timestamp(clock.ok()?).ok()
}
