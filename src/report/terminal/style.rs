//! The text styles that reports use in a terminal, and the colour of each verdict.

use anstyle::{AnsiColor, Style};

use crate::results::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
/// The style for what leaves a grade unknown, such as a judge error.
pub const ALARM: Style = AnsiColor::Magenta.on_default().bold();

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN,
        Verdict::Wa | Verdict::Re => RED,
        Verdict::Tle | Verdict::Mle | Verdict::Ole | Verdict::Partial => YELLOW,
        Verdict::Ce => AnsiColor::Cyan.on_default(),
        Verdict::Skipped | Verdict::Missing => DIM,
        Verdict::Je => ALARM,
    }
}
