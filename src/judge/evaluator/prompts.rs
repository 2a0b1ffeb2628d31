//! Decides how often, and in which ways, a program runs on one test under `ignore_prompts`.
//!
//! A terminal leaves some things open: whether a read after the input's end waits for Enter or for the
//! end of the file, and whether an unfinished line there is a prompt or the answer. The program gets
//! the benefit of the doubt: where a run fails, each other reading that could matter is tried.

use anyhow::Result;

use super::typist::{Session, Typing};
use crate::judge::attempt::Attempt;
use crate::sandbox::{ExitReason, Limit, RunOutcome};

/// How a program is given its input.
#[derive(Clone, Copy, PartialEq)]
pub enum Feeding {
    /// All at once, as without `ignore_prompts`.
    File,
    Typed(Typing),
}

pub struct Run<T> {
    pub outcome: RunOutcome,
    pub value: T,
    /// Absent if the input was a file.
    pub session: Option<Session>,
}

/// The first run that `is_accepted`, or else the first that ended well, or else the first.
pub fn best_run<T>(
    attempt: Attempt<'_>,
    first: Feeding,
    mut run: impl FnMut(Feeding) -> Result<Run<T>>,
    is_accepted: impl Fn(&Run<T>) -> bool,
) -> Result<Run<T>> {
    let mut feedings = vec![first];
    let mut best: Option<Run<T>> = None;
    for index in 0.. {
        let Some(&feeding) = feedings.get(index) else {
            break;
        };
        let latest = run(feeding)?;
        let ended_well = attempt.ended_well(&latest.outcome);
        if ended_well && is_accepted(&latest) {
            return Ok(latest);
        }
        if let (Feeding::Typed(typing), Some(session)) = (feeding, &latest.session) {
            let others = other_readings(attempt, typing, session, &latest.outcome);
            feedings.extend(Vec::from_iter(others.filter(|own| !feedings.contains(own))));
        }
        if best
            .as_ref()
            .is_none_or(|own| ended_well && !attempt.ended_well(&own.outcome))
        {
            best = Some(latest);
        }
    }
    Ok(best.expect("the first feeding is always run"))
}

fn other_readings(
    attempt: Attempt<'_>,
    typing: Typing,
    session: &Session,
    outcome: &RunOutcome,
) -> impl Iterator<Item = Feeding> + use<> {
    let ended_well = attempt.ended_well(outcome);
    // Otherwise a prompt that is kept could pass for the answer.
    let is_strict = !attempt.case.test.comparison.mode.allows_other_text();
    let may_be_polling =
        session.was_left_idle && outcome.exit_reason == ExitReason::Exceeded(Limit::Wall);
    let may_want_enter = |request: usize| {
        !ended_well && typing.enter_after.is_none() && session.requests_after_end > request
    };
    let pressing_enter = |request| Typing {
        enter_after: Some(request),
        ..typing
    };
    let typed = [
        (
            may_be_polling,
            Typing {
                when_idle: true,
                ..typing
            },
        ),
        (may_want_enter(0), pressing_enter(0)),
        (may_want_enter(1), pressing_enter(1)),
        (
            ended_well && is_strict && session.has_prompt_after_end,
            Typing {
                keeps_last_line: true,
                ..typing
            },
        ),
    ];
    // What is printed before any input is read cannot be a part of the answer. A program that was
    // never seen to ask may have prompts that were not seen either.
    let needs_no_terminal = !session.has_prompt || (is_strict && !session.has_first_prompt);
    let file = (needs_no_terminal && !may_be_polling).then_some(Feeding::File);
    let typed = typed.into_iter().filter(|(may_matter, _)| *may_matter);
    typed.map(|(_, own)| Feeding::Typed(own)).chain(file)
}
