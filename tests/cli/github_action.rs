//! Tests the script behind the GitHub action (`action.yml`), with inputs given as a runner gives
//! them.

use std::path::Path;

use crate::support::*;

/// Runs the action's script with these inputs, and asserts that it exits with `status`.
fn run_action(workspace: &Workspace, inputs: &[(&str, &str)], status: i32) {
    let mut command = workspace.command_for("bash", "");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/action/grade.sh"));
    command.env(
        "PATH",
        search_path_with(Path::new(GRADER).parent().unwrap()),
    );
    command.env("GITHUB_STEP_SUMMARY", "summary.md");
    for (name, value) in inputs {
        command.env(format!("INPUT_{name}"), value);
    }
    run(&mut command, status);
}

#[test]
fn the_action_never_interprets_its_inputs_as_shell_code() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", "print(0)");
    for index in [1, 2] {
        let inputs = [
            ("COMMAND", "run"),
            ("SHARD", &format!("{index}/2")),
            ("RESULTS", &format!("a b/$(touch made); {index}.json")),
            ("PATHS", ""),
            ("ARGS", "-p\ndouble\n"),
        ];
        run_action(&workspace, &inputs, 0);
    }
    assert_eq!(workspace.read("summary.md"), "");
    let inputs = [
        ("COMMAND", "report"),
        ("PATHS", "a b/$(touch made)*.json\n"),
        ("FAIL_UNDER", "100"),
        ("JUNIT", "out.xml"),
    ];
    run_action(&workspace, &inputs, 1);
    assert_contains(workspace.read("summary.md"), &["ada", "bo"]);
    assert_contains(workspace.read("out.xml"), &["<failure"]);
    assert!(!workspace.path("made").exists());
    workspace.write("problems/double/reference.py", "print(1)");
    run_action(&workspace, &[("COMMAND", "regen"), ("ARGS", "--check")], 1);
}

#[test]
fn a_released_binary_is_used_only_if_its_checksum_is_right() {
    require!("curl");
    let workspace = Workspace::empty();
    workspace.write("release/grader", "the binary");
    let pack = "cd release && tar -czf grader-$(uname -m)-linux.tar.gz grader && sha256sum *.gz > SHA256SUMS";
    run(workspace.command_for("sh", "-c").arg(pack), 0);
    let download = |folder: &str, status| {
        let mut command = workspace.command_for("bash", "");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/action/download.sh"));
        let files = format!("file://{}", workspace.path("release").display());
        run(command.arg(files).arg(folder), status);
        workspace.path(folder).join("grader").exists()
    };
    assert!(download("good", 0));
    run(
        workspace
            .command_for("sh", "-c")
            .arg("echo >> $(ls release/*.gz)"),
        0,
    );
    assert!(!download("damaged", 1));
}
