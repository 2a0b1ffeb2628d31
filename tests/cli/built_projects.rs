//! Tests of problems that build a solution by a command, and of a problem's own languages.

use crate::support::*;

const MAKE: &str = "build = 'make'\nrun = './calc'";
const MAKEFILE: &str = "calc: main.c\n\t$(CC) -o calc main.c\n";

fn message_of(document: &serde_json::Value, student: &str) -> String {
    string(&by_student(document)[student]["message"]).into()
}

#[test]
fn a_project_is_found_and_built_afresh_however_it_was_packed() {
    require!("make", "gcc");
    let workspace = Workspace::new(MAKE);
    let with_folders = "calc: obj/main.o\n\t$(CC) -o bin/x $^ && cp bin/x calc\nobj/%.o: src/%.c\n\t$(CC) -c -o $@ $<\n-include obj/main.d *.d\n";
    for (path, text) in [
        ("deep/hw/final/Makefile", MAKEFILE),
        ("deep/hw/final/main.c", DOUBLE_C),
        ("deep/notes.py", "print(1)"),
        (
            "windows/MakeFile",
            &format!("\u{feff}{}", MAKEFILE.replace('\n', "\r\n")),
        ),
        ("windows/main.c", DOUBLE_C),
        ("folders/Makefile", with_folders),
        ("folders/src/main.c", DOUBLE_C),
        ("folders/obj/main.o", "old"),
        ("folders/main.d", "obj/main.o: /Users/me/gone.h"),
        ("folders/bin/.gitkeep", ""),
        ("stale/Makefile", MAKEFILE),
        ("stale/main.c", "int main(void) { return 0; }"),
        ("stale/calc", DOUBLE_SH),
        ("unknown/Makefile", "calc: calc.in\n\tcp calc.in calc\n"),
        ("unknown/calc.in", DOUBLE_SH),
        ("broken/Makefile", MAKEFILE),
        ("broken/main.c", "int main( {"),
        ("other-name/Makefile", "all:\n\t$(CC) main.c\n"),
        ("other-name/main.c", DOUBLE_C),
    ] {
        workspace.write(format!("submissions/{path}"), text);
    }
    workspace.write("submissions/deep/hw/final/calc", b"\xcf\xfa\xed\xfe");
    let zip = zip_of(
        zip::CompressionMethod::Stored,
        [("a/b/Makefile", MAKEFILE), ("a/b/main.c", DOUBLE_C)],
    );
    workspace.write("submissions/zipped.zip", zip);
    let document = workspace.json("run", 0);
    assert_eq!(
        verdicts(&document),
        "broken=CE deep=AC folders=AC other-name=CE stale=WA unknown=AC windows=AC zipped=AC"
    );
    assert_contains(message_of(&document, "broken"), &["main.c:1"]);
    assert_contains(message_of(&document, "other-name"), &["made no ./calc"]);
    assert_eq!(workspace.verdicts(), verdicts(&document));
}

#[test]
fn the_teachers_makefile_replaces_the_students_and_decides_the_root() {
    require!("make", "gcc", "python3");
    let workspace = Workspace::new(MAKE);
    workspace.write("problems/double/include/Makefile", MAKEFILE);
    workspace.write("problems/double/reference.py", DOUBLE_PY);
    for (path, text) in [
        ("own/GNUmakefile", "calc:\n\tfalse\n"),
        ("own/main.c", DOUBLE_C),
        ("nested/lab/src/main.c", DOUBLE_C),
        ("nested/lab/README.md", "mine"),
        ("lone.c", DOUBLE_C),
    ] {
        workspace.write(format!("submissions/{path}"), text);
    }
    assert_eq!(workspace.verdicts(), "lone=AC nested=AC own=AC");
    workspace.grader("regen --check", 0);
}

#[test]
fn of_two_projects_the_better_is_graded() {
    require!("make", "gcc");
    let workspace = Workspace::new(MAKE);
    for (version, code) in [("a", "int main(void) { return 0; }"), ("b", DOUBLE_C)] {
        workspace.write(format!("submissions/ada/{version}/Makefile"), MAKEFILE);
        workspace.write(format!("submissions/ada/{version}/main.c"), code);
    }
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn a_missing_tool_is_a_judge_error_and_a_misspelt_one_is_not() {
    require!("make", "gcc");
    let workspace = Workspace::new(MAKE);
    for (student, tool) in [("absent", "ghc"), ("typo", "gcx")] {
        workspace.write(
            format!("submissions/{student}/Makefile"),
            MAKEFILE.replace("$(CC)", tool),
        );
        workspace.write(format!("submissions/{student}/main.c"), DOUBLE_C);
    }
    if !is_installed("ghc") {
        assert_eq!(verdicts(&workspace.json("run", 3)), "absent=JE typo=CE");
    }
    workspace.write(
        "problems/double/problem.toml",
        "build = 'no-such-make'\nrun = './calc'",
    );
    assert_contains(
        message_of(&workspace.json("run", 3), "typo"),
        &["`no-such-make` was not found"],
    );
}

#[test]
fn a_link_that_a_build_leaves_is_followed_only_within_the_project() {
    require!("make");
    let workspace = Workspace::new(MAKE);
    let answer = workspace.path("problems/double/tests/1.out");
    for (student, target) in [
        ("inside", "own.txt".into()),
        ("outside", answer.display().to_string()),
    ] {
        let files = format!(
            "\n--- Makefile\ncalc:\n\tln -s {target} n; printf '#!/bin/sh\\ncat n' > calc\n--- own.txt\n42"
        );
        workspace.write_all(&format!("submissions/{student}"), &files);
    }
    assert_eq!(workspace.verdicts(), "inside=AC outside=RE");
}

#[test]
fn a_cmake_project_builds_beside_its_authors_old_build() {
    require!("cmake", "make", "gcc");
    let workspace =
        Workspace::new("build = 'mkdir build && cd build && cmake .. && make'\nrun = 'build/calc'");
    let files = "
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.99)
project(calc C)
add_library(twice SHARED twice.c)
add_executable(calc main.c)
target_link_libraries(calc twice)
--- twice.c
int twice(int n) { return 2 * n; }
--- main.c
#include <stdio.h>
int twice(int);
int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }
--- build/CMakeCache.txt
CMAKE_HOME_DIRECTORY:INTERNAL=/Users/me
--- build/Makefile
all:";
    workspace.write_all("submissions/ada/lab", files);
    assert_eq!(workspace.verdicts(), "ada=AC");
}

#[test]
fn a_cargo_project_builds_offline() {
    require!("cargo", "rustc");
    let settings = "build = 'cargo build --release'\nrun = 'target/release/calc'\nchecks.warnings.warnings = true";
    let workspace = Workspace::new(settings);
    let files = "
--- Cargo.toml
[package]
name = 'calc'
version = '0.1.0'
edition = '2021'
--- src/main.rs
fn main() { let unused = 1; println!(\"42\"); }
--- target/release/calc
old";
    workspace.write_all("submissions/ada/calc", files);
    let document = workspace.json("run", 0);
    assert_eq!(scores(&document), "ada=WA:100");
    assert_contains(
        string(&document["results"][0]["tests"][1]["message"]),
        &["src/main.rs line 1"],
    );
}

#[test]
fn flags_and_languages_hold_for_their_own_problem_only() {
    require!("gcc", "python3");
    let workspace = Workspace::new(
        "allowed_languages = ['C', 'shell']\nlanguages.c.flags = '-Wall -Werror'\n[languages.shell]\nextensions = ['shell']\nrun = 'sh'",
    );
    workspace.write_all("problems/other/tests", "\n--- 1.in\n21\n--- 1.out\n42");
    workspace.write("problems/double/reference.py", DOUBLE_PY);
    let careless = c_main("int unused; puts(\"42\");");
    for problem in ["double", "other"] {
        workspace.write(format!("submissions/c/{problem}.c"), &careless);
        workspace.write(format!("submissions/py/{problem}.py"), DOUBLE_PY);
    }
    workspace.submit("sh.shell", "echo 42");
    let document = workspace.json("run", 0);
    let found = array(&document["results"])
        .iter()
        .map(|own| string(&own["verdict"]));
    assert_eq!(
        Vec::from_iter(found),
        ["CE", "AC", "CE", "AC", "AC", "MISSING"]
    );
    assert_contains(
        string(&document["results"][2]["message"]),
        &["Python is not allowed", "C, shell"],
    );
    workspace.grader("verify -p double", 0);
}

#[test]
fn a_flag_that_the_compiler_does_not_know_is_nobodys_zero() {
    require!("gcc");
    let workspace = Workspace::new("languages.c.flags = ['-Wal']");
    workspace.submit("ada.c", DOUBLE_C);
    assert_contains(
        message_of(&workspace.json("run", 3), "ada"),
        &["`flags`", "-Wal"],
    );
}

#[test]
fn a_stray_file_is_no_project_unless_the_problem_asks_for_it() {
    let workspace = Workspace::new("run = 'cat answer.txt'");
    for path in [
        "asked/answer.txt",
        "notes/notes.txt",
        "rar/lab.rar",
        "seven/double.7z",
    ] {
        workspace.write(format!("submissions/{path}"), "42\n");
    }
    let document = workspace.json("run", 0);
    assert_eq!(
        verdicts(&document),
        "asked=AC notes=MISSING rar=MISSING seven=MISSING"
    );
    assert_contains(
        message_of(&document, "rar"),
        &[".rar archives are not read"],
    );
    assert_contains(
        message_of(&document, "notes"),
        &["notes.txt: not a program"],
    );
}

#[test]
fn a_makefile_saved_as_text_is_used_and_marked_for_review() {
    require!("make", "gcc");
    let workspace = Workspace::new(MAKE);
    for (path, text) in [
        ("both/Makefile", MAKEFILE),
        ("both/Makefile.txt", "old"),
        ("both/main.c", DOUBLE_C),
        ("text/Makefile.txt", MAKEFILE),
        ("text/main.c", DOUBLE_C),
    ] {
        workspace.write(format!("submissions/{path}"), text);
    }
    let document = workspace.json("run", 0);
    assert_eq!(verdicts(&document), "both=AC text=AC");
    let results = by_student(&document);
    assert!(results["both"]["review"].is_null());
    assert_contains(
        &results["text"]["review"],
        &["Makefile.txt is graded as if"],
    );
}
