//! Expected results written in a solution's own source.

use anyhow::{Result, bail};

use super::cases::Tree;
use crate::model::Source;
use crate::problem::foreign_code::text_of;
use crate::problem::{Requirement, Scope};
use crate::results::Verdict::{self, *};

/// The rest of the first line that holds `tag`.
fn after(tag: &str, source: &Source) -> Option<String> {
    source.files.iter().find_map(|file| {
        Some(
            text_of(file)
                .split_once(tag)?
                .1
                .lines()
                .next()?
                .to_uppercase(),
        )
    })
}

/// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT` and `@EXPECTED_SCORE@: 40`.
/// It is an error if they name nothing that a run could show.
pub fn results(source: &Source) -> Result<Vec<Requirement>> {
    let mut demands = Vec::new();
    for line in ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"]
        .iter()
        .filter_map(|tag| after(tag, source))
    {
        let words = line.split([',', ' ', '\t']).filter(|word| !word.is_empty());
        let verdicts: Vec<_> = words.clone().flat_map(verdicts_named).copied().collect();
        demands.push(
            match words.clone().next().and_then(|word| word.parse().ok()) {
                Some(score) if f64::is_finite(score) => Requirement::Score(score, score),
                _ if verdicts.is_empty() => bail!(
                    "{} expects `{}`, which is not checked",
                    source.label,
                    line.trim()
                ),
                _ => Requirement::Package(verdicts),
            },
        );
    }
    Ok(demands)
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

/// Kodsport's `@EXPECTED_GRADES@ AC WA TLE`, one for each group of `secret`. Kattis itself does not read them and
/// they rest on the author's machine, so they are held only to what speed cannot change.
pub fn grades(source: &Source, tree: &Tree) -> Vec<(Scope, Requirement)> {
    let (Some(line), Some(secret)) = (after("@EXPECTED_GRADES@", source), tree.folder("secret"))
    else {
        return Vec::new();
    };
    let demand = |(grade, group): (&str, &Tree)| {
        let verdicts = match grade {
            "AC" => vec![Ac, Tle],
            "WA" | "RTE" => vec![Wa, Ole, Re, Mle, Tle],
            _ => return None,
        };
        Some((
            Scope::Part(group.name.clone(), Vec::new()),
            Requirement::Package(verdicts),
        ))
    };
    line.trim_start_matches(':')
        .split_whitespace()
        .zip(secret.folders())
        .filter_map(demand)
        .collect()
}
