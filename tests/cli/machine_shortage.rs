//! Tests that a program which fails on a machine that is short of something gets `JE`, and that a
//! program cannot pretend that the machine is short.

use std::process::Command;

use crate::support::*;

const WRITES_20_MIB: &str = "FILE *f = tmpfile(); \
    for (int n = 0; n < 20; n++) if (!f || write(fileno(f), big, 1 << 20) != 1 << 20) return 1;";

/// Prepares to run the grader where the folders that it may work in have only `size` in all.
fn with_small_disk(workspace: &Workspace, size: &str, folders: &str) -> Command {
    let mut command = workspace.command_for("unshare", "--map-root-user --mount sh -c");
    let mount =
        format!("for folder in {folders}; do mount -t tmpfs -o size={size} none $folder; done");
    command.args([&format!("{mount} && exec \"$0\" --format json"), GRADER]);
    command
}

#[test]
fn a_small_disk_fails_only_the_programs_that_write_and_is_not_cached() {
    if !Command::new("unshare")
        .args(["--map-root-user", "--mount", "true"])
        .status()
        .is_ok_and(|status| status.success())
    {
        return report_skip("mount namespaces cannot be made");
    }
    let workspace = Workspace::new("");
    workspace
        .submit("writer.c", c_using_resources(WRITES_20_MIB))
        .submit("wrong.c", c_main("puts(\"0\");"));
    let output = run(
        &mut with_small_disk(&workspace, "8m", "$TMPDIR /var/tmp"),
        3,
    );
    assert_eq!(verdicts(&output.json()), "writer=JE wrong=WA");
    assert_contains(&output.json()["warnings"], &["no room", "TMPDIR"]);

    let elsewhere = run(&mut with_small_disk(&workspace, "8m", "$TMPDIR"), 0);
    assert_eq!(verdicts(&elsewhere.json()), "writer=AC wrong=WA");
}

#[test]
fn a_low_limit_on_descriptors_memory_or_file_size_gives_a_judge_error_that_is_not_cached() {
    for (limit, body) in [
        (
            "-n 64",
            "for (int n = 0; n < 80; n++) if (dup(0) < 0) return 0;",
        ),
        (
            "-v 900000",
            "volatile char *m = malloc(1000 << 20); *m = 1;",
        ),
        (
            "-f 8000",
            &format!("signal(SIGXFSZ, SIG_IGN); {WRITES_20_MIB}"),
        ),
    ] {
        let workspace = Workspace::new("memory_limit = 1024");
        workspace.submit(
            "ada.c",
            c_using_resources(body).replace("300 << 20", "1 << 20"),
        );
        let mut command = workspace.command_after(&format!("ulimit {limit}"), "--format json");
        let document = run(&mut command, 3).json();
        assert_contains(&document["results"][0]["message"], &["ulimit"]);
        assert_eq!(workspace.verdicts(), "ada=AC", "{limit}");
    }
}

#[test]
fn a_source_that_prints_the_words_of_a_shortage_keeps_its_verdict() {
    let workspace = Workspace::new("");
    let words = r#""No space left " "on device; out of " "memory; Killed signal " "terminated""#;
    workspace
        .submit("compiler.c", format!("_Static_assert(0, {words});"))
        .submit("killed.c", c_main("raise(SIGKILL);"))
        .submit(
            "runner.c",
            c_main(&format!("fputs({words}, stderr); return 1;")),
        );
    assert_eq!(workspace.verdicts(), "compiler=CE killed=RE runner=RE");
}

#[test]
fn the_graders_own_shortage_of_descriptors_or_disk_is_never_the_students_verdict() {
    let workspace = Workspace::new("");
    workspace.submit("ada.c", DOUBLE_C);
    let mut seen = std::collections::BTreeSet::new();
    for limit in (6..26)
        .map(|count| format!("-n {count}"))
        .chain(["-f 0".into(), "-f 8".into()])
    {
        let _ = std::fs::remove_dir_all(workspace.sibling("cache"));
        let mut command = workspace.command_after(&format!("ulimit {limit}"), "--format json");
        let output = command.output().unwrap();
        let verdict = serde_json::from_slice(&output.stdout)
            .map_or(String::new(), |document| verdicts(&document));
        let outcome = (output.status.code(), verdict.as_str());
        assert!(
            [(Some(0), "ada=AC"), (Some(3), "ada=JE"), (Some(2), "")].contains(&outcome),
            "{limit}: {output:?}"
        );
        seen.insert(verdict);
    }
    assert!(
        seen.contains("ada=JE") && seen.contains("ada=AC"),
        "{seen:?}"
    );
}

#[test]
fn an_inherited_stack_limit_is_raised_or_else_gives_a_judge_error() {
    let workspace = Workspace::new("");
    workspace
        .submit("deep.c", c_using_resources("recurse(50000);"))
        .submit("null.c", c_main("*(volatile int *)0 = 1;"));
    for (limit, status, expected) in [("-Ss", 0, "deep=AC null=RE"), ("-s", 3, "deep=JE null=RE")] {
        let setup = format!("ulimit {limit} 8192");
        let mut command = workspace.command_after(&setup, "--no-cache --format json");
        assert_eq!(verdicts(&run(&mut command, status).json()), expected);
    }
}
