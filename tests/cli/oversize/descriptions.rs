//! Settings, rosters, saved results and packages' descriptions.

use super::{MIB, assert_refused, numbered};
use crate::course::Course;

fn brackets(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

/// A file of the problem `big`.
fn package(course: &Course, name: &str, text: impl AsRef<[u8]>) {
    course.write(format!("problems/big/{name}"), text);
}

#[test]
fn settings_past_a_limit_stop_the_run() {
    fn settings(course: &Course, text: String) {
        course.write("problems/double/problem.toml", text);
    }
    assert_refused(&[
        (
            |it| _ = it.write("grader.toml", "#".repeat(4 << 20) + "\n"),
            "list",
            2,
            "grader.toml|4 MiB",
        ),
        (
            |it| _ = it.sparse("problems/double/problem.toml", "", 1 << 40),
            "list",
            2,
            "problem.toml|larger than",
        ),
        (
            |it| settings(it, numbered("[groups.g@]\n", 1001)),
            "list",
            2,
            "problem.toml|1000 groups",
        ),
        (
            |it| settings(it, format!("hidden = {}", brackets(81))),
            "list",
            2,
            "problem.toml|recurs",
        ),
        (
            |it| settings(it, format!("{}a = 1", "a.".repeat(81))),
            "list",
            2,
            "problem.toml|recurs",
        ),
    ]);
}

#[test]
fn a_roster_or_saved_results_past_a_limit_are_refused() {
    let deep = |course: &Course| {
        _ = course.write("a.json", format!("{{\"results\": {}}}", brackets(100_000)))
    };
    assert_refused(&[
        (
            |it| _ = it.sparse("a.csv", "Name\n", 16 * MIB + 1),
            "list --roster a.csv",
            2,
            "a.csv|16 MiB",
        ),
        (
            |it| _ = it.write("a.csv", numbered("s@\n", 100_001)),
            "list --roster a.csv",
            2,
            "a.csv|100000 rows",
        ),
        (
            |it| _ = it.write("a.csv", ",".repeat(2_000_001)),
            "list --roster a.csv",
            2,
            "a.csv|2000000 delimiters",
        ),
        (
            |it| _ = it.write("a.csv", "a,".repeat(2000)),
            "list --roster a.csv",
            2,
            "a.csv|2000 columns",
        ),
        (
            |it| _ = it.sparse("a.json", "{", 4096 * MIB + 1),
            "report a.json",
            2,
            "a.json|4096 MiB",
        ),
        (deep, "report a.json", 2, "a.json is not a results document"),
        (|_| (), "run --shard 1/100001", 2, "--shard|100000"),
    ]);
}

#[test]
fn yaml_past_a_limit_is_refused() {
    let aliased = |course: &Course| {
        package(
            course,
            "init.yml",
            format!("a: &a [{}]\nb: [{}]", "1,".repeat(2500), "*a,".repeat(41)),
        );
    };
    assert_refused(&[
        (
            |it| _ = it.sparse("problems/big/init.yml", "a: 1\n", 16 * MIB + 1),
            "list",
            0,
            "init.yml|16 MiB",
        ),
        (
            |it| package(it, "init.yml", format!("a: {}", brackets(32))),
            "list",
            0,
            "init.yml|epth",
        ),
        (
            |it| package(it, "init.yml", "- 1\n".repeat(250_000)),
            "list",
            0,
            "init.yml|odes",
        ),
        (aliased, "list", 0, "init.yml|alias"),
    ]);
}

#[test]
fn a_kattis_or_cms_package_past_a_limit_is_refused() {
    fn kattis(course: &Course, constant: usize, name: &str, text: String) {
        let description = format!(
            "problem_format_version: 2025-09\nconstants:\n  a: {}\n",
            "x".repeat(constant)
        );
        package(course, "problem.yaml", description);
        course.write_all(
            "problems/big",
            "\n--- data/secret/1.in\n1\n--- data/secret/1.ans\n1",
        );
        package(course, name, text);
    }
    fn cms(course: &Course, count: usize, script: String) {
        package(
            course,
            "task.yaml",
            format!("name: big\nn_input: {count}\n"),
        );
        package(course, "gen/GEN", script);
    }
    const PATTERNS: &str = "submissions/submissions.yaml";
    assert_refused(&[
        (
            |it| kattis(it, 1, PATTERNS, numbered("a@: {}\n", 2001)),
            "list",
            0,
            "submissions.yaml|2000 patterns",
        ),
        (
            |it| kattis(it, 1, PATTERNS, "a".repeat(1001) + ": {}"),
            "list",
            0,
            "submissions.yaml|1000 bytes",
        ),
        (
            |it| kattis(it, 4097, "README", String::new()),
            "list",
            0,
            "problem.yaml|4096 bytes",
        ),
        (
            |it| kattis(it, 4096, "output_validator/a.py", "{{a}}".repeat(4200)),
            "list",
            0,
            "output_validator|16 MiB",
        ),
        (
            |it| cms(it, 100_001, String::new()),
            "list",
            0,
            "task.yaml|100000",
        ),
        (
            |it| cms(it, 1001, "#ST: 1\n1\n".repeat(1001)),
            "list",
            0,
            "GEN|1000 subtasks",
        ),
    ]);
}

#[test]
fn a_polygon_package_past_a_limit_is_refused() {
    fn polygon(course: &Course, tests: usize, rest: String) {
        let testset = format!("<testset name='tests'><test-count>{tests}</test-count></testset>");
        package(
            course,
            "problem.xml",
            format!("<problem><judging>{testset}</judging>{rest}</problem>"),
        );
        course.write_all("problems/big/tests", "\n--- 01\n1\n--- 01.a\n1");
    }
    let resources = |course: &Course| {
        polygon(
            course,
            1,
            format!(
                "<files><resources>{}</resources></files>",
                numbered("<file path='@'/>", 201)
            ),
        );
    };
    let solutions = |course: &Course| {
        polygon(
            course,
            1,
            format!(
                "<assets><solutions>{}</solutions></assets>",
                "<solution/>".repeat(1001)
            ),
        );
    };
    let entity = |course: &Course| {
        package(
            course,
            "problem.xml",
            "<!DOCTYPE a [<!ENTITY b 'c'>]><problem/>",
        )
    };
    assert_refused(&[
        (
            |it| _ = it.sparse("problems/big/problem.xml", "<problem>", 16 * MIB + 1),
            "list",
            0,
            "problem.xml|16 MiB",
        ),
        (
            |it| polygon(it, 1, "<a>".repeat(500_000) + &"</a>".repeat(500_000)),
            "list",
            0,
            "problem.xml|limit",
        ),
        (
            |it| polygon(it, 1, format!("<a{}/>", numbered(" a@=''", 201))),
            "list",
            0,
            "problem.xml|200 attributes",
        ),
        (entity, "list", 0, "problem.xml|DTD"),
        (
            |it| polygon(it, 100_001, String::new()),
            "list",
            0,
            "problem.xml|100000",
        ),
        (resources, "list", 0, "problem.xml|200 resources"),
        (solutions, "list", 0, "problem.xml|1000 programs"),
    ]);
}
