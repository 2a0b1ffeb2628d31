//! `--shard` and `grader report`.

use std::fs;

use serde_json::{Value, json};

use crate::course::{Course, DOUBLE_PY, assert_mentions, run, verdicts};

const RIGHT: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";

/// Seven submissions, most with the same wrong answer; three that are missing; a stray file; a file sent twice.
pub fn class() -> Course {
    let course = Course::new("");
    course
        .write("problems/echo/tests/1.in", "1\n")
        .write("problems/echo/tests/1.out", "2\n");
    for student in ["ada", "bo", "cy", "di"] {
        course.write(
            format!("submissions/{student}/double"),
            format!("#!/bin/sh\necho 41 # {student}\n"),
        );
    }
    course
        .submit("ed.py", DOUBLE_PY)
        .write("submissions/ed/double (1).py", DOUBLE_PY);
    course
        .write("submissions/ada/echo", RIGHT)
        .write("submissions/ed/echo", RIGHT);
    course.write("submissions/bo/notes.pdf", "%PDF");
    course
}

/// Without what a second run would measure otherwise.
pub fn unmeasured(mut document: Value) -> Value {
    for result in document["results"].as_array_mut().unwrap() {
        for test in result["tests"].as_array_mut().unwrap() {
            ["cpu_ms", "wall_ms", "memory_kib", "cached"]
                .into_iter()
                .for_each(|key| test[key] = Value::Null);
        }
    }
    document
}

fn save_shard(course: &Course, shard: &str, file: &str, flags: &[&str]) -> Value {
    course.grader(&[&["run", "--shard", shard, "-o", file], flags].concat(), 0);
    serde_json::from_str(&course.read(file)).unwrap()
}

#[test]
fn shards_are_even_and_merge_to_the_whole() {
    let course = class();
    let whole = unmeasured(course.document(&["run"], 0));
    assert_mentions(
        &whole["warnings"],
        &["check the expected output", "double (1).py"],
    );
    assert_mentions(&whole["unmatched"], &["notes.pdf"]);
    for count in [1, 3, 12] {
        let files: Vec<_> = (1..=count)
            .map(|index| format!("{index}-{count}.json"))
            .collect();
        for (at, file) in files.iter().enumerate() {
            let shard = save_shard(&course, &format!("{}/{count}", at + 1), file, &[]);
            let graded = shard["results"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["verdict"] != "MISSING")
                .count();
            assert!((7 / count..=7_usize.div_ceil(count)).contains(&graded));
        }
        let args: Vec<_> = ["report"]
            .into_iter()
            .chain(files.iter().rev().map(String::as_str))
            .collect();
        assert_eq!(unmeasured(course.document(&args, 0)), whole);
    }
}

#[test]
fn shards_from_different_folders_merge_and_unlike_machines_are_noted() {
    let (here, there) = (class(), class());
    save_shard(&here, "1/2", "1.json", &[]);
    let mut second = there.command(&[
        "run",
        "--shard",
        "2/2",
        "--format",
        "json",
        "-C",
        there.root.to_str().unwrap(),
    ]);
    let mut second = run(second.current_dir(there.outside.path()), 0).json();
    here.write("2.json", second.to_string());
    let (merged, whole) = (
        here.document(&["report", "1.json", "2.json"], 0),
        here.document(&["run"], 0),
    );
    assert_eq!(
        [&merged["warnings"], &merged["unmatched"]],
        [&whole["warnings"], &whole["unmatched"]]
    );
    assert_eq!(merged["results"].as_array().unwrap().len(), 10);

    let mut first: Value = serde_json::from_str(&here.read("1.json")).unwrap();
    first["machines"][0]["toolchains"]["python"] = "3.9".into();
    second["machines"][0]["toolchains"]["python"] = "3.13".into();
    second["machines"][0]["processor"] = "Z80".into();
    here.write("1.json", first.to_string())
        .write("2.json", second.to_string());
    let warned = here.grader(&["report", "1.json", "2.json"], 0).stderr;
    assert_mentions(
        warned,
        &[
            "different processors",
            "Z80",
            "different python toolchains",
            "3.13, 3.9",
        ],
    );
}

#[test]
fn a_set_that_is_not_one_whole_run_is_refused_by_name() {
    let course = class();
    let refused = |files: &[&str], words: &[&str]| {
        let ran = course.grader(&[&["report"], files].concat(), 2);
        assert_mentions(ran.stderr, words);
        assert_eq!(ran.stdout, "");
    };
    save_shard(&course, "1/2", "1.json", &[]);
    let mut second = save_shard(&course, "2/2", "2.json", &[]);
    refused(&["1.json"], &["2/2 is missing"]);
    refused(&["1.json", "2.json", "2.json"], &["2/2 is repeated"]);
    second["results"].as_array_mut().unwrap().pop();
    course.write("cut.json", second.to_string());
    refused(&["1.json", "cut.json"], &["cut.json is incomplete"]);
    course.grader(&["run", "-o", "all.json"], 0);
    refused(&["all.json", "1.json"], &["all.json is not"]);
    refused(&["all.json", "all.json"], &["ada", "repeated"]);
    let other = |shard, flags: &[&str], words: &str| {
        save_shard(&course, shard, "other.json", flags);
        refused(&["1.json", "other.json"], &["other.json", words]);
    };
    other("2/3", &[], "2/3");
    other("2/2", &["--fail-fast"], "different settings");
    course.write("submissions/ada/echo", "#!/bin/sh\n");
    other("2/2", &[], "different submissions");
    course.write("problems/echo/tests/1.out", "3\n");
    other("2/2", &[], "different problems (echo)");
    for shard in ["0/2", "3/2", "1/0", "1", "a/b"] {
        assert_mentions(
            course.grader(&["run", "--shard", shard], 2).stderr,
            &["I/N"],
        );
    }
    assert_mentions(
        course
            .grader(&["run", "--shard", "1/2", "--format", "canvas"], 2)
            .stderr,
        &["grader report"],
    );
}

fn bare(verdict: &str, score: Value) -> String {
    let result = json!({"student": "zoë", "problem": "sum", "language": null, "verdict": verdict, "score": score,
        "max_score": 100, "message": null, "tests": []});
    json!({"schema": 1, "results": [result], "unmatched": [], "warnings": []}).to_string()
}

#[test]
fn a_document_opens_however_it_was_saved() {
    let course = Course::empty();
    let text = bare("WA", 50.into()) + "\r\n";
    let wide = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{text}");
    for bytes in [
        wide(&marked),
        wide(&text),
        marked.into_bytes(),
        text.into_bytes(),
    ] {
        course.write("r.json", bytes);
        assert_eq!(
            verdicts(&course.document(&["report", "r.json"], 0)),
            "zoë=WA"
        );
    }
    run(
        course
            .command(&["report", "-"])
            .stdin(fs::File::open(course.root.join("r.json")).unwrap()),
        0,
    );
    let deep = format!("{{\"schema\": 1, \"results\": {}", "[".repeat(100_000));
    for junk in [
        "",
        "[1, []]",
        "student,score",
        "{\"pairs\": []}",
        "{\"schema\": 1, \"resu",
        &deep,
    ] {
        course.write("r.json", junk);
        assert_mentions(
            course.grader(&["report", "r.json"], 2).stderr,
            &["r.json is not a results document"],
        );
    }
    course.write("r.json", "{\"schema\": 2, \"results\": {}}");
    assert_mentions(
        course.grader(&["report", "r.json"], 2).stderr,
        &["schema 2", "newer"],
    );
}

#[test]
fn report_checks_compares_narrows_and_enrols() {
    let course = Course::empty();
    course
        .write("old.json", bare("WA", 50.into()))
        .write("new.json", bare("AC", 100.into()));
    course
        .write("je.json", bare("JE", Value::Null))
        .write("roster.txt", "Zoë\nal\n");
    course.grader(&["report", "old.json", "--fail-under", "50"], 0);
    course.grader(&["report", "old.json", "--fail-under", "51"], 1);
    course.grader(&["report", "je.json", "--fail-under", "51"], 3);
    let change = &course.document(&["report", "new.json", "--since", "old.json"], 0)["changes"][0];
    assert_eq!([&change["old_score"], &change["new_score"]], [50.0, 100.0]);
    let enrolled = |flags: &[&str]| {
        verdicts(&course.document(
            &[&["report", "new.json", "--roster", "roster.txt"], flags].concat(),
            0,
        ))
    };
    assert_eq!(enrolled(&[]), "al=MISSING zoë=AC");
    assert_eq!(enrolled(&["-s", "AL", "-p", "Sum"]), "al=MISSING");
    course.grader(&["report", "new.json", "-p", "other"], 2);
}
