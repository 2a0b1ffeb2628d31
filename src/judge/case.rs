//! A test together with its input and answer, and how those files are read.

use std::io::{self, Read};

use crate::model::Data;
use crate::problem::{Problem, Test};
use crate::text::{NormalizedReader, normalized_input};

/// How much of a test file is examined for its encoding.
const ENCODING_SAMPLE_BYTES: u64 = 64 << 10;

/// The data need not be the test's own: `stress` pairs a test's settings with generated inputs.
#[derive(Clone)]
pub struct Case<'a> {
    pub test: &'a Test,
    pub input: Data,
    /// Absent if the task needs no answer, or the reference is running to make it.
    pub answer: Option<Data>,
}

/// Opens an input as a program gets it: with normalized encoding and line ends, unless binary.
pub fn open_input(problem: &Problem, input: &Data) -> io::Result<Box<dyn Read>> {
    if problem.rules.binary {
        return Ok(input.open()?);
    }
    Ok(Box::new(normalized_input(input.open()?)))
}

/// Opens an answer as the comparison or the checker gets it.
pub fn open_answer(problem: &Problem, answer: &Data) -> io::Result<Box<dyn Read>> {
    if problem.rules.binary {
        return Ok(answer.open()?);
    }
    Ok(Box::new(NormalizedReader::new(answer.open()?)))
}

pub fn read_input(problem: &Problem, input: &Data) -> io::Result<Vec<u8>> {
    read_all(open_input(problem, input)?)
}

pub fn read_answer(problem: &Problem, answer: &Data) -> io::Result<Vec<u8>> {
    read_all(open_answer(problem, answer)?)
}

/// Whether a file that a program must write is no text, so that every byte of it counts.
pub fn is_binary(expected: &Data) -> io::Result<bool> {
    let text = NormalizedReader::new(expected.open()?);
    Ok(read_all(text.take(ENCODING_SAMPLE_BYTES))?.contains(&0))
}

/// Opens an expected file as an answer, unless it is binary.
pub fn open_expected_file(problem: &Problem, expected: &Data) -> io::Result<Box<dyn Read>> {
    if is_binary(expected)? {
        return Ok(expected.open()?);
    }
    open_answer(problem, expected)
}

/// Whether the start of some stored input or answer is neither ASCII nor Unicode.
pub fn has_legacy_tests(problem: &Problem) -> bool {
    let is_legacy = |data: &Data| {
        let head =
            open_answer(problem, data).and_then(|text| read_all(text.take(ENCODING_SAMPLE_BYTES)));
        // A character that the sample cuts short is no error.
        head.is_ok_and(|head| str::from_utf8(&head).is_err_and(|error| error.error_len().is_some()))
    };
    let mut tests = problem.tests.iter();
    tests.any(|test| test.input.iter().chain(&test.answer).any(is_legacy))
}

fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}
