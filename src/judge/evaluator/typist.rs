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
/// How often Enter is pressed after the input's end.
const ENTER_PRESSES: usize = 3;
const MAX_TRANSCRIPT_BYTES: usize = 64 << 10;
/// A terminal costs the program CPU time for each line. It gets this much more for each byte of the
/// input and of the answer, up to its limit again.
const TIME_PER_BYTE: Duration = Duration::from_micros(3);

/// How a program is given its input.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Typing {
    /// A program that is merely idle counts as asking, as one does that polls its input.
    pub when_idle: bool,
    /// After the input's end, this many requests get the end of the file, and the next few Enter.
    pub enter_after: Option<usize>,
    /// An unfinished line is kept if the input has ended.
    pub keeps_last_line: bool,
}

/// What happened in one run.
#[derive(Default)]
pub struct Session {
    /// The output without the prompts.
    pub output: Vec<u8>,
    /// The start of the output with the prompts and the input.
    pub transcript: Vec<u8>,
    /// Something that can only be a prompt was dropped: in all, and before any input was read.
    pub has_prompt: bool,
    pub has_first_prompt: bool,
    /// Something was dropped that may be the end of a full buffer.
    pub has_cut_buffer: bool,
    pub has_prompt_after_end: bool,
    pub requests_after_end: usize,
    /// The run ended while the program was idle and had not been given all of the input.
    pub was_left_idle: bool,
}

pub fn run_typed(
    runner: &mut Runner,
    attempt: Attempt<'_>,
    typing: Typing,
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
    let typist = Typist {
        terminal,
        typing,
        untyped: &input,
        is_at_start: true,
        is_within_line: false,
        lines_without_prompt: 0,
        recorded: 0,
        session: Session::default(),
    };
    let session = typist.serve(&mut running)?;
    Ok((running.finish()?, session))
}

struct Typist<'a> {
    terminal: Terminal,
    typing: Typing,
    untyped: &'a [u8],
    is_at_start: bool,
    /// Only a part of a long line has been typed, so the next request is for no new line.
    is_within_line: bool,
    lines_without_prompt: usize,
    /// The length of the output at the last request.
    recorded: usize,
    session: Session,
}

impl<'a> Typist<'a> {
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
                    let since = if self.typing.when_idle {
                        typed_at
                    } else {
                        previous_look
                    };
                    running.excuse(since.elapsed());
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
        if self.typing.when_idle {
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
        let is_kept = self.is_within_line || (is_last_line && self.typing.keeps_last_line);
        if finished < new.len() && !is_kept {
            let may_be_buffer = new.len() >= MIN_BUFFER_BYTES;
            session.has_cut_buffer |= may_be_buffer;
            session.has_prompt |= !may_be_buffer;
            session.has_first_prompt |= !may_be_buffer && self.is_at_start;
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
        // Idleness takes far longer to see.
        let margin = if self.typing.when_idle { 20 } else { 1000 };
        let line_end =
            memchr::memchr(b'\n', self.untyped).map_or(self.untyped.len(), |index| index + 1);
        let mut end = line_end;
        if self.lines_without_prompt > margin {
            let last_lines = memchr::memrchr_iter(b'\n', self.untyped).nth(margin);
            end = last_lines.map_or(end, |index| index + 1);
            self.lines_without_prompt = 0;
        }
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
        self.is_within_line = !rest.is_empty() && !piece.ends_with(b"\n");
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
        let first_enter = self.typing.enter_after;
        if first_enter.is_some_and(|first| (first..first + ENTER_PRESSES).contains(&request)) {
            self.session.transcript.push(b'\n');
            return Ok(b"\n");
        }
        Ok(&[Terminal::END_OF_FILE])
    }
}
