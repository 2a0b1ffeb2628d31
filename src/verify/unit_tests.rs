//! Warns of unit tests that are left out, that could reveal hidden ones, or that need no solution.

use anyhow::Result;

use crate::judge::{GradingRequest, TestData, grade_all};
use crate::problem::{Problem, UnitTests};
use crate::results::Verdict;
use crate::submission::package_of;
use crate::text::{abbreviated_list, decode};

/// The most tests or files that one warning names.
const MAX_NAMED: usize = 5;

pub fn warnings(data: &TestData<'_>) -> Result<Vec<String>> {
    let problem = data.problem;
    let Some(unit_tests) = problem.unit_tests.as_ref().filter(|own| own.is_listed) else {
        return Ok(Vec::new());
    };
    let findings = [
        (
            "these unit tests are skipped for the reference, and count for nobody",
            unit_tests.skipped.clone(),
        ),
        (
            "a student's code can read the hidden tests in a file that visible ones are in or use; keep them apart in",
            shared_files(problem, unit_tests),
        ),
        (
            "a visible test lists a folder with hidden tests' data, which a student's code can then read; move elsewhere",
            Vec::from_iter(unit_tests.exposed_data.iter().cloned()),
        ),
        (
            "an empty submission earns the points of",
            passed_by_nothing(data)?,
        ),
    ];
    let warning = |(text, names): (&str, Vec<String>)| {
        let names = Vec::from_iter(names.iter().map(String::as_str));
        (!names.is_empty()).then(|| {
            format!(
                "{}: {text}: {}",
                problem.name,
                abbreviated_list(&names, MAX_NAMED)
            )
        })
    };
    Ok(findings.into_iter().filter_map(warning).collect())
}

/// The files with hidden tests that are present when a visible test runs.
fn shared_files(problem: &Problem, unit_tests: &UnitTests) -> Vec<String> {
    let files_of = |hidden: bool| {
        let tests = problem
            .tests
            .iter()
            .filter(move |test| test.hidden == hidden);
        tests.filter_map(|test| Some(&unit_tests.files[test.unit.as_ref()?.file]))
    };
    let is_present =
        |path| files_of(false).any(|visible| visible.files.iter().any(|own| own.name == path));
    let mut titles = Vec::from_iter(
        files_of(true)
            .filter(|own| is_present(own.path.as_path()))
            .map(|own| own.title.clone()),
    );
    titles.dedup();
    titles
}

/// The tests with points that the reference passes without any of its code.
fn passed_by_nothing(data: &TestData<'_>) -> Result<Vec<String>> {
    let TestData { judge, problem, .. } = data;
    let Some(mut empty) = problem.reference.clone() else {
        return Ok(Vec::new());
    };
    let languages = judge.languages_of(problem);
    for file in &mut empty.files {
        if languages.of_file(&file.name).is_some() || languages.is_header(&file.name) {
            file.data = package_of(&decode(&file.data.read()?)).into_bytes().into();
        }
    }
    let graded = grade_all(judge, &[GradingRequest::new(data, &empty)], |_, graded| {
        graded
    })?;
    let tests = graded
        .iter()
        .flat_map(|own| &own.tests)
        .zip(problem.points_of_tests());
    let passed = tests.filter(|(test, points)| test.verdict == Verdict::Ac && *points != Some(0.0));
    Ok(passed.map(|(test, _)| test.name.to_string()).collect())
}
