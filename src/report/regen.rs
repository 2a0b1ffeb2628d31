//! The report of `grader regen`: the test files that it changed, or under `--check` would change.

use memchr::{memchr_iter, memrchr_iter};

use super::excerpt::draw_diff;

use super::terminal::style::{GREEN, PLAIN, RED, YELLOW};
use super::terminal::{Line, Screen};
use super::wording::count;
use crate::results::{Excerpt, Regeneration};
use crate::text::escape_invalid;

/// The most lines of each version of a file that its diff shows.
const MAX_DIFF_LINES: usize = 6;
/// The most bytes that a diff shows on each side of the first difference.
const MAX_CONTEXT_BYTES: usize = 1000;

pub fn regeneration(regeneration: &Regeneration, screen: &mut Screen) {
    for change in &regeneration.changes {
        let status = match (regeneration.written, change.new) {
            (true, _) if change.removed => Line::new(YELLOW, "removed  "),
            (false, _) if change.removed => Line::new(RED, "stale    "),
            (true, true) => Line::new(GREEN, "created  "),
            (true, false) => Line::new(YELLOW, "updated  "),
            (false, true) => Line::new(RED, "missing  "),
            (false, false) => Line::new(RED, "differs  "),
        };
        screen.uncut_line(status.with(PLAIN, &change.path));
        if let Some([stored, regenerated]) = &change.versions {
            draw_first_difference(stored, regenerated, screen);
        }
    }
    draw_summary(regeneration, screen);
}

fn draw_summary(regeneration: &Regeneration, screen: &mut Screen) {
    let changed = count(regeneration.changes.len(), "file");
    let unchanged = count(regeneration.unchanged, "file");
    if regeneration.changes.is_empty() && !regeneration.findings.is_empty() {
        screen.paragraph(RED, "nothing was written");
    } else if regeneration.changes.is_empty() && regeneration.unchanged == 0 {
        screen.paragraph(GREEN, "There are no inputs or answers to generate.");
    } else if regeneration.changes.is_empty() {
        screen.paragraph(GREEN, format!("{unchanged} up to date"));
    } else if regeneration.written {
        let removed = regeneration
            .changes
            .iter()
            .filter(|change| change.removed)
            .count();
        let written = count(regeneration.changes.len() - removed, "file");
        let removed = if removed > 0 {
            format!("{removed} removed, ")
        } else {
            String::new()
        };
        let summary = format!("{written} written, {removed}{unchanged} already up to date");
        screen.paragraph(GREEN, summary);
    } else {
        let summary = format!("{changed} out of date (- stored, + made now); run `grader regen`");
        screen.paragraph(RED, summary);
    }
}

/// Draws a diff of a few lines, starting one line before the first difference.
fn draw_first_difference(old: &[u8], new: &[u8], screen: &mut Screen) {
    if old == new {
        return;
    }
    let offset = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let earlier_break = memrchr_iter(b'\n', &old[..offset]).nth(1);
    let previous_line = earlier_break.map_or(0, |index| index + 1);
    let start = previous_line.max(offset.saturating_sub(MAX_CONTEXT_BYTES));
    let lines_before = memchr_iter(b'\n', &old[..start]).count() as u64;
    let excerpt = |bytes: &[u8]| {
        let window = &bytes[start..bytes.len().min(offset + MAX_CONTEXT_BYTES)];
        let last_break = memchr_iter(b'\n', window).nth(MAX_DIFF_LINES - 1);
        let length = last_break.map_or(window.len(), |index| index + 1);
        Excerpt {
            text: escape_invalid(&window[..length]),
            lines_before,
            cut: start + length < bytes.len(),
        }
    };
    draw_diff(&excerpt(old), &excerpt(new), screen);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::terminal::plain_text;

    fn diff(old: &str, new: &str) -> String {
        plain_text(|screen| draw_first_difference(old.as_bytes(), new.as_bytes(), screen))
    }

    #[test]
    fn the_diff_of_huge_files_is_short_and_at_the_right_line() {
        let old = "1\n".repeat(1_000_000);
        let new = "1\n".repeat(500_000) + &"2\n".repeat(500_000);
        let text = diff(&old, &new);
        assert!(text.contains("+ 500001 │ 2\n"), "{text}");
        assert!(text.lines().count() < 15, "{text}");
        assert_eq!(diff("1", "1"), "");
    }
}
