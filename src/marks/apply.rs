//! Gives each result its marks, and works out its score from them.

use std::collections::HashMap;

use super::entries::{Entries, Entry};
use super::scope::Rubric;
use crate::results::{ADJUST, Document, Mark, OVERRIDE, Review, ReviewReason, SubmissionResult};

const SOURCE_HAS_CHANGED: &str = "the source has changed since it was marked; confirm the marks in `grader mark`, or clear their `source` cells";

/// Which of the marks that results have already are replaced.
#[derive(Clone, Copy, PartialEq)]
pub enum Replace {
    All,
    /// Saved results keep their marks for a problem that the file has no row for.
    MentionedProblems,
}

pub fn apply(document: &mut Document, entries: &Entries, replace: Replace) {
    if document.is_verification() {
        return;
    }
    let teams = Teams::of(document);
    for result in &mut document.results {
        let is_kept = replace == Replace::MentionedProblems
            && !entries.mention(&result.problem)
            && !result.marks.is_empty();
        let summary = document
            .problems
            .iter()
            .find(|own| own.name == result.problem);
        let Some(summary) = summary.filter(|_| !is_kept) else {
            continue;
        };
        let own = entries.of_result(result, teams.members(result));
        if own.is_empty() && summary.rubric.is_empty() && result.marks.is_empty() {
            continue;
        }
        let test_score = result.score_of_tests();
        result
            .review
            .retain(|review| review.reason != ReviewReason::Marks);
        result.marks = combine(&own, &summary.rubric, entries, result);
        result.test_score = test_score.filter(|_| !result.marks.is_empty());
        result.max_score = summary.max_score;
        set_score(result, test_score);
        let digest = source_digest(result);
        if own
            .iter()
            .any(|entry| !entry.source.is_empty() && entry.source != digest)
        {
            result
                .review
                .push(Review::new(ReviewReason::Marks, SOURCE_HAS_CHANGED));
        }
    }
}

/// The students who share a result, by problem, team and path.
pub struct Teams(HashMap<(String, String, Option<String>), Vec<String>>);

impl Teams {
    pub fn of(document: &Document) -> Self {
        let mut members: HashMap<_, Vec<String>> = HashMap::new();
        for result in &document.results {
            if let Some(key) = Self::key(result) {
                members.entry(key).or_default().push(result.student.clone());
            }
        }
        Self(members)
    }

    pub fn members(&self, result: &SubmissionResult) -> &[String] {
        Self::key(result)
            .and_then(|key| self.0.get(&key))
            .map_or(&[], Vec::as_slice)
    }

    fn key(result: &SubmissionResult) -> Option<(String, String, Option<String>)> {
        Some((
            result.problem.clone(),
            result.team.clone()?,
            result.path.clone(),
        ))
    }
}

/// A short hash of the source that a marker sees. The prefix keeps a spreadsheet from reading a number.
pub fn source_digest(result: &SubmissionResult) -> String {
    let mut hasher = blake3::Hasher::new();
    for line in result.sources.iter().flat_map(|source| source.text.lines()) {
        hasher.update(line.as_bytes()).update(b"\n");
    }
    format!("src-{}", &hasher.finalize().to_hex()[..10])
}

/// One mark for each item and for each line: the rubric first, and the comments last.
fn combine(
    own: &[&Entry],
    rubric: &Rubric,
    entries: &Entries,
    result: &mut SubmissionResult,
) -> Vec<Mark> {
    let items = rubric
        .keys()
        .map(String::as_str)
        .chain([ADJUST, OVERRIDE, ""]);
    let mut keys = Vec::from_iter(items.map(|item| (item, None)));
    let mut lines = Vec::from_iter(own.iter().filter_map(|entry| entry.mark.line.as_ref()));
    lines.sort();
    lines.dedup();
    keys.extend(lines.into_iter().map(|line| ("", Some(line))));
    let mut marks = Vec::new();
    for (item, line) in keys {
        let mut matching = own.to_vec();
        matching.retain(|entry| entry.mark.item == item && entry.mark.line.as_ref() == line);
        let mut comments = Vec::from_iter(
            matching
                .iter()
                .filter_map(|entry| entry.mark.comment.as_deref()),
        );
        comments.dedup();
        matching.retain(|entry| entry.mark.points.is_some());
        let given = Vec::from_iter(matching.iter().filter_map(|entry| entry.mark.points));
        let is_shared = entries.have_several_addressees(&result.problem, &matching);
        if is_shared && given.iter().any(|own| *own != given[0]) {
            let message = format!(
                "teammates have different points for `{item}`, and the highest count; add a row for this student"
            );
            result
                .review
                .push(Review::new(ReviewReason::Marks, message));
        }
        let join = |a: f64, b: f64| {
            if item == ADJUST && !is_shared {
                a + b
            } else {
                a.max(b)
            }
        };
        let mark = Mark {
            item: item.into(),
            points: given.into_iter().reduce(join),
            max_points: rubric.get(item).copied(),
            comment: (!comments.is_empty()).then(|| comments.join("\n")),
            line: line.cloned(),
        };
        if mark.points.or(mark.max_points).is_some() || mark.comment.is_some() {
            marks.push(mark);
        }
    }
    marks
}

/// The late penalty is a share of the tests' and the rubric's points, and leaves an adjustment whole.
fn set_score(result: &mut SubmissionResult, test_score: Option<f64>) {
    let rubric = result.marks.iter().filter(|mark| mark.max_points.is_some());
    let by_hand: f64 = rubric.filter_map(|mark| mark.points).sum();
    let adjustment = result.points_of(ADJUST).unwrap_or(0.0);
    // Rounded to nine decimals, which removes the error of floating point.
    let with_adjustment = |earned: f64| ((earned + adjustment).max(0.0) * 1e9).round() / 1e9;
    let earned = test_score.map(|tests| tests + by_hand);
    let penalty = result
        .late
        .as_ref()
        .map_or(0.0, |late| late.penalty_percent);
    let fixed = result.points_of(OVERRIDE);
    result.score = fixed.or(earned.map(|own| with_adjustment(own * (100.0 - penalty) / 100.0)));
    if let Some(late) = &mut result.late {
        late.score_before = fixed.or(earned.map(with_adjustment));
    }
}
