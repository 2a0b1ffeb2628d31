//! A row for each student, and what all comma-separated reports share.

use std::io::{self, Write};

use super::class::Class;
use super::terminal::defuse;
use super::wording::points;
use crate::results::{Document, SubmissionResult};
use crate::text::one_line;

pub fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let rows = if document.is_verification() {
        solutions(&document.results)
    } else {
        students(document)
    };
    write_rows(&rows, b',', out)
}

fn students(document: &Document) -> Vec<Vec<String>> {
    let class = Class::of(document);
    let has_ids = document
        .students
        .values()
        .any(|identity| identity.id.is_some());
    let has_late = document.results.iter().any(|result| result.late.is_some());
    let for_each_problem = |suffix: &'static str| {
        class
            .problems
            .iter()
            .map(move |problem| text_cell(&format!("{problem}{suffix}")))
    };

    let mut header = vec!["student".to_string()];
    header.extend(has_ids.then(|| "id".into()));
    header.extend(
        for_each_problem("")
            .chain(["total".into()])
            .chain(for_each_problem(" verdict")),
    );
    header.extend(for_each_problem(" before penalty").filter(|_| has_late));
    let mut rows = vec![header];
    for row in &class.rows {
        let each = |cell: fn(&SubmissionResult) -> String| {
            row.cells
                .iter()
                .map(move |result| result.map(cell).unwrap_or_default())
        };
        let id = document
            .students
            .get(row.student)
            .and_then(|identity| identity.id.as_deref());
        let mut cells = vec![text_cell(row.student)];
        cells.extend(has_ids.then(|| text_cell(id.unwrap_or_default())));
        cells.extend(
            each(|result| score_cell(result.trusted_score())).chain([score_cell(row.total())]),
        );
        cells.extend(each(|result| result.verdict.to_string()));
        cells.extend(each(|result| score_cell(result.score_before_penalty())).filter(|_| has_late));
        rows.push(cells);
    }
    rows
}

fn solutions(results: &[SubmissionResult]) -> Vec<Vec<String>> {
    let row = |result: &SubmissionResult| {
        let as_expected = result
            .as_expected
            .map(|holds| holds.to_string())
            .unwrap_or_default();
        let score = score_cell(result.trusted_score());
        vec![
            text_cell(&result.student),
            text_cell(&result.problem),
            result.verdict.to_string(),
            score,
            as_expected,
        ]
    };
    let header = ["solution", "problem", "verdict", "score", "as_expected"]
        .map(String::from)
        .to_vec();
    [header]
        .into_iter()
        .chain(results.iter().map(row))
        .collect()
}

pub fn score_cell(score: Option<f64>) -> String {
    score.map(points).unwrap_or_default()
}

/// A user's text, which no spreadsheet, terminal or CI runner will act on.
pub fn text_cell(text: &str) -> String {
    let text = defuse(&one_line(text));
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

/// Excel reads UTF-8 only after a byte order mark, so there is one if any cell needs it.
pub fn write_rows(rows: &[Vec<String>], delimiter: u8, out: &mut dyn Write) -> io::Result<()> {
    let mark = if rows.iter().flatten().all(|cell| cell.is_ascii()) {
        ""
    } else {
        "\u{feff}"
    };
    // The crate wraps a failed write in an error of its own, which would hide a closed pipe.
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .from_writer(Vec::from(mark));
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    writer.flush()?;
    out.write_all(writer.get_ref())
}

#[cfg(test)]
mod tests {
    use super::text_cell;
    use crate::report::{Format, fixtures};

    #[test]
    fn a_judge_error_leaves_its_score_and_the_total_blank() {
        let expected = "\u{feff}student,maze,sum,total,maze verdict,sum verdict,maze before penalty,sum before penalty\n\
                        ada,66.67,80,146.67,TLE,AC,66.67,100\nbo,0,50,50,CE,WA,0,50\n山田,0,,,MISSING,JE,0,\n";
        assert_eq!(fixtures::render(Format::Csv, &fixtures::class()), expected);
    }

    #[test]
    fn names_never_become_formulas() {
        assert_eq!(
            ["=1", " +1", "-x", "@x", "\t=1", "a-b"].map(text_cell),
            ["'=1", "' +1", "'-x", "'@x", "\\t=1", "a-b"]
        );
    }
}
