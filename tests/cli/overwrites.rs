//! Tests that no command replaces one of its own inputs, and that earlier reports can be replaced.

use std::fs;
use std::os::unix::fs::symlink;

use zip::CompressionMethod::Stored;

use crate::support::*;

fn class() -> Workspace {
    let workspace = Workspace::new("");
    workspace
        .write("submissions/ada/double", DOUBLE_SH)
        .write("submissions/bo/double", format!("{DOUBLE_SH}# words.txt\n"))
        .write("submissions/bo/words.txt", "one\n")
        .write("roster.csv", "ada\nbo\n");
    workspace
}

/// Runs `command` followed by `file`, which must be refused and leave the file as it was.
#[track_caller]
fn assert_spared(workspace: &Workspace, command: &str, file: &str) {
    let before = fs::read(workspace.path(file)).unwrap();
    let refusal = workspace.grader(&format!("{command} {file}"), 2).stderr;
    assert_contains(refusal, &[file, "is an input"]);
    assert_eq!(fs::read(workspace.path(file)).unwrap(), before);
}

#[test]
fn no_command_replaces_a_problem_or_a_submission() {
    let workspace = class();
    symlink("problems/double/tests/1.out", workspace.path("link.txt")).unwrap();
    let stress = "stress submissions/ada/double";
    for command in ["run", "verify", "regen", "similarity", "gradescope", stress] {
        for file in [
            "grader.toml",
            "problems/double/problem.toml",
            "problems/double/tests/1.in",
            "link.txt",
        ] {
            assert_spared(&workspace, &format!("{command} -o"), file);
        }
    }
    workspace.write(
        "submissions/cy.zip",
        zip_of(Stored, [("double", DOUBLE_SH)]),
    );
    workspace.write("submissions/di/double.py", DOUBLE_PY);
    assert_spared(&workspace, "run -s ada -o", "submissions/cy.zip");
    assert_spared(&workspace, "run -s ada -o", "submissions/di/double.py");
    assert_spared(&workspace, "run -o", "submissions/bo/words.txt");
    assert_spared(
        &workspace,
        "similarity --roster roster.csv -o",
        "roster.csv",
    );
    workspace.write("teams.csv", "Student,Team\nada,1\nbo,2\n");
    assert_spared(&workspace, "run --teams teams.csv --report", "teams.csv");
    workspace.write("ada.txt", "ada\nbo\n");
    assert_spared(&workspace, "run --feedback . --roster", "ada.txt");
}

#[test]
fn saved_results_are_replaced_only_by_all_that_they_hold() {
    let workspace = class();
    workspace.grader("run -o all.json", 0);
    workspace.grader("run --shard 1/2 -o 1.json", 0);
    workspace.grader("run --shard 2/2 -o 2.json", 0);
    symlink("all.json", workspace.path("link.csv")).unwrap();
    for flags in ["-s ada", "-p double", "--format csv", "--since all.json"] {
        assert_spared(
            &workspace,
            &format!("report all.json {flags} -o"),
            "all.json",
        );
    }
    assert_spared(&workspace, "report all.json --report", "link.csv");
    assert_spared(&workspace, "report 1.json 2.json -o", "1.json");
    assert_spared(
        &workspace,
        "report all.json --roster roster.csv -o",
        "roster.csv",
    );

    let before = workspace.read("all.json");
    workspace.grader("report all.json -o all.json", 0);
    assert_eq!(workspace.read("all.json"), before);
}

#[test]
fn an_earlier_report_among_the_inputs_is_replaced() {
    let workspace = class();
    for command in [
        "run -o submissions/results.json",
        "run -o submissions/ada/result.txt",
        "run -o problems/double/report.html",
        "run --feedback submissions/feedback",
    ] {
        workspace.grader(command, 0);
        workspace.grader(command, 0);
    }
}

#[test]
fn a_dash_is_standard_output_for_similarity_too() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", DOUBLE_PY);
    assert!(workspace.json("similarity -o -", 0).is_object());
    assert!(!workspace.path("-").exists());
}
