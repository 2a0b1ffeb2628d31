//! Applies `--fail-under` and `--strict`, and says why they fail, since the report may go to a file.

use super::console;
use crate::results::Document;

pub fn are_met(document: &Document, fail_under: Option<f64>, strict: bool) -> bool {
    let results = |count| {
        if count == 1 {
            "1 result is".into()
        } else {
            format!("{count} results are")
        }
    };
    let too_low = fail_under.map_or(0, |percent| document.count_below(percent));
    if let (1.., Some(percent)) = (too_low, fail_under) {
        console::note(&format!(
            "{} below {percent}%, so --fail-under fails.",
            results(too_low)
        ));
    }
    let in_doubt = document
        .results
        .iter()
        .filter(|own| strict && !own.review.is_empty())
        .count();
    if in_doubt > 0 {
        console::note(&format!(
            "{} marked for review, so --strict fails.",
            results(in_doubt)
        ));
    }
    too_low == 0 && in_doubt == 0
}
