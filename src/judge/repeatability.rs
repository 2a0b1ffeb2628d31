//! Checks that the reference gives an answer again, before that answer costs a student points.
//!
//! The check waits for the first output that is rejected, so a class of right programs never pays
//! for it.

use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};

use super::case::Case;
use super::generator::Caching;
use super::output_check::check_output;
use super::scheduler::Worker;
use super::test_data::TestData;
use crate::cache::Key;
use crate::model::{MIB, SourceFile};
use crate::problem::{Credit, Task};
use crate::results::Verdict;

/// How many more times the reference runs. One with few possible outputs may repeat by chance.
const REPEATS: usize = 2;

/// Fails if the reference supplied the answer of `case`, the test with this index, and gives
/// another that would be rejected.
pub fn ensure_repeatable(
    data: &TestData<'_>,
    worker: &mut Worker,
    index: usize,
    case: &Case<'_>,
) -> Result<()> {
    if !matches!(data.problem.rules.task, Task::Batch(_)) {
        return Ok(());
    }
    data.check_answer_once(index, |answered_at| {
        let judge = data.judge;
        let parts = (data.solver(worker, case.test)?.key, data.rules_key()?);
        let key = Key::builder().value(parts).key(data.case_key(index, case)?);
        let key = key.bytes("repeatable").finish();
        let check = || {
            let mut files = data
                .problem
                .reference
                .iter()
                .flat_map(|source| &source.files);
            if files.any(may_read_clock) {
                wait_for_next_second(answered_at);
            }
            for _ in 0..REPEATS {
                repeat(data, worker, case)?;
            }
            Ok(None::<()>)
        };
        judge.check_cached(key, check).map(drop)
    })
}

fn repeat(data: &TestData<'_>, worker: &mut Worker, case: &Case<'_>) -> Result<()> {
    let output = data.solve(worker, case.test, &case.input, Caching::Off)?;
    if case.answer.as_ref().map(Key::of_data).transpose()? == Some(Key::of_data(&output)?) {
        return Ok(());
    }
    let checked = check_output(data, worker, case, &output)?;
    let is_partial = matches!(checked.credit, Credit::Share(share) if share < 1.0);
    ensure!(
        checked.verdict == Verdict::Ac && !is_partial,
        "the reference's output on test {} varies from run to run; give it a fixed seed, or add \
         a checker that accepts every right answer",
        case.test.name
    );
    Ok(())
}

fn may_read_clock(file: &SourceFile) -> bool {
    let code = file.data.head(MIB).unwrap_or_default();
    let code = String::from_utf8_lossy(&code);
    ["time", "Time", "Date"]
        .iter()
        .any(|word| code.contains(word))
}

/// `srand(time(NULL))` is the usual cause of a difference, and it shows only once the clock's
/// second has changed since `moment`.
pub fn wait_for_next_second(moment: SystemTime) {
    // `time` reads a clock that lags by up to one tick of the kernel.
    const LAG: Duration = Duration::from_millis(15);
    let since_epoch = moment.duration_since(SystemTime::UNIX_EPOCH);
    let into_second = Duration::new(0, since_epoch.unwrap_or_default().subsec_nanos());
    let wait = Duration::from_secs(1) + LAG - into_second;
    thread::sleep(wait.saturating_sub(moment.elapsed().unwrap_or(wait)));
}
