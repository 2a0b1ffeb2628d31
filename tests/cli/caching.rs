//! The cache saves work and never changes a result.

use std::fs;

use serde_json::Value;

use crate::course::*;

fn cached(document: &Value) -> Vec<bool> {
    document["results"][0]["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["cached"] == true)
        .collect()
}

fn entries(course: &Course) -> Vec<std::path::PathBuf> {
    let all = walkdir::WalkDir::new(course.outside.path().join("cache"))
        .into_iter()
        .flatten();
    all.filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

#[test]
fn whatever_can_change_a_result_runs_it_again() {
    let course = Course::new("");
    course.test("2", "1\n", "2\n").submit("ada.c", DOUBLE_C);
    let again = |flags: &[&str]| cached(&course.document(flags, 0));
    assert_eq!(
        [
            again(&[]),
            again(&[]),
            again(&["--no-cache"]),
            again(&["--no-sandbox"])
        ],
        [[false; 2], [true; 2], [false; 2], [false; 2]]
    );
    course.test("2", "2\n", "4\n");
    assert_eq!(again(&[]), [true, false]);
    let changes = [
        ("problems/double/problem.toml", "time_limit = 3".into()),
        ("problems/double/problem.toml", "memory_limit = 99".into()),
        ("problems/double/problem.toml", "compare = 'exact'".into()),
        ("grader.toml", "[languages.c]\ncompile = 'gcc -O0'".into()),
        ("problems/double/checker.c", c_main("")),
        ("problems/double/checker.c", c_main("return 1;")),
        ("submissions/ada/double.c", format!("{DOUBLE_C}\n")),
    ];
    for (path, contents) in changes {
        course.write(path, &contents);
        assert_eq!(
            [again(&[]), again(&[])],
            [[false; 2], [true; 2]],
            "{path}: {contents}"
        );
    }
}

#[test]
fn a_changed_reference_changes_the_answers() {
    let course = Course::empty();
    course
        .write("problems/double/tests/1.in", "21\n")
        .submit("ada.c", DOUBLE_C);
    for (reference, verdict) in [
        (DOUBLE_C.into(), "ada=AC"),
        (c_main("puts(\"1\");"), "ada=WA"),
    ] {
        assert_eq!(
            course
                .write("problems/double/reference.c", reference)
                .verdicts(),
            verdict
        );
    }
}

#[test]
fn time_outs_and_judge_errors_are_not_reused() {
    let course = Course::new("time_limit = 0.05");
    course.submit("ada.c", c_main("alarm(9); for (;;);"));
    assert_eq!(
        [
            cached(&course.document(&[], 0)),
            cached(&course.document(&[], 0))
        ],
        [[false]; 2]
    );
    course
        .submit("ada.c", DOUBLE_C)
        .write("problems/double/checker.c", c_main("abort();"));
    assert_eq!(
        [
            cached(&course.document(&[], 3)),
            cached(&course.document(&[], 3))
        ],
        [[false]; 2]
    );
}

#[test]
fn identical_sources_are_built_once_and_keep_their_own_names() {
    let course = Course::new("");
    course
        .write("submissions/double/ada.c", DOUBLE_C)
        .write("submissions/double/bo.c", DOUBLE_C);
    assert_eq!(course.verdicts(), "ada=AC bo=AC");
    assert_eq!(
        entries(&course)
            .iter()
            .filter(|path| path.parent().unwrap().ends_with("programs"))
            .count(),
        1
    );
    course
        .write("submissions/double/ada.c", "oops")
        .write("submissions/double/bo.c", "oops");
    for (student, result) in by_student(&course.document(&[], 0)) {
        assert_mentions(&result["message"], &[&format!("{student}.c:1")]);
    }
}

#[test]
fn graders_share_a_cache_and_mend_it() {
    let course = Course::new("");
    course
        .submit("ada.c", DOUBLE_C)
        .submit("bo.c", c_main(""))
        .submit("cy.c", "oops");
    let together = || {
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(course.verdicts(), "ada=AC bo=WA cy=CE"));
            }
        })
    };
    together();
    for path in entries(&course) {
        let swapped = fs::read(&path)
            .unwrap()
            .into_iter()
            .map(|byte| if byte == b'W' { b'X' } else { byte ^ 1 });
        fs::write(path, swapped.collect::<Vec<_>>()).unwrap();
    }
    together();
}

#[test]
fn the_cache_is_capped_shown_and_cleared_and_may_be_unwritable() {
    let course = Course::new("");
    course.submit("ada.c", DOUBLE_C);
    run(course.command(&[]).env("GRADER_CACHE_MIB", "0"), 0);
    assert_eq!(entries(&course).len(), 0);
    course
        .write("../cache/notes.txt", "not ours")
        .grader(&[], 0);
    assert_mentions(
        course.grader(&["cache"], 0).stdout,
        &["programs", "2048 MiB"],
    );
    course.grader(&["cache", "clear"], 0);
    assert_eq!(entries(&course).len(), 1);
    let ran = run(
        course
            .command(&["--format", "json"])
            .env("GRADER_CACHE_DIR", course.root.join("grader.toml/cache")),
        0,
    );
    assert_eq!(verdicts(&ran.json()), "ada=AC");
    assert_mentions(ran.stderr, &["warning", "GRADER_CACHE_DIR"]);
}

#[test]
fn the_precompiled_header_changes_no_meaning() {
    let course = Course::new("");
    let program = |before: &str, body: &str| {
        format!("{before}#include <bits/stdc++.h>\nint main() {{ {body} std::cout << 42; }}")
    };
    course
        .submit("a.cpp", program("", ""))
        .submit("b.cpp", program("", "assert(false);"))
        .submit("c.cpp", program("", "oops"));
    course
        .submit("d.cpp", program("", "\n#include <cassert>\n"))
        .submit("e.cpp", program("#define NDEBUG\n", "assert(false);"));
    assert_eq!(
        verdicts(&course.document(&["-j", "1"], 0)),
        "a=AC b=RE c=CE d=AC e=AC"
    );
    assert!(
        entries(&course)
            .iter()
            .any(|path| path.parent().unwrap().ends_with("headers"))
    );
}

#[test]
fn a_compiler_that_fails_for_a_while_leaves_no_compile_error_behind() {
    let course = Course::new("");
    let state = course.outside.path().join("state");
    let compile = format!(
        "sh -c 'test -e {}/up && gcc $0 -o $1' {{main}} {{executable}}",
        state.display()
    );
    course.write(
        "grader.toml",
        format!("[languages.c]\nreadable = [{state:?}]\ncompile = {compile:?}"),
    );
    course.write("../state/down", "").submit("ada.c", DOUBLE_C);
    assert_eq!(verdicts(&course.document(&[], 3)), "ada=JE");
    assert_eq!(course.write("../state/up", "").verdicts(), "ada=AC");
}
