//! Runs a program on a terminal, types each line of the input when the program asks for one, and
//! drops the prompt that it has printed by then.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::judge::attempt::Attempt;
use crate::judge::case::read_input;
use crate::sandbox::{Input, Output, RunOutcome, Runner, Running, Terminal};

/// The shortest and the longest time between two looks at the program.
const MIN_PAUSE: Duration = Duration::from_micros(20);
const MAX_PAUSE: Duration = Duration::from_millis(1);
/// A thread that reads is given input after this long, even if another is still running.
const MAX_WAIT_FOR_OTHER_THREADS: Duration = Duration::from_millis(50);
/// A terminal takes no longer line in canonical mode.
const MAX_LINE_BYTES: usize = 2000;
/// An unfinished line after this much new output may be only the end of a full buffer.
const MIN_BUFFER_BYTES: usize = 2048;
/// After this many lines without a prompt, all but the last as many are typed at once.
const LINES_TYPED_APART: usize = 1000;
/// Idleness takes far longer to see.
const LINES_TYPED_APART_WHEN_IDLE: usize = 20;
const PROMPT_ENDINGS: &[u8] = b":?>=";
const MAX_EXIT_PROMPT_BYTES: usize = 80;
/// How often Enter is pressed after the input's end.
const ENTER_PRESSES: usize = 3;
const MAX_TRANSCRIPT_BYTES: usize = 64 << 10;
/// A terminal costs the program CPU time for each line. It gets this much more for each byte of the
/// input and of the answer, up to its limit again.
const TIME_PER_BYTE: Duration = Duration::from_micros(3);

/// How the terminal treats the cases that are open to doubt.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TerminalMode {
    /// A program that is merely idle counts as asking, as one does that polls its input.
    pub when_idle: bool,
    /// After the input's end, this many requests get the end of the file, and the next few Enter.
    pub enter_after: Option<usize>,
    /// An unfinished line is kept if the input has ended.
    pub keeps_last_line: bool,
    /// Each word is typed apart, for a program that asks for the values of one line one by one.
    pub by_word: bool,
    /// After the first request, only text that ends as a prompt does is dropped.
    pub keeps_plain_text: bool,
    /// A last, unfinished line such as "Press any key" is dropped although nothing waited for it.
    pub drops_exit_prompt: bool,
}

/// What happened in one run.
#[derive(Default)]
pub struct Session {
    /// The output without the prompts.
    pub output: Vec<u8>,
    /// The start of the output with the prompts and the input.
    pub transcript: Vec<u8>,
    /// Something that can only be a prompt was dropped.
    pub has_prompt: bool,
    /// Such a prompt was dropped before any input was read.
    pub has_first_prompt: bool,
    /// Something was dropped that may be the end of a full buffer.
    pub has_cut_buffer: bool,
    pub has_prompt_after_end: bool,
    /// Some dropped text came before any input, or looked like a prompt, as in `n:`.
    pub has_likely_prompt: bool,
    /// Some dropped text came later and did not look like a prompt, so it may be output.
    pub has_dropped_plain_text: bool,
    /// Some of that plain text had digits and no letter.
    pub has_dropped_values: bool,
    pub has_exit_prompt: bool,
    /// A line of several words was typed.
    pub has_several_words: bool,
    pub requests_after_end: usize,
    /// The run ended while the program was idle and had not been given all of the input.
    pub was_left_idle: bool,
}

pub fn run_on_terminal(
    runner: &mut Runner,
    attempt: Attempt<'_>,
    mode: TerminalMode,
) -> Result<(RunOutcome, Session)> {
    let input = read_input(attempt.problem, &attempt.case.input)?;
    let terminal =
        Terminal::open().context("`ignore_prompts` needs a terminal, and none could be made")?;
    let variables = attempt
        .program
        .toolchain
        .language
        .prompt_environment
        .as_ref();
    let program = attempt
        .program
        .extended(variables.unwrap_or(&Default::default()), terminal.path());
    let mut attempt = Attempt {
        program: &program,
        ..attempt
    };
    let answer_size = attempt
        .case
        .answer
        .as_ref()
        .map_or(Ok(0), |own| own.size())?;
    let allowance = TIME_PER_BYTE.mul_f64(input.len() as f64 + answer_size as f64);
    attempt.limits.time += allowance.min(attempt.limits.time);
    let output = variables.map_or(Output::Terminal, |_| Output::Stream);
    let mut running = attempt.start(runner, Input::Descriptor(terminal.program_end()), output)?;
    let driver = TerminalDriver {
        terminal,
        mode,
        untyped: &input,
        is_at_start: true,
        is_within_line: false,
        lines_without_prompt: 0,
        recorded: 0,
        session: Session::default(),
    };
    let session = driver.serve(&mut running)?;
    Ok((running.finish()?, session))
}

struct TerminalDriver<'a> {
    terminal: Terminal,
    mode: TerminalMode,
    untyped: &'a [u8],
    is_at_start: bool,
    /// Only a part of a long line has been typed, so the next request is for no new line.
    is_within_line: bool,
    lines_without_prompt: usize,
    /// The length of the output at the last request.
    recorded: usize,
    session: Session,
}

impl<'a> TerminalDriver<'a> {
    fn serve(mut self, running: &mut Running<'_>) -> Result<Session> {
        let (mut pending, mut pause): (&[u8], _) = (&[], MIN_PAUSE);
        let (mut typed_at, mut looked_at, mut blocked_since) =
            (Instant::now(), Instant::now(), None);
        while !running.step_and_read(pause, &mut self.session.output)? {
            pause = (pause * 2).min(MAX_PAUSE);
            if pending.is_empty() {
                let previous_look = std::mem::replace(&mut looked_at, Instant::now());
                if !self.is_asked(running, typed_at, &mut blocked_since)? {
                    continue;
                }
                if running.step_and_read(Duration::ZERO, &mut self.session.output)? {
                    break;
                }
                if !self.untyped.is_empty() {
                    let since = if self.mode.when_idle {
                        typed_at
                    } else {
                        previous_look
                    };
                    running.exclude_wall_time(since.elapsed());
                }
                self.drop_prompt();
                pending = self.next_piece()?;
            }
            if let count @ 1.. = self.terminal.write(pending)? {
                (pending, pause) = (&pending[count..], MIN_PAUSE);
                (typed_at, looked_at, blocked_since) = (Instant::now(), Instant::now(), None);
            }
        }
        self.session.was_left_idle =
            running.is_idle_since(typed_at) && self.session.requests_after_end == 0;
        self.record_output();
        let output = &mut self.session.output;
        let finished = memchr::memrchr(b'\n', output).map_or(0, |index| index + 1);
        self.session.has_exit_prompt = is_exit_prompt(&output[finished..]);
        if self.session.has_exit_prompt && self.mode.drops_exit_prompt {
            output.truncate(finished);
        }
        Ok(self.session)
    }

    /// A reader also counts as blocked while it takes the last line, so it is looked for again once
    /// the program is seen to be asleep.
    fn is_asked(
        &self,
        running: &mut Running<'_>,
        typed_at: Instant,
        blocked_since: &mut Option<Instant>,
    ) -> Result<bool> {
        if self.terminal.has_unread_input()? {
            return Ok(false);
        }
        if self.mode.when_idle {
            return Ok(running.is_idle_since(typed_at));
        }
        if !self.terminal.has_blocked_reader() {
            *blocked_since = None;
            return Ok(false);
        }
        let waited = blocked_since.get_or_insert_with(Instant::now).elapsed();
        Ok((waited > MAX_WAIT_FOR_OTHER_THREADS || running.is_asleep())
            && self.terminal.has_blocked_reader())
    }

    fn record_output(&mut self) {
        let Session {
            output, transcript, ..
        } = &mut self.session;
        let room = MAX_TRANSCRIPT_BYTES.saturating_sub(transcript.len());
        transcript.extend(output[self.recorded..].iter().take(room));
    }

    fn drop_prompt(&mut self) {
        self.record_output();
        let session = &mut self.session;
        let new = &session.output[self.recorded..];
        let finished = memchr::memrchr(b'\n', new).map_or(0, |index| index + 1);
        let is_after_end = self.untyped.is_empty();
        self.lines_without_prompt += 1;
        let is_last_line = is_after_end && session.requests_after_end == 0;
        let unfinished = new[finished..].trim_ascii_end();
        let is_plain = !self.is_at_start
            && !unfinished
                .last()
                .is_some_and(|last| PROMPT_ENDINGS.contains(last))
            && !is_exit_prompt(unfinished);
        let is_kept = self.is_within_line
            || (is_plain && self.mode.keeps_plain_text)
            || (is_last_line && self.mode.keeps_last_line);
        if finished < new.len() && !is_kept {
            let may_be_buffer = new.len() >= MIN_BUFFER_BYTES;
            session.has_cut_buffer |= may_be_buffer;
            session.has_prompt |= !may_be_buffer;
            session.has_first_prompt |= !may_be_buffer && self.is_at_start;
            session.has_likely_prompt |= !is_plain && !may_be_buffer;
            session.has_dropped_plain_text |= is_plain;
            session.has_dropped_values |= is_plain
                && unfinished.iter().any(u8::is_ascii_digit)
                && !unfinished.iter().any(u8::is_ascii_alphabetic);
            session.has_prompt_after_end |= is_after_end;
            session.output.truncate(self.recorded + finished);
            if !may_be_buffer {
                self.lines_without_prompt = 0;
            }
        }
        (self.recorded, self.is_at_start) = (session.output.len(), false);
    }

    /// What to type next. That is one line, except in the middle of a long input without prompts.
    fn next_piece(&mut self) -> Result<&'a [u8]> {
        if self.untyped.is_empty() {
            return self.answer_after_end();
        }
        let margin = if self.mode.when_idle {
            LINES_TYPED_APART_WHEN_IDLE
        } else {
            LINES_TYPED_APART
        };
        let line_end =
            memchr::memchr(b'\n', self.untyped).map_or(self.untyped.len(), |index| index + 1);
        let mut end = line_end;
        if self.lines_without_prompt > margin {
            let last_lines = memchr::memrchr_iter(b'\n', self.untyped).nth(margin);
            end = last_lines.map_or(end, |index| index + 1);
            self.lines_without_prompt = 0;
        }
        let word_end = end_of_first_word(&self.untyped[..end])
            .filter(|_| end == line_end && end <= MAX_LINE_BYTES);
        self.session.has_several_words |= word_end.is_some();
        let word_end = word_end.filter(|_| self.mode.by_word);
        end = word_end.unwrap_or(end);
        let line = &self.untyped[..end];
        let is_plain = end == line_end
            && end <= MAX_LINE_BYTES
            && line.ends_with(b"\n")
            && !line.contains(&Terminal::END_OF_FILE);
        // A read can get the end of the file only if it began in canonical mode.
        if !is_plain && end == self.untyped.len() && end > 1 && line.ends_with(b"\n") {
            end -= 1;
        }
        self.terminal.set_canonical(is_plain)?;
        let (piece, rest) = self.untyped.split_at(end);
        self.untyped = rest;
        self.is_within_line = !rest.is_empty() && !piece.ends_with(b"\n") && word_end.is_none();
        let transcript = &mut self.session.transcript;
        transcript.extend(
            piece
                .iter()
                .take(MAX_TRANSCRIPT_BYTES.saturating_sub(transcript.len())),
        );
        Ok(piece)
    }

    fn answer_after_end(&mut self) -> Result<&'a [u8]> {
        self.terminal.set_canonical(true)?;
        let request = self.session.requests_after_end;
        self.session.requests_after_end += 1;
        let first_enter = self.mode.enter_after;
        if first_enter.is_some_and(|first| (first..first + ENTER_PRESSES).contains(&request)) {
            self.session.transcript.push(b'\n');
            return Ok(b"\n");
        }
        Ok(&[Terminal::END_OF_FILE])
    }
}

/// Where the first word of a line ends, with the space after it, if another word follows.
fn end_of_first_word(line: &[u8]) -> Option<usize> {
    let start = line.len() - line.trim_ascii_start().len();
    let length = line.trim_ascii().iter().position(u8::is_ascii_whitespace)?;
    Some(start + length + 1)
}

fn is_exit_prompt(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let starts_with = |verb: &str| {
        line.get(..verb.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(verb.as_bytes()))
    };
    line.len() <= MAX_EXIT_PROMPT_BYTES && (starts_with("press ") || starts_with("hit "))
}
