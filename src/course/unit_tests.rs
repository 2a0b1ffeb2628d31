//! Completes each problem that has unit tests, which takes a judge: only their framework can list them.

use anyhow::Result;

use crate::cache::EntryKind;
use crate::config::SettingsError;
use crate::judge::{Judge, Progress, list_unit_tests, listing_key, try_reference};
use crate::model::Fingerprint;
use crate::problem::{BrokenProblem, Catalog, DiscoveryContext, ListedTest, Problem, read_again};

/// A problem whose tests cannot be listed, or whose reference fails one, becomes a broken one.
pub fn add_unit_tests(
    catalog: &mut Catalog,
    context: &DiscoveryContext,
    judge: &Judge,
    progress: &dyn Progress,
) -> Result<()> {
    for problem in std::mem::take(&mut catalog.problems) {
        let mut warnings = Vec::new();
        match completed(&problem, context, judge, progress, &mut warnings) {
            Ok(Some(complete)) => catalog.problems.push(complete),
            Ok(None) => catalog.problems.push(problem),
            // The caller reports the interrupt.
            Err(_) if judge.scheduler.is_interrupted() => catalog.problems.push(problem),
            Err(error) if error.is::<SettingsError>() => return Err(error),
            Err(error) => catalog.broken.push(BrokenProblem {
                name: problem.name,
                folder: problem.package.folder,
                reason: format!("{error:#}").trim_end().into(),
                without_tests: None,
            }),
        }
        for warning in warnings {
            if !catalog.warnings.contains(&warning) {
                catalog.warnings.push(warning);
            }
        }
    }
    Ok(())
}

/// `None` if the problem is complete already. A list is cached only once the reference has passed.
fn completed(
    problem: &Problem,
    context: &DiscoveryContext,
    judge: &Judge,
    progress: &dyn Progress,
    warnings: &mut Vec<String>,
) -> Result<Option<Problem>> {
    let Some(unit_tests) = problem.unit_tests.as_ref().filter(|own| !own.is_listed) else {
        return Ok(None);
    };
    let key = listing_key(judge, problem, unit_tests)?;
    let stored = judge
        .cache
        .text(EntryKind::Output, key)
        .filter(|_| judge.options.reuse_results);
    // Which tests are hidden decides which data each run gets, so the reference is then tried again.
    let files_of = |complete: &Problem| {
        Fingerprint::of(&complete.unit_tests.as_ref().map(|own| &own.files))
            .map(|own| format!("{own:?}"))
    };
    if let Some((files, listed)) =
        stored.and_then(|json| serde_json::from_str::<(String, Vec<ListedTest>)>(&json).ok())
    {
        let complete = read_again(problem, &listed, context, warnings)?;
        if files_of(&complete)? == files {
            return Ok(Some(complete));
        }
    }
    progress.begin(&format!("listing the unit tests of {}", problem.name), 1);
    judge.cache.remove(EntryKind::Output, key);
    let mut listed = list_unit_tests(judge, problem, unit_tests)?;
    let with_all = read_again(problem, &listed, context, &mut Vec::new())?;
    try_reference(judge, &with_all, &mut listed)?;
    judge.scheduler.ensure_not_interrupted()?;
    progress.step();
    let complete = read_again(problem, &listed, context, warnings)?;
    let json = serde_json::to_string(&(files_of(&complete)?, &listed))?;
    judge.cache.store_text(EntryKind::Output, key, &json);
    Ok(Some(complete))
}
