//! Verdicts, scores and exit statuses of `grader run`.

use crate::course::*;

#[test]
fn every_way_to_end_has_its_verdict() {
    let course = Course::new("time_limit = 0.3");
    course
        .submit("right.c", DOUBLE_C)
        .submit("wrong.c", c_main("puts(\"41\");"));
    course
        .submit("status.c", c_main("puts(\"42\"); return 3;"))
        .submit("broken.c", "int main(");
    course
        .submit("slow.c", c_main("alarm(20); for (;;);"))
        .submit("warned.c", c_main("#warning mind\nMAIN puts(\"42\");"));
    assert_eq!(
        course.verdicts(),
        "broken=CE right=AC slow=TLE status=RE warned=AC wrong=WA"
    );
}

fn test_verdicts(document: &serde_json::Value) -> String {
    let tests = document["results"][0]["tests"].as_array().unwrap().iter();
    tests
        .map(|test| format!("{}={}", test["name"], test["verdict"]).replace('"', ""))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn tests_run_in_natural_order_and_fail_fast_skips_alike_for_any_jobs() {
    let course = Course::new("");
    course
        .test("10", "1\n", "2\n")
        .test("2", "1\n", "3\n")
        .test("sample/z", "1\n", "2\n")
        .submit("ada.c", DOUBLE_C);
    let document = course.document(&[], 0);
    assert_eq!(
        (
            test_verdicts(&document).as_str(),
            &document["results"][0]["score"]
        ),
        ("sample/z=AC 1=AC 2=WA 10=AC", &75.0.into())
    );
    for jobs in ["1", "8"] {
        assert_eq!(
            test_verdicts(&course.document(&["--fail-fast", "-j", jobs], 0)),
            "sample/z=AC 1=AC 2=WA 10=SKIPPED"
        );
    }
}

#[test]
fn test_files_are_mended_as_they_are_read_unless_they_are_binary() {
    let course = Course::new("compare = 'exact'");
    let wide = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    course
        .test("1", "\u{feff}a\r\nb", wide("\u{feff}a\r\nb\r\n"))
        .submit(
            "echo.c",
            c_main("for (int c; (c = getchar()) >= 0;) putchar(c);"),
        );
    assert_eq!(course.verdicts(), "echo=AC");
    assert_eq!(
        course
            .write(
                "problems/double/problem.toml",
                "compare = 'exact'\nbinary = true"
            )
            .verdicts(),
        "echo=WA"
    );
    assert_eq!(
        course
            .test("1", b"\xff\xfe\r\n\0", b"\xff\xfe\r\n\0")
            .verdicts(),
        "echo=AC"
    );
}

#[test]
fn without_an_answer_a_working_reference_decides_or_nothing_does() {
    let course = Course::new("");
    course
        .write("problems/double/tests/2.in", "4\n")
        .submit("ada.c", DOUBLE_C);
    assert_mentions(course.grader(&[], 3).stdout, &["JE", "2.in"]);
    course.write(
        "problems/double/reference.c",
        c_main("puts(\"8\"); return 1;"),
    );
    assert_mentions(
        &course.document(&[], 3)["results"][0]["message"],
        &["reference", "exit status 1"],
    );
    assert_eq!(
        course
            .write("problems/double/reference.c", DOUBLE_C)
            .verdicts(),
        "ada=AC"
    );
}

#[test]
fn the_exit_status_tells_a_failed_check_from_bad_usage() {
    let course = Course::new("");
    assert_mentions(course.grader(&[], 2).stderr, &["submissions"]);
    course
        .submit("ada.c", DOUBLE_C)
        .write("submissions/bo/essay.pdf", "%PDF");
    assert_eq!(course.verdicts(), "ada=AC bo=MISSING");
    course.grader(&["--fail-under", "1"], 1);
    course.grader(&["--fail-under", "100", "-s", "ADA"], 0);
    for bad in [
        ["-s", "cy"],
        ["-p", "treble"],
        ["--fail-under", "101"],
        ["-j", "0"],
        ["-C", "nowhere"],
    ] {
        assert_eq!(course.grader(&bad, 2).stdout, "");
    }
}

#[test]
fn the_workspace_is_found_from_below_or_given() {
    let course = Course::new("");
    course.submit("ada.c", DOUBLE_C);
    let below = run(
        course
            .command(&["--format", "json"])
            .current_dir(course.root.join("problems/double")),
        0,
    );
    let outside = run(
        course
            .command(&["-C", "course", "run", "--format", "json"])
            .current_dir(course.outside.path()),
        0,
    );
    assert_eq!(
        [verdicts(&below.json()), verdicts(&outside.json())],
        ["ada=AC"; 2]
    );
    assert_eq!(below.stderr, "", "a log gets no progress bar");
}

#[test]
fn list_names_what_was_found_and_what_was_not() {
    let course = Course::new("");
    course
        .submit("ada.c", DOUBLE_C)
        .write("submissions/ada/notes.txt", "")
        .write("problems/empty/problem.toml", "");
    assert_mentions(
        course.grader(&["list"], 0).stdout,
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
fn show_gives_the_input_the_difference_and_what_the_program_said() {
    let course = Course::new("");
    course.test("2", "a riddle\n", "Yes\n").submit(
        "ada.c",
        c_main("fputs(\"thinking\", stderr); puts(getchar() == 'a' ? \"YES\" : \"42\");"),
    );
    assert_mentions(
        course.grader(&["show", "ada", "double"], 0).stdout,
        &["a riddle", "Yes", "YES", "letter case", "thinking"],
    );
    assert_mentions(
        course.grader(&["show", "ada", "double", "1"], 0).stdout,
        &["21", "42"],
    );
    assert_mentions(
        course.grader(&["show", "ada", "double", "7"], 2).stderr,
        &["no test `7`"],
    );
    assert_mentions(
        course
            .submit("ada.c", "oops")
            .grader(&["show", "ada", "double"], 0)
            .stdout,
        &["CE", "double.c:1"],
    );
}

#[test]
fn the_sample_class_gets_what_its_sources_say() {
    if has(&["g++", "python3"]) {
        let document = Course::empty().document(&["-C", env!("CARGO_MANIFEST_DIR")], 0);
        let all: Vec<_> = document["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["verdict"].as_str().unwrap())
            .collect();
        assert_eq!(
            all.join(" "),
            "AC AC AC WA AC MISSING CE AC TLE MISSING RE AC MISSING WA RE"
        );
    }
}
