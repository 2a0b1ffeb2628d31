//! The page's bar plots: of the totals, and for each problem of the failure rate by test and of the
//! times against the limit.

use std::collections::HashMap;

use maud::{Markup, html};

use crate::report::class_grid::ClassGrid;
use crate::report::wording::{count, points, time};
use crate::results::{Document, SubmissionResult, Verdict};

/// The number of bars into which a histogram divides its range.
const BINS: usize = 10;
/// A plot with more bars than this has no room for their labels.
const MAX_LABELLED_BARS: usize = 12;
/// How many of the tests that are failed most are named under their plot.
const MAX_NAMED_TESTS: usize = 3;

struct Bar {
    /// The height as a share of the plot's, from 0 to 1.
    height: f64,
    label: String,
    tooltip: String,
    is_red: bool,
    /// The problem and the test whose failures a click lists.
    test: Option<(String, String)>,
}

/// A histogram of the students' totals, or nothing if no one has a total.
pub fn score_section(class: &ClassGrid) -> Markup {
    let max_total = class.max_total();
    let totals = class.totals();
    let mut counts = [0; BINS];
    for total in &totals {
        counts[bin_of(total / max_total)] += 1;
    }
    let bars = histogram(&counts, "student", |bin| bin_range(bin, max_total, points));
    html! {
        @if !totals.is_empty() {
            section {
                h2 { "Scores" }
                (plot("Students by their total", &bars, "0", &points(max_total)))
            }
        }
    }
}

/// A section with two plots for each problem on which any test ran.
pub fn problem_sections(document: &Document, class: &ClassGrid) -> Markup {
    html! {
        div .problems {
            @for (index, name) in class.problems.iter().enumerate() {
                @let tested = class.column(index).filter(|result| !result.tests.is_empty());
                @let tested = Vec::from_iter(tested);
                @let limit_ms = document.problem(name).map(|problem| problem.time_limit_ms);
                @if !tested.is_empty() {
                    section {
                        h2 { (name) }
                        (failure_plot(name, &tested))
                        (time_plot(&tested, limit_ms.filter(|&limit| limit > 0.0)))
                    }
                }
            }
        }
    }
}

fn failure_plot(problem: &str, results: &[&SubmissionResult]) -> Markup {
    let mut names = Vec::new();
    let mut passed_and_run: HashMap<&str, (usize, usize)> = HashMap::new();
    for test in results.iter().flat_map(|result| &result.tests) {
        let (passed, run) = passed_and_run.entry(&test.name).or_insert_with(|| {
            names.push(&*test.name);
            (0, 0)
        });
        *passed += usize::from(test.verdict == Verdict::Ac);
        *run += usize::from(test.verdict.is_judged());
    }
    let mut bars = Vec::new();
    for name in &names {
        let (passed, run) = passed_and_run[name];
        let rate = (run - passed) as f64 / run.max(1) as f64;
        bars.push(Bar {
            height: rate,
            label: format!("{:.0}%", 100.0 * rate),
            tooltip: format!("Test {name}: {} of {run} failed", run - passed),
            is_red: rate > 0.5,
            test: Some((problem.into(), (*name).into())),
        });
    }
    let first = names.first().unwrap_or(&"");
    let last = names.last().unwrap_or(&"");
    let mut worst = Vec::from_iter(bars.iter().zip(&names).filter(|(bar, _)| bar.height > 0.0));
    worst.sort_by(|a, b| b.0.height.total_cmp(&a.0.height));
    html! {
        (plot("Failure rate by test", &bars, first, last))
        @for (bar, name) in worst.iter().take(MAX_NAMED_TESTS) {
            p { button .link data-problem=(problem) data-test=(name) { (bar.tooltip) } }
        }
    }
}

/// A histogram of each submission's slowest test, with an extra bar for those that timed out. The
/// axis ends at the limit or, if that is not known, at the slowest time.
fn time_plot(results: &[&SubmissionResult], limit_ms: Option<f64>) -> Markup {
    const TIMED_OUT: usize = BINS;
    let times = results.iter().filter_map(|result| result.slowest_ms());
    let end_ms = limit_ms.unwrap_or_else(|| times.fold(1.0, f64::max));
    let mut counts = [0; BINS + 1];
    for result in results {
        if result.tests.iter().any(|test| test.verdict == Verdict::Tle) {
            counts[TIMED_OUT] += 1;
        } else {
            counts[bin_of(result.slowest_ms().unwrap_or(0.0) / end_ms)] += 1;
        }
    }
    let mut bars = histogram(&counts, "submission", |bin| match bin {
        TIMED_OUT => "Over the limit".into(),
        _ => bin_range(bin, end_ms, time),
    });
    bars[TIMED_OUT].is_red = true;
    let prefix = if limit_ms.is_some() { "limit " } else { "" };
    let axis_end = format!("{prefix}{} | TLE", time(end_ms));
    plot("Submissions by their slowest test", &bars, "0", &axis_end)
}

/// The bin for a share of the range. A share on an edge goes to the higher bin despite rounding.
fn bin_of(share: f64) -> usize {
    ((share * BINS as f64 + 1e-9) as usize).min(BINS - 1)
}

/// Names the values in one bin of the range from 0 to `end`.
fn bin_range(bin: usize, end: f64, format_value: fn(f64) -> String) -> String {
    let edge = |bin: usize| format_value(end * bin as f64 / BINS as f64);
    format!("{} to {}", edge(bin), edge(bin + 1))
}

fn histogram(counts: &[usize], noun: &str, describe_bin: impl Fn(usize) -> String) -> Vec<Bar> {
    let highest = counts.iter().copied().fold(1, usize::max);
    let bar = |(bin, &number): (usize, &usize)| Bar {
        height: number as f64 / highest as f64,
        label: match number {
            0 => String::new(),
            _ => number.to_string(),
        },
        tooltip: format!("{}: {}", describe_bin(bin), count(number, noun)),
        is_red: false,
        test: None,
    };
    counts.iter().enumerate().map(bar).collect()
}

fn plot(caption: &str, bars: &[Bar], axis_start: &str, axis_end: &str) -> Markup {
    let is_dense = bars.len() > MAX_LABELLED_BARS;
    html! {
        figure {
            figcaption { (caption) }
            div .bars .dense[is_dense] {
                @for bar in bars {
                    @let (problem, test) = bar.test.clone().unzip();
                    div role="img" title=(bar.tooltip) data-problem=[problem] data-test=[test] {
                        @if !is_dense { (bar.label) }
                        i class=[bar.is_red.then_some("bad")]
                            style=(format!("--height:{:.3}", bar.height)) {}
                    }
                }
            }
            div .axis { span { (axis_start) } span { (axis_end) } }
        }
    }
}
