//! Judges what a program printed or wrote by the built-in comparison.

use std::io::{self, Read};

use super::interface::Assessment;
use crate::check;
use crate::check::protocol::CheckerResult;
use crate::judge::attempt::Attempt;
use crate::judge::case::open_answer;
use crate::model::Data;

/// Compares the output with the answer while the program is still printing it.
pub fn compare(
    attempt: Attempt<'_>,
    answer: &Data,
    output: &mut dyn Read,
) -> io::Result<Assessment> {
    let comparison = &attempt.case.test.comparison;
    let open_answer = || open_answer(attempt.problem, answer);
    let capacity = attempt.kept_output_bytes();
    let mut recorder = HeadRecorder {
        source: output,
        head: Vec::new(),
        capacity,
    };
    let mismatch = check::compare(comparison, open_answer()?, &mut recorder)?;
    let mut head = recorder.head;
    let mut assessment = Assessment::new(CheckerResult::ACCEPTED);
    if let Some(mismatch) = mismatch {
        // The comparison stops at the first difference, but the hint needs what follows.
        output
            .take((capacity - head.len()) as u64)
            .read_to_end(&mut head)?;
        let is_whole = head.len() < capacity;
        assessment.evidence =
            check::evidence(comparison, &mismatch, &open_answer, &head, is_whole)?;
        if is_whole {
            assessment.accepted_by = check::looser_settings(comparison, &open_answer, &head)?;
        }
        assessment.difference = mismatch.difference;
        assessment.result = CheckerResult::rejected(Some(mismatch.message));
    }
    assessment.output_head = head;
    Ok(assessment)
}

/// For a test that expects only an exit status, standard error or files.
pub fn accept_any(attempt: Attempt<'_>, output: &mut dyn Read) -> io::Result<Assessment> {
    let mut assessment = Assessment::new(CheckerResult::ACCEPTED);
    let mut head = output.take(attempt.kept_output_bytes() as u64);
    head.read_to_end(&mut assessment.output_head)?;
    Ok(assessment)
}

/// A reader that keeps the first `capacity` bytes that pass through it.
struct HeadRecorder<'a> {
    source: &'a mut dyn Read,
    head: Vec<u8>,
    capacity: usize,
}

impl Read for HeadRecorder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let kept = count.min(self.capacity - self.head.len());
        self.head.extend_from_slice(&buffer[..kept]);
        Ok(count)
    }
}
