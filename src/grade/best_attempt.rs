//! Keeps one result for each student and problem, where several attempts were graded.

use crate::results::{SubmissionResult, Verdict};

/// `results` are sorted, with the latest of a student's attempts first. Of equal scores, the latest
/// counts. If one is `JE` and none has full marks, the best is unknown, so the `JE` is kept.
pub fn keep_best_attempts(results: &mut Vec<SubmissionResult>) {
    let rank = |own: &SubmissionResult| {
        (
            own.score >= Some(own.max_score),
            own.verdict == Verdict::Je,
            own.score,
        )
    };
    results.dedup_by(|earlier, kept| {
        let is_same = (&earlier.student, &earlier.problem) == (&kept.student, &kept.problem);
        if is_same && rank(earlier) > rank(kept) {
            std::mem::swap(earlier, kept);
        }
        is_same
    });
}
