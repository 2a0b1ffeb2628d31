//! Each submission as inert JSON, which the page parses only when it is opened.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::report::class::{Class, Row};
use crate::report::diff::{self, Side};
use crate::report::terminal::plain_text;
use crate::report::wording::{filled, lateness, meaning, memory, out_of, time};
use crate::report::{json, show};
use crate::results::{Evidence, Excerpt, SubmissionResult, TestResult};
use crate::text::printable;

pub fn write(class: &Class, out: &mut dyn Write) -> io::Result<()> {
    for (result, entry) in class.rows.iter().flat_map(Row::results).zip(0..) {
        write!(
            out,
            r#"<script type="application/json" id="entry-{entry}">"#
        )?;
        json::write_in_html(&submission(result), out)?;
        writeln!(out, "</script>")?;
    }
    Ok(())
}

fn submission(result: &SubmissionResult) -> Value {
    let score = out_of(result.trusted_score(), result.max_score);
    let late = result
        .late
        .as_ref()
        .map(|late| lateness(late, result.trusted_score()));
    let facts = [
        Some(meaning(result.verdict).into()),
        Some(score),
        result.language.clone(),
        late,
        result.path.clone(),
    ];
    let sources = result.sources.iter().map(|file| {
        [
            printable(&file.name),
            printable(&file.text.replace("\r\n", "\n")),
        ]
    });
    json!({
        "title": printable(&format!("{} · {}", result.student, result.problem)),
        "verdict": result.verdict,
        "facts": printable(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")),
        "message": filled(&result.message).map(printable),
        "explanation": result.explanation.as_ref().map(|found| plain_text(|screen| show::explanation(found, screen))),
        "tests": result.tests.iter().map(test).collect::<Vec<_>>(),
        "sources": sources.collect::<Vec<_>>(),
    })
}

/// A list rather than an object, since a class has hundreds of thousands of these.
fn test(test: &TestResult) -> Value {
    let name = printable(&test.name) + if test.hidden { " (hidden)" } else { "" };
    let mut fields = vec![
        name.into(),
        test.verdict.code().into(),
        time(test.cpu_ms).into(),
        memory(test.memory_kib).into(),
    ];
    if test.message.is_some() || test.evidence.is_some() {
        fields.push(filled(&test.message).map(printable).into());
        fields.extend(test.evidence.as_deref().map(evidence));
    }
    Value::Array(fields)
}

fn evidence(evidence: &Evidence) -> Value {
    let whole = |excerpt: &Excerpt| printable(&excerpt.text) + if excerpt.cut { "…" } else { "" };
    let has_diff = !evidence.expected.text.is_empty() && evidence.transcript.is_none();
    let row = |row: diff::Row| {
        let side = match row.side {
            Side::Both => "both",
            Side::Expected => "expected",
            Side::Actual => "actual",
        };
        json!([side, row.number, row.parts])
    };
    json!({
        "hint": evidence.hint.as_deref().map(printable),
        "input": whole(&evidence.input),
        "diff": has_diff.then(|| diff::rows(&evidence.expected, &evidence.actual).into_iter().map(row).collect::<Vec<_>>()),
        "output": (!has_diff).then(|| whole(&evidence.actual)),
        "transcript": evidence.transcript.as_deref().map(printable),
        "stderr": printable(&evidence.stderr),
    })
}
