//! Standard output and standard error. A closed pipe is no error.

use std::io::{self, BufWriter, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use crate::report;
use crate::text::printable;

pub fn warn(message: &str) {
    say(AnsiColor::Yellow.on_default().bold(), "warning: ", message);
}

pub fn error(message: &str) {
    say(AnsiColor::Red.on_default().bold(), "error: ", message);
}

/// A remark on standard error.
pub fn note(message: &str) {
    say(Style::new(), "", message);
}

fn say(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = printable(message).lines().map(report::defuse).collect();
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}{style:#}{}",
        lines.join("\n")
    );
}

/// How to draw on standard output.
pub fn screen() -> report::Options {
    let asked = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    let measured = || {
        rustix::termios::tcgetwinsize(io::stdout())
            .ok()
            .map(|size| usize::from(size.ws_col))
    };
    let default = report::Options::default();
    report::Options {
        width: asked
            .or_else(measured)
            .filter(|&width| width >= 20)
            .unwrap_or(default.width),
        colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
        ..default
    }
}

pub fn is_watched() -> bool {
    io::stderr().is_terminal()
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let is_closed = |error: &anyhow::Error| {
        error
            .chain()
            .filter_map(|cause| cause.downcast_ref::<io::Error>())
            .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    };
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_closed(&error) => Ok(()),
        other => other,
    }
}
