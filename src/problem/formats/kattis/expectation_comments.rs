//! Reads the `@EXPECTED_…@` tags with which a solution's own source states its result.

use anyhow::{Result, bail};

use super::test_groups::TestGroup;
use crate::model::Source;
use crate::problem::reader::programs::source_text;
use crate::problem::{Expectation, Requirement, Scope};
use crate::results::Verdict::{self, *};

/// Reads DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT` and `@EXPECTED_SCORE@: 40`. Without
/// them there are no rules. It is an error if they name nothing that a run could show.
pub fn stated_expectation(source: &Source) -> Result<Expectation> {
    let mut expectation = Expectation::labelled("its @EXPECTED comment");
    for tag in ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"] {
        let Some(line) = text_after(tag, source) else {
            continue;
        };
        let mut words = line.split([',', ' ', '\t']).filter(|word| !word.is_empty());
        let verdicts: Vec<_> = words.clone().flat_map(verdicts_named).copied().collect();
        let label = &source.label;
        let requirement = match words.next().map(str::parse::<f64>) {
            Some(Ok(score)) if score.is_finite() => Requirement::Score(score, score),
            _ if !verdicts.is_empty() => Requirement::Package(verdicts),
            _ => bail!("{label} expects `{}`, which is not checked", line.trim()),
        };
        expectation.require(&Scope::All, requirement);
    }
    Ok(expectation)
}

fn verdicts_named(word: &str) -> &'static [Verdict] {
    match word.replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => &[Ac],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => &[Wa],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Tle],
        "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" => &[Re, Mle],
        "OUTPUT-LIMIT" => &[Ole],
        _ => &[],
    }
}

/// Adds Kodsport's `@EXPECTED_GRADES@ AC WA TLE`, which has a grade for each group of `secret`.
/// Kattis does not check these, and they depend on the author's machine, so `TLE` passes for any.
pub fn add_expected_grades(source: &Source, root: &TestGroup, expectation: &mut Expectation) {
    let line = text_after("@EXPECTED_GRADES@", source).unwrap_or_default();
    let grades = line.trim_start_matches(':').split_whitespace();
    let secret = root.subgroup("secret").into_iter();
    for (grade, group) in grades.zip(secret.flat_map(TestGroup::subgroups)) {
        let verdicts = match grade {
            "AC" => vec![Ac, Tle],
            "WA" | "RTE" => vec![Wa, Ole, Re, Mle, Tle],
            _ => continue,
        };
        let scope = Scope::part(&group.name, Vec::new());
        expectation.require(&scope, Requirement::Package(verdicts));
    }
}

/// The rest of the first line that contains `tag`, in upper case.
fn text_after(tag: &str, source: &Source) -> Option<String> {
    let mut texts = source.files.iter().map(source_text);
    texts.find_map(|text| Some(text.split_once(tag)?.1.lines().next()?.to_uppercase()))
}
