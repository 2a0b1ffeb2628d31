//! Reads a JSON results document into short forms that are easy to assert on.

use std::collections::BTreeMap;

use serde_json::Value;

#[track_caller]
pub fn array(value: &Value) -> &[Value] {
    value.as_array().expect("a JSON array")
}

#[track_caller]
pub fn string(value: &Value) -> &str {
    value.as_str().expect("a JSON string")
}

/// Returns each student's result. The document must have only one problem.
pub fn by_student(document: &Value) -> BTreeMap<&str, &Value> {
    let results = array(&document["results"]).iter();
    let with_student = results.map(|result| (string(&result["student"]), result));
    with_student.collect()
}

/// Returns the verdicts sorted by student, as in `ada=AC bo=WA`.
pub fn verdicts(document: &Value) -> String {
    let mut words = Vec::new();
    for (student, result) in by_student(document) {
        words.push(format!("{student}={}", string(&result["verdict"])));
    }
    words.join(" ")
}

/// Returns the verdicts and scores, as in `ada=AC:100 bo=JE:-`. A problem's own solution is named
/// by its file name alone.
pub fn scores(document: &Value) -> String {
    let mut words = Vec::new();
    for (student, result) in by_student(document) {
        let name = student.rsplit('/').next().unwrap();
        let score = result["score"].as_f64();
        let score = score.map_or("-".into(), |score| score.to_string());
        words.push(format!("{name}={}:{score}", string(&result["verdict"])));
    }
    words.join(" ")
}
