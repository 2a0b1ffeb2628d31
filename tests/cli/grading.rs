//! Tests the verdicts, scores and exit statuses of `grader run`, and the commands `list` and
//! `show`.

use crate::support::*;

#[test]
fn every_way_to_end_has_its_verdict() {
    let workspace = Workspace::new("time_limit = 0.3");
    workspace
        .submit("right.c", DOUBLE_C)
        .submit("wrong.c", c_main("puts(\"41\");"));
    workspace
        .submit("status.c", c_main("puts(\"42\"); return 3;"))
        .submit("broken.c", "int main(");
    workspace
        .submit("slow.c", c_main("alarm(20); for (;;);"))
        .submit("warned.c", c_main("#warning mind\nMAIN puts(\"42\");"));
    assert_eq!(
        workspace.verdicts(),
        "broken=CE right=AC slow=TLE status=RE warned=AC wrong=WA"
    );
}

fn test_verdicts(document: &serde_json::Value) -> String {
    let tests = array(&document["results"][0]["tests"]).iter();
    tests
        .map(|test| format!("{}={}", test["name"], test["verdict"]).replace('"', ""))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn tests_run_in_natural_order_and_fail_fast_skips_the_same_ones_with_any_jobs() {
    let workspace = Workspace::new("");
    workspace
        .add_test("10", "1\n", "2\n")
        .add_test("2", "1\n", "3\n")
        .add_test("sample/z", "1\n", "2\n")
        .submit("ada.c", DOUBLE_C);
    let document = workspace.json("", 0);
    assert_eq!(test_verdicts(&document), "sample/z=AC 1=AC 2=WA 10=AC");
    assert_eq!(document["results"][0]["score"], 75.0);
    for jobs in ["1", "8"] {
        assert_eq!(
            test_verdicts(&workspace.json(&format!("--fail-fast -j {jobs}"), 0)),
            "sample/z=AC 1=AC 2=WA 10=SKIPPED"
        );
    }
}

#[test]
fn test_files_are_normalized_unless_they_are_binary() {
    let workspace = Workspace::new("compare = 'exact'");

    workspace
        .add_test("1", "\u{feff}a\r\nb", utf16("\u{feff}a\r\nb\r\n"))
        .submit(
            "echo.c",
            c_main("for (int c; (c = getchar()) >= 0;) putchar(c);"),
        );
    assert_eq!(workspace.verdicts(), "echo=AC");
    let binary = "compare = 'exact'\nbinary = true";
    workspace.write("problems/double/problem.toml", binary);
    assert_eq!(workspace.verdicts(), "echo=WA");
    workspace.add_test("1", b"\xff\xfe\r\n\0", b"\xff\xfe\r\n\0");
    assert_eq!(workspace.verdicts(), "echo=AC");
}

#[test]
fn a_test_with_no_answer_needs_a_working_reference() {
    let workspace = Workspace::new("");
    workspace
        .write("problems/double/tests/2.in", "4\n")
        .submit("ada.c", DOUBLE_C);
    assert_contains(workspace.grader("", 3).stdout, &["JE", "2.in"]);
    workspace.write(
        "problems/double/reference.c",
        c_main("puts(\"8\"); return 1;"),
    );
    assert_contains(
        &workspace.json("", 3)["results"][0]["message"],
        &["reference", "exit status 1"],
    );
    workspace.write("problems/double/reference.c", DOUBLE_C);
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn the_exit_status_tells_a_failed_check_from_bad_usage() {
    let workspace = Workspace::new("");
    assert_contains(workspace.grader("", 2).stderr, &["submissions"]);
    workspace
        .submit("ada.c", DOUBLE_C)
        .write("submissions/bo/essay.pdf", "%PDF");
    assert_eq!(workspace.verdicts(), "ada=AC bo=MISSING");
    workspace.grader("--fail-under 1", 1);
    workspace.grader("--fail-under 100 -s ADA", 0);
    for bad in [
        "-s cy",
        "-p treble",
        "--fail-under 101",
        "-j 0",
        "-C nowhere",
    ] {
        assert_eq!(workspace.grader(bad, 2).stdout, "");
    }
}

#[test]
fn the_workspace_is_found_from_below_or_given() {
    let workspace = Workspace::new("");
    workspace.submit("ada.c", DOUBLE_C);
    let mut command = workspace.command("--format json");
    let below = run(command.current_dir(workspace.path("problems/double")), 0);
    let mut command = workspace.command("-C course run --format json");
    let outside = run(command.current_dir(workspace.parent.path()), 0);
    assert_eq!(
        [verdicts(&below.json()), verdicts(&outside.json())],
        ["ada=AC"; 2]
    );
    assert_eq!(below.stderr, "", "a log gets no progress bar");
}

#[test]
fn list_names_what_was_found_and_what_was_not() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.c", DOUBLE_C)
        .write("submissions/ada/notes.txt", "")
        .write("problems/empty/problem.toml", "");
    assert_contains(
        workspace.grader("list", 0).stdout,
        &[
            "double",
            "submissions/ada/double.c",
            "broken",
            "Not matched",
            "notes.txt",
        ],
    );
}

#[test]
fn show_gives_the_input_the_difference_and_standard_error() {
    let workspace = Workspace::new("");
    workspace.add_test("2", "a riddle\n", "Yes\n").submit(
        "ada.c",
        c_main("fputs(\"thinking\", stderr); puts(getchar() == 'a' ? \"YES\" : \"42\");"),
    );
    assert_contains(
        workspace.grader("show ada double", 0).stdout,
        &["a riddle", "Yes", "YES", "letter case", "thinking"],
    );
    assert_contains(
        workspace.grader("show ada double 1", 0).stdout,
        &["21", "42"],
    );
    assert_contains(
        workspace.grader("show ada double 7", 2).stderr,
        &["no test `7`"],
    );
    assert_contains(
        workspace
            .submit("ada.c", "oops")
            .grader("show ada double", 0)
            .stdout,
        &["CE", "double.c:1"],
    );
}

#[test]
fn the_sample_class_gets_its_documented_verdicts() {
    require!("g++", "python3");
    let repository = env!("CARGO_MANIFEST_DIR");
    let document = Workspace::empty().json(&format!("-C {repository:?}"), 0);
    let results = array(&document["results"]).iter();
    let all: Vec<_> = results.map(|result| string(&result["verdict"])).collect();
    assert_eq!(
        all.join(" "),
        "AC AC AC WA AC MISSING CE AC TLE MISSING RE AC MISSING WA RE"
    );
}
