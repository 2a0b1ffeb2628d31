//! `grader gradescope`: the zip is unpacked into a stand-in for `/autograder`, and its scripts are run there.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::course::{Course, DOUBLE_PY, assert_mentions, run};

#[test]
fn the_autograder_grades_uploads_and_explains_wrong_ones() {
    let course = Course::new("hidden = ['2']");
    course.write(
        "grader.toml",
        "[defaults]\npoints = 10\n[classroom.extensions]\n'Ada Quill' = '2 days'\n",
    );
    course
        .submit("ada.py", DOUBLE_PY)
        .write("shared/2.in", "4\n")
        .write("problems/double/reference.py", DOUBLE_PY);
    symlink(
        course.root.join("shared/2.in"),
        course.root.join("problems/double/tests/2.in"),
    )
    .unwrap();
    course.grader(&["gradescope", "--language", "go", "--package", "bc"], 0);

    let mut zip =
        zip::ZipArchive::new(File::open(course.root.join("autograder.zip")).unwrap()).unwrap();
    let root = course.outside.path().join("autograder");
    zip.extract(root.join("source")).unwrap();
    assert!(!root.join("source/workspace/submissions").exists());
    assert!(
        !course
            .read("../autograder/source/workspace/grader.toml")
            .contains("Ada")
    );
    ["problems", "shared"]
        .iter()
        .for_each(|name| fs::remove_dir_all(course.root.join(name)).unwrap());

    course.write("bin/apt-get", "#!/bin/sh\necho apt-get \"$@\"\n");
    fs::set_permissions(
        course.root.join("bin/apt-get"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let search = format!(
        "{}:{}",
        course.root.join("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let set_up = run(
        course
            .command_for("bash")
            .arg(root.join("source/setup.sh"))
            .env("PATH", search),
        0,
    );
    assert_mentions(
        set_up.stdout,
        &["apt-get install -y bc golang-go python3\n"],
    );

    fs::rename(
        root.join("source/run_autograder"),
        root.join("run_autograder"),
    )
    .unwrap();
    let upload = |files: &[(&str, &str)], status| -> Value {
        let _ = fs::remove_dir_all(root.join("submission"));
        fs::create_dir(root.join("submission")).unwrap();
        for (name, text) in files {
            course.write(root.join("submission").join(name), text);
        }
        run(
            course
                .command_for(root.join("run_autograder"))
                .current_dir(&root),
            status,
        );
        serde_json::from_str(&course.read("../autograder/results/results.json")).unwrap()
    };
    assert_eq!(
        upload(&[("my work/solution.py", DOUBLE_PY)], 0)["score"],
        10.0
    );
    let half = upload(&[("double.py", "print(42)"), ("old.py", "print(0)")], 0);
    assert_eq!(
        (
            half["score"].as_f64(),
            half["tests"][1]["visibility"].as_str()
        ),
        (Some(5.0), Some("after_published"))
    );
    let answer = root.join("source/workspace/problems/double/tests/1.out");
    assert_eq!(
        upload(
            &[("double.py", &format!("print(open({answer:?}).read())"))],
            0
        )["score"],
        0.0
    );
    let wrong = upload(&[("essay.pdf", "%PDF-1.7")], 0);
    assert_eq!(wrong["score"], 0.0);
    assert_mentions(
        &wrong["output"],
        &["essay.pdf", "No file was found for double"],
    );
    assert_mentions(&upload(&[], 0)["output"], &["No file was found for double"]);

    fs::remove_dir_all(root.join("source/workspace/problems")).unwrap();
    let failed = upload(&[("double.py", DOUBLE_PY)], 2);
    assert!(failed["score"].is_null());
    assert_mentions(&failed["output"], &["not yours"]);
}

#[test]
fn what_could_not_grade_is_not_packed() {
    let course = Course::new("");
    assert_mentions(
        course
            .grader(&["gradescope", "--language", "cobol"], 2)
            .stderr,
        &["cobol", "python"],
    );
    assert_mentions(
        course
            .grader(&["gradescope", "--binary", "grader.toml"], 2)
            .stderr,
        &["not a Linux program"],
    );
    course.write("problems/empty/problem.toml", "");
    assert_mentions(
        course.grader(&["gradescope"], 2).stderr,
        &["empty cannot be judged"],
    );
    assert!(!course.root.join("autograder.zip").exists());
}
