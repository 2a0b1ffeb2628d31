//! Checkers, interactors, passes and named files.

use crate::course::*;

fn scores(course: &Course, status: i32) -> String {
    let document = course.document(&[], status);
    let results = by_student(&document).into_values();
    results
        .map(|result| {
            format!(
                "{} {}",
                result["verdict"].as_str().unwrap(),
                result["score"]
            )
        })
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn each_protocol_passes_the_files_its_own_way_and_may_give_part_of_the_points() {
    let checkers = [
        (
            "testlib",
            "grep -q 42 \"$3\" && grep -q 21 \"$1\" || exit 3; read n < \"$2\"; case $n in 42) exit 0;; 41) echo points 25 >&2; exit 7;; esac; exit 1",
        ),
        (
            "cms",
            "grep -q 42 \"$2\" || exit 3; read n < \"$3\"; case $n in 42) echo 1;; 41) echo 0.25;; *) echo 0;; esac",
        ),
        (
            "kattis",
            "grep -q 42 \"$2\" || exit 3; read n; case $n in 42) exit 42;; 41) echo .25 > \"$3\"score_multiplier.txt; exit 42;; esac; exit 43",
        ),
    ];
    for (protocol, script) in checkers {
        let course = Course::new(&format!("protocol = '{protocol}'"));
        course.write("problems/double/checker", format!("#!/bin/sh\n{script}\n"));
        course
            .submit("a.c", DOUBLE_C)
            .submit("b.c", c_main("puts(\"41\");"))
            .submit("c.c", c_main("puts(\"0\");"));
        assert_eq!(
            scores(&course, 0),
            "AC 100.0, PARTIAL 25.0, WA 0.0",
            "{protocol}"
        );
    }
}

#[test]
fn a_checker_that_fails_in_any_way_is_a_judge_error() {
    let failing = [
        ("c", "oops".into()),
        ("c", c_main("abort();")),
        ("c", c_main("return 3;")),
        ("py", "int('x')".into()),
        ("bin", "#!/usr/bin/env python3\nif (:".into()),
    ];
    for (extension, source) in failing
        .into_iter()
        .filter(|(extension, _)| *extension == "c" || has(&["python3"]))
    {
        let course = Course::new("");
        course.submit("ada.c", DOUBLE_C).write(
            format!("problems/double/checker.{extension}").replace(".bin", ""),
            &source,
        );
        assert_eq!(scores(&course, 3), "JE null", "{source}");
    }
}

/// Says its input and wants the double, after a pause in which a quick program is long gone.
fn interactor(pause: u32) -> String {
    c_main(&format!(
        "printf(\"21\\n\"); fflush(stdout); while (clock() < {pause}); int n; return !(scanf(\"%d\", &n) == 1 && n == 42);"
    ))
}

#[test]
fn a_dialogue_has_one_verdict_whichever_side_ends_first() {
    let course = Course::new("time_limit = 0.2");
    course
        .submit("right.c", DOUBLE_C)
        .submit("silent.c", c_main(""))
        .submit("crash.c", c_main("abort();"));
    course.submit(
        "wrong-then-crash.c",
        c_main("puts(\"1\"); fflush(stdout); abort();"),
    );
    course.submit(
        "right-then-crash.c",
        c_main("puts(\"42\"); fflush(stdout); abort();"),
    );
    course
        .submit("babble.c", c_main("alarm(9); for (;;) puts(\"1\");"))
        .submit("stuck.c", c_main("alarm(9); scanf(\"%*d %*d\");"));
    for pause in [0, 60_000] {
        let found = course
            .write("problems/double/interactor.c", interactor(pause))
            .verdicts();
        assert_eq!(
            found,
            "babble=WA crash=RE right=AC right-then-crash=RE silent=WA stuck=TLE wrong-then-crash=WA"
        );
    }
    assert_mentions(
        course.grader(&["show", "right", "double", "1"], 0).stdout,
        &["< 21", "> 42"],
    );
}

#[test]
fn a_cms_manager_talks_through_its_fifos() {
    let course = Course::new("protocol = 'cms'");
    let manager = "#!/bin/sh\nexec 3<\"$1\" 4>\"$2\"; read n; echo $n >&4; read got <&3; [ \"$got\" = 42 ] && echo 1 || echo 0\n";
    course
        .write("problems/double/interactor", manager)
        .submit("right.c", DOUBLE_C)
        .submit("silent.c", c_main(""));
    assert_eq!(
        course.submit("crash.c", c_main("abort();")).verdicts(),
        "crash=RE right=AC silent=WA"
    );
}

#[test]
fn a_second_pass_gets_the_checkers_input_and_nothing_of_the_first() {
    let course = Course::empty();
    course.write(
        "problems/double/problem.yaml",
        "problem_format_version: 2025-09\ntype: multi-pass\nlimits:\n  time_limit: 2\n",
    );
    course
        .write("problems/double/data/secret/1.in", "21\n")
        .write("problems/double/data/secret/1.ans", "84\n");
    let script = "#!/bin/sh\nread n; case $n in 42) echo 42 > \"$3\"nextpass.in; exit 42;; 84) exit 42;; esac; exit 43\n";
    course
        .write("problems/double/output_validator/run", script)
        .submit("right.c", DOUBLE_C)
        .submit("endless.c", c_main("puts(\"42\");"));
    course.submit(
        "notes.c",
        c_main("puts(access(\"note\", F_OK) ? getchar() == '2' ? \"42\" : \"0\" : \"84\"); creat(\"note\", 0600);"),
    );
    assert_eq!(
        verdicts(&course.document(&[], 3)),
        "endless=JE notes=WA right=AC"
    );
}

#[test]
fn a_named_output_file_counts_only_if_it_is_a_plain_file() {
    let course = Course::new("input_file = 'n.in'\noutput_file = 'n.out'");
    let answer = course.root.join("problems/double/tests/1.out");
    course.submit("files.c", c_main("int n; fscanf(fopen(\"n.in\", \"r\"), \"%d\", &n); fprintf(fopen(\"n.out\", \"w\"), \"%d\", 2 * n); puts(\"debug\");"));
    course
        .submit("streams.c", DOUBLE_C)
        .submit("fifo.c", c_main("mkfifo(\"n.out\", 0600);"));
    course.submit(
        "link.c",
        c_main(&format!("symlink({answer:?}, \"n.out\");")),
    );
    assert_eq!(course.verdicts(), "fifo=WA files=AC link=WA streams=AC");
}

#[test]
fn a_driver_of_any_name_starts_the_program_whatever_main_the_student_keeps_for_home() {
    let course = Course::new("");
    course.write(
        "problems/double/include/harness.c",
        c_main("int twice(int);\nMAIN printf(\"%d\", twice(21));"),
    );
    course.submit(
        "ada.c",
        "int twice(int n) { return 2 * n; }\n#ifdef LOCAL\nint main() {}\n#endif\n",
    );
    assert_eq!(course.verdicts(), "ada=AC");
}
