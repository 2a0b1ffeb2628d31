//! Bar plots of scores, of the pass rate by test, and of time against the limit.

use std::collections::HashMap;
use std::io::{self, Write};

use crate::report::class::{Class, Row};
use crate::report::markup::Escaped;
use crate::report::wording::{count, points, time};
use crate::results::{Document, SubmissionResult, Verdict};

const BINS: usize = 10;
/// Over more bars than this there is no room for numbers.
const MAX_LABELS: usize = 12;

struct Bar {
    /// From 0 to 1.
    height: f64,
    label: String,
    meaning: String,
    is_bad: bool,
}

pub fn scores(class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let (max_total, mut counts) = (class.max_total(), [0; BINS]);
    class
        .rows
        .iter()
        .filter_map(Row::total)
        .for_each(|total| counts[bin(total / max_total)] += 1);
    if counts == [0; BINS] {
        return Ok(());
    }
    let edge = |bin: usize| points(max_total * bin as f64 / BINS as f64);
    let bars = histogram(&counts, "student", |bin| {
        format!("{} to {}", edge(bin), edge(bin + 1))
    });
    writeln!(out, "<section><h2>Scores</h2>")?;
    plot(
        "Students by their total",
        &bars,
        ["0", &points(max_total)],
        out,
    )?;
    writeln!(out, "</section>")
}

pub fn problems(document: &Document, class: &Class, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<div class="problems">"#)?;
    for (index, name) in class.problems.iter().enumerate() {
        let results: Vec<&SubmissionResult> = class
            .column(index)
            .filter(|result| !result.tests.is_empty())
            .collect();
        if results.is_empty() {
            continue;
        }
        writeln!(out, "<section><h2>{}</h2>", Escaped(name))?;
        pass_rates(&results, out)?;
        let limit = document
            .problems
            .iter()
            .find(|problem| problem.name == *name)
            .map(|problem| problem.time_limit_ms);
        times(&results, limit.filter(|&limit| limit > 0.0), out)?;
        writeln!(out, "</section>")?;
    }
    writeln!(out, "</div>")
}

fn pass_rates(results: &[&SubmissionResult], out: &mut dyn Write) -> io::Result<()> {
    let mut order = Vec::new();
    let mut passed_and_run: HashMap<&str, (usize, usize)> = HashMap::new();
    for test in results.iter().flat_map(|result| &result.tests) {
        let (passed, run) = passed_and_run.entry(&test.name).or_insert_with(|| {
            order.push(&*test.name);
            (0, 0)
        });
        *passed += usize::from(test.verdict == Verdict::Ac);
        *run += usize::from(!matches!(test.verdict, Verdict::Skipped | Verdict::Je));
    }
    let bar = |name: &&str| {
        let (passed, run) = passed_and_run[name];
        let height = passed as f64 / run.max(1) as f64;
        let meaning = format!("{name}: {passed} of {run} passed");
        Bar {
            height,
            label: format!("{:.0}%", 100.0 * height),
            meaning,
            is_bad: height < 0.5,
        }
    };
    let ends = [order.first(), order.last()].map(|name| name.copied().unwrap_or_default());
    plot(
        "Pass rate by test",
        &order.iter().map(bar).collect::<Vec<_>>(),
        ends,
        out,
    )
}

/// Those stopped at the limit get a bar of their own. Without a known limit the axis ends at the slowest.
fn times(results: &[&SubmissionResult], limit: Option<f64>, out: &mut dyn Write) -> io::Result<()> {
    let slowest = |result: &SubmissionResult| {
        result
            .tests
            .iter()
            .map(|test| test.cpu_ms)
            .fold(0.0, f64::max)
    };
    let end = limit.unwrap_or_else(|| {
        results
            .iter()
            .map(|result| slowest(result))
            .fold(1.0, f64::max)
    });
    let mut counts = [0; BINS + 1];
    for result in results {
        let is_over = result.tests.iter().any(|test| test.verdict == Verdict::Tle);
        counts[if is_over {
            BINS
        } else {
            bin(slowest(result) / end)
        }] += 1;
    }
    let edge = |bin: usize| time(end * bin as f64 / BINS as f64);
    let range = |bin| {
        if bin == BINS {
            "Over the limit".into()
        } else {
            format!("{} to {}", edge(bin), edge(bin + 1))
        }
    };
    let mut bars = histogram(&counts, "submission", range);
    bars[BINS].is_bad = true;
    let end = format!(
        "{}{} | TLE",
        if limit.is_some() { "limit " } else { "" },
        time(end)
    );
    plot("Submissions by their slowest test", &bars, ["0", &end], out)
}

fn bin(share: f64) -> usize {
    ((share * BINS as f64 + 1e-9) as usize).min(BINS - 1)
}

fn histogram(counts: &[usize], noun: &str, range: impl Fn(usize) -> String) -> Vec<Bar> {
    let highest = counts.iter().copied().max().unwrap_or(0).max(1);
    let bar = |(bin, &number): (usize, &usize)| Bar {
        height: number as f64 / highest as f64,
        label: if number == 0 {
            String::new()
        } else {
            number.to_string()
        },
        meaning: format!("{}: {}", range(bin), count(number, noun)),
        is_bad: false,
    };
    counts.iter().enumerate().map(bar).collect()
}

fn plot(
    caption: &str,
    bars: &[Bar],
    [start, end]: [&str; 2],
    out: &mut dyn Write,
) -> io::Result<()> {
    let dense = if bars.len() > MAX_LABELS {
        " dense"
    } else {
        ""
    };
    write!(
        out,
        r#"<figure><figcaption>{caption}</figcaption><div class="bars{dense}">"#
    )?;
    for Bar {
        height,
        label,
        meaning,
        is_bad,
    } in bars
    {
        let (meaning, class) = (
            Escaped(meaning),
            if *is_bad { r#" class="bad""# } else { "" },
        );
        let label = if dense.is_empty() { label } else { "" };
        write!(
            out,
            r#"<div role="img" title="{meaning}">{label}<i{class} style="--height:{height:.3}"></i></div>"#
        )?;
    }
    writeln!(
        out,
        r#"</div><div class="axis"><span>{}</span><span>{}</span></div></figure>"#,
        Escaped(start),
        Escaped(end)
    )
}
