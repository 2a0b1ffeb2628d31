//! The teacher's hints for the tests that a submission failed.

use crate::results::TestResult;
use crate::text::abbreviated_list;

/// The most tests that one hint names.
const MAX_NAMED_TESTS: usize = 3;

/// Each distinct hint of these tests once, after the names of the tests that have it.
pub fn hints<'a>(tests: impl Iterator<Item = &'a TestResult>) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for test in tests {
        let Some(hint) = test.hint.as_deref() else {
            continue;
        };
        match groups.iter_mut().find(|(known, _)| *known == hint) {
            Some((_, names)) => names.push(&test.name),
            None => groups.push((hint, vec![&test.name])),
        }
    }
    let describe = |(hint, names): &(&str, Vec<&str>)| {
        let names = abbreviated_list(names, MAX_NAMED_TESTS);
        format!("Hint for {names}: {}", hint.trim())
    };
    groups.iter().map(describe).collect()
}
