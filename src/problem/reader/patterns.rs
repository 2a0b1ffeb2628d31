//! Checks the expected outputs of a problem that has `compare = "regex"`.

use crate::config::{ProblemSettings, SettingsError};
use crate::model::CompareMode;
use crate::problem::{Problem, Test};
use crate::text::{decode, output_pattern};

/// A bad pattern would otherwise show only once a class is being graded.
pub fn check_patterns(problem: &Problem, file: &ProblemSettings) -> Result<(), SettingsError> {
    let tests = problem
        .tests
        .iter()
        .filter(|_| problem.rules.task.uses_comparison());
    let mut tests =
        tests.filter(|test| test.comparison.mode == CompareMode::Regex && test.unit.is_none());
    match tests.find_map(|test| fault_of(test, problem)) {
        Some(cause) => Err(file.error_at(&["compare"], &cause)),
        None => Ok(()),
    }
}

fn fault_of(test: &Test, problem: &Problem) -> Option<String> {
    if test.answer.is_none() && problem.reference.is_some() {
        return Some(format!(
            "a reference cannot supply a pattern; write one in the .out of test {}",
            test.name
        ));
    }
    let files = test.effects.files.iter().map(|file| &file.data);
    let mut patterns = test.answer.iter().chain(&test.effects.stderr).chain(files);
    patterns.find_map(|data| {
        let text = decode(&data.read().ok()?).replace("\r\n", "\n");
        let cause = output_pattern(&text, test.comparison.ignore_case).err()?;
        let path = data.path()?.display();
        (!text.contains('\0')).then(|| {
            format!("{path} is no regular expression: {cause}; put \\ before a sign that stands for itself")
        })
    })
}
