//! Tests that an exported package grades as the problem does, by reading it back.

use crate::support::*;

const VERSIONS: [&str; 3] = ["legacy", "2023-07-draft", "2025-09"];

/// Exports `name` in each version, and returns the students' scores under each package.
fn scores_after_export(workspace: &Workspace, name: &str) -> [String; 3] {
    VERSIONS.map(|version| {
        let zip = format!("{version}/{name}.zip");
        workspace.grader(
            &format!("export -p {name} --format kattis --format-version {version} -o {zip}"),
            0,
        );
        workspace.grader(&format!("verify --problems {zip} --time-limit 1"), 0);
        scores(&workspace.json(&format!("run --problems {zip} --time-limit 1"), 0))
    })
}

#[test]
fn the_templates_verify_before_and_after_they_are_exported() {
    require!("python3");
    let workspace = Workspace::empty();
    for name in ["checker", "interactor", "subtasks"] {
        workspace.grader(&format!("new {name} --template {name}"), 0);
        workspace.grader(&format!("export -p {name}"), 0);
        workspace.grader(&format!("verify --problems {name}.zip"), 0);
    }
    workspace.grader("verify", 0);
}

#[test]
fn partial_credit_of_each_protocol_and_dependencies_keep_their_scores() {
    require!("python3");
    for (protocol, checker) in [
        (
            "testlib",
            "cmp -s $2 $3 && exit 0; grep -q half $2 || exit 1; echo 'partially correct (50) ' >&2; exit 50",
        ),
        (
            "cms",
            "cmp -s $2 $3 && echo 1 && exit; grep -q half $3 && echo 0.5 || echo 0",
        ),
        (
            "kattis",
            "read o; [ $o = $(cat $2) ] && exit 42; [ $o = half ] || exit 43; echo .5 >$3/score_multiplier.txt; exit 42",
        ),
    ] {
        let groups = "[groups.a]\npoints = 20\n[groups.b]\npoints = 60\nscoring = 'each'\n[groups.c]\npoints = 20\nneeds = ['a']\n";
        let workspace = Workspace::new(&format!("protocol = '{protocol}'\n{groups}"));
        workspace
            .add_test("sample/1", "9\n", "18\n")
            .add_test("a/1", "1\n", "2\n")
            .add_test("c/1", "4\n", "8\n");
        workspace
            .add_test("b/2", "2\n", "4\n")
            .add_test("b/10", "3\n", "6\n");
        workspace.write("problems/double/reference.py", DOUBLE_PY);
        workspace.write("problems/double/checker", format!("#!/bin/sh\n{checker}\n"));
        workspace
            .submit("all.sh", DOUBLE_SH)
            .submit("eight.sh", "#!/bin/sh\necho 8\n");
        workspace.submit(
            "half.sh",
            "#!/bin/sh\nread n; [ $n = 2 ] && echo half || echo $((2 * n))\n",
        );
        let points = |scores: &str| {
            Vec::from_iter(
                scores
                    .split(' ')
                    .map(|own| own.split(':').nth(1).unwrap().to_owned()),
            )
        };
        assert_eq!(
            points(&scores(&workspace.json("run", 0))),
            ["100", "0", "85"]
        );
        for scores in scores_after_export(&workspace, "double") {
            assert_eq!(points(&scores), ["100", "0", "85"], "{protocol}: {scores}");
        }
    }
}

#[test]
fn a_manager_is_wrapped_as_an_interactor() {
    require!("python3");
    let workspace = Workspace::new("protocol = 'cms'\n");
    let manager = "#!/bin/sh\nread n; exec 4>$2 3<$1; echo $n >&4; read o <&3; [ \"$o\" = 42 ] && echo 1 || echo 0\n";
    workspace
        .write("problems/double/interactor", manager)
        .write("problems/double/reference.py", DOUBLE_PY);
    workspace
        .submit("ada.sh", DOUBLE_SH)
        .submit("bo.sh", "#!/bin/sh\n");
    assert_eq!(
        scores_after_export(&workspace, "double"),
        ["ada=AC:100 bo=WA:0"; 3]
    );
}

#[test]
fn the_comparison_keeps_its_letter_case_and_tolerance() {
    require!("python3");
    let workspace = Workspace::new("float_tolerance = 0.01\n");
    workspace
        .add_test("1", "", "Yes 1.0\n")
        .write("problems/double/reference.py", "print('Yes 1.0')\n");
    workspace
        .submit("near.sh", "#!/bin/sh\necho Yes 1.001\n")
        .submit("upper.sh", "#!/bin/sh\necho YES 1.0\n");
    assert_eq!(
        scores_after_export(&workspace, "double"),
        ["near=AC:100 upper=WA:0"; 3]
    );
}

#[test]
fn what_cannot_be_expressed_is_refused_by_name_and_nothing_is_replaced() {
    let workspace = Workspace::new("compare = 'words'\nignore_prompts = true\n");
    workspace
        .write("problems/double/reference", DOUBLE_SH)
        .write("problems/double/tests/1.status", "0\n");
    let refusal = workspace.grader("export", 2).stderr;
    assert_contains(refusal, &["`compare`", "`ignore_prompts`", "exit status"]);
    assert!(!workspace.path("double.zip").exists());
    assert_contains(
        workspace.grader("export -o problems", 2).stderr,
        &["exists already"],
    );
}
