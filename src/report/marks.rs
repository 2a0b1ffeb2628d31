//! Puts the marks that were given by hand into words.

use super::wording::{count, out_of, points};
use crate::results::{ADJUST, Document, Mark, OVERRIDE, SubmissionResult};

/// What a mark is for and what it gives, as in `style 15/20`. It is empty for a plain comment.
pub fn mark_title(mark: &Mark) -> String {
    match (&*mark.item, mark.points, mark.max_points, &mark.line) {
        (item, None, Some(max), _) => format!("{item} (not marked yet, of {})", points(max)),
        (item, given, Some(max), _) => format!("{item} {}", out_of(given, max)),
        (ADJUST, Some(given), ..) => format!(
            "adjusted by {}{}",
            if given > 0.0 { "+" } else { "" },
            points(given)
        ),
        (OVERRIDE, Some(given), ..) => format!("score set to {}", points(given)),
        (.., Some(line)) => format!("{} line {}", line.file, line.number).trim().into(),
        _ => String::new(),
    }
}

/// One text for each mark, with its comment.
pub fn mark_texts(result: &SubmissionResult) -> Vec<String> {
    let text = |mark: &Mark| {
        let parts = [
            Some(mark_title(mark)).filter(|own| !own.is_empty()),
            mark.comment.clone(),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(": ")
    };
    result.marks.iter().map(text).collect()
}

/// One line for each result that has been given any mark or comment.
pub fn marked_results(document: &Document) -> Vec<String> {
    let marked = document
        .results
        .iter()
        .filter(|result| result.has_given_marks());
    marked
        .map(|result| {
            format!(
                "{}, {}: {}",
                result.student,
                result.problem,
                mark_texts(result).join("; ")
            )
        })
        .collect()
}

/// The sentence that says how many results still need marks, if any does.
pub fn unmarked_notice(document: &Document) -> Option<String> {
    let unmarked = document
        .results
        .iter()
        .filter(|result| result.awaits_marks())
        .count();
    (unmarked > 0).then(|| {
        format!(
            "Not yet fully marked: {}. The scores are what has been earned so far.",
            count(unmarked, "submission")
        )
    })
}
