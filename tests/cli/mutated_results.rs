//! Saved results, edited at random, are rendered or refused in every format: no panic, and no hang.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::course::Course;
use crate::property_test::seeded;

const SAVED: &str = include_str!("../fixtures/v1/results.json");
const TEXTS: &str = "|\n|\r\n\n|\0|\u{1b}[2J|é\u{301}山\u{200b}|../..|=1|-|sum|Bo Reed|AC|WA|JE|TLE|MISSING|SKIPPED|1e999|NaN";
const USES: [&str; 3] = [
    "--report a.json --report a.xml --report a.csv --report a.md --report a.html --feedback notes --fail-under 50",
    "--since old.json --report a.json --report a.csv --report a.md",
    "--format gradescope --problem sum --student ada-quill",
];

/// The saved fixture with the parts that it lacks, and the format of its gradebook.
fn original(kind: usize) -> (Value, &'static str) {
    let mut document: Value = serde_json::from_str(SAVED).unwrap();
    let smallest = json!({"input": "1 2\n", "expected": "3\n", "actual": "4\n", "verdict": "WA"});
    let mut open_test = document["results"][3]["tests"][1].clone();
    (open_test["name"], open_test["hidden"]) = (json!("sample/1"), json!(false));
    (
        open_test["evidence"]["hint"],
        open_test["evidence"]["transcript"],
    ) = (json!("rounding"), json!("> 1\n< 2\n"));
    let result = &mut document["results"][1];
    (result["verdict"], result["tests"][0]) = (json!("WA"), open_test);
    result["explanation"] = json!({"smallest_input": smallest, "sanitizer": "overflow"});
    match kind {
        0 => return (document, "canvas"),
        1 => {
            let pace = json!({"solution": "a.py", "test": "1", "cpu_ms": 2.5, "at_least": true});
            let finding =
                json!({"problem": "sum", "test": "1", "message": "invalid", "judge_error": false});
            document["verifications"] = json!([{"problem": "sum", "valid_inputs": 3, "findings": [finding],
                "slowest_accepted": pace, "fastest_too_slow": pace, "suggested_time_limit_ms": 1000.0}]);
            (0..6).for_each(|at| document["results"][at]["as_expected"] = json!(at % 2 == 0));
        }
        _ => {
            let fingerprint =
                json!({"problems": {"sum": "a"}, "settings": "b", "submissions": "c"});
            document["shard"] =
                json!({"index": 1, "count": 1, "results": 6, "fingerprint": fingerprint});
        }
    }
    document["gradebook"]["rows"] = json!([
        ["Identifier", "Full name", "Grade", "Maximum Grade"],
        ["Participant 7", "Ada Quill", "", "10.00"]
    ]);
    document["students"]["Ada Quill"]["feedback_folder"] =
        json!("Ada Quill_7_assignsubmission_file");
    (document, "moodle")
}

fn pointers(value: &Value, own: &str) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(at, item)| (at.to_string(), item))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key.clone(), field))
            .collect(),
        _ => Vec::new(),
    };
    inner
        .into_iter()
        .flat_map(|(key, inner)| pointers(inner, &format!("{own}/{key}")))
        .chain([own.into()])
        .collect()
}

/// A value mostly keeps its type, so that the document gets past the parser.
fn edit(value: &mut Value, choice: Index) {
    match value {
        Value::Null => {}
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) if number.is_f64() => {
            *value = json!(choice.get(&[0.0, -0.0, -1.0, 5e-324, 1e-9, 1e19, f64::MAX, f64::MIN]));
        }
        Value::Number(_) => *value = json!(choice.get(&[0, 1, 99, 1 << 32, 1 << 63, u64::MAX])),
        Value::String(text) => {
            let others = TEXTS
                .split('|')
                .map(String::from)
                .chain(["山".repeat(3000), "a\n".repeat(3000)]);
            let is_verdict =
                |text: &str| text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_uppercase());
            let fitting: Vec<_> = others
                .filter(|other| is_verdict(other) || !is_verdict(text))
                .collect();
            *text = choice.get(&fitting).clone();
        }
        Value::Array(items) => match choice.index(4) {
            0 => items.clear(),
            1 => items.reverse(),
            2 => items.truncate(1),
            _ => items.extend(items.last().cloned()),
        },
        Value::Object(fields) => {
            let key = fields
                .keys()
                .nth(choice.index(fields.len().max(1)))
                .cloned();
            fields.remove(&key.unwrap_or_default());
        }
    }
}

#[test]
fn edited_results_are_rendered_or_refused() {
    let (course, rendered) = (Course::empty(), Cell::new([0; 4]));
    course.write("old.json", SAVED);
    let edits = prop::collection::vec(any::<(Index, Index)>(), 1..40);
    let survives = |(kind, edits): (usize, Vec<(Index, Index)>)| {
        let (mut document, gradebook) = original(kind);
        let places = pointers(&document, "");
        for (place, choice) in edits {
            document
                .pointer_mut(&places[place.index(places.len())])
                .into_iter()
                .for_each(|value| edit(value, choice));
        }
        course.write("new.json", document.to_string());
        let mut counts = rendered.get();
        for (flags, count) in USES
            .into_iter()
            .chain([&*format!("--format {gradebook}")])
            .zip(&mut counts)
        {
            let mut command = course.capped(&["report", "new.json"]);
            let output = command
                .args(flags.split(' '))
                .env("GITHUB_ACTIONS", "true")
                .output()
                .unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            let is_orderly =
                matches!(output.status.code(), Some(0..=3)) && !errors.contains("panicked at");
            prop_assert!(
                is_orderly,
                "{flags}: {}\n{errors}\n{document}",
                output.status
            );
            *count += usize::from(output.status.code() != Some(2));
        }
        rendered.set(counts);
        Ok(())
    };
    TestRunner::new(seeded(40))
        .run(&(0..3_usize, edits), survives)
        .unwrap();
    assert!(
        !rendered.get().contains(&0),
        "some use was always refused: {:?}",
        rendered.get()
    );
}
