//! Tests which of a student's programs is graded, and what files it finds when it runs.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::kernel::{SANDBOXED_KERNELS, User};
use crate::support::*;

const WRONG_PY: &str = "print(0)\n";

/// The students whose results have a review mark.
fn marked(document: &Value) -> String {
    let mut results = by_student(document);
    results.retain(|_, result| result.get("review").is_some());
    Vec::from_iter(results.into_keys()).join(" ")
}

#[test]
fn the_tests_choose_and_a_choice_without_full_marks_is_marked() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace
        .add_test("2", "4\n", "8\n")
        .write("submissions/ada/double/main.py", "print('Hi, PyCharm')\n")
        .write("submissions/ada/double/mine.py", DOUBLE_PY)
        .write("submissions/bo/first.py", WRONG_PY)
        .write("submissions/bo/second.py", "print(42)\n")
        .submit("cy.py", WRONG_PY);
    let document = workspace.json("run", 0);
    assert_eq!(scores(&document), "ada=AC:100 bo=WA:50 cy=WA:0");
    assert_eq!(marked(&document), "bo");
    let bo = by_student(&document)["bo"];
    assert_eq!(bo["sources"][0]["name"], "second.py");
    assert_contains(&bo["review"], &["second.py is graded", "first.py"]);
    assert!(string(&document["unmatched"][0]["path"]).ends_with("first.py"));
    assert_contains(
        workspace.grader("show bo double", 0).stdout,
        &["second.py", "42"],
    );

    std::fs::remove_file(workspace.path("submissions/bo/first.py")).unwrap();
    assert_eq!(marked(&workspace.json("run", 0)), "");
}

#[test]
fn hidden_tests_play_no_part_in_the_choice_while_one_is_visible() {
    require!("python3");
    let workspace = Workspace::new("hidden = ['2']");
    workspace
        .add_test("2", "4\n", "8\n")
        .write("submissions/ada/a.py", "print(42)\n")
        .write("submissions/ada/b.py", DOUBLE_PY);
    let document = workspace.json("run", 0);
    assert_eq!(scores(&document), "ada=WA:50");
    assert_eq!(marked(&document), "ada");
}

#[test]
fn data_is_in_both_places_and_a_test_sees_only_its_own_files() {
    require!("python3");
    let workspace = Workspace::new("");
    let program = "from pathlib import Path\nhere = Path(__file__).parent\n\
                   assert open('k.txt').read() == (here / 'k.txt').read_text()\n\
                   print(open('k.txt').read(), len(list(here.glob('only*'))))\n";
    workspace
        .add_test("1", "", "test 1\n")
        .add_test("2", "", "own 0\n")
        .write("problems/double/tests/1.files/k.txt", "test")
        .write("problems/double/tests/1.files/only1", "");
    for (folder, name) in [
        ("ada", "double"),
        ("bo/double", "main"),
        ("cy/lab/src", "app"),
    ] {
        workspace.write(format!("submissions/{folder}/{name}.py"), program);
        workspace.write(format!("submissions/{folder}/k.txt"), "own");
    }
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC cy=AC");
    workspace.write("submissions/ada/k.txt", "changed");
    assert_eq!(workspace.verdicts(), "ada=WA bo=AC cy=AC");
}

#[test]
fn files_from_the_students_own_runs_do_not_replace_input_or_output() {
    require!("python3");
    let workspace = Workspace::new("output_file = 'out.txt'");
    let local = "import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\n";
    workspace
        .submit("ada.py", format!("{local}{DOUBLE_PY}"))
        .write("submissions/ada/input.txt", "1\n")
        .submit("bo.py", "print(open('input.txt').read())\n")
        .write("submissions/bo/input.txt", "42\n")
        .submit("cy.py", WRONG_PY)
        .write("submissions/cy/out.txt", "42\n");
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC cy=WA");
}

#[test]
fn a_crash_beside_data_names_the_students_file() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", "1 / 0\n")
        .write("submissions/ada/k.txt", "");
    let document = workspace.json("run", 0);
    let stderr = &document["results"][0]["tests"][0]["evidence"]["stderr"];
    assert_contains(string(stderr), &["File \"double.py\""]);
}

#[test]
fn a_reference_that_varies_is_a_judge_error_unless_the_comparison_allows_it() {
    require!("python3");
    for (settings, verdict, status) in [("", "ada=JE", 3), ("float_tolerance = 0.1", "ada=WA", 0)] {
        let workspace = Workspace::new(settings);
        std::fs::remove_file(workspace.path("problems/double/tests/1.out")).unwrap();
        let reference = "import random\nprint(42 + random.random() / 100)\n";
        workspace
            .write("problems/double/reference.py", reference)
            .submit("ada.py", WRONG_PY);
        assert_eq!(verdicts(&workspace.json("run", status)), verdict);
    }
}

#[test]
fn a_build_error_that_nearly_all_share_points_to_the_set_up() {
    require!("gcc");
    let workspace = Workspace::new("");
    for (name, blank_lines) in [("ada", ""), ("bo", "\n"), ("cy", "\n\n")] {
        workspace.submit(
            &format!("{name}.c"),
            format!("{blank_lines}#include <cs50x.h>\n"),
        );
    }
    let warnings = &workspace.json("run", 0)["warnings"];
    assert_contains(warnings, &["3 of 3", "set-up", "cs50x.h"]);
    workspace.submit("cy.c", "int main( {");
    assert!(!workspace.json("run", 0).to_string().contains("set-up"));
}

#[test]
fn a_puzzling_verdict_names_its_likely_cause() {
    require!("gcc", "python3");
    let workspace = Workspace::new("");
    workspace
        .submit(
            "ada.c",
            "#include <stdio.h>\nvoid main() { puts(\"42\"); }\n",
        )
        .submit("bo.py", "open('x.out', 'w').write('42')\n");
    let document = workspace.json("run", 0);
    assert_eq!(verdicts(&document), "ada=RE bo=WA");
    assert_contains(
        workspace.grader("show ada double", 0).stdout,
        &["`void main`"],
    );
    assert_contains(
        workspace.grader("show bo double", 0).stdout,
        &["wrote the file x.out"],
    );
}

#[test]
fn every_sandbox_shows_the_data_beside_the_program_and_keeps_it_read_only() {
    let workspace = Workspace::new("");
    let script = "#!/bin/sh\necho 1 >> \"${0%/*}/k.txt\"\ncat \"${0%/*}/k.txt\"\n";
    workspace
        .write("submissions/ada/double", script)
        .write("submissions/ada/k.txt", "42\n");
    for kernel in SANDBOXED_KERNELS {
        let document = kernel.json(&workspace, User::Current, "run --no-cache");
        assert_eq!(verdicts(&document), "ada=AC", "{kernel:?}");
    }
}

/// Writes one file of a student's Brightspace folder from this day of December.
fn upload(workspace: &Workspace, student: &str, day: u32, name: &str, text: &str) {
    let id = student.bytes().map(u32::from).sum::<u32>();
    let folder = format!("{id}-900 - {student} - Dec {day}, 2024 900 AM");
    workspace.write(format!("submissions/{folder}/{name}"), text);
}

const USES_HELPER_PY: &str = "import helper\nprint(helper.TWO * int(input()))\n";

#[test]
fn a_later_folder_replaces_an_earlier_one_only_with_a_program() {
    require!("python3");
    let workspace = Workspace::new("");
    for (student, day, name, text) in [
        ("Ada", 4, "double.py", DOUBLE_PY),
        ("Ada", 5, "report.pdf", "%PDF"),
        ("Bo", 4, "double.py", DOUBLE_PY),
        ("Bo", 5, "double.py", WRONG_PY),
        ("Cy", 4, "double.py", DOUBLE_PY),
        ("Cy", 5, "double.py", ""),
        ("Di", 4, "double/main.py", DOUBLE_PY),
        ("Di", 5, "double/mine.py", WRONG_PY),
        ("Ed", 4, "main.py", USES_HELPER_PY),
        ("Ed", 4, "helper.py", "TWO = 3\n"),
        ("Ed", 5, "helper.py", "TWO = 2\n"),
        ("Flo", 4, "double.py", WRONG_PY),
        ("Flo", 5, "work.zip", "PK\x03\x04 cut short"),
    ] {
        upload(&workspace, student, day, name, text);
    }
    let document = workspace.json("run", 0);
    assert_eq!(verdicts(&document), "Ada=AC Bo=WA Cy=AC Di=WA Ed=WA Flo=WA");
    assert_eq!(marked(&document), "Ed Flo");
}

#[test]
fn the_latest_attempt_counts_whatever_its_program_is_called() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace
        .write("problems/other/tests/1.in", "")
        .write("problems/other/tests/1.out", "");
    for (student, day, name, text) in [
        ("ada", 4, "double.py", WRONG_PY),
        ("ada", 5, "double_final.py", DOUBLE_PY),
        ("bo", 4, "double.py", DOUBLE_PY),
        ("bo", 5, "double_inputs.py", WRONG_PY),
    ] {
        let attempt = format!("Week 1_{student}_attempt_2024-12-0{day}-10-00-00");
        workspace.write(format!("submissions/{attempt}_{name}"), text);
    }
    let mut document = workspace.json("run", 0);
    let results = document["results"].as_array_mut().unwrap();
    results.retain(|result| result["problem"] == "double");
    assert_eq!(verdicts(&document), "ada=AC bo=WA");
    assert_eq!(marked(&document), "bo");
}

#[test]
fn a_file_without_code_or_a_template_never_hides_a_program() {
    require!("python3", "g++");
    let workspace = Workspace::new("");
    let template = "#include <iostream>\nint main() { std::cout << \"Hello, World!\"; }\n";
    for (beside, text) in [
        ("ada/double.py", ""),
        ("bo/double/double.py", "\u{feff}# Write your code here.\r\n"),
        ("cy/main.cpp", template),
        ("di/double/main.cpp", "int main() {}\n"),
    ] {
        let (folder, _) = beside.rsplit_once('/').unwrap();
        workspace
            .write(format!("submissions/{beside}"), text)
            .write(format!("submissions/{folder}/solution.py"), DOUBLE_PY);
    }
    let document = workspace.json("run", 0);
    assert_eq!(verdicts(&document), "ada=AC bo=AC cy=AC di=AC");
    assert_eq!(marked(&document), "");

    // With two problems, nothing says which of them `solution.py` is for.
    workspace
        .write("problems/other/tests/1.in", "")
        .write("problems/other/tests/1.out", "");
    let document = workspace.json("run -s ada", 0);
    assert_contains(&document["results"][0]["review"], &["solution.py"]);
}

#[test]
fn a_part_that_cannot_be_read_is_a_judge_error() {
    require!("gcc");
    let workspace = Workspace::new("");
    workspace
        .submit(
            "ada.c",
            c_main("int twice(int); MAIN printf(\"%d\", twice(21));"),
        )
        .write(
            "submissions/ada/more.c",
            "int twice(int n) { return 2 * n; }",
        );
    let part = workspace.path("submissions/ada/more.c");
    std::fs::set_permissions(part, PermissionsExt::from_mode(0o000)).unwrap();
    let mut command = SANDBOXED_KERNELS[0].command(&workspace, User::Unprivileged, "--format json");
    let document = run(&mut command, 3).json();
    assert_eq!(verdicts(&document), "ada=JE");
    assert_contains(&document["results"][0]["message"], &["more.c"]);
}
