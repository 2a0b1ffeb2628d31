//! Reads the samples that a statement shows, from the problem's own tests.

use anyhow::{Context, Result};

use crate::judge::{Case, RunMode, TestData, Worker, read_answer, read_input, run_case};
use crate::problem::Protocol;
use crate::text::decode;

/// A longer input or output is cut.
const MAX_BYTES: usize = 16 << 10;

/// The titled parts of one sample, such as its input and its output.
pub struct Sample(pub Vec<(&'static str, String)>);

pub fn read(data: &TestData<'_>) -> Result<Vec<Sample>> {
    let samples = data
        .judge
        .scheduler
        .map(&data.problem.samples(), |worker, &index| {
            sample(data, worker, index)
                .with_context(|| format!("sample {}", data.problem.tests[index].name))
        })?;
    let mut samples: Vec<_> = samples.into_iter().collect::<Result<_>>()?;
    samples.retain(|sample| !sample.0.is_empty());
    Ok(samples)
}

fn sample(data: &TestData<'_>, worker: &mut Worker, index: usize) -> Result<Sample> {
    let (problem, case) = (data.problem, data.case(worker, index)?);
    // An interactor's input is its secret.
    if problem.rules.task.is_interactive() {
        let title = "Dialogue (> your program, < the judge)";
        return Ok(Sample(Vec::from_iter(
            dialogue_of(data, worker, &case)?.map(|text| (title, text)),
        )));
    }
    let mut parts = Vec::from_iter(
        case.test
            .command
            .clone()
            .map(|command| ("Command", command)),
    );
    if !case.test.args.is_empty() {
        parts.push((
            "Arguments",
            shlex::try_join(case.test.args.iter().map(String::as_str))?,
        ));
    }
    let input = read_input(problem, &case.input)?;
    if !input.is_empty() || parts.is_empty() {
        parts.push(("Input", start_of(&input)));
    }
    if let Some(answer) = &case.answer {
        parts.push(("Output", start_of(&read_answer(problem, answer)?)));
    }
    Ok(Sample(parts))
}

/// What the reference and the interactor say, each line after `> ` or `< `, if that can be recorded.
pub fn dialogue_of(
    data: &TestData<'_>,
    worker: &mut Worker,
    case: &Case<'_>,
) -> Result<Option<String>> {
    let interactor = data.problem.rules.task.interactor();
    if data.problem.reference.is_none()
        || interactor.is_none_or(|own| own.protocol == Protocol::Cms)
    {
        return Ok(None);
    }
    let reference = data.reference(worker)?;
    let run = run_case(data, worker, reference, case, RunMode::Detailed)?;
    Ok(run.result.evidence.and_then(|evidence| evidence.transcript))
}

fn start_of(bytes: &[u8]) -> String {
    match bytes.len() > MAX_BYTES {
        true => {
            decode(&bytes[..memchr::memrchr(b'\n', &bytes[..MAX_BYTES]).unwrap_or(MAX_BYTES)])
                + "\n…"
        }
        false => decode(bytes),
    }
}
