//! Decides which work is late, from what the platform recorded and never from a file's time on disk.

use std::collections::HashMap;

use jiff::tz::TimeZone;

use super::people::Person;
use super::spelling::{rotations, words_of};
use crate::config::{Classroom, Extension};
use crate::results::Late;
use crate::text::{abbreviated_list, name_key};

pub fn mark(
    people: &mut [Person],
    classroom: &Classroom,
    zone: &TimeZone,
    warnings: &mut Vec<String>,
) {
    let extensions = extensions_by_person(people, classroom, warnings);
    let has_policy = classroom.deadline.is_some() || classroom.penalty_percent(None) > 0.0;
    let (mut unknown, mut excused) = (Vec::new(), Vec::new());
    for (at, person) in people.iter_mut().enumerate() {
        let extension = extensions.get(&at).copied();
        let due = classroom.due(extension, zone);
        let late = |minutes| {
            Some(Late {
                minutes,
                penalty_percent: classroom.penalty_percent(minutes),
                score_before: None,
            })
        };
        for (submission, stamp) in person.work.submissions.values_mut() {
            match (stamp.time.zip(due), stamp.marked_late) {
                // Platforms show whole minutes, so 23:59:30 meets a deadline of 23:59.
                (Some((time, due)), _) => {
                    match u64::try_from((time.as_second() - due.as_second()) / 60) {
                        Ok(minutes @ 1..) => submission.late = late(Some(minutes)),
                        _ => submission.late = None,
                    }
                }
                (None, Some(true)) if extension.is_some() => excused.push(&*person.who.name),
                (None, Some(true)) => submission.late = late(None),
                (None, None) if has_policy => unknown.push(&*person.who.name),
                (None, _) => {}
            }
        }
    }
    let cause = match classroom.deadline {
        Some(_) => {
            "no time of handing in is recorded (a `submitted` column in the roster can give it)"
        }
        None => "[classroom] has a late penalty but no deadline",
    };
    let unchecked =
        "the platform marks the work as late but gives no time to check against the extension";
    for (mut names, cause) in [(unknown, cause), (excused, unchecked)] {
        names.dedup();
        warnings.extend((!names.is_empty()).then(|| {
            format!(
                "{cause}, so no penalty applies to {}",
                abbreviated_list(&names, 5)
            )
        }));
    }
}

/// A key is a student's name as the results show it, or else an id or another name that only one student has.
fn extensions_by_person<'c>(
    people: &[Person],
    classroom: &'c Classroom,
    warnings: &mut Vec<String>,
) -> HashMap<usize, &'c Extension> {
    let mut extensions = HashMap::new();
    for (written, extension) in &classroom.extensions {
        let key = name_key(written);
        let fits = |name: &String| name_key(name) == key;
        let all = |test: &dyn Fn(&Person) -> bool| -> Vec<usize> {
            (0..people.len()).filter(|&at| test(&people[at])).collect()
        };
        let mut found = all(&|person| person.who.name == *written);
        if found.is_empty() {
            found = all(&|Person { who, .. }| {
                fits(&who.name) || who.id.iter().chain(&who.aliases).any(fits)
            });
        }
        if found.is_empty() {
            let spellings = rotations(words_of(written, true));
            let fits = |name: &String| spellings.contains(&words_of(name, true).concat());
            found = all(&|Person { who, .. }| fits(&who.name) || who.aliases.iter().any(fits));
        }
        match found[..] {
            [at] => drop(extensions.insert(at, extension)),
            [] => warnings.push(format!(
                "the extension for {written:?} fits no student; use a name from `grader list`"
            )),
            _ => warnings.push(format!(
                "the extension for {written:?} fits several students and is not used; use an id"
            )),
        }
    }
    extensions
}
