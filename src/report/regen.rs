//! What `regen` changed, or would change.

use std::io::{self, Write};

use super::terminal::{GREEN, Line, PLAIN, RED, Screen, YELLOW};
use super::wording::count;
use super::{Options, short_diff};
use crate::results::Regeneration;

pub fn regeneration(
    report: &Regeneration,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    for change in &report.changes {
        let (style, label) = match (report.written, change.new) {
            (true, true) => (GREEN, "created  "),
            (true, false) => (YELLOW, "updated  "),
            (false, true) => (RED, "missing  "),
            (false, false) => (RED, "differs  "),
        };
        Screen::new(options, out).whole(&Line::new(style, label).with(PLAIN, &change.path))?;
        if let Some([stored, made]) = &change.versions {
            out.write_all(short_diff(stored, made, options).as_bytes())?;
        }
    }
    let (changed, unchanged) = (
        count(report.changes.len(), "file"),
        count(report.unchanged, "file"),
    );
    let (style, summary) = match (report.changes.is_empty(), report.written) {
        (true, _) if !report.findings.is_empty() => (RED, "nothing was written".into()),
        (true, _) => (GREEN, format!("{unchanged} up to date")),
        (false, true) => (
            GREEN,
            format!("{changed} written, {unchanged} already up to date"),
        ),
        (false, false) => (
            RED,
            format!("{changed} out of date (- stored, + made now); run `grader regen`"),
        ),
    };
    Screen::new(options, out).paragraph(style, &summary)
}
