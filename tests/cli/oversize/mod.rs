//! Tests that input just past each limit in `docs/limits.md` is refused with a message that names
//! the limit, and without using much memory or time.

mod archives;
mod descriptions;
mod folders;

use crate::support::*;

const MIB: u64 = 1 << 20;

/// Creates a workspace with the problem `double`, and a classmate whose submission is fine.
fn workspace() -> Workspace {
    let workspace = Workspace::new("");
    workspace.submit("bo.py", DOUBLE_PY);
    workspace
}

/// Runs the grader with little memory and time. It must exit with `status`, and print every one of
/// the `phrases`, which are separated by `|`.
#[track_caller]
fn assert_refused(workspace: &Workspace, args: &str, status: i32, phrases: &str) {
    let mut command = workspace.limited_command(&format!("{args} --format json"));
    let output = command.output().unwrap();
    let printed = [output.stderr, output.stdout].concat();
    let printed = String::from_utf8_lossy(&printed);
    assert_eq!(output.status.code(), Some(status), "{printed:.900}");
    for phrase in phrases.split('|') {
        assert!(printed.contains(phrase), "no {phrase:?} in {printed:.900}");
    }
}

/// Asserts that `grader list` reports what is past a limit, but still succeeds.
#[track_caller]
fn assert_reported(workspace: &Workspace, phrases: &str) {
    assert_refused(workspace, "list", 0, phrases);
}

/// Repeats `pattern`, replacing each `@` by the number of the copy.
fn numbered(pattern: &str, count: usize) -> String {
    let copies = (0..count).map(|number| pattern.replace('@', &number.to_string()));
    copies.collect()
}
