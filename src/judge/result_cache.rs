//! The results of one program on one problem's tests, kept between runs of the grader.

use anyhow::Result;

use super::case::Case;
use super::case_result::CaseResult;
use super::context::data_files;
use super::retry::NEAR_TIME_LIMIT;
use super::test_data::TestData;
use crate::build::BuildPlan;
use crate::cache::{Journal, Key};
use crate::model::{Fingerprint, Source};

pub struct ResultCache<'a> {
    data: &'a TestData<'a>,
    journal: Journal<'a>,
    /// A result that took more CPU time is not reused, since it might not pass again.
    max_cpu_ms: f64,
}

impl<'a> ResultCache<'a> {
    /// `None` under `--no-cache`, or if the problem's checker cannot be built.
    pub fn open(data: &'a TestData<'a>, source: &Source, plan: &BuildPlan) -> Option<Self> {
        if !data.judge.options.reuse_results {
            return None;
        }
        let time_limit = data.problem.rules.limits.time;
        // A derived limit varies between runs, so it is not in the key. Any result within it is
        // reused, because the runs from which it was derived must stay accepted.
        let (keyed_limit, margin) = match data.problem.derived_time {
            Some(_) => (None, 1.0),
            None => (Some(time_limit), NEAR_TIME_LIMIT),
        };
        let fallback = plan.fallback.as_ref().map(|fallback| fallback.key);
        // Messages quote the files' names, so only sources with the same names share results.
        let names: Vec<_> = source.files.iter().map(|file| &file.name).collect();
        let key = Key::builder().key(plan.key).key(data.rules_key().ok()?);
        let data_files = Fingerprint::of(&data_files(data.problem, source)).ok()?;
        let key = key.value((keyed_limit, fallback, names));
        let key = key.value(data_files).finish();
        let allowed = plan.toolchain.language.time_allowed(time_limit);
        Some(Self {
            data,
            journal: Journal::open(&data.judge.cache, key),
            max_cpu_ms: allowed.as_secs_f64() * 1000.0 * margin,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.journal.is_empty()
    }

    /// The stored result of the test with this index, if there is one that can be reused.
    pub fn get(&self, index: usize, case: &Case<'_>) -> Result<Option<CaseResult>> {
        let json = self.journal.get(self.data.case_key(index, case)?);
        let stored = json.and_then(|json| serde_json::from_str::<CaseResult>(json).ok());
        let mut stored = stored.filter(|stored| stored.result.cpu_ms <= self.max_cpu_ms);
        if let Some(CaseResult { result, .. }) = &mut stored {
            // All results of a test share one copy of its name.
            result.name = case.test.name.clone();
            result.hidden = case.test.hidden;
            result.cached = true;
        }
        Ok(stored)
    }

    pub fn store(&self, index: usize, case: &Case<'_>, result: &CaseResult) -> Result<()> {
        let key = self.data.case_key(index, case)?;
        self.journal.add(key, &serde_json::to_string(result)?);
        Ok(())
    }
}
