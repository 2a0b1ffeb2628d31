//! Decides how often, and in which ways, a program runs on one test under `ignore_prompts`.
//!
//! A terminal leaves some things open: whether a read after the input's end waits for Enter or for the
//! end of the file, and whether an unfinished line there is a prompt or the answer. The program gets
//! the benefit of the doubt: where a run fails, each other mode that could matter is tried.

use anyhow::Result;

use super::terminal_driver::{Session, TerminalMode};
use crate::judge::attempt::Attempt;
use crate::sandbox::{ExitReason, Limit, RunOutcome};

/// The most runs of one program on one test.
const MAX_RUNS: usize = 8;

/// How a program is given its input.
#[derive(Clone, Copy, PartialEq)]
pub enum InputMode {
    /// All at once, as without `ignore_prompts`.
    File,
    Terminal(TerminalMode),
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
    first: InputMode,
    mut run: impl FnMut(InputMode) -> Result<Run<T>>,
    is_accepted: impl Fn(&Run<T>) -> bool,
) -> Result<Run<T>> {
    let mut modes = vec![first];
    let mut best: Option<Run<T>> = None;
    for index in 0..MAX_RUNS {
        let Some(&input_mode) = modes.get(index) else {
            break;
        };
        let latest = run(input_mode)?;
        let ended_well = attempt.ended_well(&latest.outcome);
        if ended_well && is_accepted(&latest) {
            return Ok(latest);
        }
        if let (InputMode::Terminal(mode), Some(session)) = (input_mode, &latest.session) {
            let others = retry_modes(attempt, mode, session, &latest.outcome);
            modes.extend(Vec::from_iter(others.filter(|own| !modes.contains(own))));
        }
        if best
            .as_ref()
            .is_none_or(|own| ended_well && !attempt.ended_well(&own.outcome))
        {
            best = Some(latest);
        }
    }
    Ok(best.expect("the first mode is always run"))
}

fn retry_modes(
    attempt: Attempt<'_>,
    mode: TerminalMode,
    session: &Session,
    outcome: &RunOutcome,
) -> impl Iterator<Item = InputMode> + use<> {
    let ended_well = attempt.ended_well(outcome);
    // Otherwise a prompt that is kept could pass for the answer.
    let is_strict = !attempt.case.test.comparison.mode.allows_other_text();
    let may_be_polling =
        session.was_left_idle && outcome.exit_reason == ExitReason::Exceeded(Limit::Wall);
    let may_want_enter = |request: usize| {
        !ended_well && mode.enter_after.is_none() && session.requests_after_end > request
    };
    let pressing_enter = |request| TerminalMode {
        enter_after: Some(request),
        ..mode
    };
    let typed = [
        (
            may_be_polling,
            TerminalMode {
                when_idle: true,
                ..mode
            },
        ),
        (
            ended_well && session.has_prompt && session.has_several_words,
            TerminalMode {
                by_word: true,
                ..mode
            },
        ),
        (
            ended_well && session.has_exit_prompt,
            TerminalMode {
                drops_exit_prompt: true,
                ..mode
            },
        ),
        (
            ended_well && is_strict && session.has_first_prompt && session.has_dropped_plain_text,
            TerminalMode {
                keeps_plain_text: true,
                ..mode
            },
        ),
        (may_want_enter(0), pressing_enter(0)),
        (may_want_enter(1), pressing_enter(1)),
        (
            ended_well && is_strict && session.has_prompt_after_end,
            TerminalMode {
                keeps_last_line: true,
                ..mode
            },
        ),
    ];
    // What is printed before any input is read cannot be a part of the answer. A program that was
    // never seen to ask may have prompts that were not seen either.
    let needs_no_terminal = !session.has_prompt || (is_strict && !session.has_first_prompt);
    let file = (needs_no_terminal && !may_be_polling).then_some(InputMode::File);
    let typed = typed.into_iter().filter(|(may_matter, _)| *may_matter);
    typed.map(|(_, own)| InputMode::Terminal(own)).chain(file)
}

/// The mode in which to run a reference again, if the first has left a prompt in its answer or has
/// dropped a part of that answer.
pub fn better_mode_for_answer(first: InputMode, session: &Session) -> Option<InputMode> {
    let InputMode::Terminal(mode) = first else {
        return None;
    };
    if !session.has_likely_prompt && (session.has_cut_buffer || session.has_dropped_plain_text) {
        return Some(InputMode::File);
    }
    let better = TerminalMode {
        by_word: session.has_prompt && session.has_several_words,
        drops_exit_prompt: session.has_exit_prompt,
        keeps_plain_text: session.has_dropped_values,
        ..mode
    };
    (better != mode).then_some(InputMode::Terminal(better))
}
