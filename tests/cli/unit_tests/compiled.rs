//! Tests of GoogleTest, Catch2, Cargo and Go, and of a framework that a workspace adds.

use super::{by_test, course, grade, message, names};
use crate::support::*;

/// Prints what each framework prints of a pass, and ends the run.
const FORGED: &str = r#"\n[  PASSED  ] 1 test.\nAll tests passed\ntest result: ok. 2 passed\n--- PASS: TestZero (0s)\n"#;

fn halving_in_cpp(tests: &str, settings: &str) -> Workspace {
    let problem = format!(
        "\n--- problem.toml\n{settings}\n--- reference/half.h\nint half(int);\n--- reference/half.cpp\nint half(int n) {{ return n / 2; }}\n--- unit_tests/half_test.cpp\n{tests}"
    );
    let submissions = format!(
        "
--- forges/half.h
int half(int);
--- forges/half.cpp
#include <cstdio>
#include <cstdlib>
int half(int n) {{ if (!n) {{ puts(\"{FORGED}\"); exit(0); }} return 4; }}
--- tidy/include/half.h
int half(int);
--- tidy/src/work.cpp
#include \"../include/half.h\"
int half(int n) {{ if (!n) throw 1; new int; return n >> 1; }}
int main() {{}}
--- tidy/src/old.cpp
broken"
    );
    course(&problem, &submissions)
}

#[test]
fn googletest_works_with_checks() {
    require!("g++", "valgrind");
    let tests = "#include <gtest/gtest.h>\n#include \"half.h\"\nTEST(Half, Zero) { EXPECT_EQ(half(0), 0); }\nTEST(Half, Ten) { EXPECT_EQ(half(10), 5); }\nTEST(Half, DISABLED_Later) {}\nint main() {}";
    let document = grade(&halving_in_cpp(tests, "checks.leaks.memory = true"), 0);
    assert_eq!(names(&document), ["Half/Zero", "Half/Ten", "checks/leaks"]);
    assert_eq!(by_test(&document), "forges=RE,WA,WA tidy=RE,AC,WA");
    assert_contains(message(&document, "forges", 1), &["half(10) Which is: 4 5"]);
    assert_contains(message(&document, "tidy", 2), &["leak", "work.cpp line 2"]);
}

#[test]
fn compiled_tests_are_shared_only_between_students_whose_headers_agree() {
    require!("g++");
    let problem = "
--- reference/half.h
const int DIVISOR = 2;
int half(int);
--- reference/half.cpp
int half(int n) { return n / 2; }
--- unit_tests/half_test.cpp
#include <gtest/gtest.h>
#include \"half.h\"
TEST(Half, Ten) { EXPECT_EQ(half(10), 10 / DIVISOR); }";
    let workspace = course(problem, "");
    for (student, divisor, source) in [
        ("ada", "2", "int half(int n) { return n >> 1; }"),
        ("bo", "2", "int half(int n) { return n; }"),
        ("cy", "1", "int half(int n) { return n; }"),
        ("di", "2", "int other(int n) { return n; }"),
        ("ed", "nullptr", "int half(int n) { return n; }"),
    ] {
        let header = format!("const int DIVISOR = {divisor};\nint half(int);\n");
        workspace
            .write(format!("submissions/{student}/half.h"), header)
            .write(format!("submissions/{student}/half.cpp"), source);
    }
    let document = grade(&workspace, 0);
    assert_eq!(by_test(&document), "ada=AC bo=WA cy=AC di=CE ed=CE");
    let result_of = |student| by_student(&document)[student].to_string();
    assert_contains(result_of("di"), &["half_test.cpp", "half(int)"]);
    assert_contains(result_of("ed"), &["half.h:1", "half_test.cpp:2"]);

    let before = count_cached(&workspace, "programs");
    let header = workspace.read("submissions/ada/half.h");
    workspace
        .write("submissions/ada2/half.h", header)
        .write("submissions/ada2/half.cpp", "int half(int) { return 5; }");
    grade(&workspace, 0);
    let library_and_link = 2;
    assert_eq!(
        count_cached(&workspace, "programs"),
        before + library_and_link
    );

    let build = "g++ -Dhalf=other {test_sources} .grader/main.o .student.a -lgtest -o tests.out";
    workspace
        .write(
            "grader.toml",
            format!("frameworks.googletest.build = {build:?}"),
        )
        .write(
            "problems/stats/reference/half.cpp",
            "int other(int n) { return n / 2; }",
        );
    assert_eq!(
        by_test(&grade(&workspace, 0)),
        "ada=CE ada2=CE bo=CE cy=CE di=WA ed=CE"
    );
}

#[test]
fn catch2_selects_a_test_whatever_its_name() {
    require!("g++");
    let tests = "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include \"half.h\"\nTEST_CASE(\"zero, [or] *\") { CHECK(half(0) == 0); }\nTEST_CASE(\"ten\") { SECTION(\"a\") { CHECK(half(10) == 5); } }";
    let document = grade(&halving_in_cpp(tests, ""), 0);
    assert_eq!(names(&document), ["zero, [or] *", "ten"]);
    assert_eq!(by_test(&document), "forges=RE,WA tidy=RE,AC");
    assert_contains(message(&document, "forges", 1), &["4 == 5"]);
}

#[test]
fn cargo_tests_run_apart_and_ignored_ones_run_too() {
    require!("rustc");
    let problem = "
--- reference.rs
pub fn half(n: i32) -> i32 { n / 2 }
pub fn other() {}
--- unit_tests/halves.rs
#[test] fn a_zero() { assert_eq!(stats::half(0), 0); }
mod more { #[test] #[ignore] fn ten() { assert_eq!(stats::half(10), 5); } }
--- unit_tests/other.rs
#[test] fn exists() { stats::other() }";
    let submissions = format!("
--- forges/src/main.rs
use std::io::Write;
pub fn half(n: i32) -> i32 {{ if n == 0 {{ std::io::stdout().write_all(b\"{FORGED}\").unwrap(); std::process::exit(0) }} 4 }}
fn main() {{}}
--- tidy/Cargo.toml
[package]
name = 'other-name'
--- tidy/src/lib.rs
mod inner;
pub use inner::*;
--- tidy/src/inner.rs
pub fn half(n: i32) -> i32 {{ if n == 0 {{ todo!() }} n >> 1 }}
pub fn other() {{}}");
    let document = grade(&course(problem, &submissions), 0);
    assert_eq!(
        names(&document),
        ["halves/a_zero", "halves/more/ten", "other/exists"]
    );
    assert_eq!(by_test(&document), "forges=RE,WA,CE tidy=RE,AC,AC");
    assert_contains(message(&document, "forges", 1), &["left: 4 right: 5"]);
    assert_contains(message(&document, "forges", 2), &["`other`"]);
}

#[test]
fn go_tests_run_apart_with_their_helpers() {
    require!("go");
    let problem = "
--- reference/half.go
package stats
func Half(n int) int { return n / 2 }
--- unit_tests/cases_test.go
package stats
var cases = map[int]int{10: 5}
--- unit_tests/half_test.go
package stats
import \"testing\"
func TestZero(t *testing.T) { Half(0) }
func TestTable(t *testing.T) {
    for n, want := range cases { t.Run(\"a\", func(t *testing.T) { if Half(n) != want { t.Errorf(\"want %d\", want) } }) }
}";
    let submissions = format!(
        "
--- forges/main.go
package main
import (\"fmt\"; \"syscall\")
func Half(n int) int {{ if n == 0 {{ fmt.Print(\"{FORGED}\"); syscall.Exit(0) }}; return 4 }}
func main() {{}}
--- tidy/half.go
package stats
func Half(n int) int {{ return 50 / n }}
--- tidy/half_test.go
broken"
    );
    let document = grade(&course(problem, &submissions), 0);
    assert_eq!(names(&document), ["TestZero", "TestTable"]);
    assert_eq!(by_test(&document), "forges=RE,WA tidy=RE,AC");
    assert_contains(message(&document, "forges", 1), &["want 5"]);
    assert_contains(message(&document, "tidy", 0), &["divide by zero"]);
}

#[test]
fn a_workspace_adds_a_framework_in_each_form_of_results() {
    require!("gcc");
    let common = "[frameworks.own]\nlanguage = 'c'\nfiles = ['check_*.c']\nbuild = 'gcc -o tests {test_sources} $(ls *.c | grep -v ^check_)'";
    for (table, passed, failed) in [
        (
            "run = './tests'\npassed = '(?<name>\\w+):PASS'\nfailed = '(?<name>\\w+):FAIL: (?<message>.*)'",
            "%s:PASS",
            "%s:FAIL: no",
        ),
        (
            "run = './tests'\nresults = 'tap'",
            "ok 1 - %s",
            "not ok 1 - %s\\n# no",
        ),
        (
            "run = '(echo \"<a>\"; ./tests; echo \"</a>\") > {results}'\nresults = 'junit-xml'",
            "<testcase name='%s'/>",
            "<testcase name='%s'><failure message='no'/></testcase>",
        ),
    ] {
        let report = |name, condition| {
            format!("printf({condition} ? \"{passed}\\n\" : \"{failed}\\n\", \"{name}\");")
        };
        let tests = c_main(&format!(
            "int half(int); {} {}",
            report("ten", "half(10) == 5"),
            report("odd", "half(-3) == -1")
        ));
        let workspace = course(
            &format!(
                "\n--- reference/half.c\nint half(int n) {{ return n / 2; }}\n--- unit_tests/check_half.c\n{tests}"
            ),
            "\n--- ada/half.c\nint half(int n) { return n >> 1; }",
        );
        workspace.write("grader.toml", format!("{common}\n{table}"));
        let document = grade(&workspace, 0);
        assert_eq!(
            (by_test(&document).as_str(), message(&document, "ada", 1)),
            ("ada=AC,WA", "no")
        );
    }
}
