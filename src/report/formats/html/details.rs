//! Embeds each submission in the page as JSON, which `scripts/results.js` parses when it is needed.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::links::ResultIndexes;
use super::state::marking_states;
use crate::report::diff::diff_lines;
use crate::report::evidence::{Body, Section, sections};
use crate::report::hints::hints;
use crate::report::json_writer::write_json_in_html;
use crate::report::mistakes::shared_mistakes;
use crate::report::submission::draw_explanation;
use crate::report::terminal::plain_text;
use crate::report::wording::{memory, non_blank, time, verdict_name};
use crate::results::{Document, Evidence, Excerpt, SubmissionResult, TestResult};
use crate::text::printable;

/// `original` is `document` before its students got their names on the roster.
pub fn write(
    document: &Document,
    original: &Document,
    indexes: &ResultIndexes,
    is_marking: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut embed = |id: &str, value: Value| {
        write!(out, r#"<script type="application/json" id="{id}">"#)?;
        write_json_in_html(&value, out)?;
        writeln!(out, "</script>")
    };
    let summary = |(result, own): (&SubmissionResult, &SubmissionResult)| {
        let identity = original.students.get(&own.student);
        let ids = identity
            .into_iter()
            .flat_map(|own| [&own.id, &own.roster_id, &own.roster_name])
            .flatten();
        let aliases = Vec::from_iter(
            ids.chain(&own.team)
                .chain([&own.student])
                .map(String::as_str),
        );
        json!({
            "student": printable(&result.student),
            "key": printable(&own.student),
            "aliases": aliases.join(" "),
            "problem": printable(&result.problem),
            "team": result.team,
            "verdict": result.verdict,
            "language": result.language,
        })
    };
    let groups = shared_mistakes(document).into_iter().map(|mistake| {
        Value::from_iter(
            mistake
                .students
                .iter()
                .map(|student| indexes.get(student, &mistake.example.problem)),
        )
    });
    let results = Value::from_iter(document.results.iter().zip(&original.results).map(summary));
    embed(
        "class",
        json!({"results": results, "groups": Value::from_iter(groups), "isMarking": is_marking}),
    )?;
    embed("states", marking_states(document).into())?;
    for (index, result) in document.results.iter().enumerate() {
        embed(&format!("entry-{index}"), submission_json(result))?;
    }
    Ok(())
}

fn submission_json(result: &SubmissionResult) -> Value {
    let mut facts = vec![verdict_name(result.verdict).to_owned()];
    facts.extend(result.language.clone());
    let explanation = result.explanation.as_ref();
    let explanation = explanation.map(|found| plain_text(|screen| draw_explanation(found, screen)));
    let mut sources = Vec::new();
    for source in &result.sources {
        let text = source.text.replace("\r\n", "\n");
        sources.push([printable(&source.name), printable(&text)]);
    }
    json!({
        "path": result.path.as_deref().map(printable),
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
    let hidden = if test.hidden { " (hidden)" } else { "" };
    let mut fields = vec![
        (printable(&test.name) + hidden).into(),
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
    let shown = |excerpt: &Excerpt| Excerpt {
        text: printable(&excerpt.text),
        ..*excerpt
    };
    let section_json = |Section { title, body }| {
        let title = printable(&title);
        match body {
            Body::Text(text) => json!({"title": title, "text": printable(&text)}),
            Body::Lines(excerpt) => json!({"title": title, "excerpt": shown(excerpt)}),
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
