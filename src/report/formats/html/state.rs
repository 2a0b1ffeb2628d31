//! What a mark can change about each result. The page gets it once, and again after each change.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::report::class_grid::ClassGrid;
use crate::report::marks::mark_title;
use crate::report::wording::{lateness, points, score_of};
use crate::results::{Document, SubmissionResult};

/// One state for each of the document's results, in their order.
pub fn marking_states(document: &Document) -> Vec<Value> {
    let class = ClassGrid::new(document);
    let totals =
        HashMap::<_, _>::from_iter(class.rows.iter().map(|row| (row.student, row.total())));
    let state = |result: &SubmissionResult| {
        json!({
            "score": result.score_unless_judge_error().map(points),
            "beforePenalty": result.score_before_penalty().map(points),
            "outOf": score_of(result),
            "total": totals[&*result.student].map(points),
            "late": lateness(result),
            "reviews": Value::from_iter(result.review.iter().map(|own| &*own.message)),
            "hasStaleMarks": result.has_stale_marks(),
            "unmarked": result.awaits_marks(),
            "marks": result.marks,
            "markTitles": Value::from_iter(result.marks.iter().map(mark_title)),
        })
    };
    document.results.iter().map(state).collect()
}
