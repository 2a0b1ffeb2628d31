//! The conventions of testlib, Kattis, CMS and DMOJ for checkers, interactors and validators:
//! which arguments they take, and what their exit statuses and messages mean.
//! `export/kattis/adapter.py` has the same rules, so change both together.

use crate::problem::{Credit, Protocol};
use crate::results::Verdict;
use crate::text::{one_line, shorten};

/// The files in a checker's or interactor's working folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";
pub const FEEDBACK: &str = "feedback/";

/// A checker's message is cut to this many characters.
const MAX_MESSAGE_CHARS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
}

/// What a checker or interactor left behind when it exited.
pub struct Reply<'a> {
    pub status: i32,
    pub stdout: &'a str,
    pub stderr: &'a str,
    /// Reads the file of this name in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<String>,
}

/// How a checker, an interactor or the built-in comparison judged an output.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckerResult {
    /// Partial credit is `AC` with a smaller `credit`.
    pub verdict: Verdict,
    pub credit: Credit,
    pub message: Option<String>,
    /// Present if `message` is for judges only: what students are told, which may be nothing.
    pub student_message: Option<String>,
}

impl CheckerResult {
    pub const ACCEPTED: Self = Self {
        verdict: Verdict::Ac,
        credit: Credit::Share(1.0),
        message: None,
        student_message: None,
    };

    pub fn rejected(message: Option<String>) -> Self {
        Self {
            verdict: Verdict::Wa,
            credit: Credit::Share(0.0),
            message,
            student_message: None,
        }
    }

    pub fn has_full_credit(&self) -> bool {
        self.credit == Credit::Share(1.0)
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }

    /// What messages call it. CMS has its own word for an interactor.
    pub fn name_in(self, protocol: Protocol) -> &'static str {
        match (self, protocol) {
            (Self::Interactor, Protocol::Cms) => "manager",
            _ => self.name(),
        }
    }

    /// The files that it takes as arguments, in order. A CMS manager takes only its pipes.
    pub fn arguments(self, protocol: Protocol, has_answer: bool) -> &'static [&'static str] {
        match (protocol, self) {
            (Protocol::Kattis, _) => &[INPUT, ANSWER, FEEDBACK],
            (Protocol::Cms, Self::Checker) => &[INPUT, ANSWER, OUTPUT],
            (Protocol::Cms, Self::Interactor) => &[],
            (Protocol::Dmoj, Self::Interactor) => &[INPUT, ANSWER],
            (Protocol::Testlib, Self::Interactor) if !has_answer => &[INPUT, OUTPUT],
            (Protocol::Testlib | Protocol::Dmoj | Protocol::LibraryChecker, _) => {
                &[INPUT, OUTPUT, ANSWER]
            }
        }
    }
}

impl Reply<'_> {
    /// The contents of a feedback file, unless it is absent or blank.
    fn file(&self, name: &str) -> Option<String> {
        (self.feedback)(name).filter(|text| !text.trim().is_empty())
    }
}

/// The error says how the reply breaks the protocol.
pub fn interpret(protocol: Protocol, reply: &Reply<'_>) -> Result<CheckerResult, String> {
    let (message, student_message) = messages(protocol, reply);
    match (credit(protocol, reply), message) {
        (Ok(credit), message) => Ok(CheckerResult {
            verdict: credit.map_or(Verdict::Wa, |_| Verdict::Ac),
            credit: credit.unwrap_or(Credit::Share(0.0)),
            message,
            student_message,
        }),
        (Err(violation), Some(message)) => Err(format!("{violation}: {message}")),
        (Err(violation), None) => Err(violation),
    }
}

/// The exit status by which a validator says that an input is valid.
pub fn valid_status(protocol: Protocol) -> i32 {
    if protocol == Protocol::Kattis { 42 } else { 0 }
}

/// The message for the teacher and, if that is not for students, the one for them.
fn messages(protocol: Protocol, reply: &Reply<'_>) -> (Option<String>, Option<String>) {
    let tidy = |text: &str| {
        // CMS marks its standard messages for translation.
        let untagged = text.trim().trim_start_matches("translate:");
        shorten(&one_line(untagged), MAX_MESSAGE_CHARS)
    };
    let file = |name| {
        Some(tidy(
            &reply.file(name).filter(|_| protocol == Protocol::Kattis)?,
        ))
    };
    match (file("judgemessage.txt"), file("teammessage.txt")) {
        (Some(judge), Some(team)) => (
            Some(format!("{judge}; the student reads: {team}")),
            Some(team),
        ),
        (Some(judge), None) => (Some(judge), Some(String::new())),
        (None, Some(team)) => (Some(team), None),
        (None, None) => (
            Some(tidy(reply.stderr)).filter(|text| !text.is_empty()),
            None,
        ),
    }
}

/// `None` if the output is rejected.
fn credit(protocol: Protocol, reply: &Reply<'_>) -> Result<Option<Credit>, String> {
    match (protocol, reply.status) {
        (Protocol::Testlib | Protocol::Dmoj, _) => testlib_credit(reply),
        // The format makes testlib's FAIL a rejection too, and a checker may rely on that.
        (Protocol::LibraryChecker, status) => Ok((status == 0).then_some(Credit::Share(1.0))),
        (Protocol::Kattis, _) => kattis_credit(reply),
        (Protocol::Cms, 0) => {
            let share = fraction(reply.stdout)?;
            Ok((share > 0.0).then_some(Credit::Share(share)))
        }
        (_, status) => Err(format!("ended with status {status}")),
    }
}

fn testlib_credit(reply: &Reply<'_>) -> Result<Option<Credit>, String> {
    let says = |words| reply.stderr.lines().any(|line| line.starts_with(words));
    match (partial_percent(reply), reply.status) {
        (Some(0), _) => Ok(None),
        (Some(percent @ ..=100), _) => Ok(Some(Credit::Share(f64::from(percent) / 100.0))),
        (Some(percent), _) => Err(format!("gave {percent} percent")),
        (None, 0) => Ok(Some(Credit::Share(1.0))),
        (None, 1 | 2) => Ok(None),
        // These are the statuses for leftover output in older versions, and for an early end.
        (None, 4) if says("wrong output format") => Ok(None),
        (None, 8) if says("unexpected eof") => Ok(None),
        (None, 7) => testlib_points(reply.stderr).map(Some),
        (None, status) => Err(format!("ended with status {status}")),
    }
}

/// The n of `quitf(_pc(n), …)`, which exits with n or 50 + n, and so looks like any other verdict.
/// A rejection may quote the program's output, and must not be turned into credit by it.
fn partial_percent(reply: &Reply<'_>) -> Option<u32> {
    const MARKER: &str = "partially correct (";
    let (before, after) = reply.stderr.rsplit_once(MARKER)?;
    let percent: u32 = after.split_once(')')?.0.parse().ok()?;
    let fits_status = [0, 50]
        .iter()
        .any(|base| (percent % 256 + base) % 256 == reply.status as u32);
    let other_verdict = match reply.status {
        1 => "wrong answer ",
        2 => "wrong output format ",
        3 => "FAIL ",
        7 => "points ",
        _ => {
            return (fits_status || before.is_empty() || before.ends_with('\n')).then_some(percent);
        }
    };
    let is_quoted = before.lines().any(|line| line.starts_with(other_verdict));
    (fits_status && !is_quoted).then_some(percent)
}

fn testlib_points(stderr: &str) -> Result<Credit, String> {
    let after = |word| {
        let mut lines = stderr.lines().rev();
        lines.find_map(|line| line.trim_start().strip_prefix(word))
    };
    if let Some((part, whole)) = after("partial ").and_then(|rest| rest.split_once('/')) {
        return fraction(&(number(part)? / number(whole)?).to_string()).map(Credit::Share);
    }
    match number(after("points ").unwrap_or(stderr))? {
        points if points < 0.0 => Err(format!("gave {points} points")),
        points => Ok(Credit::Points(points)),
    }
}

fn kattis_credit(reply: &Reply<'_>) -> Result<Option<Credit>, String> {
    let score = reply.file("score.txt");
    match (reply.status, score, reply.file("score_multiplier.txt")) {
        (42, None, None) => Ok(Some(Credit::Share(1.0))),
        (42, Some(score), None) => Ok(Some(Credit::Points(number(&score)?))),
        (42, None, Some(multiplier)) => Ok(Some(Credit::Share(fraction(&multiplier)?))),
        (42, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        // Older validators write a score of 0 with a rejection, which contradicts nothing.
        (43, Some(score), _) | (43, None, Some(score)) if number(&score) != Ok(0.0) => {
            Err("rejected the output and yet wrote a score".into())
        }
        (43, ..) => Ok(None),
        (status, ..) => Err(format!("ended with status {status}, not 42 or 43")),
    }
}

/// Reads the first word as a number from 0 to 1.
fn fraction(text: &str) -> Result<f64, String> {
    match number(text)? {
        share @ 0.0..=1.0 => Ok(share),
        share => Err(format!("gave the score {share}, which is not from 0 to 1")),
    }
}

/// Reads the first word as a finite number.
fn number(text: &str) -> Result<f64, String> {
    let word = text.split_whitespace().next().unwrap_or_default();
    let finite = word.parse().ok().filter(|number: &f64| number.is_finite());
    let shown = || shorten(&one_line(word), 40);
    finite.ok_or_else(|| format!("gave `{}` where a score belongs", shown()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn credit(protocol: Protocol, status: i32, text: &str) -> Option<Credit> {
        let feedback = |name: &str| (name == "score.txt").then(|| text.to_owned());
        interpret(
            protocol,
            &Reply {
                status,
                stdout: text,
                stderr: text,
                feedback: &feedback,
            },
        )
        .ok()
        .map(|result| result.credit)
    }

    #[test]
    fn partially_correct_is_a_percentage_whatever_the_status() {
        let share = |status, text| match credit(Protocol::Testlib, status, text) {
            Some(Credit::Share(share)) => Some(share),
            _ => None,
        };
        for percent in 0..=100 {
            let text = format!("a trace\npartially correct ({percent}) so far");
            for status in [percent, percent + 50, 0] {
                let share = credit(Protocol::Testlib, status, &text);
                assert_eq!(
                    share,
                    Some(Credit::Share(f64::from(percent) / 100.0)),
                    "{status}"
                );
            }
        }
        assert_eq!(share(200, "partially correct (200)"), None);
        assert_eq!(share(1, "partially correct (100) is no number"), Some(0.0));
        assert_eq!(
            share(1, "wrong answer found\npartially correct (1)"),
            Some(0.0)
        );
        assert_eq!(share(8, "unexpected eof Unexpected end of file"), Some(0.0));
    }

    #[test]
    fn each_protocol_gives_partial_credit_in_its_own_way() {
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
    fn a_reply_outside_the_protocol_is_an_error() {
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
