//! How checkers, interactors and validators are called, and what their answers mean.

use crate::problem::{Credit, Protocol};
use crate::results::Verdict;
use crate::text::{one_line, shorten};

/// The files in a jury program's working folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";
pub const FEEDBACK: &str = "feedback/";
/// The FIFOs of a CMS manager.
pub const FROM_PROGRAM: &str = "from-program";
pub const TO_PROGRAM: &str = "to-program";

const MAX_MESSAGE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
}

/// What a jury program left, having ended by itself.
pub struct Reply<'a> {
    pub status: i32,
    pub stdout: &'a str,
    pub stderr: &'a str,
    /// Reads a file in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckerResult {
    /// `AC` or `WA`. Part of the points is `AC` with less credit.
    pub verdict: Verdict,
    pub credit: Credit,
    pub message: Option<String>,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }

    pub fn arguments(self, protocol: Protocol, has_answer: bool) -> &'static [&'static str] {
        match (protocol, self) {
            (Protocol::Kattis, _) => &[INPUT, ANSWER, FEEDBACK],
            (Protocol::Cms, Self::Checker) => &[INPUT, ANSWER, OUTPUT],
            (Protocol::Cms, Self::Interactor) => &[FROM_PROGRAM, TO_PROGRAM],
            (Protocol::Dmoj, Self::Interactor) => &[INPUT, ANSWER],
            (Protocol::Testlib, Self::Interactor) if !has_answer => &[INPUT, OUTPUT],
            (Protocol::Testlib | Protocol::Dmoj, _) => &[INPUT, OUTPUT, ANSWER],
        }
    }
}

/// The error says how the reply breaks the protocol.
pub fn ruling(protocol: Protocol, reply: &Reply<'_>) -> Result<CheckerResult, String> {
    let said = |name| (reply.feedback)(name).filter(|text| !text.trim().is_empty());
    let message = match protocol {
        Protocol::Kattis => said("judgemessage.txt").or_else(|| said("teammessage.txt")),
        _ => None,
    };
    let message = message.as_deref().unwrap_or(reply.stderr).trim();
    let message = (!message.is_empty()).then(|| {
        shorten(
            &one_line(message.trim_start_matches("translate:")),
            MAX_MESSAGE,
        )
    });
    let credit = match (protocol, reply.status) {
        (Protocol::Testlib | Protocol::Dmoj, 0) => Ok(Some(Credit::Share(1.0))),
        (Protocol::Testlib | Protocol::Dmoj, 1 | 2) => Ok(None),
        (Protocol::Testlib | Protocol::Dmoj, 7) => testlib_points(reply.stderr).map(Some),
        (Protocol::Kattis, 42) => {
            kattis_score(said("score.txt"), said("score_multiplier.txt")).map(Some)
        }
        // Older validators write a score of 0 with a rejection, which contradicts nothing.
        (Protocol::Kattis, 43) => {
            match said("score.txt").or_else(|| said("score_multiplier.txt")) {
                Some(score) if number(&score) != Ok(0.0) => {
                    Err("rejected the output and yet wrote a score".into())
                }
                _ => Ok(None),
            }
        }
        (Protocol::Cms, 0) => {
            share(reply.stdout).map(|share| (share > 0.0).then_some(Credit::Share(share)))
        }
        (Protocol::Kattis, status) => Err(format!("ended with status {status}, not 42 or 43")),
        (_, status) => Err(format!("ended with status {status}")),
    };
    match credit {
        Ok(Some(credit)) => Ok(CheckerResult {
            verdict: Verdict::Ac,
            credit,
            message,
        }),
        Ok(None) => Ok(CheckerResult {
            verdict: Verdict::Wa,
            credit: Credit::Share(0.0),
            message,
        }),
        Err(breach) => {
            Err(message.map_or(breach.clone(), |message| format!("{breach}: {message}")))
        }
    }
}

/// The status with which a validator says that an input is valid.
pub fn valid_status(protocol: Protocol) -> i32 {
    if protocol == Protocol::Kattis { 42 } else { 0 }
}

fn testlib_points(stderr: &str) -> Result<Credit, String> {
    let after = |word| {
        stderr
            .lines()
            .rev()
            .find_map(|line| line.trim_start().strip_prefix(word))
    };
    if let Some((part, whole)) = after("partial ").and_then(|rest| rest.split_once('/')) {
        return share(&(number(part)? / number(whole)?).to_string()).map(Credit::Share);
    }
    let points = number(after("points ").unwrap_or(stderr))?;
    if points < 0.0 {
        Err(format!("gave {points} points"))
    } else {
        Ok(Credit::Points(points))
    }
}

fn kattis_score(score: Option<String>, multiplier: Option<String>) -> Result<Credit, String> {
    match (score, multiplier) {
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (Some(score), None) => number(&score).map(Credit::Points),
        (None, Some(multiplier)) => share(&multiplier).map(Credit::Share),
        (None, None) => Ok(Credit::Share(1.0)),
    }
}

fn share(text: &str) -> Result<f64, String> {
    let share = number(text)?;
    if (0.0..=1.0).contains(&share) {
        Ok(share)
    } else {
        Err(format!("gave the score {share}, which is not from 0 to 1"))
    }
}

fn number(text: &str) -> Result<f64, String> {
    let word = text.split_whitespace().next().unwrap_or_default();
    let finite = word.parse().ok().filter(|number: &f64| number.is_finite());
    finite.ok_or_else(|| {
        format!(
            "gave `{}` where a score belongs",
            shorten(&one_line(word), 40)
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn credit(protocol: Protocol, status: i32, text: &str) -> Option<Credit> {
        let feedback = |name: &str| (name == "score.txt").then(|| text.to_owned());
        ruling(
            protocol,
            &Reply {
                status,
                stdout: text,
                stderr: text,
                feedback: &feedback,
            },
        )
        .ok()
        .map(|it| it.credit)
    }

    #[test]
    fn each_protocol_gives_part_of_the_points_in_its_own_way() {
        assert_eq!(
            credit(Protocol::Testlib, 7, "points 2.5 close"),
            Some(Credit::Points(2.5))
        );
        assert_eq!(
            credit(Protocol::Dmoj, 7, "partial 1/4"),
            Some(Credit::Share(0.25))
        );
        assert_eq!(
            credit(Protocol::Kattis, 42, "17\n"),
            Some(Credit::Points(17.0))
        );
        assert_eq!(credit(Protocol::Cms, 0, "0.5\n"), Some(Credit::Share(0.5)));
    }

    #[test]
    fn a_reply_outside_the_protocol_is_no_ruling() {
        let broken = [
            (Protocol::Testlib, 3, "FAIL"),
            (Protocol::Testlib, 7, "points nan"),
            (Protocol::Dmoj, 7, "partial 1/0"),
            (Protocol::Kattis, 0, ""),
            (Protocol::Kattis, 43, "5"),
            (Protocol::Cms, 0, "1.5"),
            (Protocol::Cms, 0, ""),
        ];
        for (protocol, status, text) in broken {
            assert_eq!(
                credit(protocol, status, text),
                None,
                "{protocol:?} {status} {text}"
            );
        }
    }
}
