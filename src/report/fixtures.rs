//! Documents and helpers for the tests of the reports.

use super::format::ReportFormat;
use super::options::RenderOptions;
use crate::results::Verdict::{self, Ac, Ce, Je, Missing, Tle, Wa};
use crate::results::{
    Difference, Document, Evidence, Excerpt, Gradebook, LatePenalty, SubmissionResult, TestResult,
    UnmatchedFile,
};

/// Markup, control characters and CI commands of every kind that a report could let through.
const SPECIAL_CHARACTERS: &str =
    "::error::a ##[error]b <b>c</script> ]]> &\"|`*_[d](e) \x1b[2J\0\u{9b}\u{fffe}\r\n::error::f";

/// A result whose tests have these verdicts. They are numbered from 1, and share 100 points.
pub fn graded(student: &str, problem: &str, verdicts: &[Verdict]) -> SubmissionResult {
    let verdict = Verdict::overall(verdicts.iter().copied());
    let mut result = SubmissionResult::untested(student, problem, 100.0, verdict, None);
    if verdict != Je {
        let passed = verdicts.iter().filter(|&&verdict| verdict == Ac).count();
        result.score = Some(100.0 * passed as f64 / verdicts.len() as f64);
    }
    result.language = Some("c".into());
    for (number, &verdict) in (1..).zip(verdicts) {
        result.tests.push(test_result(number, verdict));
    }
    result
}

fn test_result(number: usize, verdict: Verdict) -> TestResult {
    let mut test = TestResult {
        cpu_ms: 1.5,
        wall_ms: 2.0,
        memory_kib: 2048,
        ..TestResult::unmeasured(number.to_string().into(), verdict, None)
    };
    if verdict == Wa {
        let difference = Difference {
            line: 1,
            expected: "7".into(),
            actual: "8".into(),
        };
        test.message = Some(difference.to_string().into());
        test.difference = Some(difference.into());
        test.output_digest = Some("eight".into());
        test.evidence = Some(Box::new(Evidence {
            input: Excerpt::whole("3 4\n"),
            expected: Excerpt::whole("7\n"),
            actual: Excerpt::whole("8\n"),
            stderr: "debug\n".into(),
            ..Evidence::default()
        }));
    }
    test
}

fn untested(student: &str, problem: &str, verdict: Verdict, message: &str) -> SubmissionResult {
    SubmissionResult::untested(student, problem, 100.0, verdict, Some(message.into()))
}

pub fn document(results: impl IntoIterator<Item = SubmissionResult>) -> Document {
    Document {
        results: results.into_iter().collect(),
        ..Document::default()
    }
}

/// Three students and two problems, with most kinds of result.
pub fn class() -> Document {
    let mut late = graded("ada", "sum", &[Ac, Ac]);
    late.score = Some(80.0);
    late.late = Some(LatePenalty {
        minutes: Some(90),
        penalty_percent: 20.0,
        score_before: Some(100.0),
    });
    let compile_error = "maze.c: In function 'main':\nmaze.c:3:5: error: expected ';'\n";
    let mut class = document([
        graded("ada", "maze", &[Ac, Tle, Ac]),
        late,
        untested("bo", "maze", Ce, compile_error),
        graded("bo", "sum", &[Ac, Wa]),
        SubmissionResult::untested("山田", "maze", 100.0, Missing, None),
        untested("山田", "sum", Je, "javac was not found; install a JDK"),
    ]);
    class.unmatched.push(UnmatchedFile {
        path: "bo/notes.py".into(),
        reason: "names no problem".into(),
    });
    class
}

/// A class with [`SPECIAL_CHARACTERS`] wherever a user's text can go.
pub fn class_with_special_characters() -> Document {
    let text = SPECIAL_CHARACTERS;
    let excerpt = Excerpt {
        text: text.into(),
        lines_before: u64::MAX,
        cut: true,
    };
    let mut wrong = graded(text, text, &[Wa]);
    wrong.tests[0] = TestResult::unmeasured(text.into(), Wa, Some(text.into()));
    wrong.tests[0].evidence = Some(Box::new(Evidence {
        input: excerpt.clone(),
        expected: excerpt.clone(),
        actual: excerpt,
        stderr: text.into(),
        hint: Some(text.into()),
        transcript: None,
        ..Evidence::default()
    }));
    let mut class = document([
        wrong,
        untested(" ::warning::x", text, Ce, text),
        untested("=1+1", text, Je, text),
        untested("../..", text, Missing, text),
    ]);
    class.unmatched.push(UnmatchedFile {
        path: text.into(),
        reason: text.into(),
    });
    class.warnings.push(text.into());
    class
}

/// Adds a gradebook made from `text`, in which each student in `rows` has the given row.
pub fn with_gradebook(
    mut document: Document,
    delimiter: char,
    text: &str,
    rows: &[(&str, usize)],
) -> Document {
    let cells = |line: &str| line.split(delimiter).map(Into::into).collect();
    document.gradebook = Some(Gradebook {
        has_byte_order_mark: false,
        delimiter,
        header_row: Some(0),
        rows: text.lines().map(cells).collect(),
    });
    for &(student, row) in rows {
        let identity = document.students.entry(student.into()).or_default();
        identity.gradebook_row = Some(row);
    }
    document
}

/// Adds a Moodle grading worksheet with a row for `ada`.
pub fn with_worksheet(document: Document) -> Document {
    let text = "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ada,,10.00";
    with_gradebook(document, ',', text, &[("ada", 1)])
}

pub fn render(format: ReportFormat, document: &Document) -> String {
    render_with(format, document, &RenderOptions::default())
}

pub fn render_with(format: ReportFormat, document: &Document, options: &RenderOptions) -> String {
    let mut out = Vec::new();
    (format.write)(document, options, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
