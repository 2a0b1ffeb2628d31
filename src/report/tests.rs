//! What holds for every format alike.

use clap::ValueEnum;

use super::fixtures::{awkward_class, class, document, graded, render, with_worksheet};
use super::{Format, Options, annotations, changes, feedback, write};
use crate::results::Verdict::{Ac, Je, Wa};
use crate::results::{Document, Identity};

/// Gradescope takes one student at a time.
fn in_every_format(document: &Document) -> Vec<(Format, String)> {
    let each = |&format| match format {
        Format::Gradescope => {
            let alone = |result| Document {
                results: vec![result],
                ..document.clone()
            };
            (
                format,
                document
                    .results
                    .iter()
                    .map(|result| render(format, &alone(result.clone())))
                    .collect(),
            )
        }
        Format::Moodle => (format, render(format, &with_worksheet(document.clone()))),
        _ => (format, render(format, document)),
    };
    Format::value_variants().iter().map(each).collect()
}

#[test]
fn no_text_acts_on_a_terminal_or_a_runner() {
    let mut reports = in_every_format(&awkward_class());
    for format in [Format::Table, Format::Json, Format::Csv, Format::Markdown] {
        let mut out = Vec::new();
        changes(
            format,
            &awkward_class(),
            &class(),
            &Options::default(),
            &mut out,
        )
        .unwrap();
        reports.push((format, String::from_utf8(out).unwrap()));
    }
    for (format, text) in reports {
        assert!(
            !text.contains(['\x1b', '\0', '\u{9b}']) && !text.contains("##["),
            "{format:?}: {text}"
        );
        assert!(
            !text
                .split(['\r', '\n'])
                .any(|line| line.trim_start().starts_with("::")),
            "{format:?}: {text}"
        );
        if matches!(format, Format::Html | Format::Markdown | Format::Junit) {
            assert!(
                !text.contains("<b>c") && !text.contains("c</script>"),
                "{format:?}: {text}"
            );
        }
    }
}

#[test]
fn an_edited_document_renders() {
    let text = r#"{"schema": 1, "students": {"a": {"gradebook_row": 99}}, "problems": [{"name": "p", "tests": [{}]}],
        "gradebook": {"header_row": 7}, "results": [
        {"student": "a", "problem": "p", "verdict": "WA", "score": 1e308, "max_score": 0},
        {"student": "", "problem": "", "verdict": "JE", "score": -5, "max_score": -1},
        {"student": "a", "problem": "p", "verdict": "AC", "max_score": 1, "tests": [
            {"name": "", "verdict": "TLE", "cpu_ms": -1, "wall_ms": 1e300, "memory_kib": 0, "evidence": {}}]}]}"#;
    let mut edited: Document = serde_json::from_str(text).unwrap();
    assert!(
        in_every_format(&edited)
            .iter()
            .all(|(_, text)| !text.is_empty() && !text.replace("isNaN", "").contains("NaN"))
    );
    edited.results.clear();
    edited.students.insert("b".into(), Identity::default());
    assert!(
        in_every_format(&edited)
            .iter()
            .all(|(format, text)| *format == Format::Gradescope || !text.is_empty())
    );
}

#[test]
fn a_failed_write_stays_an_io_error() {
    let document = with_worksheet(document([graded("ada", "sum", &[Ac])]));
    for &format in Format::value_variants() {
        let error =
            write(format, &document, &Options::default(), &mut &mut [0; 9][..]).unwrap_err();
        assert!(error.is::<std::io::Error>(), "{format:?}");
    }
}

#[test]
fn nothing_of_a_hidden_test_reaches_students() {
    for (verdict, by_summary) in [(Wa, false), (Je, false), (Wa, true)] {
        let mut result = graded("ada", "sum", &[Wa]);
        let test = &mut result.tests[0];
        let evidence = test.evidence.as_mut().unwrap();
        let secret = || "SECRET".to_string();
        (
            evidence.input.text,
            evidence.expected.text,
            evidence.actual.text,
        ) = (secret(), secret(), secret());
        (evidence.stderr, evidence.hint, evidence.transcript) =
            (secret(), Some(secret()), Some(secret()));
        (test.message, test.verdict, test.hidden) = (Some(secret()), verdict, !by_summary);
        (result.message, result.verdict) = (Some(secret()), verdict);
        let mut document = document([result]);
        document.warnings.push(secret());
        if by_summary {
            document.problems =
                serde_json::from_str(r#"[{"name":"sum","tests":[{"name":"1","hidden":true}]}]"#)
                    .unwrap();
        }

        let mut texts: Vec<String> = feedback(&document).map(|(_, text)| text).collect();
        texts.extend(
            [Format::Gradescope, Format::Junit, Format::Markdown]
                .map(|format| render(format, &document)),
        );
        texts.push(annotations(&document, &std::path::Path::to_path_buf));
        assert!(
            texts
                .iter()
                .all(|text| text.contains("sum") && !text.contains("SECRET")),
            "{texts:#?}"
        );
        assert!(render(Format::Html, &document).contains("SECRET"));
    }
}
