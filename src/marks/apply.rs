//! Gives each result its marks, and works out its score from them.

use std::collections::BTreeSet;

use super::entries::{Entries, Entry, have_several_addressees};
use super::scope::Rubric;
use crate::results::{ADJUST, Document, Mark, OVERRIDE, Review, ReviewReason, SubmissionResult};

const SOURCE_HAS_CHANGED: &str = "the source has changed since it was marked; confirm the marks in `grader mark`, or clear their `source` cells";

/// Which of the marks that results have already are replaced.
#[derive(Clone, Copy, PartialEq)]
pub enum Replace {
    All,
    /// Saved results keep their marks for a problem that the file has no row for. So does a team's
    /// result if the teammates, whose rows may count, are not known.
    WhereKnown,
}

/// Returns the problems on which some result has kept marks that it had been given.
pub fn apply(document: &mut Document, entries: &Entries, replace: Replace) -> BTreeSet<String> {
    let mut kept = BTreeSet::new();
    for result in &mut document.results {
        let is_known =
            entries.mention(&result.problem) && !(document.partial_class && result.team.is_some());
        if replace == Replace::WhereKnown && !is_known && result.has_given_marks() {
            kept.insert(result.problem.clone());
        } else if let Some(problem) = document
            .problems
            .iter()
            .find(|problem| problem.name == result.problem)
        {
            let counted = entries.of_result(result);
            if !(counted.is_empty() && problem.rubric.is_empty() && result.marks.is_empty()) {
                result.max_score = problem.max_score;
                set_marks(result, &counted, &problem.rubric);
            }
        }
    }
    kept
}

fn set_marks(result: &mut SubmissionResult, entries: &[&Entry], rubric: &Rubric) {
    let test_score = result.score_of_tests();
    result.review.retain(|review| {
        !matches!(
            review.reason,
            ReviewReason::StaleMarks | ReviewReason::TeamMarks
        )
    });
    result.marks.clear();
    let items = rubric
        .keys()
        .map(String::as_str)
        .chain([ADJUST, OVERRIDE, ""]);
    let lines = BTreeSet::from_iter(entries.iter().filter_map(|entry| entry.mark.line.as_ref()));
    for (item, line) in items
        .map(|item| (item, None))
        .chain(lines.into_iter().map(|line| ("", Some(line))))
    {
        let mut matching = entries.to_vec();
        matching.retain(|entry| entry.mark.item == item && entry.mark.line.as_ref() == line);
        let mut comments = Vec::from_iter(
            matching
                .iter()
                .filter_map(|entry| entry.mark.comment.as_deref()),
        );
        comments.dedup();
        let (points, doubt) = combined_points(item, matching);
        let mark = Mark {
            item: item.into(),
            points,
            max_points: rubric.get(item).copied(),
            comment: (!comments.is_empty()).then(|| comments.join("\n")),
            line: line.cloned(),
        };
        if mark.points.or(mark.max_points).is_some() || mark.comment.is_some() {
            result.marks.push(mark);
        }
        result.review.extend(doubt);
    }
    result.test_score = test_score.filter(|_| !result.marks.is_empty());
    set_score(result, test_score);
    if entries
        .iter()
        .any(|entry| !entry.source.is_empty() && entry.source != result.source_digest())
    {
        result
            .review
            .push(Review::new(ReviewReason::StaleMarks, SOURCE_HAS_CHANGED));
    }
}

/// One student's adjustments add up. Of several teammates' points, the highest count.
fn combined_points(item: &str, mut entries: Vec<&Entry>) -> (Option<f64>, Option<Review>) {
    entries.retain(|entry| entry.mark.points.is_some());
    let given = entries.iter().filter_map(|entry| entry.mark.points);
    let is_shared = have_several_addressees(&entries);
    let points = given.clone().reduce(|a, b| {
        if item == ADJUST && !is_shared {
            a + b
        } else {
            a.max(b)
        }
    });
    let doubt = (is_shared && given.into_iter().any(|each| Some(each) != points)).then(|| {
        let message = format!("teammates have different points for `{item}`, and the highest count; give this student their own");
        Review::new(ReviewReason::TeamMarks, message)
    });
    (points, doubt)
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
