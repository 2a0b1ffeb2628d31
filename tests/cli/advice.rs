//! Tests that a newcomer's likely mistakes get a message with the remedy.

use crate::support::*;

/// A workspace in which `ada` has solved `double`.
fn solved() -> Workspace {
    let workspace = Workspace::new("");
    workspace.write("submissions/ada/double", DOUBLE_SH);
    workspace
}

#[track_caller]
fn assert_says(workspace: &Workspace, args: &str, status: i32, phrases: &[&str]) {
    let output = workspace.grader(args, status);
    assert_contains(output.stdout + &output.stderr, phrases);
}

#[test]
fn a_report_whose_name_misleads_is_written_with_a_warning() {
    let workspace = solved();
    workspace.submit("bo.py", DOUBLE_PY);
    for (args, remedy) in [
        ("run -s ada -o canvas=g.csv", "`--format canvas -o g.csv`"),
        ("run -s ada -o g.XLSX", "-o FILE.csv"),
        ("run -s ada --report csv=g.ods", "-o FILE.csv"),
        ("regen -o g.pdf", "-o FILE.html"),
        ("similarity -o s.pdf", "can print\nWrote s.pdf."),
        (r"run -s ada -o 'D:\g.csv'", "/mnt/d/g.csv"),
    ] {
        assert_says(&workspace, args, 0, &[remedy]);
    }
    assert!(workspace.path("canvas=g.csv").exists());
    assert_eq!(workspace.grader("run -s ada -o week=1.csv", 0).stderr, "");
}

#[test]
fn a_windows_path_is_translated() {
    let workspace = solved();
    assert_says(
        &workspace,
        r"run 'C:\Users\a.zip'",
        2,
        &["/mnt/c/Users/a.zip"],
    );
    assert_says(&workspace, "list --roster=C:Usersa.csv", 2, &["/mnt/c/"]);
}

#[test]
fn a_module_that_most_of_the_class_cannot_import_is_warned_of() {
    require!("python3");
    let workspace = solved();
    workspace
        .submit("bo.py", "import absent")
        .submit("cy.py", "import absent.part");
    assert_eq!(workspace.grader("run", 0).stderr, "");
    workspace.submit("di.py", "from absent import a");
    assert_says(
        &workspace,
        "run",
        0,
        &["3 of 4 submissions cannot import the Python module `absent`"],
    );
}

#[test]
fn a_rubric_that_is_newer_than_the_saved_results_asks_for_another_run() {
    let workspace = solved();
    workspace.grader("run -o results.json", 0);
    workspace
        .write("problems/double/problem.toml", "rubric.style = 5")
        .write(
            "marks.csv",
            "student,problem,item,points\nada,double,style,4\n",
        );
    assert_says(
        &workspace,
        "report results.json",
        2,
        &["saved without the item `style`", "`grader run` again"],
    );
}

#[test]
fn unit_tests_in_the_wrong_folder_are_pointed_out() {
    let workspace = Workspace::empty();
    workspace.write("problems/hw/tests/test_bank.py", "def test_a(): pass");
    let table = workspace.grader("verify", 3).stdout;
    assert_contains(&table, &["tests/test_bank.py", "unit_tests/"]);
    assert!(!table.contains("?/0"), "{table}");
}

#[test]
fn a_failed_threshold_says_so() {
    let workspace = solved();
    workspace.write("submissions/bo/double", "#!/bin/sh\n");
    for args in ["run -o out.json", "report out.json -o out.xml"] {
        assert_says(
            &workspace,
            &format!("{args} --fail-under 100"),
            1,
            &["1 result is below 100%"],
        );
    }
    workspace.write("submissions/bo/double.py.txt", DOUBLE_PY);
    std::fs::remove_file(workspace.path("submissions/bo/double")).unwrap();
    require!("python3");
    assert_says(
        &workspace,
        "run --strict -o out.xml",
        1,
        &["1 result is marked for review"],
    );
}

#[test]
fn a_pattern_in_pytests_form_is_corrected_to_the_one_test() {
    let workspace = Workspace::new("tests.'test_bank.py::test_dep'.points = 2");
    workspace.add_test("test_bank/test_dep", "1", "2");
    assert_says(
        &workspace,
        "list",
        2,
        &["did you mean `test_bank/test_dep`?"],
    );
}

#[test]
fn a_mistaken_command_line_gets_a_tip() {
    let workspace = solved();
    for (args, tip) in [
        ("grade submissions", "is `grader run`"),
        ("submissions", "`grader run submissions`"),
        ("verify double", "`-p double`"),
        ("new x --language c", "--template makefile"),
        ("verfy", "'verify'"),
        ("schema", "<KIND>"),
        (
            "show bo double",
            "in submissions; if their work is elsewhere",
        ),
    ] {
        assert_says(&workspace, args, 2, &[tip]);
    }
}

#[test]
fn a_run_command_without_a_folder_gets_a_hint() {
    let workspace = Workspace::new("build = 'cp double calc'\nrun = 'calc'");
    workspace.write("submissions/ada/double", DOUBLE_SH);
    assert_contains(workspace.json("run", 3), &["needs `./` before its name"]);
    workspace
        .write("problems/double/reference/double", DOUBLE_SH)
        .write("problems/double/tests/2.in", "1");
    assert_contains(workspace.json("regen", 3), &["needs `./` before its name"]);
}

#[test]
fn a_reference_that_exits_with_a_status_is_told_of_the_status_file() {
    require!("python3");
    let workspace = solved();
    workspace.write("problems/double/reference.py", "print(42); exit(1)");
    assert_contains(workspace.json("verify", 1), &["tests/1.status"]);
    workspace.write("problems/double/tests/2.in", "1");
    assert_contains(workspace.json("run", 3), &["tests/2.status"]);
}

#[test]
fn a_canvas_report_from_another_roster_is_warned_of() {
    let workspace = solved();
    workspace.write(
        "moodle.csv",
        "Identifier,Full name,Grade\nParticipant 1,ada,\n",
    );
    assert_says(
        &workspace,
        "run --roster moodle.csv --report canvas=up.csv",
        0,
        &["is not a Canvas gradebook"],
    );
}

#[test]
fn a_flag_that_a_command_has_no_use_for_is_accepted_but_not_offered() {
    let workspace = solved();
    for (command, word) in [
        ("doctor", "--fail-fast"),
        ("regen", "--fail-fast"),
        ("verify", "--feedback"),
        ("verify", "Canvas"),
    ] {
        assert!(
            !workspace
                .grader(&format!("{command} --help"), 0)
                .stdout
                .contains(word)
        );
    }
    workspace.grader("regen --fail-fast", 0);
    assert_says(&workspace, "run --help", 0, &["--fail-fast", "--feedback"]);
}
