//! Fails the grader's own system calls, one at a time, while it grades a small class. Each result
//! must be the true one or `JE`, and the next run, which shares the cache, must be exactly right.
//!
//! `strace` does the injecting. It follows only the grader's first thread, which does all the work
//! under `-j 1`. By default a seeded sample of the calls fails. `FAULT_INJECTIONS=all` tries each, and
//! a list such as `FAULT_INJECTIONS=open,read` each of those.

use std::{env, fs};

use serde_json::Value;

use crate::support::*;

/// Each system call with the errors that it is made to return.
const FAULTS: [(&str, &[&str]); 16] = [
    ("openat", &["EMFILE", "EACCES", "ENOSPC"]),
    ("open", &["EMFILE", "EACCES"]),
    ("read", &["EIO"]),
    ("write", &["ENOSPC"]),
    ("statx", &["EACCES", "ENOMEM"]),
    ("getdents64", &["ENOMEM"]),
    ("mkdir", &["ENOSPC", "EACCES"]),
    ("rename", &["ENOSPC"]),
    ("renameat", &["ENOSPC"]),
    ("linkat", &["ENOSPC"]),
    ("unlink", &["EACCES"]),
    ("chmod", &["EPERM"]),
    ("pipe2", &["EMFILE"]),
    ("memfd_create", &["ENOMEM"]),
    ("sendmsg", &["ENOMEM"]),
    ("landlock_add_rule", &["ENOMEM"]),
];
const DEFAULT_INJECTIONS: usize = 60;
const TRUTH: &str = "ada=AC:100 bo=WA:50 cy=CE:0 di=AC:100 ed=MISSING:0";

/// Its language is shell with a compile step, which is much quicker than a real compiler.
const CLASS: &str = r#"
--- grader.toml
[languages.checked]
extensions = ["chk"]
compile = "sh -c 'sh -n $0 && cp $0 $1' {main} {executable}"
--- problems/double/tests/2.in
1
--- problems/double/reference.chk
#!/bin/sh
read n; echo $((2 * n))
--- roster.csv
Name
ada
bo
cy
di
ed
--- submissions/ada/double.sh
#!/bin/sh
read n; echo $((n + n))
--- submissions/bo/double.chk
#!/bin/sh
echo 42
--- submissions/cy/double.chk
)
--- submissions/di/double.chk
#!/bin/sh
read n; read factor <data/factor.txt; echo $((factor * n))
--- submissions/di/data/factor.txt
2
"#;

/// Grades from an empty cache, with these options for `strace`. Returns any results.
fn grade_under_strace(workspace: &Workspace, options: &str) -> Option<Value> {
    let _ = fs::remove_dir_all(workspace.sibling("cache"));
    let arguments =
        format!("-o ../trace {options} {GRADER} run --roster roster.csv -j 1 --format json");
    let output = workspace
        .command_for("strace", &arguments)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    // The status 127 is that of the dynamic loader.
    assert!(
        matches!(output.status.code(), Some(0 | 2 | 3 | 127)),
        "{options}: {errors}"
    );
    serde_json::from_slice(&output.stdout).ok()
}

/// The options that make each call of a clean run fail, with each of its errors.
fn all_injections(workspace: &Workspace) -> Vec<String> {
    assert_eq!(scores(&grade_under_strace(workspace, "").unwrap()), TRUTH);
    let trace = workspace.read("../trace");
    let mut injections = Vec::new();
    for (call, errors) in FAULTS {
        let calls = trace
            .lines()
            .filter(|line| line.starts_with(&format!("{call}(")));
        // Sampling repeats the same few reads of `/proc` many times.
        for (index, _) in calls
            .enumerate()
            .filter(|(_, line)| !line.contains("\"/proc/"))
        {
            let inject = |error| {
                format!(
                    "-e trace={call} -e inject={call}:error={error}:when={}",
                    index + 1
                )
            };
            injections.extend(errors.iter().map(inject));
        }
    }
    injections
}

#[test]
fn a_failed_system_call_gives_the_true_result_or_a_judge_error_and_poisons_nothing() {
    require!("strace");
    let workspace = Workspace::new("");
    workspace.write_all(".", CLASS);
    let mut injections = all_injections(&workspace);
    if env::var_os("FAULT_INJECTIONS").is_none() {
        let (mut random, all) = (Random(1), Vec::from_iter(0..injections.len()));
        injections =
            Vec::from_iter((0..DEFAULT_INJECTIONS).map(|_| injections[random.pick(&all)].clone()));
    }
    if let Ok(calls) = env::var("FAULT_INJECTIONS")
        && calls != "all"
    {
        injections.retain(|injection| {
            calls
                .split(',')
                .any(|call| injection.contains(&format!("={call}:")))
        });
    }
    let mut faults = Vec::new();
    for injection in &injections {
        let faulty = grade_under_strace(&workspace, injection)
            .map_or(TRUTH.into(), |document| scores(&document));
        let is_sound = |(found, truth): (&str, &str)| found == truth || found.ends_with("=JE:-");
        let has_everyone = faulty.split(' ').count() == TRUTH.split(' ').count();
        let next = scores(&workspace.json("run --roster roster.csv", 0));
        if !has_everyone || !faulty.split(' ').zip(TRUTH.split(' ')).all(is_sound) || next != TRUTH
        {
            let trace = workspace.read("../trace");
            let call = trace.lines().find(|line| line.contains("INJECTED"));
            println!("{injection}: {call:?} gave {faulty}, then {next}");
            faults.push(format!(
                "{injection}\n  {}\n  gave {faulty}\n  then {next}",
                call.unwrap_or_default()
            ));
        }
    }
    assert!(
        faults.is_empty(),
        "of {}:\n{}",
        injections.len(),
        faults.join("\n")
    );
}
