//! A test together with its input and answer, and how those files are read.

use std::io::{self, Read};

use crate::model::Data;
use crate::problem::{Problem, Test};
use crate::text::{NormalizedReader, normalized_input};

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

fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}
