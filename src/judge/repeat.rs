//! Runs generators and references a second time, to see that they give the same output.

use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};

use super::prepared::given_key;
use super::{Judge, Prepared, Progress, Worker};
use crate::cache::{EntryKind, Key};
use crate::model::Data;
use crate::problem::{GeneratorCall, Test};

/// One run of a program that makes test data.
#[derive(Clone, Copy)]
pub enum Maker<'a> {
    Generator(&'a GeneratorCall),
    Reference {
        prepared: &'a Prepared<'a>,
        test: &'a Test,
        input: &'a Data,
    },
}

impl Judge {
    /// For each maker and its first output: the second output, if that differs.
    /// The cache remembers those that were the same twice, and they do not run again.
    pub fn repeat(
        &self,
        runs: &[(Maker<'_>, &Data)],
        progress: &dyn Progress,
    ) -> Result<Vec<Result<Option<Data>>>> {
        let first_runs_ended = SystemTime::now();
        progress.begin("repeating", runs.len());
        self.map(runs, |worker, &(maker, first)| {
            let second = self.second_output(worker, maker, first, first_runs_ended);
            progress.step();
            second
        })
    }

    fn second_output(
        &self,
        worker: &mut Worker,
        maker: Maker<'_>,
        first: &Data,
        first_ended: SystemTime,
    ) -> Result<Option<Data>> {
        let digest = Key::of_data(first)?;
        let key = match maker {
            Maker::Generator(recipe) => Key::builder()
                .key(
                    self.setter_program(worker, "generator", &recipe.source)?
                        .key,
                )
                .value(&recipe.args),
            Maker::Reference {
                prepared,
                test,
                input,
            } => {
                let plan = prepared
                    .problem
                    .reference
                    .as_ref()
                    .map(|it| self.plan_solution(prepared.problem, it));
                let blueprint = plan
                    .transpose()
                    .map_err(|error| anyhow!("{}", error.message()))?;
                given_key(test, input)?.value(blueprint.map(|blueprint| blueprint.key))
            }
        };
        let key = key.key(digest).bytes("the same twice").finish();
        if self.options.reuse_results && self.cache.open(EntryKind::Output, key).is_some() {
            return Ok(None);
        }
        wait_for_the_second_after(first_ended);
        let second = match maker {
            Maker::Generator(recipe) => self.generate(worker, recipe, false)?,
            Maker::Reference {
                prepared,
                test,
                input,
            } => self.solve(worker, prepared, test, input, false)?,
        };
        if Key::of_data(&second)? != digest {
            return Ok(Some(second));
        }
        self.cache.store_text(EntryKind::Output, key, "");
        Ok(None)
    }
}

/// `srand(time(NULL))` is the usual cause of a difference, and it shows only once the clock's second has changed.
fn wait_for_the_second_after(moment: SystemTime) {
    // `time` reads a clock that lags by up to one tick of the kernel.
    const LAG: Duration = Duration::from_millis(15);
    let into_second = moment
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default()
        .subsec_nanos();
    let wait = Duration::from_secs(1) + LAG - Duration::from_nanos(into_second.into());
    thread::sleep(wait.saturating_sub(moment.elapsed().unwrap_or(wait)));
}
