//! Tests packages that describe their tests in place of storing them: BAPCtools' and Library
//! Checker's.

use std::fs;

use crate::support::*;

fn test_names(document: &serde_json::Value) -> String {
    let tests = array(&document["results"][0]["tests"]).iter();
    Vec::from_iter(tests.map(|test| string(&test["name"]))).join(" ")
}

const BAPC: &str = r#"
--- problem.yaml
problem_format_version: 2025-09
limits: {time_limit: 2}
--- submissions/accepted/a.sh
#!/bin/sh
read n; echo $((2 * n))
--- generators/echo.sh
#!/bin/sh
echo $1
--- generators/even.sh
#!/bin/sh
[ $(($1 % 2)) = 0 ] && echo 3 >testcase.in && echo 6 >testcase.ans
--- generators/manual/a.in
8
--- generators/generators.yaml
solution: /submissions/accepted/a.sh
data:
  secret:
    include: [sample]
    test_group.yaml: {output_validator_args: [float_tolerance, "1e-2"]}
    data:
      - seed: echo.sh {seed}
      - "": {generate: "echo.sh {count} #", count: 9..=10}
      - retried: {generate: "even.sh {seed}", retries: 2}
      - copied: {copy: manual/a}
  sample:
    data:
      - ~: {in: "1"}
  invalid_input:
    data: {word: {in: x}}
"#;

#[test]
fn generators_yaml_gives_the_same_tests_before_and_after_regen() {
    let workspace = Workspace::empty();
    workspace
        .write_all("problems/double", BAPC)
        .submit("ada.sh", DOUBLE_SH);
    let names =
        "sample/1 secret/1 secret/2-seed secret/3-09 secret/4-10 secret/5-retried secret/6-copied";
    let before = workspace.json("run", 0);
    assert_eq!(
        (verdicts(&before), test_names(&before)),
        ("ada=AC".into(), names.into())
    );
    assert!(!workspace.path("problems/double/data").exists());
    workspace.grader("regen --check", 1);
    workspace.grader("regen", 0);
    let data = |name: &str| workspace.read(&format!("problems/double/data/{name}"));
    // The SHA-512 of `echo.sh {seed}`, modulo 2^31.
    assert_eq!(data("secret/2-seed.in"), "1849268571\n");
    assert_eq!(
        [
            data("secret/4-10.ans"),
            data("secret/1.ans"),
            data("invalid_input/word.in")
        ],
        ["20\n", "2\n", "x\n"]
    );
    assert!(
        workspace
            .path("problems/double/data/secret/1.in")
            .is_symlink()
    );
    workspace.write(
        "problems/double/data/secret/test_group.yaml",
        "output_validator_args: ['float_tolerance', '1e-2']",
    );
    workspace.grader("regen --check", 0);
    assert_eq!(test_names(&workspace.json("run", 0)), names);
}

#[test]
fn a_generators_yaml_that_cannot_be_read_never_leaves_only_the_samples() {
    let workspace = Workspace::empty();
    workspace
        .write_all("problems/double", BAPC)
        .submit("ada.sh", DOUBLE_SH);
    workspace
        .write("problems/double/data/sample/1.in", "1\n")
        .write("problems/double/data/sample/1.ans", "2\n");
    for (case, cause) in [
        ("absent.py", "absent.py"),
        ("{in: 5}", "put it in quotes"),
        ("{generate: echo.sh, count: 101}", "1 to 100"),
        ("{include: [nothing]}", "no earlier case"),
        ("{copy: ../../../x}", "outside the package"),
    ] {
        workspace.write(
            "problems/double/generators/generators.yaml",
            format!("data: {{secret: {{data: {{a: {case}}}}}}}\n"),
        );
        assert_contains(
            workspace.grader("run", 3).stderr,
            &["generators.yaml", cause],
        );
    }
}

#[test]
fn stored_tests_replace_an_unusable_generators_yaml_only_if_they_are_complete() {
    let workspace = Workspace::empty();
    let description = "data: {secret: {data: [{a: [old]}, {g: {include: [a], data: {b: {generate: absent.py, count: 2}}}}]}}";
    workspace
        .write_all("problems/double", BAPC)
        .write("problems/double/generators/generators.yaml", description)
        .submit("ada.sh", DOUBLE_SH);
    let path = |name: &str| format!("problems/double/data/secret/{name}");
    let names = ["1-a", "1-g/1-a", "1-g/b-1", "1-g/b-2"];
    for name in names {
        workspace
            .write(path(name) + ".in", "1\n")
            .write(path(name) + ".ans", "2\n");
    }
    assert_contains(
        workspace.grader("run", 0).stderr,
        &["only the tests in data/"],
    );
    for name in names {
        fs::remove_file(workspace.path(path(name) + ".in")).unwrap();
        assert_contains(
            workspace.grader("run", 3).stderr,
            &["only some of the tests"],
        );
        workspace.write(path(name) + ".in", "1\n");
    }
    workspace.write("problems/double/generators/generators.yaml", "data: [");
    assert_contains(
        workspace.grader("run", 3).stderr,
        &["only some of the tests"],
    );
}

const LIBRARY: &str = r#"
--- common/shared.h
#include <cstdio>
#include <cstdlib>
--- math/double/info.toml
timelimit = 2.0
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "max.cpp"
number = 2
[[solutions]]
name = "zero.cpp"
expect = "WA"
[params]
MAX = 1_000
--- math/double/gen/example_00.in
21
--- math/double/gen/max.cpp
#include "shared.h"
#include "../params.h"
int main(int, char **argv) { printf("%lld\n", MAX - atoi(argv[1])); }
--- math/double/sol/correct.cpp
#include "shared.h"
int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n); }
--- math/double/sol/zero.cpp
int main() {}
--- math/double/verifier.cpp
int main() {}
--- math/double/checker.cpp
#include "shared.h"
int read(char *path) { int n = -1; fscanf(fopen(path, "r"), "%d", &n); return n; }
int main(int, char **argv) { return read(argv[2]) == read(argv[3]) ? 0 : 3; }
"#;

#[test]
fn a_library_checker_problem_is_graded_and_held_to_its_checksums() {
    require!("g++");
    let workspace = Workspace::empty();
    workspace
        .write_all("problems", LIBRARY)
        .submit("ada.sh", DOUBLE_SH)
        .submit("bo.sh", "#!/bin/sh\necho 42\n");
    let document = workspace.json("run", 0);
    assert_eq!(
        (scores(&document), test_names(&document)),
        (
            "ada=AC:100 bo=WA:0".into(),
            "example_00 max_00 max_01".into()
        )
    );
    workspace.grader("verify", 0);
    workspace.grader("regen", 0);
    assert_eq!(
        workspace.read("problems/math/double/out/max_01.out"),
        "1998\n"
    );
    assert_contains(
        workspace.read("problems/math/double/hash.json"),
        &[
            "\"example_00.in\": \"6e2ae11dad0616f66bbb2b6e6556f580bb987fd911d7132aa6bee2bfc7cc7b52\"",
        ],
    );
    for folder in ["in", "out"] {
        fs::remove_dir_all(workspace.path("problems/math/double").join(folder)).unwrap();
    }
    workspace.grader("regen --check", 0);
    workspace.write("problems/math/double/gen/example_00.in", "22\n");
    assert_contains(
        workspace.grader("regen --check", 1).stdout,
        &["differs  problems/math/double/hash.json"],
    );
}
