//! Tests Polygon packages end to end, from their files to their solutions' verdicts.

use crate::support::*;

const SOLUTIONS: &str = r#"<solutions>
<solution tag="main"><source path="solutions/right.py" type="python.3"/></solution>
<solution tag="wrong-answer"><source path="solutions/small.py" type="python.3"/></solution>
</solutions>"#;

/// Creates a package with these `files`, whose `problem.xml` has this `testset` and these `assets`
/// besides two solutions.
fn package(testset: &str, assets: &str, files: &str) -> Workspace {
    let description = format!(
        r#"<problem><judging>
        <testset name="tests"><time-limit>5000</time-limit>{testset}</testset></judging>
        <files><resources><file path="files/testlib.h"/></resources>
        <executables>
        <executable><source path="files/gen.c" type="c.gcc"/></executable>
        </executables></files>
        <assets>{assets}{SOLUTIONS}</assets></problem>"#
    );
    let workspace = Workspace::empty();
    workspace
        .write(
            "problems/double/problem.xml",
            description.replace('\n', "\r\n"),
        )
        .write("problems/double/tests/01", "1\r\n")
        .write(
            "problems/double/solutions/right.py",
            "print(2 * int(input()))\r\n",
        )
        .write(
            "problems/double/solutions/small.py",
            "print(2 * int(input()) % 10)\r\n",
        )
        .write_all("problems/double", files);
    workspace
}

#[test]
fn a_standard_package_gets_its_tests_and_answers_made_and_is_left_unchanged() {
    require!("python3", "cc");
    let testset = r#"<tests><test group="a" points="10"/><test cmd="gen 3" group="a" points="10"/>
        <test cmd="gen" group="b" points="40"/><test cmd="gen" group="b" points="40"/></tests>
        <groups><group name="b" points-policy="complete-group"/></groups>"#;
    let files = r#"
--- files/testlib.h
#include <stdio.h>
#define START(name) freopen(name, "w", stdout)
--- files/gen.c
#include "testlib.h"
int main(int count, char **args) {
    if (count > 1) return puts(args[1]) < 0;
    START("3"); puts("4"); START("04"); puts("50");
}"#;
    let workspace = package(
        testset,
        r#"<checker name="std::ncmp.cpp" type="testlib"/>"#,
        files,
    );
    assert_eq!(
        scores(&workspace.json("verify", 0)),
        "right.py=AC:100 small.py=WA:20"
    );
    assert_eq!(
        workspace
            .path("problems/double/tests")
            .read_dir()
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn the_checker_judges_what_the_interactor_wrote_and_its_points_stand() {
    require!("python3");
    let assets = r#"<checker type="testlib">
        <source path="files/check.py" type="python.3"/></checker>
        <interactor><source path="files/talk.py" type="python.3"/></interactor>"#;
    let files = "
--- tests/02
7
--- tests/03
8
--- files/talk.py
import sys
print(open(sys.argv[1]).read().strip(), flush=True)
reply = input()
open(sys.argv[2], 'w').write('14' if reply == '4' else reply)
if reply == '4':
    print('points 5', file=sys.stderr)
    sys.exit(7)
--- files/check.py
import sys
sys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())";
    let workspace = package(
        &format!("<tests>{}</tests>", r#"<test points="20"/>"#.repeat(3)),
        assets,
        files,
    );
    assert_eq!(
        scores(&workspace.json("verify", 0)),
        "right.py=AC:60 small.py=PARTIAL:25"
    );
}

#[test]
fn a_main_solution_that_is_slow_here_still_gives_the_answers() {
    require!("python3", "cc");
    let slow = "\n--- problem.toml\ntime_limit = 0.5\n--- solutions/right.py\nimport time\n\
                while time.process_time() < 0.6: pass\nprint(2)";
    let workspace = package("<test-count>1</test-count>", "", slow);
    assert_eq!(
        workspace.submit("ada.c", c_main("puts(\"2\");")).verdicts(),
        "ada=AC"
    );
}
