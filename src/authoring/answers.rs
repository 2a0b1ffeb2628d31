//! Asks a problem's checker whether it accepts a test's own answer.

use anyhow::Result;

use crate::cache::Key;
use crate::judge::{Case, TestData, Worker, check_output, read_answer};
use crate::model::Fingerprint;
use crate::problem::Credit;
use crate::results::Verdict;

/// If the checker rejects the answer, returns its message after a colon, or else an empty text.
/// The cache remembers the accepted answers.
pub fn rejection_of_answer(
    data: &TestData<'_>,
    worker: &mut Worker,
    case: &Case<'_>,
) -> Result<Option<String>> {
    let Some(answer) = &case.answer else {
        return Ok(None);
    };
    let judged = (
        &data.problem.rules,
        &case.input,
        answer,
        &case.test.checker_args,
    );
    let key = Key::builder().value(("accepts its answer", Fingerprint::of(&judged)?));
    data.judge.check_cached(key.finish(), || {
        let result = check_output(
            data,
            worker,
            case,
            &read_answer(data.problem, answer)?.into(),
        )?;
        let why = result
            .message
            .map_or(String::new(), |why| format!(": {why}"));
        Ok((!earns_points(result.verdict, result.credit)).then_some(why))
    })
}

pub fn earns_points(verdict: Verdict, credit: Credit) -> bool {
    let (Credit::Share(amount) | Credit::Points(amount)) = credit;
    verdict == Verdict::Ac && amount > 0.0
}
