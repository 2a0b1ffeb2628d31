//! Decides which work is late, from what the platform or the roster recorded and never from a
//! file's time on disk. Where a time is in doubt, the student gets the milder reading.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::lookup::find_for_extension;
use super::people::Person;
use super::roster::RosterRow;
use crate::config::{Classroom, Extension};
use crate::results::{LatePenalty, Review, ReviewReason};
use crate::submission::{DiscoveryNotes, UploadRecord};
use crate::text::{abbreviated_list, name_key};

const NO_TIME: &str =
    "no time of handing in is recorded (a `submitted` column in the roster can give it)";
const NO_DEADLINE: &str = "[classroom] has a late penalty but no deadline";
const NO_TIME_FOR_EXTENSION: &str =
    "the platform marks the work as late but gives no time to check against the extension";
const STATE_THE_ORDER: &str = "can be read with the day or the month first, and the milder \
    penalty was applied; set date_order = \"day-first\" or \"month-first\" in [classroom]";
const STATE_THE_HOUR: &str = "has no time of day, and the milder penalty was applied; add one";
const STATE_THE_TITLE: &str = "is late, but was not used because its column's title is not \
    known; title the column `Submitted`, or delete it";

/// One student's deadline.
struct Deadline<'a> {
    classroom: &'a Classroom,
    zone: &'a TimeZone,
    due: Option<Timestamp>,
    is_extended: bool,
    /// The text of an extension in the roster that cannot be read.
    unreadable_extension: Option<String>,
}

/// Fills in each person's `late`, and warns about those whose lateness cannot be decided. Those
/// for whom `lacks_work` holds are marked for review while their extension is running.
pub fn mark_late_work(
    people: &mut [Person],
    classroom: &Classroom,
    lacks_work: impl Fn(&Person) -> bool,
    notes: &mut DiscoveryNotes,
) {
    let zone = classroom.zone();
    let extensions = extensions_by_person(people, classroom, notes);
    let has_policy = classroom.deadline.is_some() || classroom.penalty_percent(None) > 0.0;
    let (mut undecided, mut excused) = (Vec::new(), Vec::new());
    for (index, person) in people.iter_mut().enumerate() {
        let row = person.row.as_ref();
        let deadline = Deadline::new(classroom, &zone, extensions.get(&index).copied(), row);
        if lacks_work(person) {
            person.review.extend(deadline.doubt_about_missing_work());
        }
        for (problem, program) in &person.work.programs {
            let record = program.record;
            let (late, review) = deadline.assess(record, row);
            if let Some(late) = late {
                person.late.insert(problem.clone(), late);
            }
            let reviews = person.program_reviews.entry(problem.clone()).or_default();
            reviews.extend(review);
            match record.marked_late {
                _ if deadline.times(record, row).is_some() => {}
                Some(true) if deadline.is_extended => excused.push(person.owner.name.clone()),
                None if has_policy => undecided.push(person.owner.name.clone()),
                _ => {}
            }
        }
    }
    let cause = match classroom.deadline {
        Some(_) => NO_TIME,
        None => NO_DEADLINE,
    };
    warn_of_no_penalty(undecided, cause, notes);
    warn_of_no_penalty(excused, NO_TIME_FOR_EXTENSION, notes);
}

impl<'a> Deadline<'a> {
    /// An extension in the settings takes the place of the platform's.
    fn new(
        classroom: &'a Classroom,
        zone: &'a TimeZone,
        stated: Option<&Extension>,
        row: Option<&RosterRow>,
    ) -> Self {
        let granted = row.and_then(|row| row.extension.as_ref());
        let granted = granted.filter(|_| stated.is_none());
        let until = granted.and_then(|cell| Some(cell.range?.1));
        let unreadable = granted.filter(|cell| cell.range.is_none());
        Self {
            classroom,
            zone,
            due: classroom.due(stated, zone).max(until),
            is_extended: stated.is_some() || granted.is_some(),
            unreadable_extension: unreadable.map(|cell| cell.text.clone()),
        }
    }

    fn doubt_about_missing_work(&self) -> Option<Review> {
        let running = self.due.filter(|&due| due > Timestamp::now());
        let Some(due) = running.filter(|_| self.is_extended) else {
            return self.doubt_about_extension();
        };
        let until = due.to_zoned_datetime(self.zone.clone());
        let until = until.strftime("%Y-%m-%d %H:%M");
        let message = format!("an extension is running until {until}; grade again after that");
        Some(Review::new(ReviewReason::Extension, message))
    }

    fn doubt_about_extension(&self) -> Option<Review> {
        let text = self.unreadable_extension.as_ref()?;
        let message = format!(
            "the roster's extension until {text:?} cannot be read, so no penalty was applied; \
             enter it in [classroom.extensions]"
        );
        Some(Review::new(ReviewReason::Extension, message))
    }

    /// The earliest and the latest time at which the work may have come, if there is a deadline.
    fn times(&self, record: UploadRecord, row: Option<&RosterRow>) -> Option<[Timestamp; 2]> {
        self.due?;
        let row = row.filter(|row| !row.is_time_untitled);
        let listed = || Some(row?.submitted.as_ref()?.range?.into());
        record.time.map(|time| [time; 2]).or_else(listed)
    }

    fn assess(
        &self,
        record: UploadRecord,
        row: Option<&RosterRow>,
    ) -> (Option<LatePenalty>, Option<Review>) {
        let cell = row.and_then(|row| row.submitted.as_ref());
        let cell = cell.filter(|_| record.time.is_none() && self.due.is_some());
        let doubt = |complaint: &str| {
            let message = format!("the roster's time {:?} {complaint}", cell?.text);
            Some(Review::new(ReviewReason::Date, message))
        };
        let percent =
            |late: &Option<LatePenalty>| late.as_ref().map_or(0.0, |own| own.penalty_percent);
        let Some(times) = self.times(record, row) else {
            let is_late = record.marked_late == Some(true) && !self.is_extended;
            let late = is_late.then(|| self.penalty(None, None));
            let has_penalty = self.classroom.penalty_percent(None) > 0.0;
            let review = match cell.and_then(|cell| cell.range) {
                Some((_, latest)) if percent(&self.lateness(latest)) > percent(&late) => {
                    doubt(STATE_THE_TITLE)
                }
                None if has_penalty => doubt("cannot be read; write it as 2025-03-14 23:59"),
                _ => None,
            };
            return (late, review);
        };
        let [mildest, harshest] = times.map(|time| self.lateness(time));
        if percent(&harshest) > 0.0 && self.unreadable_extension.is_some() {
            return (None, self.doubt_about_extension());
        }
        let is_open = percent(&mildest) < percent(&harshest);
        let review = match cell {
            Some(cell) if is_open && cell.has_open_order => doubt(STATE_THE_ORDER),
            _ if is_open => doubt(STATE_THE_HOUR),
            _ => None,
        };
        (mildest, review)
    }

    /// A day ends at the deadline's time of day, so it has 23 or 25 hours when the clocks change.
    fn lateness(&self, time: Timestamp) -> Option<LatePenalty> {
        let due = self.due?;
        // Platforms show whole minutes, so 23:59:30 meets a deadline of 23:59.
        let minutes = u64::try_from((time.as_second() - due.as_second()) / 60).ok();
        let minutes = minutes.filter(|&minutes| minutes > 0)?;
        let [due, time] = [due, time].map(|instant| self.zone.to_datetime(instant));
        let minutes_on_clock = due.duration_until(time).as_mins().max(1).unsigned_abs();
        Some(self.penalty(Some(minutes), Some(minutes_on_clock)))
    }

    fn penalty(&self, minutes: Option<u64>, minutes_on_clock: Option<u64>) -> LatePenalty {
        LatePenalty {
            minutes,
            penalty_percent: self.classroom.penalty_percent(minutes_on_clock),
            score_before: None,
        }
    }
}

fn warn_of_no_penalty(mut names: Vec<String>, cause: &str, notes: &mut DiscoveryNotes) {
    names.dedup();
    if !names.is_empty() {
        let names = abbreviated_list(&Vec::from_iter(names.iter().map(String::as_str)), 5);
        notes.warn(format!("{cause}, so no penalty applies to {names}"));
    }
}

/// The extensions that mean exactly one person or team, by each person's index. A student's own
/// extension takes the place of their team's.
fn extensions_by_person<'c>(
    people: &[Person],
    classroom: &'c Classroom,
    notes: &mut DiscoveryNotes,
) -> HashMap<usize, &'c Extension> {
    let mut extensions = HashMap::new();
    for (key, extension) in &classroom.extensions {
        let team_of = |index: usize| people[index].owner.team.as_deref().map(name_key);
        let members = (0..people.len()).filter(|&index| team_of(index) == Some(name_key(key)));
        let members: Vec<usize> = members.collect();
        for &index in &members {
            extensions.entry(index).or_insert(extension);
        }
        let owners = people.iter().map(|person| &person.owner);
        let complaint = match find_for_extension(key, owners)[..] {
            _ if !members.is_empty() => continue,
            [index] => {
                extensions.insert(index, extension);
                continue;
            }
            [] => "fits no student; use a name from `grader list`",
            _ => "fits several students and is not used; use an id",
        };
        notes.warn(format!("the extension for {key:?} {complaint}"));
    }
    extensions
}
