//! Writes reports to standard output, and messages to standard error.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use rustix::termios::tcgetwinsize;

use crate::report::{RenderOptions, escape_ci_commands};
use crate::text::printable;

/// A terminal that claims to have fewer columns than this gets the default width.
const MIN_COLUMNS: usize = 20;

pub fn warn(message: &str) {
    print_message(AnsiColor::Yellow.on_default().bold(), "warning: ", message);
}

pub fn warn_all(messages: &[String]) {
    messages.iter().for_each(|message| warn(message));
}

pub fn error(message: &str) {
    print_message(AnsiColor::Red.on_default().bold(), "error: ", message);
}

/// Prints a message that is neither a warning nor an error.
pub fn note(message: &str) {
    print_message(Style::new(), "", message);
}

/// A message may quote a student's text, which must not control the terminal or a CI runner.
fn print_message(style: Style, label: &str, message: &str) {
    let text = Vec::from_iter(printable(message).lines().map(escape_ci_commands)).join("\n");
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{text}");
}

/// The width and the use of colour that suit standard output.
pub fn screen() -> RenderOptions {
    let mut options = RenderOptions::default();
    if let Some(width @ MIN_COLUMNS..) = terminal_width() {
        options.width = width;
    }
    options.colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    options
}

fn terminal_width() -> Option<usize> {
    let requested = std::env::var("COLUMNS").unwrap_or_default().parse().ok();
    requested.or_else(|| Some(tcgetwinsize(io::stdout()).ok()?.ws_col.into()))
}

/// Lets `write` write to standard output. It is no error if the reader closes the pipe early, as
/// `head` does.
pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_broken_pipe(&error) => Ok(()),
        outcome => outcome,
    }
}

pub fn print_line(line: &str) -> Result<()> {
    print(|out| Ok(writeln!(out, "{line}")?))
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref());
    io_errors.any(|cause: &io::Error| cause.kind() == ErrorKind::BrokenPipe)
}
