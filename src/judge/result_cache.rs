//! The results of one program on one problem's tests, kept between runs of the grader.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::case::Case;
use super::case_result::CaseResult;
use super::retry::NEAR_TIME_LIMIT;
use super::test_data::TestData;
use crate::build::BuildPlan;
use crate::cache::{Journal, Key};
use crate::model::{Fingerprint, Source};
use crate::results::{TestResult, Verdict};

pub struct ResultCache<'a> {
    data: &'a TestData<'a>,
    journal: Journal<'a>,
    /// A result is not reused if it took more CPU time than this multiple of its test's limit, since
    /// it might not pass again.
    max_time_factor: f64,
    /// Identifies the software that is installed now.
    installed: String,
}

/// One record of the journal. A record that is `null` cancels an earlier one.
#[derive(Serialize, Deserialize)]
struct Record {
    case: CaseResult,
    /// The software that was installed when the test failed, since an absent library or command
    /// may have been the cause. A pass has none.
    installed: Option<String>,
}

impl<'a> ResultCache<'a> {
    /// `None` if the problem's checker cannot be built.
    pub fn open(data: &'a TestData<'a>, source: &Source, plan: &BuildPlan) -> Option<Self> {
        let time_limit = data.problem.rules.limits.time;
        // A derived limit varies between runs, so it is not in the key. Any result within it is
        // reused, because the runs from which it was derived must stay accepted.
        let (keyed_limit, margin) = match data.problem.derived_time {
            Some(_) => (None, 1.0),
            None => (Some(time_limit), NEAR_TIME_LIMIT),
        };
        let fallbacks = std::iter::successors(Some(plan), |own| own.fallback.as_deref());
        let fallback = Vec::from_iter(fallbacks.skip(1).map(|own| own.key));
        // Messages quote the files' names, so only sources with the same names share results.
        let names: Vec<_> = source.files.iter().map(|file| &file.name).collect();
        let key = Key::builder().key(plan.key).key(data.rules_key().ok()?);
        let data_files = Fingerprint::of(&data.judge.data_files(data.problem, source)).ok()?;
        let key = key.value((keyed_limit, fallback, names));
        let key = key.value(data_files).finish();
        let allowed = plan.toolchain.language.time_allowed(time_limit);
        Some(Self {
            data,
            journal: Journal::open(&data.judge.cache, key),
            max_time_factor: allowed.div_duration_f64(time_limit) * margin,
            installed: plan.toolchain.installed.to_string(),
        })
    }

    pub fn has_nothing_to_reuse(&self) -> bool {
        self.journal.is_empty() || !self.data.judge.options.reuse_results
    }

    /// The stored result of the test with this index, if there is one that can be reused.
    pub fn get(&self, index: usize, case: &Case<'_>) -> Result<Option<CaseResult>> {
        if !self.data.judge.options.reuse_results {
            return Ok(None);
        }
        // The test is hashed before it runs, so that its files stay readable if they are touched.
        self.data.case_key(index, case)?;
        let limit = case.test.limits(self.data.problem.rules.limits).time;
        let max_cpu_ms = limit.as_secs_f64() * 1000.0 * self.max_time_factor;
        let stored = self.find(index, case)?.filter(|record| {
            let installed = record.installed.as_ref();
            record.case.result.cpu_ms <= max_cpu_ms
                && installed.is_none_or(|then| *then == self.installed)
        });
        Ok(stored.map(
            |Record {
                 case: mut stored, ..
             }| {
                // All results of a test share one copy of its name.
                stored.result.name = case.test.name.clone();
                stored.result.hidden = case.test.hidden;
                stored.result.cached = true;
                stored
            },
        ))
    }

    /// Takes the result of a run that has just ended. Under `--no-cache`, it is stored only in
    /// place of one that it contradicts.
    pub fn record(
        &self,
        index: usize,
        case: &Case<'_>,
        fresh: &CaseResult,
        is_cacheable: bool,
    ) -> Result<()> {
        let is_contradicted = self.find(index, case)?.is_some_and(|old| {
            (old.case.result.verdict, old.case.credit) != (fresh.result.verdict, fresh.credit)
        });
        if is_contradicted || (is_cacheable && self.data.judge.options.reuse_results) {
            let record = is_cacheable.then(|| Record {
                case: fresh.clone(),
                installed: (fresh.result.verdict != Verdict::Ac).then(|| self.installed.clone()),
            });
            let key = self.data.case_key(index, case)?;
            self.journal.add(key, &serde_json::to_string(&record)?);
        }
        Ok(())
    }

    /// The stored result of a check, or else what `run` gives, which is then stored. `key` covers
    /// the check and all that it depends on besides the program.
    pub fn check(&self, key: Key, run: impl FnOnce() -> Result<TestResult>) -> Result<TestResult> {
        // Any tool of a check may have been installed or upgraded.
        let key = Key::builder().key(key).bytes(&self.installed).finish();
        let stored = self.journal.get(key);
        let stored = stored.and_then(|json| serde_json::from_str::<TestResult>(json).ok());
        let reuses_results = self.data.judge.options.reuse_results;
        if let (Some(stored), true) = (&stored, reuses_results) {
            return Ok(TestResult {
                cached: true,
                ..stored.clone()
            });
        }
        let fresh = run()?;
        self.data.judge.scheduler.ensure_not_interrupted()?;
        if reuses_results || stored.is_some_and(|old| old.verdict != fresh.verdict) {
            self.journal.add(key, &serde_json::to_string(&fresh)?);
        }
        Ok(fresh)
    }

    fn find(&self, index: usize, case: &Case<'_>) -> Result<Option<Record>> {
        if self.journal.is_empty() {
            return Ok(None);
        }
        let json = self.journal.get(self.data.case_key(index, case)?);
        Ok(json.and_then(|json| serde_json::from_str(json).ok()))
    }
}
