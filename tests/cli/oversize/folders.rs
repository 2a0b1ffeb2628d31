//! Sources, and folders of too many files or levels.

use std::os::unix::fs::symlink;

use super::{MIB, assert_refused};
use crate::course::{Course, has};

#[test]
fn a_students_files_past_a_limit_are_not_graded() {
    let metadata = |course: &Course| {
        course.write("in/submission_1/double.py", "").sparse(
            "in/submission_metadata.yml",
            "---\n",
            64 * MIB + 1,
        );
    };
    assert_refused(&[
        (
            |it| _ = it.crowd("submissions/ada", "txt", 10_001),
            "list",
            0,
            "submissions/ada|10000 files|bo/double.py",
        ),
        (
            |it| _ = it.write(format!("submissions/ada/{}a.py", "a/".repeat(33)), ""),
            "list",
            0,
            "ada/a/|32 nested",
        ),
        (
            |it| _ = it.sparse("submissions/ada/double.c", "", 64 * MIB + 1),
            "list",
            0,
            "ada/double.c|64 MiB",
        ),
        (
            |it| {
                _ = it
                    .crowd("submissions/ada/double", "h", 2000)
                    .write("submissions/ada/double/main.c", "int main")
            },
            "list",
            0,
            "ada/double|2000 files",
        ),
        (metadata, "list in", 0, "submission_metadata.yml|64 MiB"),
        (
            |it| {
                _ = it
                    .submit("ada.py", "#".repeat((512 << 10) + 1))
                    .submit("cy.py", "print(1)")
            },
            "similarity",
            0,
            "ada|512 KiB",
        ),
    ]);
}

#[test]
fn a_source_past_the_limit_is_not_compiled() {
    let large = |course: &Course| {
        _ = course.sparse("submissions/ada/double.c", &"\n".repeat(999), 16 * MIB + 1)
    };
    if has(&["gcc"]) {
        assert_refused(&[(large, "run --student ada", 0, "\"CE\"|double.c|16 MiB")]);
    }
}

/// Each folder is reached by many links, so few files make a large tree.
fn many_tests(course: &Course) {
    course.crowd("level0", "txt", 90);
    for level in 1..=4 {
        course.write(format!("level{level}/.keep"), "");
        for link in 0..9 {
            symlink(
                format!("../level{}", level - 1),
                course.root.join(format!("level{level}/{link}")),
            )
            .unwrap();
        }
    }
    symlink(
        "../../../level4",
        course.root.join("problems/double/tests/all"),
    )
    .unwrap();
}

#[test]
fn a_problems_folders_past_a_limit_are_not_read() {
    assert_refused(&[
        (
            |it| _ = it.test(&("a/".repeat(32) + "1"), "", ""),
            "list",
            0,
            "double/tests/a/|32 folders",
        ),
        (many_tests, "list", 0, "double/tests|too many files"),
        (
            |it| _ = it.crowd("problems/double/checker", "c", 2001),
            "list",
            0,
            "double/checker|2000 files",
        ),
        (
            |it| _ = it.crowd("problems/double/files", "txt", 2001),
            "list",
            0,
            "double/files|2000 files",
        ),
    ]);
}
