//! Documents for the reports' tests.

use super::{Format, Options};
use crate::results::Verdict::{self, Ac, Ce, Je, Missing, Tle, Wa};
use crate::results::{
    Document, Evidence, Excerpt, Gradebook, Late, SubmissionResult, TestResult, Unmatched,
};

/// Markup and commands of every kind that a report could let through.
pub const AWKWARD: &str =
    "::error::a ##[error]b <b>c</script> ]]> &\"|`*_[d](e) \x1b[2J\0\u{9b}\u{fffe}\r\n::error::f";

/// Its tests are named from 1, and share 100 points.
pub fn graded(student: &str, problem: &str, verdicts: &[Verdict]) -> SubmissionResult {
    let excerpt = |text: &str| Excerpt {
        text: text.into(),
        ..Excerpt::default()
    };
    let test = |(&verdict, number): (&Verdict, usize)| {
        let mut test = TestResult::unmeasured(number.to_string().into(), verdict, None);
        (test.cpu_ms, test.wall_ms, test.memory_kib) = (1.5, 2.0, 2048);
        if verdict == Wa {
            let (input, expected, actual) = (excerpt("3 4\n"), excerpt("7\n"), excerpt("8\n"));
            test.message = Some("line 1: expected 7, got 8".into());
            test.output_digest = Some("eight".into());
            test.evidence = Some(
                Evidence {
                    input,
                    expected,
                    actual,
                    stderr: "debug\n".into(),
                    ..Evidence::default()
                }
                .into(),
            );
        }
        test
    };
    let mut result = SubmissionResult::untested(
        student,
        problem,
        100.0,
        Verdict::overall(verdicts.iter().copied()),
        None,
    );
    let passed = verdicts.iter().filter(|&&verdict| verdict == Ac).count();
    result.score = result
        .score
        .map(|_| 100.0 * passed as f64 / verdicts.len() as f64);
    result.language = Some("c".into());
    result.tests = verdicts.iter().zip(1..).map(test).collect();
    result
}

pub fn document(results: impl IntoIterator<Item = SubmissionResult>) -> Document {
    Document {
        results: results.into_iter().collect(),
        ..Document::default()
    }
}

/// Three students and two problems, with most kinds of result.
pub fn class() -> Document {
    let untested = |student, problem, verdict, message: Option<&str>| {
        SubmissionResult::untested(student, problem, 100.0, verdict, message.map(Into::into))
    };
    let mut late = graded("ada", "sum", &[Ac, Ac]);
    late.late = Some(Late {
        minutes: Some(90),
        penalty_percent: 20.0,
        score_before: late.score.replace(80.0),
    });
    let mut class = document([
        graded("ada", "maze", &[Ac, Tle, Ac]),
        late,
        untested(
            "bo",
            "maze",
            Ce,
            Some("maze.c: In function 'main':\nmaze.c:3:5: error: expected ';'\n"),
        ),
        graded("bo", "sum", &[Ac, Wa]),
        untested("山田", "maze", Missing, None),
        untested(
            "山田",
            "sum",
            Je,
            Some("javac was not found; install a JDK"),
        ),
    ]);
    class.unmatched.push(Unmatched {
        path: "bo/notes.py".into(),
        reason: "names no problem".into(),
    });
    class
}

/// [`AWKWARD`] wherever a user's text can go.
pub fn awkward_class() -> Document {
    let text = || AWKWARD.to_string();
    let excerpt = || Excerpt {
        text: text(),
        lines_before: u64::MAX,
        cut: true,
    };
    let mut wrong = graded(AWKWARD, AWKWARD, &[Wa]);
    let (hint, transcript) = (Some(text()), None);
    let evidence = Evidence {
        input: excerpt(),
        expected: excerpt(),
        actual: excerpt(),
        stderr: text(),
        hint,
        transcript,
    };
    wrong.tests[0] = TestResult::unmeasured(AWKWARD.into(), Wa, Some(text()));
    wrong.tests[0].evidence = Some(evidence.into());
    let untested = |student, verdict| {
        SubmissionResult::untested(student, AWKWARD, 100.0, verdict, Some(text()))
    };
    let mut class = document([
        wrong,
        untested(" ::warning::x", Ce),
        untested("=1+1", Je),
        untested("../..", Missing),
    ]);
    class.unmatched.push(Unmatched {
        path: text(),
        reason: text(),
    });
    class.warnings.push(text());
    class
}

pub fn render(format: Format, document: &Document) -> String {
    render_with(format, document, &Options::default())
}

pub fn render_with(format: Format, document: &Document, options: &Options) -> String {
    let mut out = Vec::new();
    super::write(format, document, options, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Gives it a gradebook, in which each student in `rows` has the row given.
pub fn with_gradebook(
    mut document: Document,
    delimiter: char,
    text: &str,
    rows: &[(&str, usize)],
) -> Document {
    let cells = text
        .lines()
        .map(|line| line.split(delimiter).map(Into::into).collect())
        .collect();
    document.gradebook = Some(Gradebook {
        delimiter,
        header_row: Some(0),
        rows: cells,
    });
    for &(student, row) in rows {
        document
            .students
            .entry(student.into())
            .or_default()
            .gradebook_row = Some(row);
    }
    document
}

pub fn with_worksheet(document: Document) -> Document {
    with_gradebook(
        document,
        ',',
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ada,,10.00",
        &[("ada", 1)],
    )
}
