//! Decides which work is late, from what the platform or the roster recorded and never from a
//! file's time on disk. Where a time is in doubt, the student gets the milder reading.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::extensions::{Grant, grants_by_person};
use super::hand_in::RosterTime;
use super::people::{Person, Program};
use super::roster::{RosterRow, TimeCell};
use crate::config::Classroom;
use crate::results::{LatePenalty, Review, ReviewReason};
use crate::submission::{DiscoveryNotes, UploadRecord};
use crate::text::abbreviated_list;

/// A time this far from the deadline probably has the wrong year, as `25-03-14` read day first does.
const FAR_FROM_DEADLINE: SignedDuration = SignedDuration::from_hours(300 * 24);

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
const STATE_THE_YEAR: &str =
    "is read as ten months or more from the deadline; check it, and write it as 2025-03-14 23:59";
const GRADE_SEPARATELY: &str = "the roster has one time for each student, which may be another \
    assignment's, so it was not used; grade each download with its own roster, and merge the \
    results with `grader report`";

/// One student's deadline.
struct Deadline<'a> {
    classroom: &'a Classroom,
    zone: &'a TimeZone,
    due: Option<Timestamp>,
    is_extended: bool,
    /// Set if the student may have an extension whose end is not known.
    doubt: Option<Review>,
}

/// Fills in each program's `late`, and warns about those whose lateness cannot be decided. Work
/// that is missing for one of the `problems` is marked for review while an extension is running.
pub fn mark_late_work(
    people: &mut [Person],
    classroom: &Classroom,
    problems: &[String],
    notes: &mut DiscoveryNotes,
) {
    let zone = classroom.zone();
    let grants = grants_by_person(people, classroom, notes);
    let has_deadline = classroom.deadline.is_some() || !classroom.problem_deadlines.is_empty();
    let has_policy = has_deadline || classroom.penalty_percent(None) > 0.0;
    let (mut undecided, mut excused) = (Vec::new(), Vec::new());
    for (index, person) in people.iter_mut().enumerate() {
        let row = person.row.as_ref();
        let grant = grants.get(&index);
        let is_marked_late = |own: &Program| own.chosen.record.marked_late == Some(true);
        let has_late_mark = person.programs.values().any(is_marked_late);
        let mut reviews = Vec::new();
        for (index, problem) in problems.iter().enumerate() {
            let deadline = Deadline::new(classroom, problem, &zone, grant, row);
            let Some(program) = person.programs.get_mut(problem) else {
                if !person.problems.contains(&index) {
                    reviews.push((problem, deadline.doubt_about_missing_work()));
                }
                continue;
            };
            let record = program.chosen.record;
            let own_cell = row.and_then(|row| row.submitted.as_ref());
            // If Canvas marks only some of the work as late, it came in several assignments.
            let is_apart = has_late_mark && record.marked_late == Some(false);
            let (cell, is_unused) = match &program.roster_time {
                RosterTime::OfOtherAssignment => (None, row.is_some()),
                _ if is_apart => (None, own_cell.is_some()),
                RosterTime::Listed(cell) => (Some(cell), false),
                RosterTime::Unlisted => (own_cell, false),
            };
            let (late, review) = deadline.assess(record, cell);
            let is_timed = deadline.times(record, cell).is_some();
            program.late = late;
            for (earlier, late) in &mut program.earlier {
                *late = deadline.assess(earlier.record, None).0;
            }
            reviews.push((problem, review));
            if is_unused && !is_timed && deadline.due.is_some() && deadline.has_penalty() {
                let review = Review::new(ReviewReason::Date, GRADE_SEPARATELY.to_owned());
                reviews.push((problem, Some(review)));
                continue;
            }
            match record.marked_late {
                _ if is_timed => {}
                Some(true) if deadline.is_extended => excused.push(person.owner.name.clone()),
                None if has_policy => undecided.push(person.owner.name.clone()),
                _ => {}
            }
        }
        for (problem, review) in reviews {
            if let Some(review) = review {
                person.mark(problem, review);
            }
        }
    }
    let cause = if has_deadline { NO_TIME } else { NO_DEADLINE };
    warn_of_no_penalty(undecided, cause, notes);
    warn_of_no_penalty(excused, NO_TIME_FOR_EXTENSION, notes);
}

impl<'a> Deadline<'a> {
    /// An extension in the settings takes the place of the platform's.
    fn new(
        classroom: &'a Classroom,
        problem: &str,
        zone: &'a TimeZone,
        grant: Option<&Grant>,
        row: Option<&RosterRow>,
    ) -> Self {
        let (stated, shared) = match grant {
            Some(Grant::Own(extension)) => (Some(*extension), None),
            Some(Grant::Shared(key)) => (None, Some(key)),
            None => (None, None),
        };
        let listed = row.and_then(|row| row.extension.as_ref());
        let listed = listed.filter(|_| stated.is_none());
        let until = listed.and_then(|cell| Some(cell.range?.1));
        let doubt = match (shared, listed) {
            (Some(key), _) => Some(format!(
                "the extension for {key:?} fits several students, so no penalty was applied; use \
                 an id in [classroom.extensions]"
            )),
            (
                _,
                Some(TimeCell {
                    text, range: None, ..
                }),
            ) => Some(format!(
                "the roster's extension until {text:?} cannot be read, so no penalty was applied; \
                 enter it in [classroom.extensions]"
            )),
            _ => None,
        };
        Self {
            classroom,
            zone,
            due: classroom.due(problem, stated, zone).max(until),
            is_extended: stated.is_some() || listed.is_some(),
            doubt: doubt.map(|message| Review::new(ReviewReason::Extension, message)),
        }
    }

    fn has_penalty(&self) -> bool {
        self.classroom.penalty_percent(None) > 0.0
    }

    fn doubt_about_missing_work(&self) -> Option<Review> {
        let running = self.due.filter(|&due| due > Timestamp::now());
        let Some(due) = running.filter(|_| self.is_extended) else {
            return self.doubt.clone();
        };
        let until = due.to_zoned_datetime(self.zone.clone());
        let until = until.strftime("%Y-%m-%d %H:%M");
        let message = format!("an extension is running until {until}; grade again after that");
        Some(Review::new(ReviewReason::Extension, message))
    }

    /// The earliest and the latest time at which the work may have come, if there is a deadline.
    fn times(&self, record: UploadRecord, cell: Option<&TimeCell>) -> Option<[Timestamp; 2]> {
        self.due?;
        let listed = || Some(cell.filter(|cell| !cell.is_untitled)?.range?.into());
        record.time.map(|time| [time; 2]).or_else(listed)
    }

    fn assess(
        &self,
        record: UploadRecord,
        cell: Option<&TimeCell>,
    ) -> (Option<LatePenalty>, Option<Review>) {
        let cell = cell.filter(|_| record.time.is_none() && self.due.is_some());
        let [mildest, harshest] = match self.times(record, cell) {
            Some(times) => times.map(|time| self.lateness(time)),
            None if record.marked_late == Some(true) && !self.is_extended => {
                [(); 2].map(|()| Some(self.penalty(None, None)))
            }
            None => [None, None],
        };
        if percent(&harshest) > 0.0 && self.doubt.is_some() {
            return (None, self.doubt.clone());
        }
        let review = cell.and_then(|cell| {
            let complaint = self.complaint(cell, percent(&mildest))?;
            let message = format!("the roster's time {:?} {complaint}", cell.text);
            Some(Review::new(ReviewReason::Date, message))
        });
        (mildest, review)
    }

    /// Why the `applied` penalty may not be the one that the roster's time means.
    fn complaint(&self, cell: &TimeCell, applied: f64) -> Option<&'static str> {
        let due = self.due.filter(|_| self.has_penalty())?;
        let Some((earliest, latest)) = cell.range else {
            return Some("cannot be read; write it as 2025-03-14 23:59");
        };
        let may_be_later = percent(&self.lateness(latest)) > applied;
        let is_far = |time: Timestamp| time.duration_since(due).abs() >= FAR_FROM_DEADLINE;
        if cell.is_untitled {
            may_be_later.then_some(STATE_THE_TITLE)
        } else if is_far(earliest) && is_far(latest) {
            Some(STATE_THE_YEAR)
        } else if cell.has_open_order {
            may_be_later.then_some(STATE_THE_ORDER)
        } else {
            may_be_later.then_some(STATE_THE_HOUR)
        }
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

fn percent(late: &Option<LatePenalty>) -> f64 {
    late.as_ref().map_or(0.0, |own| own.penalty_percent)
}
