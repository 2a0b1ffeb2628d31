//! Fuzzes `grader report`. Saved results that were edited at random must be rendered or refused in
//! every format, with no panic and no hang.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::property_test::seeded;
use crate::support::*;

const SAVED: &str = include_str!("../fixtures/v1/results.json");
/// Replacements for string values, separated by `|`.
const STRINGS: &str = "|\n|\r\n\n|\0|\u{1b}[2J|é\u{301}山\u{200b}|../..|=1|-|sum|Bo Reed|\
                       AC|WA|JE|TLE|MISSING|SKIPPED|1e999|NaN";
/// The ways in which each document is rendered, besides as a gradebook.
const REPORT_FLAGS: [&str; 3] = [
    "--report a.json --report a.xml --report a.csv --report a.md --report a.html \
     --feedback notes --fail-under 50",
    "--since old.json --report a.json --report a.csv --report a.md",
    "--format gradescope --problem sum --student ada-quill",
];

/// The commands whose documents have parts that the others lack.
#[derive(Clone, Copy, Debug)]
enum Origin {
    Run,
    Verify,
    Shard,
}

/// Returns the saved fixture with the optional parts filled in, and the format of its gradebook.
fn original(origin: Origin) -> (Value, &'static str) {
    let mut document: Value = serde_json::from_str(SAVED).unwrap();
    let smallest = json!({"input": "1 2\n", "expected": "3\n", "actual": "4\n", "verdict": "WA"});
    let mut open_test = document["results"][3]["tests"][1].clone();
    open_test["name"] = json!("sample/1");
    open_test["hidden"] = json!(false);
    open_test["evidence"]["hint"] = json!("rounding");
    open_test["evidence"]["transcript"] = json!("> 1\n< 2\n");
    let result = &mut document["results"][1];
    result["verdict"] = json!("WA");
    result["tests"][0] = open_test;
    result["explanation"] = json!({"smallest_input": smallest, "sanitizer": "overflow"});
    match origin {
        Origin::Run => return (document, "canvas"),
        Origin::Verify => {
            let timing = json!({"solution": "a.py", "test": "1", "cpu_ms": 2.5, "at_least": true});
            let finding =
                json!({"problem": "sum", "test": "1", "message": "invalid", "judge_error": false});
            document["verifications"] = json!([{
                "problem": "sum", "valid_inputs": 3, "findings": [finding],
                "slowest_accepted": timing, "fastest_too_slow": timing,
                "suggested_time_limit_ms": 1000.0
            }]);
            for index in 0..6 {
                document["results"][index]["as_expected"] = json!(index % 2 == 0);
            }
        }
        Origin::Shard => {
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

/// Lists the JSON pointers of `value`, which is at `pointer`, and of everything in it.
fn pointers(value: &Value, pointer: &str) -> Vec<String> {
    let mut all = Vec::new();
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        all.extend(pointers(item, &format!("{pointer}/{index}")));
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        all.extend(pointers(field, &format!("{pointer}/{key}")));
    }
    all.push(pointer.into());
    all
}

/// Changes `value` but keeps its type, so that the document usually gets past the parser.
fn edit(value: &mut Value, choice: Index) {
    match value {
        Value::Null => {}
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) if number.is_f64() => {
            *value = json!(choice.get(&[0.0, -0.0, -1.0, 5e-324, 1e-9, 1e19, f64::MAX, f64::MIN]));
        }
        Value::Number(_) => *value = json!(choice.get(&[0, 1, 99, 1 << 32, 1 << 63, u64::MAX])),
        Value::String(text) => {
            let others = STRINGS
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
    let workspace = Workspace::empty();
    workspace.write("old.json", SAVED);
    let times_rendered = RefCell::new([0; 4]);
    let property = |(origin, edits): (Origin, Vec<(Index, Index)>)| {
        let (mut document, gradebook) = original(origin);
        let pointers = pointers(&document, "");
        for (target, choice) in edits {
            if let Some(value) = document.pointer_mut(&pointers[target.index(pointers.len())]) {
                edit(value, choice);
            }
        }
        workspace.write("new.json", document.to_string());
        let gradebook_flags = format!("--format {gradebook}");
        let all_flags = REPORT_FLAGS.into_iter().chain([&*gradebook_flags]);
        for (index, flags) in all_flags.enumerate() {
            let mut command = workspace.limited_command(&format!("report new.json {flags}"));
            let output = command.env("GITHUB_ACTIONS", "true").output().unwrap();
            let status = output.status;
            let errors = String::from_utf8_lossy(&output.stderr);
            let is_clean = matches!(status.code(), Some(0..=3)) && !errors.contains("panicked at");
            prop_assert!(is_clean, "{flags}: {status}\n{errors}\n{document}");
            times_rendered.borrow_mut()[index] += usize::from(status.code() != Some(2));
        }
        Ok(())
    };
    let origins = prop::sample::select(&[Origin::Run, Origin::Verify, Origin::Shard]);
    let edits = prop::collection::vec(any::<(Index, Index)>(), 1..40);
    let mut runner = TestRunner::new(seeded(40));
    runner.run(&(origins, edits), property).unwrap();
    let counts = times_rendered.into_inner();
    assert!(!counts.contains(&0), "some flags never worked: {counts:?}");
}
