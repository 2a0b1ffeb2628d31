//! Removes the HTML comments of a statement's Markdown, which may hold the setter's notes.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::markdown::parser;

const START: &str = "<!--";
const END: &str = "-->";

/// What only looks like a comment, in code or after a backslash, stays. Unlike in CommonMark, a
/// comment that starts within a line may span paragraphs.
pub fn without_comments(text: &str) -> String {
    let (mut text, mut position) = (text.to_owned(), 0);
    loop {
        let (kept, resume_at) = remove_from(&text, position);
        match resume_at {
            Some(next) => (text, position) = (kept, next),
            None => return kept,
        }
    }
}

/// Removes the comments from `position` on. It stops after one in which code seems to start and not
/// to end, since the rest must then be parsed again, and returns where that rest begins.
fn remove_from(text: &str, mut position: usize) -> (String, Option<usize>) {
    let code = ranges_of(text, |event| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)))
    });
    let html = ranges_of(text, |event| matches!(event, Event::Start(Tag::HtmlBlock)));
    let last_end = text.rfind(END);
    let mut kept = text[..position].to_owned();
    while let Some(offset) = text[position..].find(START) {
        let start = position + offset;
        kept += &text[position..start];
        let backslashes = text[..start].bytes().rev().take_while(|&own| own == b'\\');
        let is_markup = covers(&html, start)
            || (!covers(&code, start)
                && backslashes.count() % 2 == 0
                && last_end.is_some_and(|end| end > start));
        if !is_markup {
            kept += START;
            position = start + START.len();
            continue;
        }
        let length = text[start..].find(END).map(|end| end + END.len());
        position = length.map_or(text.len(), |length| start + length);
        if covers(&code, position - 1) {
            let resume_at = kept.len();
            return (kept + &text[position..], Some(resume_at));
        }
    }
    (kept + &text[position..], None)
}

fn ranges_of(text: &str, is_wanted: fn(&Event) -> bool) -> Vec<Range<usize>> {
    let events = parser(text).into_offset_iter();
    let wanted = events.filter(|(event, _)| is_wanted(event));
    wanted.map(|(_, range)| range).collect()
}

/// `ranges` are in order, and do not overlap.
fn covers(ranges: &[Range<usize>], offset: usize) -> bool {
    let index = ranges.partition_point(|range| range.end <= offset);
    ranges.get(index).is_some_and(|own| own.contains(&offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_wherever_they_end_and_code_stays() {
        for (text, kept) in [
            ("a <!-- b\n\nc --> d", "a  d"),
            ("a <!-- b\n\n```\n--> c <!-- d --> e", "a  c  e"),
            ("a\n\n<!-- b\n\nc", "a\n\n"),
            ("`<!-- a -->` \\<!-- b -->", "`<!-- a -->` \\<!-- b -->"),
            ("```\n<!-- a -->\n```\n<!-- b -->", "```\n<!-- a -->\n```\n"),
            ("a <!-- b", "a <!-- b"),
        ] {
            assert_eq!(without_comments(text), kept, "{text}");
        }
    }
}
