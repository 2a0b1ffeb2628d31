//! Writes a package's `submissions/`. Each solution is graded, and filed under the verdict that the
//! package's own rules will give it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::layout::{Layout, TestFolder};
use super::names::file_name;
use super::version::Version;
use crate::build::portable;
use crate::export::bundle::Bundle;
use crate::judge::{Graded, GradingRequest, Progress, TestData, grade_all};
use crate::model::SourceFile;
use crate::problem::Solution;
use crate::results::Verdict::{self, *};

/// Returns a warning for each solution that is left out, or that is not as its setter expects.
pub fn add_solutions(
    data: &TestData<'_>,
    layout: &Layout,
    version: Version,
    bundle: &mut Bundle,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let solutions = data.problem.solutions_with_reference();
    let requests = Vec::from_iter(
        solutions
            .iter()
            .map(|own| GradingRequest::new(data, &own.source)),
    );
    progress.begin("grading the solutions", requests.len());
    let mut all = grade_all(data.judge, &requests, |index, graded| {
        progress.step();
        (index, graded)
    })?;
    data.judge.scheduler.ensure_not_interrupted()?;
    all.sort_by_key(|(index, _)| *index);
    let mut warnings = Vec::new();
    for (solution, (_, graded)) in solutions.iter().zip(all) {
        let name = &solution.name;
        let Some(scorecard) = graded.scorecard.as_ref().filter(|_| graded.verdict != Je) else {
            let cause = graded
                .message
                .as_deref()
                .and_then(|text| text.lines().next());
            warnings.push(format!(
                "{name} is left out, since it is {}: {}",
                graded.verdict,
                cause.unwrap_or_default()
            ));
            continue;
        };
        let folder = folder_of(&graded, layout, version);
        let messages = Vec::from_iter(graded.tests.iter().map(|test| test.message.as_deref()));
        if let Err(reason) = solution
            .expectation
            .check(&data.problem.tests, scorecard, &messages)
        {
            warnings.push(format!("{name} is filed under {folder}: {reason}"));
        }
        add_files(
            &files_of(data, solution)?,
            name,
            &Path::new("submissions").join(folder),
            bundle,
        )?;
    }
    ensure!(
        bundle.has("submissions/accepted".as_ref()),
        "a package needs an accepted solution; add a reference, or correct the one that fails: {}",
        warnings.first().map_or("there is none", String::as_str)
    );
    Ok(warnings)
}

fn folder_of(graded: &Graded, layout: &Layout, version: Version) -> &'static str {
    let verdicts_in = |folder: &TestFolder| {
        Vec::from_iter(
            folder
                .tests
                .iter()
                .map(|&index| graded.tests[index].verdict),
        )
    };
    let sample = layout.sample.iter().filter(|_| !layout.is_scoring);
    let verdicts = sample.chain(&layout.secret).flat_map(verdicts_in);
    let failures = Vec::from_iter(
        verdicts
            .filter(|verdict| verdict.is_failure())
            .map(folder_of_failure),
    );
    let scores = |folder: &TestFolder| {
        let is_accepted = |verdict: &Verdict| matches!(verdict, Ac | Partial);
        match folder.takes_minimum {
            true => verdicts_in(folder).iter().all(is_accepted),
            false => verdicts_in(folder).iter().any(is_accepted),
        }
    };
    let has_skipped = graded.tests.iter().any(|test| test.verdict == Skipped);
    match &failures[..] {
        [] => "accepted",
        // There, a folder permits only its own verdict, on every test.
        [first, rest @ ..] if version == Version::Final => {
            let is_pure = !layout.is_scoring && !has_skipped && rest.iter().all(|own| own == first);
            if is_pure { first } else { "rejected" }
        }
        _ if layout.is_scoring && layout.secret.iter().any(scores) => "partially_accepted",
        [first, ..] => first,
    }
}

fn folder_of_failure(verdict: Verdict) -> &'static str {
    match verdict {
        Tle => "time_limit_exceeded",
        Re | Mle => "run_time_error",
        _ => "wrong_answer",
    }
}

/// The setter's own files, except that a JVM needs each to be named after its class.
fn files_of(data: &TestData<'_>, solution: &Solution) -> Result<Vec<SourceFile>> {
    let plan = data.judge.builder.plan(&solution.source)?;
    if plan.toolchain.language.has_main_class() {
        return Ok(portable(&plan)?.files);
    }
    // Headers come along only if the solution names them.
    let mut files = solution.source.files.clone();
    let text =
        String::from_iter(files.iter().map(|file| {
            String::from_utf8_lossy(&file.data.read().unwrap_or_default()).into_owned()
        }));
    let languages = data.judge.builder.languages();
    files.retain(|file| {
        let name = file.name.file_name().unwrap_or_default().to_string_lossy();
        !languages.is_header(&file.name) || text.contains(&*name)
    });
    Ok(files)
}

fn add_files(files: &[SourceFile], name: &str, folder: &Path, bundle: &mut Bundle) -> Result<()> {
    let own_name = Path::new(name).file_name().unwrap_or_default();
    let is_plain_file = matches!(files, [only] if only.name.file_name() == Some(own_name));
    let base = Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let is_taken = |stem: &String| bundle.has_stem(&folder.join(stem));
    let numbered = (2..).map(|number| format!("{}-{number}", file_name(&base)));
    let stem = [file_name(&base)]
        .into_iter()
        .chain(numbered)
        .find(|own| !is_taken(own))
        .unwrap_or_default();
    let is_class = files.iter().any(|file| {
        file.name
            .extension()
            .is_some_and(|own| own == "java" || own == "kt")
    });
    for file in files {
        let path: PathBuf = match is_plain_file && !is_class {
            true => folder
                .join(&stem)
                .with_added_extension(file.name.extension().unwrap_or_default()),
            false => folder.join(&stem).join(&file.name),
        };
        bundle.add(path, file.data.clone())?;
    }
    Ok(())
}
