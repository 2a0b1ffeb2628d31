//! Tests of what must hold for every format.

use std::path::Path;

use super::{FORMATS, csv, html, json, markdown, moodle, table};
use crate::report::annotations::annotations;
use crate::report::changes::score_changes;
use crate::report::feedback::feedback_files;
use crate::report::fixtures::{
    assert_contains, class, class_with_special_characters, document, graded, render, with_worksheet,
};
use crate::report::format::ReportFormat;
use crate::report::options::RenderOptions;
use crate::results::Verdict::{self, Ac, Je, Tle, Wa};
use crate::results::{Difference, Document, Evidence, Excerpt, Identity};

/// Each format's name, and the document in that format.
fn in_every_format(document: &Document) -> Vec<(&'static str, String)> {
    let mut reports = Vec::new();
    for &format in FORMATS {
        let mut document = document.clone();
        if format.name == moodle::FORMAT.name {
            document = with_worksheet(document);
        }
        if !format.allows_empty_class {
            reports.push((format.name, render(format, &document)));
            continue;
        }
        // Such a format takes one student at a time.
        for result in std::mem::take(&mut document.results) {
            document.results = vec![result];
            reports.push((format.name, render(format, &document)));
        }
    }
    reports
}

fn compare(format: ReportFormat, old: &Document, new: &Document) -> String {
    let mut out = Vec::new();
    let write = format.write_changes.unwrap();
    write(
        &score_changes(old, new),
        &RenderOptions::default(),
        &mut out,
    )
    .unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn no_text_acts_on_a_terminal_or_a_runner() {
    let special = class_with_special_characters();
    let mut reports = in_every_format(&special);
    for format in [table::FORMAT, json::FORMAT, csv::FORMAT, markdown::FORMAT] {
        reports.push((format.name, compare(format, &class(), &special)));
    }
    for (format, text) in reports {
        let mut lines = text.split(['\r', '\n']);
        let has_command = lines.any(|line| line.trim_start().starts_with("::"));
        assert!(!has_command && !text.contains("##["), "{format}: {text}");
        assert!(!text.contains(['\x1b', '\0', '\u{9b}']), "{format}: {text}");
        if matches!(format, "html" | "markdown" | "junit") {
            let has_tag = text.contains("<b>c") || text.contains("c</script>");
            assert!(!has_tag, "{format}: {text}");
        }
    }
}

#[test]
fn an_edited_document_renders() {
    let text = r#"{
        "schema": 1,
        "students": {"a": {"gradebook_row": 99}},
        "problems": [{"name": "p", "tests": [{}]}],
        "gradebook": {"header_row": 7},
        "results": [
            {"student": "a", "problem": "p", "verdict": "WA", "score": 1e308, "max_score": 0},
            {"student": "", "problem": "", "verdict": "JE", "score": -5, "max_score": -1},
            {"student": "a", "problem": "p", "verdict": "AC", "max_score": 1, "tests": [
                {"name": "", "verdict": "TLE", "cpu_ms": -1, "wall_ms": 1e300, "memory_kib": 0,
                 "evidence": {}}
            ]}
        ]
    }"#;
    let mut edited: Document = serde_json::from_str(text).unwrap();
    for (format, text) in in_every_format(&edited) {
        assert!(!text.is_empty(), "{format}");
        assert!(!text.replace("isNaN", "").contains("NaN"), "{format}");
    }
    edited.results.clear();
    edited.students.insert("b".into(), Identity::default());
    for (format, text) in in_every_format(&edited) {
        assert!(!text.is_empty(), "{format}");
    }
}

#[test]
fn a_failed_write_stays_an_io_error() {
    let document = with_worksheet(document([graded("ada", "sum", &[Ac])]));
    for format in FORMATS {
        let mut too_small = &mut [0; 9][..];
        let written = (format.write)(&document, &RenderOptions::default(), &mut too_small);
        assert!(
            written.unwrap_err().is::<std::io::Error>(),
            "{}",
            format.name
        );
    }
}

/// One result with one test, with `SECRET` wherever the test's data could be quoted.
fn document_with_secrets(verdict: Verdict) -> Document {
    let secret = || "SECRET".to_string();
    let mut result = graded("ada", "sum", &[Wa]);
    result.verdict = verdict;
    result.message = Some(secret());
    let test = &mut result.tests[0];
    test.verdict = verdict;
    test.message = Some(secret().into());
    test.difference = Some(Box::new(Difference {
        line: 1,
        expected: secret(),
        actual: secret(),
    }));
    test.evidence = Some(Box::new(Evidence {
        input: Excerpt::whole("SECRET"),
        expected: Excerpt::whole("SECRET"),
        actual: Excerpt::whole("SECRET"),
        stderr: secret(),
        hint: Some(secret()),
        transcript: Some(secret()),
        ..Evidence::default()
    }));
    let mut document = document([result]);
    document.warnings.push(secret());
    document
}

fn assert_only_the_teacher_sees_secrets(document: &Document) {
    let mut texts: Vec<String> = feedback_files(document).map(|(_, text)| text).collect();
    texts.push(annotations(document, &Path::to_path_buf));
    // A new format must withhold hidden tests unless it is listed here as the teacher's own.
    let teachers_own = [table::FORMAT.name, json::FORMAT.name, html::FORMAT.name];
    // Moodle's worksheet cannot be written without a roster, and holds only totals.
    for format in FORMATS {
        if !teachers_own.contains(&format.name) && format.name != moodle::FORMAT.name {
            texts.push(render(*format, document));
        }
    }
    for text in texts {
        assert!(text.contains("sum") && !text.contains("SECRET"), "{text}");
    }
    assert!(render(html::FORMAT, document).contains("SECRET"));
}

#[test]
fn nothing_of_a_hidden_test_reaches_students() {
    for verdict in [Wa, Je] {
        let mut document = document_with_secrets(verdict);
        document.results[0].tests[0].hidden = true;
        assert_only_the_teacher_sees_secrets(&document);
    }
}

#[test]
fn a_test_is_hidden_if_only_its_problems_summary_says_so() {
    let mut document = document_with_secrets(Wa);
    let problems = r#"[{"name": "sum", "tests": [{"name": "1", "hidden": true}]}]"#;
    document.problems = serde_json::from_str(problems).unwrap();
    assert_only_the_teacher_sees_secrets(&document);
}

#[test]
fn a_comparison_lists_only_changed_scores_with_their_tests() {
    let class = |results: &[(&str, Verdict)]| {
        let results = results.iter();
        document(results.map(|&(student, verdict)| graded(student, "sum", &[Ac, verdict])))
    };
    let old = class(&[("ada", Wa), ("bo", Wa), ("cy", Je), ("di", Ac), ("ed", Je)]);
    let new = class(&[("ada", Ac), ("bo", Tle), ("cy", Wa), ("ed", Je)]);
    let report = |format| compare(format, &old, &new);

    let rows = [
        "ada,sum,50,100,WA,AC,2: WA to AC",
        "cy,sum,,50,JE,WA,2: JE to WA",
        "di,sum,100,,AC,,",
    ];
    assert_eq!(Vec::from_iter(report(csv::FORMAT).lines().skip(1)), rows);
    let line = "ada      sum      WA 50   AC 100  2: WA → AC\n";
    assert_contains(&report(table::FORMAT), &[line]);
    let row = "| di | sum | AC 100 | absent |  |";
    assert_contains(&report(markdown::FORMAT), &[row]);
    let json: serde_json::Value = serde_json::from_str(&report(json::FORMAT)).unwrap();
    assert_eq!(json["changes"][0]["tests"][0]["new_verdict"], "AC");
}
