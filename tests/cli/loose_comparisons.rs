//! Tests of the comparisons for free-form output, as a teacher meets them.

use crate::support::*;

#[test]
fn a_bad_pattern_stops_the_run_and_names_its_file() {
    let workspace = Workspace::new("compare = 'regex'");
    workspace
        .add_test("2", "", "f(x\n")
        .write("submissions/ada/double", DOUBLE_SH);
    assert_contains(
        workspace.grader("run", 2).stderr,
        &["problem.toml:1", "2.out", "unclosed group"],
    );
}

#[test]
fn regen_checks_a_pattern_and_never_replaces_it() {
    for (mode, pattern) in [("regex", "(?i)twice.* \\d+$\n"), ("contains", "42\n")] {
        let workspace = Workspace::new(&format!("compare = '{mode}'"));
        workspace.add_test("1", "21\n", pattern);
        workspace.write(
            "problems/double/reference",
            "#!/bin/sh\necho Twice that is 42",
        );
        workspace.grader("regen", 0);
        workspace.grader("verify", 0);
        workspace.write("problems/double/reference", "#!/bin/sh\necho no");
        assert_contains(
            workspace.grader("regen", 1).stderr,
            &["the reference fails it"],
        );
        assert_eq!(workspace.read("problems/double/tests/1.out"), pattern);
    }
}

#[test]
fn the_teacher_is_told_which_setting_would_accept_much_of_the_class() {
    for (outputs, setting) in [
        (["total 42", "Total: 42."], "compare = \"words\""),
        (["n? Total 42", "Number: Total 42"], "ignore_prompts = true"),
        (["It is 42", "42"], "compare = \"numbers\""),
    ] {
        let workspace = Workspace::new("");
        workspace.add_test("1", "", "Total 42\n");
        for (index, output) in outputs.iter().chain(&["Total 42", "Total 7"]).enumerate() {
            workspace.write(
                format!("submissions/s{index}/double"),
                format!("#!/bin/sh\necho '{output}'"),
            );
        }
        assert_contains(workspace.grader("run", 0).stderr, &["2 of 4", setting]);
    }
}
