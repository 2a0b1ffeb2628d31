//! Embeds each submission in the page as JSON, which `details.js` parses only when its dialog is
//! opened.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::report::class_grid::ClassGrid;
use crate::report::diff::diff_lines;
use crate::report::evidence::{Body, Section, sections};
use crate::report::hints::hints;
use crate::report::json_writer::write_json_in_html;
use crate::report::submission::draw_explanation;
use crate::report::terminal::plain_text;
use crate::report::wording::{lateness, memory, non_blank, score_of, time, verdict_name};
use crate::results::{Evidence, Excerpt, SubmissionResult, TestResult};
use crate::text::printable;

/// The results are numbered in the same order as the buttons of the grid.
pub fn write(class: &ClassGrid, out: &mut dyn Write) -> io::Result<()> {
    for (index, result) in class.results().enumerate() {
        write!(
            out,
            r#"<script type="application/json" id="entry-{index}">"#
        )?;
        write_json_in_html(&submission_json(result), out)?;
        writeln!(out, "</script>")?;
    }
    Ok(())
}

fn submission_json(result: &SubmissionResult) -> Value {
    let mut facts = vec![verdict_name(result.verdict).into(), score_of(result)];
    facts.extend(result.language.clone());
    facts.extend(lateness(result));
    facts.extend(result.path.clone());
    let explanation = result.explanation.as_ref();
    let explanation = explanation.map(|found| plain_text(|screen| draw_explanation(found, screen)));
    let mut sources = Vec::new();
    for source in &result.sources {
        let text = source.text.replace("\r\n", "\n");
        sources.push([printable(&source.name), printable(&text)]);
    }
    json!({
        "title": printable(&format!("{} · {}", result.student, result.problem)),
        "verdict": result.verdict,
        "facts": printable(&facts.join(" · ")),
        "message": non_blank(&result.message).map(printable),
        "hints": printable(&hints(result.tests.iter()).join("\n")),
        "explanation": explanation,
        "tests": Value::from_iter(result.tests.iter().map(test_json)),
        "sources": sources,
    })
}

/// `[name, verdict, time, memory, message?, evidence?]`. It is an array rather than an object,
/// since a class has hundreds of thousands of tests.
fn test_json(test: &TestResult) -> Value {
    let name = printable(&test.name) + if test.hidden { " (hidden)" } else { "" };
    let mut fields = vec![
        name.into(),
        test.verdict.code().into(),
        time(test.cpu_ms).into(),
        memory(test.memory_kib).into(),
    ];
    if test.message.is_some() || test.evidence.is_some() {
        fields.push(non_blank(&test.message).map(printable).into());
        let evidence = test.evidence.as_deref();
        fields.extend(evidence.map(|evidence| evidence_json(test, evidence)));
    }
    Value::Array(fields)
}

fn evidence_json(test: &TestResult, evidence: &Evidence) -> Value {
    let text = |excerpt: &Excerpt| printable(&excerpt.text) + if excerpt.cut { "…" } else { "" };
    let section_json = |Section { title, body }| {
        let title = printable(&title);
        match body {
            Body::Text(text) => json!({"title": title, "text": printable(&text)}),
            Body::Lines(excerpt) => json!({"title": title, "text": text(excerpt)}),
            Body::Diff { expected, actual } => {
                let lines = diff_lines(expected, actual).into_iter();
                let lines = lines.map(|line| json!([line.side, line.number, line.parts]));
                json!({"title": title, "diff": Value::from_iter(lines)})
            }
        }
    };
    json!({
        "hint": evidence.hint.as_deref().map(printable),
        "sections": Value::from_iter(sections(test, evidence).into_iter().map(section_json)),
    })
}
