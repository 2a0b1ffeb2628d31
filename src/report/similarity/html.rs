//! One page with each pair's matching regions side by side. It has no script and loads nothing.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::{CAUTION, STRIKING, percent, summary};
use crate::report::markup::Escaped;
use crate::report::wording::count;
use crate::results::{Pair, Ranking, SourceText, Span};
use crate::text::shorten;

/// Lines shown for one side of a pair, in its regions and again in its whole text.
const MAX_LINES: usize = 1000;
const MAX_LINE: usize = 1000;

pub fn write(ranking: &Ranking, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "{}<p>{} {CAUTION}</p>",
        include_str!("head.html"),
        summary(ranking)
    )?;
    for (rank, pair) in ranking.pairs.iter().enumerate() {
        write_pair(pair, rank == 0, out)?;
    }
    let unmatched = ranking
        .unmatched
        .iter()
        .map(|file| format!("{}: {}", file.path, file.reason));
    let notes: String = ranking
        .warnings
        .iter()
        .cloned()
        .chain(unmatched)
        .map(|note| format!("<li>{}</li>", Escaped(&note)))
        .collect();
    if !notes.is_empty() {
        writeln!(out, "<h2>Left out or worth knowing</h2><ul>{notes}</ul>")?;
    }
    writeln!(out, "</body></html>")
}

fn write_pair(pair: &Pair, is_open: bool, out: &mut dyn Write) -> io::Result<()> {
    let [first, second] = pair
        .students
        .each_ref()
        .map(|name| format!("<bdi>{}</bdi>", Escaped(name)));
    writeln!(
        out,
        "<details{}><summary><b{}>{}</b> {first} and {second} <small><bdi>{}</bdi> · {} in {}</small></summary>",
        if is_open { " open" } else { "" },
        if pair.similarity >= STRIKING {
            " class=striking"
        } else {
            ""
        },
        percent(pair),
        Escaped(&pair.problem),
        count(pair.shared_tokens, "shared token"),
        count(pair.regions.len(), "region"),
    )?;
    writeln!(out, "<table><tr><th>{first}<th>{second}")?;
    let mut room = [MAX_LINES; 2];
    for region in &pair.regions {
        if room.contains(&0) {
            writeln!(
                out,
                "<tr><td colspan=2><small>More regions follow; the JSON lists them all.</small>"
            )?;
            break;
        }
        write!(out, "<tr>")?;
        for (side, span) in region.iter().enumerate() {
            write!(out, "<td>")?;
            for source in pair.sources[side]
                .iter()
                .filter(|source| source.name == span.file)
            {
                write_lines(
                    source,
                    span.first_line..=span.last_line,
                    &[],
                    &mut room[side],
                    out,
                )?;
            }
        }
    }
    write!(
        out,
        "</table><details><summary>Both in full, with the regions marked</summary><table><tr>"
    )?;
    for (side, sources) in pair.sources.iter().enumerate() {
        write!(out, "<td>")?;
        let mut room = MAX_LINES;
        for source in sources.iter() {
            let marked: Vec<_> = pair
                .regions
                .iter()
                .map(|both| &both[side])
                .filter(|at| at.file == source.name)
                .collect();
            write_lines(source, 1..=usize::MAX, &marked, &mut room, out)?;
        }
    }
    writeln!(out, "</table></details></details>")
}

fn write_lines(
    source: &SourceText,
    wanted: RangeInclusive<usize>,
    marked: &[&Span],
    room: &mut usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(
        out,
        "<small>{}</small><ol start={}>",
        Escaped(&source.name),
        wanted.start()
    )?;
    for (number, line) in (1..=*wanted.end())
        .zip(source.text.lines())
        .skip(wanted.start() - 1)
    {
        if *room == 0 {
            return write!(out, "</ol><small>The rest is not shown.</small>");
        }
        *room -= 1;
        let is_marked = marked
            .iter()
            .any(|span| (span.first_line..=span.last_line).contains(&number));
        write!(
            out,
            "<li{}>{}</li>",
            if is_marked { " class=same" } else { "" },
            Escaped(&shorten(line, MAX_LINE))
        )?;
    }
    writeln!(out, "</ol>")
}
