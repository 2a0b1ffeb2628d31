//! The class grid. Each result's button carries the number of its entry in [`super::details`].

use std::io::{self, Write};

use crate::report::class::Class;
use crate::report::markup::Escaped;
use crate::report::wording::points;
use crate::results::{SubmissionResult, Verdict};

/// Laying out cells is what makes a large page slow to open, so rows past about this many cells wait to be scrolled to.
const CELLS_AT_A_TIME: usize = 1_500;

pub fn write(class: &Class, is_verification: bool, out: &mut dyn Write) -> io::Result<()> {
    let batch = (CELLS_AT_A_TIME / (class.problems.len() + 2)).max(50);
    writeln!(
        out,
        r#"<section class="class"><div class="tools">
<input id="search" type="search" aria-label="Search" placeholder="Search by name, verdict or language  ( / )">
<span id="found" class="soft" role="status"></span></div>
<noscript><style>#grid tr[hidden] {{ display: table-row }}</style></noscript>
<div id="viewport"><table id="grid" data-batch="{batch}"><thead><tr>"#
    )?;
    let first = if is_verification {
        "Solution"
    } else {
        "Student"
    };
    for title in [&[first], class.problems.as_slice(), &["Total"]].concat() {
        write!(
            out,
            r#"<th scope="col"><button>{}</button></th>"#,
            Escaped(title)
        )?;
    }
    writeln!(out, "</tr></thead><tbody>")?;
    let mut entries = 0..;
    for (index, row) in class.rows.iter().enumerate() {
        let words = |result: &SubmissionResult| {
            let late = if result.late.is_some() { " late" } else { "" };
            format!(
                "{} {}{late}",
                result.verdict,
                result.language.as_deref().unwrap_or_default()
            )
        };
        let words = row
            .results()
            .map(words)
            .collect::<std::collections::BTreeSet<_>>();
        let (words, hidden) = (
            Vec::from_iter(words).join(" "),
            if index < batch { "" } else { " hidden" },
        );
        write!(
            out,
            r#"<tr data-words="{}"{hidden}><th scope="row">{}</th>"#,
            Escaped(&words),
            Escaped(row.student)
        )?;
        for result in &row.cells {
            match result {
                Some(result) => cell(result, entries.next().unwrap_or_default(), out)?,
                None => write!(out, "<td></td>")?,
            }
        }
        let total = row.total().map(points);
        writeln!(
            out,
            r#"<td data-score="{}">{}</td></tr>"#,
            total.as_deref().unwrap_or(""),
            total.as_deref().unwrap_or("?")
        )?;
    }
    writeln!(out, "</tbody></table></div></section>")
}

fn cell(result: &SubmissionResult, entry: usize, out: &mut dyn Write) -> io::Result<()> {
    let (verdict, score) = (
        result.verdict,
        result.trusted_score().map(points).unwrap_or_default(),
    );
    write!(
        out,
        r#"<td data-score="{score}"><button class="{verdict}" value="{entry}" tabindex="-1">{verdict} <span>"#
    )?;
    if let Some(before) = result
        .score_before_penalty()
        .filter(|&before| Some(before) != result.score)
    {
        write!(
            out,
            r#"<s title="before the late penalty">{}</s> "#,
            points(before)
        )?;
    }
    let note = if result.as_expected == Some(false) {
        " unexpected"
    } else {
        ""
    };
    write!(
        out,
        "{}{note}</span></button></td>",
        if verdict == Verdict::Missing {
            ""
        } else {
            &score
        }
    )
}
