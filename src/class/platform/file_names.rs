//! Reads the student, the time and the original file name from a name that a platform made.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::class::owner::{Owner, Platform};
use crate::class::written_time::{digit_runs, parse_time};
use crate::submission::UploadRecord;

#[derive(Debug)]
pub struct PlatformName {
    pub owner: Owner,
    pub record: UploadRecord,
    /// The name that the student gave the file. It is empty for a student's folder or a receipt.
    pub file: String,
    /// False for a name such as `lab_1_2_sum.py`, which a person could have made up.
    pub is_certain: bool,
}

impl PlatformName {
    fn new(owner: Owner, file: &str) -> Self {
        Self {
            owner,
            record: UploadRecord::default(),
            file: file.into(),
            is_certain: true,
        }
    }
}

/// A student can imitate one platform's pattern in their own file name, which comes last. So where
/// several patterns match, the one that ends first is right.
pub fn parse(name: &str, zone: &TimeZone) -> Option<PlatformName> {
    let matches = [
        canvas(name),
        moodle(name),
        blackboard(name, zone),
        brightspace(name, zone),
    ];
    // In a tie the last match wins, which is never Canvas's loose pattern.
    let matches = matches.into_iter().flatten();
    matches.max_by_key(|name| (name.is_certain, name.file.len()))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parses `lastfirst[_LATE]_<user>_<attachment>_<file>` and `[LATE_]anon_<id>_<attachment>_<file>`.
/// Typed text and links end in `_<user>_text.html` and `_<user>_link.html`.
fn canvas(name: &str) -> Option<PlatformName> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_id = |part: &str| is_number(part) && !part.starts_with('0');
    let is_anonymous = |before: &[&str]| matches!(before, ["anon"] | ["LATE", "anon"]);
    let is_user_id = |&index: &usize| {
        let is_before_upload = match parts[index + 1..] {
            [attachment, _, ..] => is_id(attachment),
            [page] => page == "text.html" || page == "link.html",
            [] => false,
        };
        is_before_upload && (is_id(parts[index]) || is_anonymous(&parts[..index]))
    };
    let index = (1..parts.len()).find(is_user_id)?;
    let id = parts[index];
    let is_late =
        parts[0] == "LATE" || (index > 1 && parts[index - 1].eq_ignore_ascii_case("LATE"));
    let mut student = parts[..index - usize::from(is_late)].join("_");
    if student.is_empty() || is_anonymous(&parts[..index]) {
        student = format!("anon_{id}");
    }
    let (attachment, file) = match &parts[index + 1..] {
        [page] => ("", page.to_string()),
        rest => (rest[0], rest[1..].join("_")),
    };
    let mut parsed = PlatformName::new(Owner::on(Platform::Canvas, &student, id), &file);
    parsed.record.serial = attachment.parse().unwrap_or(0);
    parsed.record.marked_late = Some(is_late);
    let has_long_ids = attachment.is_empty() || id.len() + attachment.len() > 6;
    parsed.is_certain = has_long_ids && !student.contains([' ', '.']);
    (!file.is_empty()).then_some(parsed)
}

/// Parses `Full Name_<participant>_assignsubmission_<plugin>[_][<file>]`, where the plugin is
/// `file` or `onlinetext`.
fn moodle(name: &str) -> Option<PlatformName> {
    let (participant, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = participant.rsplit_once('_')?;
    if student.is_empty() || !is_number(id) {
        return None;
    }
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    let mut owner = Owner::on(Platform::Moodle, student, id);
    // Moodle takes feedback back under the folder name that it gave.
    owner.feedback_folder = match (plugin, file) {
        ("file", "") => Some(name.into()),
        _ => Some(format!("{participant}_assignsubmission_file_")),
    };
    Some(PlatformName::new(owner, file))
}

/// Parses `<assignment>_<user>_attempt_YYYY-MM-DD-HH-MM-SS[_<file>]`. Both the assignment and the
/// user may contain `_`, so they stay together until the whole download has been seen.
fn blackboard(name: &str, zone: &TimeZone) -> Option<PlatformName> {
    name.match_indices("_attempt_").find_map(|(index, marker)| {
        let (time, rest) = name[index + marker.len()..].split_at_checked(19)?;
        let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?;
        let file = match rest {
            "" | ".txt" => "",
            _ => rest.strip_prefix('_')?,
        };
        let user = &name[..index];
        let mut parsed = PlatformName::new(Owner::on(Platform::Blackboard, user, user), file);
        parsed.record.time = zone.to_timestamp(time).ok();
        Some(parsed)
    })
}

/// Parses `<user>-<assignment> - First Last - Dec 5, 2024 1149 AM[ - <file>]`.
fn brightspace(name: &str, zone: &TimeZone) -> Option<PlatformName> {
    let parts: Vec<&str> = name.split(" - ").collect();
    let (id, assignment) = parts[0].split_once('-')?;
    if !is_number(id) || !is_number(assignment) {
        return None;
    }
    let has_year = |&index: &usize| digit_runs(parts[index]).iter().any(|run| run.len() == 4);
    let time_index = (2..parts.len()).find(has_year)?;
    let owner = Owner::on(Platform::Brightspace, &parts[1..time_index].join(" - "), id);
    let mut parsed = PlatformName::new(owner, &parts[time_index + 1..].join(" - "));
    parsed.record.time = parse_time(parts[time_index], zone);
    Some(parsed)
}
