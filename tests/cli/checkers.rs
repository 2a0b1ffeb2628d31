//! Tests problems with a checker, an interactor, several passes, named files or a driver.

use crate::support::*;

#[test]
fn each_protocol_passes_the_files_its_own_way_and_may_give_part_of_the_points() {
    let checkers = [
        (
            "testlib",
            "grep -q 42 \"$3\" && grep -q 21 \"$1\" || exit 3; read n < \"$2\"; \
             case $n in 42) exit 0;; 41) echo points 25 >&2; exit 7;; esac; exit 1",
        ),
        (
            "cms",
            "grep -q 42 \"$2\" || exit 3; read n < \"$3\"; case $n in 42) echo 1;; \
             41) echo 0.25;; *) echo 0;; esac",
        ),
        (
            "kattis",
            "grep -q 42 \"$2\" || exit 3; read n; case $n in 42) exit 42;; \
             41) echo .25 > \"$3\"score_multiplier.txt; exit 42;; esac; exit 43",
        ),
    ];
    for (protocol, script) in checkers {
        let workspace = Workspace::new(&format!("protocol = '{protocol}'"));
        workspace.write("problems/double/checker", format!("#!/bin/sh\n{script}\n"));
        workspace
            .submit("a.c", DOUBLE_C)
            .submit("b.c", c_main("puts(\"41\");"))
            .submit("c.c", c_main("puts(\"0\");"));
        assert_eq!(
            scores(&workspace.json("", 0)),
            "a=AC:100 b=PARTIAL:25 c=WA:0",
            "{protocol}"
        );
    }
}

#[test]
fn a_checker_that_fails_in_any_way_is_a_judge_error() {
    let assert_judge_error = |file: &str, source: &str| {
        let workspace = Workspace::new("");
        workspace.submit("ada.c", DOUBLE_C);
        workspace.write(format!("problems/double/{file}"), source);
        let document = workspace.json("", 3);
        assert_eq!(verdicts(&document), "ada=JE", "{source}");
        assert!(document["results"][0]["score"].is_null(), "{source}");
    };
    assert_judge_error("checker.c", "oops");
    assert_judge_error("checker.c", &c_main("abort();"));
    assert_judge_error("checker.c", &c_main("return 3;"));
    require!("python3");
    assert_judge_error("checker.py", "int('x')");
    assert_judge_error("checker", "#!/usr/bin/env python3\nif (:");
}

/// Returns an interactor that prints 21 and expects 42. It first waits for `pause` microseconds of
/// CPU time, in which a quick program has long exited.
fn interactor(pause: u32) -> String {
    c_main(&format!(
        "printf(\"21\\n\"); fflush(stdout); while (clock() < {pause}); int n; \
         return !(scanf(\"%d\", &n) == 1 && n == 42);"
    ))
}

#[test]
fn an_interaction_has_the_same_verdict_whichever_side_ends_first() {
    let workspace = Workspace::new("time_limit = 0.2");
    workspace
        .submit("right.c", DOUBLE_C)
        .submit("silent.c", c_main(""))
        .submit("crash.c", c_main("abort();"));
    workspace.submit(
        "wrong-then-crash.c",
        c_main("puts(\"1\"); fflush(stdout); abort();"),
    );
    workspace.submit(
        "right-then-crash.c",
        c_main("puts(\"42\"); fflush(stdout); abort();"),
    );
    workspace
        .submit("babble.c", c_main("alarm(9); for (;;) puts(\"1\");"))
        .submit("stuck.c", c_main("alarm(9); scanf(\"%*d %*d\");"));
    for pause in [0, 60_000] {
        let found = workspace
            .write("problems/double/interactor.c", interactor(pause))
            .verdicts();
        assert_eq!(
            found,
            "babble=WA crash=RE right=AC right-then-crash=RE silent=WA stuck=TLE \
             wrong-then-crash=WA"
        );
    }
    assert_contains(
        workspace.grader("show right double 1", 0).stdout,
        &["< 21", "> 42"],
    );
}

#[test]
fn a_cms_manager_talks_through_its_fifos() {
    let workspace = Workspace::new("protocol = 'cms'");
    let manager = "#!/bin/sh\nexec 3<\"$1\" 4>\"$2\"; read n; echo $n >&4; read got <&3; \
                   [ \"$got\" = 42 ] && echo 1 || echo 0\n";
    workspace
        .write("problems/double/interactor", manager)
        .submit("right.c", DOUBLE_C)
        .submit("silent.c", c_main(""));
    assert_eq!(
        workspace.submit("crash.c", c_main("abort();")).verdicts(),
        "crash=RE right=AC silent=WA"
    );
}

#[test]
fn a_second_pass_gets_the_checkers_input_and_nothing_of_the_first() {
    let workspace = Workspace::empty();
    workspace.write(
        "problems/double/problem.yaml",
        "problem_format_version: 2025-09\ntype: multi-pass\nlimits:\n  time_limit: 2\n",
    );
    workspace
        .write("problems/double/data/secret/1.in", "21\n")
        .write("problems/double/data/secret/1.ans", "84\n");
    let script = "#!/bin/sh\nread n; case $n in 42) echo 42 > \"$3\"nextpass.in; exit 42;; \
                  84) exit 42;; esac; exit 43\n";
    workspace
        .write("problems/double/output_validator/run", script)
        .submit("right.c", DOUBLE_C)
        .submit("endless.c", c_main("puts(\"42\");"));
    workspace.submit(
        "notes.c",
        c_main(
            "puts(access(\"note\", F_OK) ? getchar() == '2' ? \"42\" : \"0\" : \"84\"); \
                creat(\"note\", 0600);",
        ),
    );
    assert_eq!(
        verdicts(&workspace.json("", 3)),
        "endless=JE notes=WA right=AC"
    );
}

#[test]
fn a_named_output_file_counts_only_if_it_is_a_plain_file() {
    let workspace = Workspace::new("input_file = 'n.in'\noutput_file = 'n.out'");
    let answer = workspace.path("problems/double/tests/1.out");
    workspace.submit(
        "files.c",
        c_main(
            "int n; fscanf(fopen(\"n.in\", \"r\"), \"%d\", &n); \
        fprintf(fopen(\"n.out\", \"w\"), \"%d\", 2 * n); puts(\"debug\");",
        ),
    );
    workspace
        .submit("streams.c", DOUBLE_C)
        .submit("fifo.c", c_main("mkfifo(\"n.out\", 0600);"));
    workspace.submit(
        "link.c",
        c_main(&format!("symlink({answer:?}, \"n.out\");")),
    );
    assert_eq!(workspace.verdicts(), "fifo=WA files=AC link=WA streams=AC");
}

#[test]
fn a_driver_of_any_name_is_the_entry_point_even_if_the_student_has_a_disabled_main() {
    let workspace = Workspace::new("");
    workspace.write(
        "problems/double/include/harness.c",
        c_main("int twice(int);\nMAIN printf(\"%d\", twice(21));"),
    );
    workspace.submit(
        "ada.c",
        "int twice(int n) { return 2 * n; }\n#ifdef LOCAL\nint main() {}\n#endif\n",
    );
    assert_eq!(workspace.verdicts(), "ada=AC");
}
