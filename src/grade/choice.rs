//! Decides which program is graded where a student has several, and marks the choice for review.

use std::path::Path;

use crate::judge::{GradingRequest, Judge, best_source};
use crate::language::Languages;
use crate::model::Source;
use crate::problem::Problem;
use crate::results::{Review, ReviewReason, SubmissionResult, UnmatchedFile, Verdict};
use crate::submission::{Alternatives, driver_doubt, library_doubt, text_suffix_doubt};

/// The programs that a student may have meant for one problem.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    likeliest: &'a Source,
    alternatives: &'a Alternatives,
}

impl<'a> Candidates<'a> {
    pub fn new(likeliest: &'a Source, alternatives: &'a Alternatives) -> Self {
        Self {
            likeliest,
            alternatives,
        }
    }

    pub(super) fn all(self) -> Vec<&'a Source> {
        let first = [self.likeliest].into_iter();
        first.chain(&self.alternatives.sources).collect()
    }

    fn is_in_doubt(self) -> bool {
        !self.alternatives.sources.is_empty()
    }

    /// The program that `result` is about.
    pub fn graded(self, result: &SubmissionResult) -> &'a Source {
        let mut alternatives = self.alternatives.sources.iter();
        let graded = alternatives.find(|source| Some(&source.label) == result.path.as_ref());
        graded.unwrap_or(self.likeliest)
    }

    /// Marks `result` for review if a choice may have cost points. Call it before any late penalty
    /// is applied.
    pub(super) fn mark_for_review(
        self,
        result: &mut SubmissionResult,
        problem: &Problem,
        languages: &Languages,
    ) {
        let graded = self.graded(result);
        let renamed = text_suffix_doubt(graded);
        result
            .review
            .extend(renamed.map(|message| Review::new(ReviewReason::Program, message)));
        if result.verdict == Verdict::Ac && result.score >= Some(result.max_score) {
            return;
        }
        let choice = self.is_in_doubt().then(|| self.describe_choice(graded));
        let choice = choice.or_else(|| driver_doubt(graded, &problem.includes, languages));
        let library = problem.unit_tests.as_ref().map(|own| &own.library);
        let choice = choice.or_else(|| library_doubt(graded, library?, languages));
        for message in choice.iter().chain(&self.alternatives.doubts) {
            result
                .review
                .push(Review::new(ReviewReason::Program, message.clone()));
        }
    }

    fn describe_choice(self, graded: &Source) -> String {
        let mut others = self.all();
        others.retain(|other| other.label != graded.label);
        let mut others = Vec::from_iter(others.into_iter().map(describe)).join(", ");
        if self.alternatives.untried > 0 {
            others += &format!(" (or {} more, not tried)", self.alternatives.untried);
        }
        format!(
            "{} is graded, but the student may have meant {others}; to settle it, remove from the \
             submission what was not meant",
            describe(graded)
        )
    }

    /// Corrects the list of files that are not graded, if an alternative was graded after all.
    pub(super) fn correct_unmatched(
        self,
        unmatched: &mut [UnmatchedFile],
        result: &SubmissionResult,
    ) {
        let graded = &self.graded(result).label;
        if *graded != self.likeliest.label
            && let Some(listed) = unmatched.iter_mut().find(|file| file.path == *graded)
        {
            listed.path = describe(self.likeliest);
            listed.reason = format!("{graded} does better on the tests, and is graded instead");
            unmatched.sort();
        }
    }
}

/// Points each request at the best of the candidates that have the same index. A request without
/// alternatives costs no run.
pub fn choose_programs<'a>(
    judge: &Judge,
    requests: &mut [GradingRequest<'a>],
    candidates: &[Candidates<'a>],
) {
    let mut in_doubt = Vec::from_iter(0..requests.len());
    in_doubt.retain(|&index| candidates[index].is_in_doubt());
    if in_doubt.is_empty() {
        return;
    }
    let chosen = judge.scheduler.map(&in_doubt, |worker, &index| {
        let sources = candidates[index].all();
        sources[best_source(requests[index].data, worker, &sources)]
    });
    // This fails on an interrupt or if no worker starts, and grading then reports either.
    for (index, source) in in_doubt.into_iter().zip(chosen.unwrap_or_default()) {
        requests[index].source = source;
    }
}

/// The label, with the entry point if the label is only that of a folder.
fn describe(source: &Source) -> String {
    let extension = Path::new(&source.label).extension();
    match &source.entry {
        Some(entry) if entry.extension() != extension => {
            format!("{} ({})", source.label, entry.display())
        }
        _ => source.label.clone(),
    }
}
