//! Tests of what a test may expect besides an output, of command tests, and of `[tests]` tables.

use crate::support::*;

const TESTS: &str = "problems/double/tests";

#[test]
fn a_stated_status_and_standard_error_must_both_be_right() {
    require!("python3");
    let workspace = Workspace::empty();
    workspace.write_all(
        TESTS,
        "\n--- bad.args\n--no 'a b'\n--- bad.status\n2\n--- bad.stderr\nunknown --no",
    );
    let complain =
        |text: &str, status| format!("import sys\nprint({text}, file=sys.stderr)\nexit({status})");
    workspace
        .submit("right.py", complain("'unknown', sys.argv[1]", 2))
        .submit("zero.py", complain("'unknown', sys.argv[1]", 0))
        .submit("words.py", complain("'oops'", 2))
        .submit("signal.py", "import os\nos.abort()");
    assert_eq!(workspace.verdicts(), "right=AC signal=RE words=WA zero=WA");
    let shown = workspace.grader("show zero double", 0).stdout;
    assert_contains(
        &shown,
        &["--no 'a b'", "0, but 2 was expected", "unknown --no"],
    );
    assert!(!shown.contains("Input"), "{shown}");
}

#[test]
fn all_of_a_long_standard_error_is_compared() {
    let workspace = Workspace::new("");
    let lines: String = (1..=20_000).map(|line| format!("{line}\n")).collect();
    workspace.write(format!("{TESTS}/1.stderr"), lines);
    workspace.write(
        "submissions/ada/double",
        "#!/bin/sh\necho 42; seq 20000 >&2",
    );
    workspace.write(
        "submissions/bo/double",
        "#!/bin/sh\necho 42; seq 20000 | sed s/^9999$/x/ >&2",
    );
    assert_eq!(workspace.verdicts(), "ada=AC bo=WA");
}

#[test]
fn an_expected_file_must_be_written_by_the_run_itself() {
    let workspace = Workspace::new("");
    workspace.write(format!("{TESTS}/1.expected-files/out/total.txt"), "42\r\n");
    workspace.write(format!("{TESTS}/1.expected-files/out/raw"), b"\0 \x01");
    let script = |body: &str| {
        format!("#!/bin/sh\necho 42; mkdir -p out; printf '\\0 \\1' > out/raw\n{body}")
    };
    for (student, body) in [
        ("right", "echo 42 > out/total.txt"),
        (
            "bytes",
            "echo 42 > out/total.txt; printf '\\0  \\1' > out/raw",
        ),
        ("link", "echo 42 > t; ln -s ../t out/total.txt"),
        (
            "folder-link",
            "echo 42 > out/total.txt; mv out real; ln -s real out",
        ),
        ("packed", "# out/total.txt"),
    ] {
        workspace.write(format!("submissions/{student}/double"), script(body));
    }
    workspace.write("submissions/packed/out/total.txt", "42\n");
    assert_eq!(
        workspace.verdicts(),
        "bytes=WA folder-link=WA link=WA packed=WA right=AC"
    );
}

#[test]
fn regen_rewrites_only_the_expectations_that_exist() {
    let workspace = Workspace::new("");
    workspace.write_all(TESTS, "\n--- 1.status\n--- 1.expected-files/a.txt\nold");
    let reference = "#!/bin/sh\necho 42; echo why >&2; echo new > a.txt; echo b > b.txt; exit 3";
    workspace.write("problems/double/reference", reference);
    workspace.grader("regen --check", 1);
    workspace.grader("regen", 0);
    assert_eq!(workspace.read(&format!("{TESTS}/1.status")), "3\n");
    assert_eq!(
        workspace.read(&format!("{TESTS}/1.expected-files/a.txt")),
        "new\n"
    );
    for absent in ["1.stderr", "1.expected-files/b.txt"] {
        assert!(!workspace.path(format!("{TESTS}/{absent}")).exists());
    }
    workspace.grader("verify", 0);
}

#[test]
fn a_command_starts_a_program_in_any_language_and_sees_its_sources() {
    require!("python3", "gcc");
    let workspace = Workspace::empty();
    let tests = "\n--- a.cmd\necho 21 | program | program; ls double.* | wc -l; touch left\n--- a.out\n84 1\
                 \n--- b.cmd\ntest ! -e left && echo \"$1\" && cat\n--- b.args\n'x y'\n--- b.in\nz\n--- b.out\nx y z";
    workspace.write_all(TESTS, tests);
    workspace
        .submit("c.c", DOUBLE_C)
        .submit("py.py", DOUBLE_PY)
        .submit("wrong.py", "print(1)");
    assert_eq!(workspace.verdicts(), "c=AC py=AC wrong=WA");
    assert_contains(
        workspace.grader("show wrong double", 0).stdout,
        &["echo 21 | program"],
    );
}

#[test]
fn a_program_that_the_teachers_command_lacks_is_a_judge_error() {
    let workspace = Workspace::new("");
    workspace.write(format!("{TESTS}/1.cmd"), "program | no-such-filter 2>&1");
    workspace.write("submissions/ada/double", DOUBLE_SH);
    let document = workspace.json("run", 3);
    assert_eq!(verdicts(&document), "ada=JE");
    assert_contains(
        string(&document["results"][0]["message"]),
        &["no-such-filter", "install"],
    );
}

#[test]
fn tables_set_points_limits_and_hints_and_the_later_one_wins() {
    let settings = "[tests.'*']\npoints = 2\n[tests.'slow*']\npoints = 5\ntime_limit = 0.1\nhidden = true\nhint = 'Be quick.'";
    let workspace = Workspace::new(settings);
    workspace.add_test("slow", "987\n", "1974\n");
    workspace.write(
        "submissions/ada/double",
        "#!/bin/sh\nread n; sleep 1.6; echo $((2 * n))",
    );
    assert_eq!(
        scores(&workspace.json("run --feedback notes", 0)),
        "ada=TLE:2"
    );
    let feedback = workspace.read("notes/ada.txt");
    assert!(
        feedback.contains("Be quick.") && !feedback.contains("987"),
        "{feedback}"
    );
    workspace.write("problems/double/problem.toml", "[tests.slwo]\npoints = 1");
    assert_contains(
        workspace.grader("run", 2).stderr,
        &["problem.toml:1", "did you mean `slow`"],
    );
}

#[test]
fn included_data_is_in_the_working_folder_unless_the_test_has_its_own() {
    let workspace = Workspace::new("");
    workspace
        .add_test("2", "", "test")
        .write(format!("{TESTS}/2.files/n.txt"), "test");
    workspace.write("problems/double/include/n.txt", "42");
    workspace.write_all("submissions", "\n--- ada/double\n#!/bin/sh\ncat n.txt\n--- bo/double\n#!/bin/sh\ncat n.txt\n--- bo/n.txt\nown");
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC");
}
