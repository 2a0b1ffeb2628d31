//! Tests that `grader verify` finds what is wrong with a problem, and raises no false alarm.

use serde_json::Value;

use crate::support::*;

const DOUBLE: &str = "read n; echo $((2 * n))";

/// Creates the problem `double` with a correct reference and these shell scripts.
fn problem(settings: &str, scripts: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new(settings);
    for (name, body) in [("reference", DOUBLE)].iter().chain(scripts) {
        workspace.write(
            format!("problems/double/{name}"),
            format!("#!/bin/sh\n{body}\n"),
        );
    }
    workspace
}

/// Runs `grader verify`, and returns each finding as `TEST: MESSAGE`.
#[track_caller]
fn findings(workspace: &Workspace, status: i32) -> Vec<String> {
    let describe = |finding: &Value| {
        let test = finding["test"].as_str().unwrap_or("-");
        format!("{test}: {}", string(&finding["message"]))
    };
    let document = workspace.json("verify", status);
    let findings = array(&document["verifications"][0]["findings"]);
    findings.iter().map(describe).collect()
}

#[test]
fn the_reference_must_reproduce_the_stored_answers() {
    let workspace = problem("", &[]);
    assert_eq!(verdicts(&workspace.json("verify", 0)), "reference=AC");
    workspace.add_test("2", "2\n", "5\n");
    assert_contains(
        workspace.grader("verify", 1).stdout,
        &["stored answers", "test 2", "expected 5, got 4"],
    );
}

#[test]
fn every_invalid_input_is_named_in_every_report() {
    let workspace = problem(
        "",
        &[(
            "validator",
            "read n; [ $n -lt 100 ] || { echo too large >&2; exit 1; }",
        )],
    );
    workspace
        .add_test("big", "100\n", "200\n")
        .add_test("windows", "\u{feff}7\r\n", "14\r\n")
        .add_test("worse", "101", "202");
    assert_eq!(
        findings(&workspace, 1),
        [
            "big: the input is invalid: too large",
            "worse: the input is invalid: too large"
        ]
    );
    assert_contains(
        workspace.grader("verify", 1).stdout,
        &["2 of 4 valid", "big, worse", "2 checks failed"],
    );
    for format in ["junit", "markdown", "html"] {
        assert_contains(
            workspace
                .grader(&format!("verify --format {format}"), 1)
                .stdout,
            &["worse", "too large"],
        );
    }
    assert_contains(
        workspace.grader("verify --format csv", 1).stderr,
        &["worse", "too large"],
    );
    let in_ci = run(workspace.command("verify").env("GITHUB_ACTIONS", "true"), 1);
    assert_contains(
        in_ci.stdout + &in_ci.stderr,
        &["::error::double, test worse"],
    );
}

#[test]
fn a_validator_is_called_by_the_problems_protocol() {
    let cases = [
        ("kattis", "exit 42", 0),
        ("kattis", "exit 0", 1),
        ("cms", "grep -q 21 \"$1\"", 0),
        ("cms", "kill -ABRT $$", 1),
        ("testlib", "kill -SEGV $$", 3),
    ];
    for (protocol, body, status) in cases {
        let workspace = problem(
            &format!("protocol = \"{protocol}\""),
            &[("validator", body)],
        );
        assert_eq!(
            findings(&workspace, status).len(),
            usize::from(status != 0),
            "{protocol}: {body}"
        );
    }
}

#[test]
fn a_checker_must_accept_the_answers_and_reject_empty_output_unless_that_is_the_answer() {
    assert_eq!(
        findings(&problem("", &[("checker", "exit 0")]), 1),
        ["1: the checker accepts empty output"]
    );
    let crashing = problem("", &[("checker", "test -s \"$2\" || exit 9")]);
    assert_contains(&findings(&crashing, 3)[0], &["empty output", "status 9"]);

    let any_even = "read n < \"$1\"; read out < \"$2\"; [ $n = 0 ] || [ $((${out:-1} % 2)) = 0 ]";
    let workspace = problem("", &[("checker", any_even)]);
    workspace
        .add_test("other", "1\n", "8\n")
        .add_test("nothing", "0\n", "\n");
    assert_eq!(findings(&workspace, 0), [""; 0]);
    workspace.add_test("odd", "2\n", "3\n");
    assert_eq!(
        findings(&workspace, 1),
        ["odd: the checker rejects the stored answer"]
    );
}

#[test]
fn an_interactor_must_not_accept_a_silent_program() {
    let asking = "read n < \"$1\"; echo $n; read reply; [ \"$reply\" = $((2 * n)) ]";
    let workspace = problem("", &[("interactor", asking)]);
    workspace.write("problems/double/tests/unanswered.in", "3\n");
    assert_eq!(workspace.grader("verify", 0).stderr, "");
    assert_eq!(workspace.grader("regen --check", 0).stderr, "");
    assert_contains(
        &findings(&problem("", &[("interactor", "echo 1")]), 1)[0],
        &["interactor accepts empty"],
    );
}

#[test]
fn duplicates_strays_and_stale_inputs_are_only_warnings() {
    let workspace = problem(
        "[[generate]]\nname = \"1\"\nargs = []\n",
        &[("generator", "echo 3")],
    );
    workspace
        .add_test("again", "21\r\n", "42\n")
        .add_test("with-args", "21\n", "42\n");
    workspace
        .write("problems/double/tests/with-args.args", "-v")
        .write("problems/double/tests/notes.md", "");
    workspace.write("problems/double/validater.py", "");
    let warnings = workspace.json("verify", 0)["warnings"].to_string();
    assert_contains(
        &warnings,
        &[
            "again repeats 1",
            "tests/notes.md",
            "validater.py",
            "grader regen",
        ],
    );
    assert!(!warnings.contains("with-args"), "{warnings}");
}

#[test]
fn a_test_that_cannot_be_made_the_same_twice_or_at_all_is_found() {
    let generate = "[[generate]]\nname = \"made\"\nargs = []\n";
    assert_contains(
        &findings(&problem(generate, &[("generator", "date +%s")]), 1)[0],
        &["made", "different output"],
    );
    let workspace = Workspace::new("");
    workspace.write("problems/double/tests/2.in", "2\n");
    assert_contains(
        &findings(&workspace, 3)[0],
        &["2.in has no expected output"],
    );
}

#[test]
fn it_shows_what_catches_each_solution_and_the_room_in_the_time_limit() {
    let busy = "i=0; while [ $i -lt 99999999 ]; do i=$((i + 1)); done";
    let workspace = problem(
        "time_limit = 0.1",
        &[
            ("solutions/wrong_answer/constant", "echo 42"),
            (
                "solutions/time_limit_exceeded/slow",
                &format!("{DOUBLE}; [ $n = 21 ] || exit 0; {busy}"),
            ),
        ],
    );
    workspace
        .add_test("2", "2\n", "4\n")
        .add_test("3", "3\n", "6\n");
    let table = workspace.grader("verify", 0).stdout;
    assert_contains(
        table,
        &[
            "TLE #1",
            "WA #2",
            "\nTLE  ·   1\n·    WA  2, 3\n",
            "Margin",
            "is suggested",
        ],
    );
    let found = &workspace.json("verify", 0)["verifications"][0];
    assert_eq!(found["slowest_accepted"]["solution"], "reference");
    let too_slow = &found["fastest_too_slow"];
    assert_eq!(too_slow["test"], "1");
    assert_eq!(too_slow["at_least"], true);
}

#[test]
fn another_tools_package_is_checked_only_against_its_own_rules() {
    require!("python3");
    let workspace = Workspace::empty();
    let files = [
        ("problem.yaml", "validation: custom\n"),
        ("data/sample/1.in", "21\n"),
        ("data/sample/1.ans", "42\n"),
        ("data/secret/1.in", "21\n"),
        ("data/secret/1.ans", "only a hint\n"),
        ("submissions/accepted/right.py", DOUBLE_PY),
        (
            "output_validators/check/run",
            "#!/bin/sh\ngrep -q 42 && exit 42\nexit 43\n",
        ),
        ("input_validators/format.ctd", "INT(1, 100) NEWLINE\n"),
        ("input_validators/needy.py", "import no_such_module\n"),
        (
            "input_validators/small.py",
            "raise SystemExit(42 if int(input()) < 100 else 43)\n",
        ),
    ];
    for (name, contents) in files {
        workspace.write(format!("problems/p/{name}"), contents);
    }
    let document = workspace.json("verify", 0);
    assert_eq!(verdicts(&document), "submissions/accepted/right.py=AC");
    assert_eq!(
        array(&document["warnings"]).len(),
        2,
        "{}",
        document["warnings"]
    );
    assert_eq!(
        document["verifications"][0]["slowest_accepted"]["solution"],
        "submissions/accepted/right.py"
    );
    assert_contains(&document["warnings"], &["format.ctd", "no_such_module"]);
    workspace.write("problems/p/data/secret/1.in", "210\n");
    assert_contains(
        &findings(&workspace, 1)[0],
        &["secret/1", "invalid", "small.py"],
    );
}

#[test]
fn a_stray_file_in_a_zipped_package_is_warned_of_once() {
    let workspace = Workspace::empty();
    let files = [
        ("tests/1.in", "21"),
        ("tests/1.out", "42"),
        ("tests/lone.out", ""),
        ("reference", DOUBLE_SH),
    ];
    workspace.write(
        "problems/double.zip",
        zip_of(zip::CompressionMethod::Stored, files),
    );
    let warnings = workspace.grader("verify", 0).stderr;
    assert_eq!(warnings.matches("lone.out").count(), 1, "{warnings}");
}
