//! Tests the limits on the size of sources, and on the number and depth of files in a folder.

use std::os::unix::fs::symlink;

use super::{MIB, assert_refused, assert_reported, workspace};
use crate::support::*;

#[test]
fn a_students_files_past_a_limit_are_not_graded() {
    assert_reported(
        workspace().write_many("submissions/ada", "txt", 10_001),
        "submissions/ada|10000 files|bo/double.py",
    );
    let deep_path = format!("submissions/ada/{}a.py", "a/".repeat(33));
    assert_reported(workspace().write(deep_path, ""), "ada/a/|32 nested");
    assert_reported(
        workspace().write_sparse("submissions/ada/double.c", "", 64 * MIB + 1),
        "ada/double.c|64 MiB",
    );

    let many_headers = workspace();
    many_headers.write_many("submissions/ada/double", "h", 2000);
    many_headers.write("submissions/ada/double/main.c", "int main");
    assert_reported(&many_headers, "ada/double|2000 files");

    let metadata = workspace();
    metadata.write("in/submission_1/double.py", "");
    metadata.write_sparse("in/submission_metadata.yml", "---\n", 64 * MIB + 1);
    assert_refused(&metadata, "list in", 0, "submission_metadata.yml|64 MiB");

    let long_source = workspace();
    long_source.submit("ada.py", "#".repeat((512 << 10) + 1));
    long_source.submit("cy.py", "print(1)");
    assert_refused(&long_source, "similarity", 0, "ada|512 KiB");
}

#[test]
fn a_source_past_the_limit_is_not_compiled() {
    require!("gcc");
    let large = workspace();
    large.write_sparse("submissions/ada/double.c", &"\n".repeat(999), 16 * MIB + 1);
    assert_refused(&large, "run --student ada", 0, "\"CE\"|double.c|16 MiB");
}

/// Creates a huge tree of tests from few files, by reaching each folder through many links.
fn many_tests() -> Workspace {
    let workspace = workspace();
    workspace.write_many("level0", "txt", 90);
    for level in 1..=4 {
        workspace.write(format!("level{level}/.keep"), "");
        for name in 0..9 {
            let link = workspace.path(format!("level{level}/{name}"));
            symlink(format!("../level{}", level - 1), link).unwrap();
        }
    }
    let link = workspace.path("problems/double/tests/all");
    symlink("../../../level4", link).unwrap();
    workspace
}

#[test]
fn a_problems_folders_past_a_limit_are_not_read() {
    assert_reported(
        workspace().add_test(&("a/".repeat(32) + "1"), "", ""),
        "double/tests/a/|32 folders",
    );
    assert_reported(&many_tests(), "double/tests|too many files");
    assert_reported(
        workspace().write_many("problems/double/checker", "c", 2001),
        "double/checker|2000 files",
    );
    assert_reported(
        workspace().write_many("problems/double/files", "txt", 2001),
        "double/files|2000 files",
    );
}
