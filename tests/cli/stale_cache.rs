//! Tests that the cache and the reports follow files that change during a run or after it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::*;

/// Grades with one job, and calls `edit` while the first program that creates `started` is running.
fn grade_during(workspace: &Workspace, edit: impl FnOnce()) -> Value {
    let mut command = workspace.command("-j 1 --format json");
    let grader = command
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let find_started = || {
        let mut entries = WalkDir::new(workspace.sibling("tmp")).into_iter().flatten();
        std::thread::sleep(Duration::from_millis(10));
        entries.find(|entry| entry.file_name() == "started")
    };
    let started = (0..6000)
        .find_map(|_| find_started())
        .expect("a program starts");
    edit();
    fs::remove_file(started.path()).unwrap();
    serde_json::from_slice(&grader.wait_with_output().unwrap().stdout).unwrap()
}

/// It waits for the test to remove a file, for at most 10 seconds.
const WAITS: &str = "#!/bin/sh\n: >started\n\
    for n in $(seq 100); do test -e started && sleep 0.1; done; echo 42\n";

#[test]
fn an_answer_that_changes_during_a_run_gives_judge_errors_that_are_not_cached() {
    let workspace = Workspace::new("time_limit = 10");
    workspace.submit("ada.sh", WAITS).submit("bo.sh", DOUBLE_SH);
    let document = grade_during(&workspace, || {
        workspace.add_test("1", "21\n", "999\n");
    });
    assert_contains(&by_student(&document)["bo"]["message"], &["1.out changed"]);
    workspace.add_test("1", "21\n", "42\n");
    assert_eq!(verdicts(&workspace.json("-s bo", 0)), "bo=AC");
}

#[test]
fn a_source_that_changes_during_its_run_is_shown_as_it_was_graded() {
    let workspace = Workspace::new("time_limit = 10");
    workspace.submit("ada.sh", WAITS);
    let document = grade_during(&workspace, || {
        workspace.submit("ada.sh", "#!/bin/sh\necho 0\n");
    });
    assert_eq!(verdicts(&document), "ada=AC");
    assert_eq!(document["results"][0]["sources"][0]["text"], WAITS);
    assert_eq!(workspace.verdicts(), "ada=WA");
}

/// Makes C use a compiler that is installed in `../tools`, with its own `include` and `share`.
fn with_own_compiler(workspace: &Workspace) -> &Path {
    let tools = workspace.sibling("tools");
    let script = format!("#!/bin/sh\nexec gcc -I{}/include \"$@\"\n", tools.display());
    let compile = format!("{}/bin/cc", tools.display());
    workspace
        .write_executable("../tools/bin/cc", &script)
        .write("../tools/include/course/other.h", "")
        .write("../tools/share/state", "")
        .write(
            "grader.toml",
            format!("[languages.c]\ncompile = {compile:?}"),
        );
    workspace.parent.path()
}

#[test]
fn an_installed_header_that_is_added_or_changed_counts() {
    let workspace = Workspace::new("");
    with_own_compiler(&workspace);
    let source = format!(
        "#include <course/answer.h>\n{}",
        c_main("printf(\"%d\", ANSWER);")
    );
    workspace.submit("ada.c", source);
    assert_eq!(workspace.verdicts(), "ada=CE");
    for (header, text, verdict) in [
        ("answer.h", "#include \"inner/value.h\"", "ada=CE"),
        ("inner/value.h", "#define ANSWER 7", "ada=WA"),
        ("answer.h", "#define ANSWER 42", "ada=AC"),
    ] {
        workspace.write(format!("../tools/include/course/{header}"), text);
        assert_eq!(workspace.verdicts(), verdict, "{text}");
    }
}

#[test]
fn installing_other_software_keeps_the_passes_and_repeats_the_failures() {
    let workspace = Workspace::new("");
    with_own_compiler(&workspace);
    workspace
        .submit("ada.c", DOUBLE_C)
        .submit("bo.c", c_main(""))
        .verdicts();
    let document = workspace.write("../tools/share/new/readme", "").json("", 0);
    let is_cached = |name| by_student(&document)[name]["tests"][0]["cached"] == true;
    assert_eq!([is_cached("ada"), is_cached("bo")], [true, false]);
}

#[test]
fn no_cache_replaces_the_results_answers_and_compile_errors_that_it_contradicts() {
    let workspace = Workspace::empty();
    let parent = with_own_compiler(&workspace).display();
    // The cache cannot know that these programs depend on the contents of a toolchain's file.
    let state = format!("{parent}/tools/share/state");
    let copy = c_main(&format!(
        "FILE *f = fopen(\"{state}\", \"r\"); for (int c; (c = getc(f)) > 0;) putchar(c);"
    ));
    let include = c_main(&format!(
        "printf(\"%d\", 1 *\n#define STATE \"{state}\"\n#include STATE\n);"
    ));
    workspace
        .write("problems/double/tests/1.in", "21\n")
        .write("problems/double/reference.c", &copy)
        .submit("bo.c", DOUBLE_C)
        .submit("cy.c", include);
    workspace.write("../tools/share/state", "x");
    assert_eq!(workspace.verdicts(), "bo=WA cy=CE");
    workspace.write("../tools/share/state", "42");
    assert_eq!(workspace.verdicts(), "bo=WA cy=CE");
    assert_eq!(verdicts(&workspace.json("--no-cache", 0)), "bo=AC cy=AC");
    assert_eq!(workspace.verdicts(), "bo=AC cy=AC");

    workspace
        .add_test("1", "21\n", "42\n")
        .submit("ada.c", copy);
    assert_eq!(verdicts(&workspace.json("-s ada", 0)), "ada=AC");
    workspace.write("../tools/share/state", "43");
    assert_eq!(verdicts(&workspace.json("-s ada --no-cache", 0)), "ada=WA");
    assert_eq!(verdicts(&workspace.json("-s ada", 0)), "ada=WA");
}
