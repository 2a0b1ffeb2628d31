//! The input and output of a Kattis custom grader: a program that gives a group its result.

use super::scorecard::MemberResult;
use crate::results::Verdict::{self, *};
use crate::text::{one_line, shorten};

/// The verdicts with which Kattis rejects a test, from the worst to the mildest.
pub const WORST_FIRST: [Verdict; 5] = [Re, Mle, Tle, Ole, Wa];

/// One line for each member that ran, with its verdict and score.
pub fn input(members: &[MemberResult]) -> String {
    let line = |member: &MemberResult| match member.verdict {
        Skipped => String::new(),
        Partial => format!("AC {}\n", member.score),
        Re => format!("RTE {}\n", member.score),
        verdict => format!("{verdict} {}\n", member.score),
    };
    members.iter().map(line).collect()
}

/// Reads the group's verdict and score from what the grader printed.
pub fn parse_output(output: &str) -> Result<(Verdict, f64), String> {
    let malformed = || {
        let excerpt = shorten(&one_line(output), 80);
        format!("it printed `{excerpt}`, not a verdict and a score")
    };
    let [code, score] = output.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(malformed());
    };
    let verdict = match code {
        "AC" => Some(Ac),
        "RTE" => Some(Re),
        "JE" => return Err("it reported a judge error".into()),
        _ => WORST_FIRST.into_iter().find(|known| known.code() == code),
    };
    let score = score.parse().ok().filter(|score: &f64| score.is_finite());
    verdict.zip(score).ok_or_else(malformed)
}
