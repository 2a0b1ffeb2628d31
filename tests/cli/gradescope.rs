//! Tests `grader gradescope`. The zip is unpacked into a stand-in for `/autograder`, and its
//! scripts are run there.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::*;

/// Builds an autograder and unpacks it in `autograder`, beside the workspace. The original problem
/// is then deleted, so that the autograder cannot depend on it.
fn unpacked_autograder() -> Workspace {
    let workspace = Workspace::new("hidden = ['2']");
    let settings = "[defaults]\npoints = 10\n[classroom.extensions]\n'Ada Quill' = '2 days'\n";
    workspace
        .write("grader.toml", settings)
        .submit("ada.py", DOUBLE_PY)
        .write("shared/2.in", "4\n")
        .write("problems/double/reference.py", DOUBLE_PY);
    let link = workspace.path("problems/double/tests/2.in");
    symlink(workspace.path("shared/2.in"), link).unwrap();
    workspace.grader("gradescope --language go --package bc", 0);

    let file = File::open(workspace.path("autograder.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    zip.extract(workspace.sibling("autograder/source")).unwrap();
    for name in ["problems", "shared"] {
        fs::remove_dir_all(workspace.path(name)).unwrap();
    }
    workspace
}

/// Runs the autograder on an upload of these files, and returns its `results.json`.
fn upload(workspace: &Workspace, files: &[(&str, &str)], status: i32) -> Value {
    let root = workspace.sibling("autograder");
    let _ = fs::remove_dir_all(root.join("submission"));
    fs::create_dir(root.join("submission")).unwrap();
    for (name, text) in files {
        workspace.write(root.join("submission").join(name), text);
    }
    let mut command = workspace.command_for(root.join("run_autograder"), "");
    run(command.current_dir(&root), status);
    serde_json::from_str(&workspace.read("../autograder/results/results.json")).unwrap()
}

#[test]
fn the_autograder_grades_uploads_and_explains_wrong_ones() {
    let workspace = unpacked_autograder();
    let root = workspace.sibling("autograder");
    assert!(!root.join("source/workspace/submissions").exists());
    let settings = workspace.read("../autograder/source/workspace/grader.toml");
    assert!(!settings.contains("Ada"));

    workspace.write_executable("bin/apt-get", "#!/bin/sh\necho apt-get \"$@\"\n");
    let mut setup = workspace.command_for("bash", "");
    setup.arg(root.join("source/setup.sh"));
    setup.env("PATH", search_path_with(&workspace.path("bin")));
    let printed = run(&mut setup, 0).stdout;
    assert_contains(printed, &["apt-get install -y bc golang-go python3\n"]);

    // Gradescope puts this script at the top.
    let script = root.join("run_autograder");
    fs::rename(root.join("source/run_autograder"), script).unwrap();
    let correct = upload(&workspace, &[("my work/solution.py", DOUBLE_PY)], 0);
    assert_eq!(correct["score"], 10.0);
    let files = [("double.py", "print(42)"), ("old.py", "print(0)")];
    let half = upload(&workspace, &files, 0);
    assert_eq!(half["score"], 5.0);
    assert_eq!(half["tests"][1]["visibility"], "after_published");
    let answer = root.join("source/workspace/problems/double/tests/1.out");
    let reads_answer = format!("print(open({answer:?}).read())");
    let cheating = upload(&workspace, &[("double.py", &reads_answer)], 0);
    assert_eq!(cheating["score"], 0.0);
    let no_file = "No file was found for double";
    let wrong = upload(&workspace, &[("essay.pdf", "%PDF-1.7")], 0);
    assert_eq!(wrong["score"], 0.0);
    assert_contains(&wrong["output"], &["essay.pdf", no_file]);
    assert_contains(&upload(&workspace, &[], 0)["output"], &[no_file]);

    fs::remove_dir_all(root.join("source/workspace/problems")).unwrap();
    let failed = upload(&workspace, &[("double.py", DOUBLE_PY)], 2);
    assert_eq!(failed["score"], 0);
    assert_contains(&failed["output"], &["not yours"]);
}

#[test]
fn an_autograder_that_could_not_work_is_not_built() {
    let workspace = Workspace::new("");
    assert_contains(
        workspace.grader("gradescope --language cobol", 2).stderr,
        &["cobol", "python"],
    );
    assert_contains(
        workspace
            .grader("gradescope --binary grader.toml", 2)
            .stderr,
        &["not a Linux program"],
    );
    workspace.write("problems/empty/problem.toml", "");
    assert_contains(
        workspace.grader("gradescope", 2).stderr,
        &["empty cannot be judged"],
    );
    assert!(!workspace.path("autograder.zip").exists());
}

#[test]
fn an_autograder_that_would_not_work_is_warned_of() {
    let workspace = Workspace::new("");
    workspace
        .write("problems/double/reference.py", "import numpy as np\n")
        .write("other", "\x7fELF");
    let stderr = |flags: &str| {
        workspace
            .grader(&format!("gradescope --binary {flags}"), 0)
            .stderr
    };
    assert_contains(
        stderr("other --package Pillow"),
        &[
            "add `--package python3-numpy`",
            "write `--package python3-pil`",
            "does not look like the grader",
        ],
    );
    let right = stderr(&format!("{GRADER} --package python3-numpy"));
    assert_eq!(
        right.contains("warning"),
        !cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "{right}"
    );
}
