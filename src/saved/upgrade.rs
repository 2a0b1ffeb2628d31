//! Fills in the fields that results saved by the first release lack.
//!
//! That release recorded some facts only as sentences. This is the one place that turns them back
//! into data. The sentences are copied here so that today's messages are free to change.

use std::collections::BTreeMap;
use std::path::Path;

use crate::results::{Difference, Document, MissingReason, StudentWarning, Verdict};

const NOTHING_SUBMITTED: &str = "on the roster, but handed in nothing";
const UNCERTAIN_MATCH: &str =
    "on the roster; work under a like name could not be matched for certain";
const CONSENSUS: &str = "most of the class agrees on an answer that is rejected";

/// Fills in `consensus_warnings`, `missing` and `difference` wherever they are absent.
pub fn upgrade(document: &mut Document) {
    if document.consensus_warnings.is_empty() {
        let warnings = document.warnings.iter();
        let consensus = warnings.filter(|warning| warning.contains(CONSENSUS));
        document.consensus_warnings = consensus.cloned().collect();
    }
    for result in &mut document.results {
        if result.missing.is_empty() {
            let reason = result.message.as_deref().and_then(parse_missing_reason);
            result.missing.extend(reason);
        }
        for test in &mut result.tests {
            if test.verdict == Verdict::Wa && test.difference.is_none() {
                let difference = test.message.as_deref().and_then(parse_difference);
                test.difference = difference.map(Box::new);
            }
        }
    }
}

/// Fills in `uploads` and `student_warnings` if the document has no uploads, from the students'
/// names in its paths and warnings. Whatever names several students is no one's own.
pub fn infer_owners(document: &mut Document) {
    if document.results.iter().any(|own| !own.uploads.is_empty()) {
        return;
    }
    let mut uploads_by_student: BTreeMap<String, Option<String>> = BTreeMap::new();
    for result in &mut document.results {
        let is_named = |path: &&Path| {
            path.file_stem()
                .is_some_and(|stem| *stem == *result.student)
        };
        let unmatched = document.unmatched.iter().map(|file| &file.path);
        let paths = result.path.iter().chain(unmatched);
        let named = paths.filter_map(|path| Path::new(path).ancestors().filter(is_named).last());
        let mut uploads = Vec::from_iter(named.map(|path| path.display().to_string()));
        uploads.extend(result.path.clone());
        uploads.dedup();
        let first = uploads_by_student
            .entry(result.student.clone())
            .or_default();
        *first = first.take().or(uploads.first().cloned());
        result.uploads = uploads;
    }
    for message in &document.warnings {
        let is_whole_word = |(start, name): (usize, &str)| {
            !message[..start].ends_with(char::is_alphanumeric)
                && !message[start + name.len()..].starts_with(char::is_alphanumeric)
        };
        let students = uploads_by_student.iter();
        let mut named =
            students.filter(|(name, _)| message.match_indices(*name).any(is_whole_word));
        if let Some((_, upload)) = named.next() {
            document.student_warnings.push(StudentWarning {
                message: message.clone(),
                upload: upload.clone().filter(|_| named.next().is_none()),
            });
        }
    }
}

/// Reasons that name a file stay sentences: a path cannot be told from the words around it, and
/// no report depends on them.
fn parse_missing_reason(message: &str) -> Option<MissingReason> {
    match message {
        NOTHING_SUBMITTED => Some(MissingReason::NothingSubmitted),
        UNCERTAIN_MATCH => Some(MissingReason::UncertainMatch),
        _ => None,
    }
}

/// Parses a message such as `line 3: expected 7, got 8`.
fn parse_difference(message: &str) -> Option<Difference> {
    let (line, rest) = message.strip_prefix("line ")?.split_once(": expected ")?;
    let (expected, actual) = rest.split_once(", got ")?;
    Some(Difference {
        line: line.parse().ok()?,
        expected: expected.into(),
        actual: actual.into(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn upgraded(document: Value) -> Document {
        let mut document = serde_json::from_value(document).unwrap();
        upgrade(&mut document);
        document
    }

    fn result(verdict: &str, message: &str) -> Value {
        let test = json!({
            "name": "1", "verdict": verdict, "message": message,
            "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0,
        });
        json!({
            "student": "ada", "problem": "sum", "verdict": verdict, "message": message,
            "max_score": 1, "tests": [test],
        })
    }

    #[test]
    fn the_rosters_reasons_for_missing_work_are_recovered() {
        let messages = [
            "on the roster, but handed in nothing",
            "on the roster; work under a like name could not be matched for certain",
            "ada holds no files",
        ];
        let results = messages.map(|message| result("MISSING", message));
        let results = upgraded(json!({"schema": 1, "results": results})).results;
        assert_eq!(results[0].missing, [MissingReason::NothingSubmitted]);
        assert_eq!(results[1].missing, [MissingReason::UncertainMatch]);
        assert_eq!(results[2].missing, []);
    }

    #[test]
    fn only_a_wrong_answer_in_the_comparisons_words_gets_a_difference() {
        let difference = |verdict, message| {
            let mut document =
                upgraded(json!({"schema": 1, "results": [result(verdict, message)]}));
            document.results[0].tests[0].difference.take()
        };
        let message = r#"line 12: expected "a: b", got the end of the output"#;
        let recovered = Difference {
            line: 12,
            expected: r#""a: b""#.into(),
            actual: "the end of the output".into(),
        };
        assert_eq!(difference("WA", message), Some(recovered.into()));
        assert_eq!(difference("RE", message), None);
        assert_eq!(difference("WA", "line 3: not a path"), None);
        assert_eq!(difference("WA", "line x: expected 1, got 2"), None);
    }

    #[test]
    fn consensus_warnings_are_told_from_the_others() {
        let consensus = "sum: most of the class agrees on an answer that is rejected, so check the \
                         expected output of test 1 (3 of 4 agree)";
        let document = upgraded(json!({"schema": 1, "results": [], "warnings": ["a", consensus]}));
        assert_eq!(document.warnings, ["a", consensus]);
        assert_eq!(document.consensus_warnings, [consensus]);
    }

    #[test]
    fn fields_that_are_present_are_kept_whatever_the_sentences_say() {
        let mut missing = result("MISSING", NOTHING_SUBMITTED);
        missing["missing"] = json!([{"kind": "no_files", "path": "ada"}]);
        let mut wrong = result("WA", "line 1: expected 7, got 8");
        wrong["tests"][0]["difference"] = json!({"line": 2, "expected": "a", "actual": "b"});
        let document = json!({
            "schema": 1, "results": [missing, wrong],
            "warnings": [CONSENSUS, "reworded"], "consensus_warnings": ["reworded"],
        });
        let unchanged: Document = serde_json::from_value(document.clone()).unwrap();
        assert_eq!(upgraded(document), unchanged);
    }
}
