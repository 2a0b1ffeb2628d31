//! Tests that the user's files stay whole when the grader is killed at a random moment, and that it
//! exits quietly when its output is closed.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use walkdir::WalkDir;

use crate::support::*;

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn files(workspace: &Workspace) -> Files {
    let entries = WalkDir::new(&workspace.root)
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|entry| (entry.path().into(), fs::read(entry.path()).unwrap()))
        .collect()
}

/// Puts the workspace's files back to `original`.
fn restore(workspace: &Workspace, original: &Files) {
    for path in files(workspace).keys() {
        if !original.contains_key(path) {
            fs::remove_file(path).unwrap();
        }
    }
    for (path, bytes) in original {
        fs::write(path, bytes).unwrap();
    }
}

/// Kills the command at a random moment, `kills` times. After each kill, every file must have its
/// old or its new contents, and running the command again must give the usual result. Each attempt
/// starts from the files as they are now, and every other one from an empty cache.
fn assert_survives_kills(workspace: &Workspace, args: &str, kills: u64) {
    const COLD: usize = 0;
    const WARM: usize = 1;
    let before = files(workspace);
    let reset = |cache_state| {
        restore(workspace, &before);
        if cache_state == COLD {
            let _ = fs::remove_dir_all(workspace.sibling("cache"));
        }
    };
    let mut durations = [COLD, WARM].map(|cache_state| {
        reset(cache_state);
        let started = Instant::now();
        workspace.grader(args, 0);
        started.elapsed()
    });
    let after = files(workspace);
    assert_ne!(before, after);
    let mut random = Random(kills);
    let mut killed = 0;
    while killed < kills {
        let cache_state = (killed % 2) as usize;
        reset(cache_state);
        let delay = durations[cache_state].mul_f64(random.fraction());
        let mut command = workspace.command(args);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut grader = command.spawn().unwrap();
        std::thread::sleep(delay);
        grader.kill().unwrap();
        // A kill that came too late does not count, and shows that the machine has got faster.
        match grader.wait().unwrap().code() {
            None => killed += 1,
            Some(_) => durations[cache_state] = delay,
        }
        let now = files(workspace);
        for path in before.keys().chain(after.keys()) {
            let is_whole = [before.get(path), after.get(path)].contains(&now.get(path));
            assert!(is_whole, "a kill after {delay:?} damaged {path:?}");
        }
        workspace.grader(args, 0);
        let now = files(workspace);
        let [paths, expected] = [&now, &after].map(|files| Vec::from_iter(files.keys()));
        assert_eq!(paths, expected, "after a kill at {delay:?}");
        assert!(now == after, "files differ after a kill at {delay:?}");
    }
}

fn class() -> Workspace {
    let workspace = Workspace::new("");
    workspace
        .add_test("2", "4\n", "8\n")
        .write("submissions/ada/double", DOUBLE_SH);
    workspace
        .write("submissions/bo/double", "#!/bin/sh\necho 42\n")
        .write("grades.csv", "last week's\n");
    workspace
}

#[test]
fn a_killed_run_harms_nothing() {
    let workspace = class();
    assert_survives_kills(
        &workspace,
        "run -o grades.csv --report csv=copy/grades.csv",
        34,
    );
    assert_contains(workspace.read("grades.csv"), &["ada,100", "bo,50"]);
}

#[test]
fn a_killed_regen_harms_nothing() {
    let workspace = Workspace::new(
        "[[generate]]\nname = 'made/1'\nargs = ['7']\n[[generate]]\nname = '3'\nargs = ['9']\n",
    );
    workspace
        .write("problems/double/reference", DOUBLE_SH)
        .write("problems/double/generator", "#!/bin/sh\necho $1\n");
    workspace
        .add_test("2", "4\n", "stale\n")
        .add_test("3", "0\n", "0\n");
    assert_survives_kills(&workspace, "regen", 33);
    assert_eq!(workspace.read("problems/double/tests/made/1.out"), "14\n");
}

#[test]
fn killed_report_writing_harms_nothing() {
    let workspace = class();
    workspace.grader("run -o saved.json", 0);
    let args = "report saved.json -o copy.json --report class.html --report grades.csv \
                --report out.xml --feedback letters";
    assert_survives_kills(&workspace, args, 33);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let workspace = class();
    workspace.grader("run -o saved.json", 0);
    let formats = ["table", "json", "junit", "csv", "markdown", "html"]
        .map(|format| format!("report saved.json --format {format}"));
    let others = [
        "run",
        "list",
        "show bo double",
        "completions bash",
        "man",
        "schema results",
        "--help",
    ];
    for line in formats.iter().map(String::as_str).chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = run(workspace.command(line).stdout(writer), 0);
        assert_eq!(output.stderr, "", "{line}");
    }
}
