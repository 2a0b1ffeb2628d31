//! Tests that the cache saves work and never changes a result.

use std::fs;

use crate::support::*;

/// Grades the workspace, and returns for each test whether its result came from the cache.
fn cache_hits(workspace: &Workspace, args: &str, status: i32) -> Vec<bool> {
    let document = workspace.json(args, status);
    let tests = array(&document["results"][0]["tests"]).iter();
    tests.map(|test| test["cached"] == true).collect()
}

#[test]
fn any_change_that_can_affect_a_result_invalidates_it() {
    let workspace = Workspace::new("");
    workspace
        .add_test("2", "1\n", "2\n")
        .submit("ada.c", DOUBLE_C);
    let hits = |args| cache_hits(&workspace, args, 0);
    assert_eq!(hits(""), [false; 2]);
    assert_eq!(hits(""), [true; 2]);
    assert_eq!(hits("--no-cache"), [false; 2]);
    assert_eq!(hits("--no-sandbox"), [false; 2]);
    workspace.add_test("2", "2\n", "4\n");
    assert_eq!(hits(""), [true, false]);
    let changes = [
        ("problems/double/problem.toml", "time_limit = 3".into()),
        ("problems/double/problem.toml", "memory_limit = 99".into()),
        ("problems/double/problem.toml", "compare = 'exact'".into()),
        ("grader.toml", "[languages.c]\ncompile = 'gcc -O0'".into()),
        ("problems/double/checker.c", c_main("")),
        ("problems/double/checker.c", c_main("return 1;")),
        ("submissions/ada/double.c", format!("{DOUBLE_C}\n")),
    ];
    for (path, contents) in changes {
        workspace.write(path, &contents);
        assert_eq!(hits(""), [false; 2], "{path}: {contents}");
        assert_eq!(hits(""), [true; 2], "{path}: {contents}");
    }
}

#[test]
fn a_changed_reference_changes_the_answers() {
    let workspace = Workspace::empty();
    workspace
        .write("problems/double/tests/1.in", "21\n")
        .submit("ada.c", DOUBLE_C);
    for (reference, verdict) in [
        (DOUBLE_C.into(), "ada=AC"),
        (c_main("puts(\"1\");"), "ada=WA"),
    ] {
        workspace.write("problems/double/reference.c", reference);
        assert_eq!(workspace.verdicts(), verdict);
    }
}

#[test]
fn time_outs_and_judge_errors_are_not_reused() {
    let workspace = Workspace::new("time_limit = 0.05");
    workspace.submit("ada.c", c_main("alarm(9); for (;;);"));
    for _ in 0..2 {
        assert_eq!(cache_hits(&workspace, "", 0), [false]);
    }
    workspace
        .submit("ada.c", DOUBLE_C)
        .write("problems/double/checker.c", c_main("abort();"));
    for _ in 0..2 {
        assert_eq!(cache_hits(&workspace, "", 3), [false]);
    }
}

#[test]
fn identical_sources_are_built_once_and_keep_their_own_names() {
    let workspace = Workspace::new("");
    workspace
        .write("submissions/double/ada.c", DOUBLE_C)
        .write("submissions/double/bo.c", DOUBLE_C);
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC");
    assert_eq!(count_cached(&workspace, "programs"), 1);
    workspace
        .write("submissions/double/ada.c", "oops")
        .write("submissions/double/bo.c", "oops");
    for (student, result) in by_student(&workspace.json("", 0)) {
        assert_contains(&result["message"], &[&format!("{student}.c:1")]);
    }
}

#[test]
fn concurrent_graders_share_a_cache_and_recover_from_its_corruption() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.c", DOUBLE_C)
        .submit("bo.c", c_main(""))
        .submit("cy.c", "oops");
    let run_concurrently = || {
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(workspace.verdicts(), "ada=AC bo=WA cy=CE"));
            }
        })
    };
    run_concurrently();
    for path in cache_files(&workspace) {
        let corrupt = |byte: u8| if byte == b'W' { b'X' } else { byte ^ 1 };
        let corrupted: Vec<u8> = fs::read(&path).unwrap().into_iter().map(corrupt).collect();
        fs::write(path, corrupted).unwrap();
    }
    run_concurrently();
}

#[test]
fn the_cache_is_capped_shown_and_cleared_and_may_be_unwritable() {
    let workspace = Workspace::new("");
    workspace.submit("ada.c", DOUBLE_C);
    run(workspace.command("").env("GRADER_CACHE_MIB", "0"), 0);
    assert_eq!(cache_files(&workspace).len(), 0);
    workspace
        .write("../cache/notes.txt", "not ours")
        .grader("", 0);
    assert_contains(
        workspace.grader("cache", 0).stdout,
        &["programs", "2048 MiB"],
    );
    workspace.grader("cache clear", 0);
    assert_eq!(cache_files(&workspace).len(), 1);
    let output = run(
        workspace
            .command("--format json")
            .env("GRADER_CACHE_DIR", workspace.path("grader.toml/cache")),
        0,
    );
    assert_eq!(verdicts(&output.json()), "ada=AC");
    assert_contains(output.stderr, &["warning", "GRADER_CACHE_DIR"]);
}

#[test]
fn the_precompiled_header_does_not_change_verdicts() {
    let workspace = Workspace::new("");
    let program = |before: &str, body: &str| {
        format!("{before}#include <bits/stdc++.h>\nint main() {{ {body} std::cout << 42; }}")
    };
    workspace
        .submit("a.cpp", program("", ""))
        .submit("b.cpp", program("", "assert(false);"))
        .submit("c.cpp", program("", "oops"));
    workspace
        .submit("d.cpp", program("", "\n#include <cassert>\n"))
        .submit("e.cpp", program("#define NDEBUG\n", "assert(false);"));
    // The precompiled header has instantiated this member already.
    let specialised =
        "template<> int *std::vector<int>::data() noexcept { return nullptr; }\nint main";
    workspace.submit("f.cpp", program("", "").replace("int main", specialised));
    // This breaks templates of the header, but only if they are instantiated after it.
    let overloaded = "namespace std { template<class T> void swap(T &, T &) {} }\nint main";
    workspace.submit("g.cpp", program("", "").replace("int main", overloaded));
    assert_eq!(
        verdicts(&workspace.json("-j 1", 0)),
        "a=AC b=RE c=CE d=AC e=AC f=AC g=CE"
    );
    assert!(count_cached(&workspace, "headers") > 0);
}

#[test]
fn a_compiler_that_fails_for_a_while_leaves_no_compile_error_behind() {
    let workspace = Workspace::new("");
    let state = workspace.sibling("state");
    let compile = format!(
        "sh -c 'test -e {}/up && gcc $0 -o $1' {{main}} {{executable}}",
        state.display()
    );
    workspace.write(
        "grader.toml",
        format!("[languages.c]\nreadable = [{state:?}]\ncompile = {compile:?}"),
    );
    workspace
        .write("../state/down", "")
        .submit("ada.c", DOUBLE_C);
    assert_eq!(verdicts(&workspace.json("", 3)), "ada=JE");
    assert_eq!(workspace.write("../state/up", "").verdicts(), "ada=AC");
}
