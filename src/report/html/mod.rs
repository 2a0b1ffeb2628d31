//! One self-contained page for the teacher: the grid, what went wrong, plots, and each submission behind a click.

mod details;
mod grid;
mod plots;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use super::class::{Class, Row};
use super::markup::Escaped;
use super::mistakes::{consensus_warnings, is_consensus_warning, shared_mistakes};
use super::wording::{INCOMPLETE, all_of, count, out_of};
use crate::results::{Document, Verdict};
use crate::text::abbreviated_list;

const MAX_MISTAKES: usize = 20;

pub fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let class = Class::of(document);
    let title = if class.problems.is_empty() {
        "Results".into()
    } else {
        abbreviated_list(&class.problems, 3)
    };
    let title = Escaped(&title);
    write!(
        out,
        include_str!("head.html"),
        title = title,
        style = include_str!("report.css")
    )?;
    figures(document, &class, out)?;
    alerts(document, out)?;
    writeln!(out, r#"<main><div class="columns">"#)?;
    grid::write(&class, document.is_verification(), out)?;
    writeln!(out, "<aside>")?;
    plots::scores(&class, out)?;
    mistakes(document, out)?;
    writeln!(out, "</aside></div>")?;
    plots::problems(document, &class, out)?;
    let unmatched = document
        .unmatched
        .iter()
        .map(|file| format!("{}: {}", file.path, file.reason));
    list("Not graded", unmatched.collect(), out)?;
    list(
        "Warnings",
        document
            .warnings
            .iter()
            .filter(|text| !is_consensus_warning(text))
            .cloned()
            .collect(),
        out,
    )?;
    writeln!(out, r#"</main><dialog aria-labelledby="shown"></dialog>"#)?;
    details::write(&class, out)?;
    writeln!(
        out,
        "<script>\n{}{}</script>\n</body>\n</html>",
        include_str!("details.js"),
        include_str!("grid.js")
    )
}

fn figures(document: &Document, class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let accepted = document
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::Ac)
        .count();
    let mut figures = vec![
        count(
            class.rows.len(),
            if document.is_verification() {
                "solution"
            } else {
                "student"
            },
        ),
        format!("{accepted} of {} accepted", document.results.len()),
    ];
    let mut totals: Vec<f64> = class.rows.iter().filter_map(Row::total).collect();
    totals.sort_by(f64::total_cmp);
    if !totals.is_empty() {
        let median = totals[(totals.len() - 1) / 2].midpoint(totals[totals.len() / 2]);
        figures.push(format!(
            "median total {}",
            out_of(Some(median), class.max_total())
        ));
    }
    writeln!(
        out,
        r#"<p class="soft figures">{}</p>"#,
        figures.join(" · ")
    )
}

fn alerts(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let mut alerts = Vec::from_iter(document.incomplete.then(|| INCOMPLETE.to_string()));
    let faults = document
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::Je)
        .count();
    if faults > 0 {
        alerts.push(format!(
            "{} could not be graded (JE), which leaves totals open.",
            count(faults, "submission")
        ));
    }
    alerts.extend(consensus_warnings(document));
    alerts.extend(document.findings().map(ToString::to_string));
    alerts
        .iter()
        .try_for_each(|alert| writeln!(out, r#"<p class="alert">{}</p>"#, Escaped(alert)))
}

fn mistakes(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let mistakes = shared_mistakes(document);
    if mistakes.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        r#"<section><h2>What went wrong in this class</h2><div class="scroll">"#
    )?;
    for mistake in mistakes.iter().take(MAX_MISTAKES) {
        writeln!(
            out,
            r#"<details><summary><strong>{}</strong> · {} · {}</summary><p>{}</p><p class="soft">{}</p></details>"#,
            count(mistake.students.len(), "student"),
            Escaped(&mistake.example.problem),
            Escaped(&mistake.failures()),
            Escaped(&mistake.first_failure()),
            Escaped(&all_of(&mistake.students)),
        )?;
    }
    if mistakes.len() > MAX_MISTAKES {
        writeln!(
            out,
            r#"<p class="soft">and {}</p>"#,
            count(mistakes.len() - MAX_MISTAKES, "further group")
        )?;
    }
    writeln!(out, "</div></section>")
}

fn list(title: &str, items: Vec<String>, out: &mut dyn Write) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    writeln!(out, r#"<section><h2>{title}</h2><ul class="scroll">"#)?;
    items
        .iter()
        .try_for_each(|item| writeln!(out, "<li>{}</li>", Escaped(item)))?;
    writeln!(out, "</ul></section>")
}
