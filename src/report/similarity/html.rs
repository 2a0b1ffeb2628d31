//! The similarity report as one HTML page, with each pair's shared code side by side. It has no
//! script and loads nothing.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use maud::{Markup, html};

use super::wording::{CAUTION, HIGH_SIMILARITY, percent, summary};
use crate::report::markup::{Page, write_html};
use crate::report::wording::count;
use crate::results::{LineRange, SimilarPair, SimilarityRanking, SourceText};
use crate::text::shorten;

/// The most lines shown of one submission in a pair: once for its regions, and again for its whole
/// text.
const MAX_LINES: usize = 1000;
/// The most characters shown of one line.
const MAX_LINE_CHARS: usize = 1000;

const PAGE: Page = Page {
    title: "Similar submissions",
    style: include_str!("style.css"),
    script: None,
    may_connect: false,
};

pub fn write(ranking: &SimilarityRanking, out: &mut dyn Write) -> io::Result<()> {
    PAGE.write_start(out)?;
    let introduction = html! { h1 { (PAGE.title) } p { (summary(ranking)) " " (CAUTION) } };
    write_html(introduction, out)?;
    for (index, pair) in ranking.pairs.iter().enumerate() {
        write_html(
            html! { details open[index == 0] { (pair_view(pair, &format!("pair-{}", index + 1))) } },
            out,
        )?;
    }
    if !ranking.warnings.is_empty() || !ranking.unmatched.is_empty() {
        let notes = html! {
            h2 { "Left out or worth knowing" }
            ul {
                @for warning in &ranking.warnings { li { (warning) } }
                @for file in &ranking.unmatched { li { (file) } }
            }
        };
        write_html(notes, out)?;
    }
    PAGE.write_end(out)
}

/// A browser unfolds the pair whose `id` is in the address.
fn pair_view(pair: &SimilarPair, id: &str) -> Markup {
    let [first, second] = &pair.students;
    let highlight = (pair.similarity >= HIGH_SIMILARITY).then_some("high");
    let tokens = count(pair.shared_tokens, "shared token");
    let regions = count(pair.regions.len(), "region");
    let names = html! { thead { tr { th { bdi { (first) } } th { bdi { (second) } } } } };
    html! {
        summary {
            b class=[highlight] { (percent(pair)) }
            " " bdi { (first) } " and " bdi { (second) } " "
            small { bdi { (pair.problem) } " · " (tokens) " in " (regions) }
            " " a href={ "#" (id) } { "link" }
        }
        table #(id) {
            (names)
            @for row in region_rows(pair) { tr { (row) } }
        }
        details {
            summary { "Both in full, with the regions marked" }
            table { (names) tr { @for side in 0..2 { td { (whole_sources(pair, side)) } } } }
        }
    }
}

/// The cells of a row for each region, until either side has shown [`MAX_LINES`].
fn region_rows(pair: &SimilarPair) -> Vec<Markup> {
    let mut rows = Vec::new();
    let mut lines_left = [MAX_LINES; 2];
    for region in &pair.regions {
        if lines_left.contains(&0) {
            let notice = "More regions follow; the JSON lists them all.";
            rows.push(html! { td colspan="2" { small { (notice) } } });
            break;
        }
        rows.push(html! {
            @for (side, range) in region.iter().enumerate() {
                @let sources = pair.sources[side].iter();
                td {
                    @for source in sources.filter(|source| source.name == range.file) {
                        (listing(source, line_numbers(range), &[], &mut lines_left[side]))
                    }
                }
            }
        });
    }
    rows
}

/// All the files of one submission, with the shared regions highlighted. `side` is 0 or 1.
fn whole_sources(pair: &SimilarPair, side: usize) -> Markup {
    let mut lines_left = MAX_LINES;
    html! {
        @for source in pair.sources[side].iter() {
            @let ranges = pair.regions.iter().map(|region| &region[side]);
            @let shared = ranges.filter(|range| range.file == source.name).map(line_numbers);
            (listing(source, 1..=usize::MAX, &Vec::from_iter(shared), &mut lines_left))
        }
    }
}

fn line_numbers(range: &LineRange) -> RangeInclusive<usize> {
    range.first_line..=range.last_line
}

/// Lists the `wanted` lines of a file, but at most `lines_left`, which is reduced by those shown.
fn listing(
    source: &SourceText,
    wanted: RangeInclusive<usize>,
    highlighted: &[RangeInclusive<usize>],
    lines_left: &mut usize,
) -> Markup {
    let first_number = *wanted.start();
    let mut lines = wanted.zip(source.text.lines().skip(first_number - 1));
    let shown = Vec::from_iter(lines.by_ref().take(*lines_left));
    *lines_left -= shown.len();
    html! {
        small { (source.name) }
        ol start=(first_number) {
            @for (number, line) in shown {
                @let is_shared = highlighted.iter().any(|range| range.contains(&number));
                li class=[is_shared.then_some("same")] { (shorten(line, MAX_LINE_CHARS)) }
            }
        }
        @if lines.next().is_some() { small { "The rest is not shown." } }
    }
}
