//! Tests the limits on settings, rosters, saved results and the files that describe packages.

use super::{MIB, assert_refused, assert_reported, numbered, workspace};
use crate::support::*;

fn nested_lists(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

/// Creates a workspace in which the problem `big` has these files.
fn package(files: &[(&str, &str)]) -> Workspace {
    let workspace = workspace();
    for (name, text) in files {
        workspace.write(format!("problems/big/{name}"), text);
    }
    workspace
}

#[test]
fn settings_past_a_limit_stop_the_run() {
    const PATH: &str = "problems/double/problem.toml";
    let assert_stops =
        |workspace: &Workspace, phrases| assert_refused(workspace, "list", 2, phrases);
    let long = "#".repeat(4 << 20) + "\n";
    assert_stops(workspace().write("grader.toml", long), "grader.toml|4 MiB");
    assert_stops(
        workspace().write_sparse(PATH, "", 1 << 40),
        "problem.toml|larger than",
    );
    let groups = numbered("[groups.g@]\n", 1001);
    assert_stops(workspace().write(PATH, groups), "problem.toml|1000 groups");
    let deep_list = format!("hidden = {}", nested_lists(81));
    assert_stops(workspace().write(PATH, deep_list), "problem.toml|recurs");
    let deep_key = format!("{}a = 1", "a.".repeat(81));
    assert_stops(workspace().write(PATH, deep_key), "problem.toml|recurs");
}

#[test]
fn a_roster_past_a_limit_is_refused() {
    let args = "list --roster a.csv";
    let large = workspace();
    large.write_sparse("a.csv", "Name\n", 16 * MIB + 1);
    assert_refused(&large, args, 2, "a.csv|16 MiB");
    for (roster, phrases) in [
        (numbered("s@\n", 100_001), "a.csv|100000 rows"),
        (",".repeat(2_000_001), "a.csv|2000000 delimiters"),
        ("a,".repeat(2000), "a.csv|2000 columns"),
    ] {
        assert_refused(workspace().write("a.csv", roster), args, 2, phrases);
    }
}

#[test]
fn saved_results_or_shards_past_a_limit_are_refused() {
    let saved = workspace();
    saved.write_sparse("a.json", "{", 4096 * MIB + 1);
    assert_refused(&saved, "report a.json", 2, "a.json|4096 MiB");
    saved.write(
        "a.json",
        format!("{{\"results\": {}}}", nested_lists(100_000)),
    );
    assert_refused(
        &saved,
        "report a.json",
        2,
        "a.json is not a results document",
    );
    assert_refused(&workspace(), "run --shard 1/100001", 2, "--shard|100000");
}

#[test]
fn yaml_past_a_limit_is_refused() {
    let large = workspace();
    large.write_sparse("problems/big/init.yml", "a: 1\n", 16 * MIB + 1);
    assert_reported(&large, "init.yml|16 MiB");
    let aliases = format!("a: &a [{}]\nb: [{}]", "1,".repeat(2500), "*a,".repeat(41));
    // "Depth" and "nodes" are matched without their first letter, whose case the parser chooses.
    for (yaml, phrases) in [
        (format!("a: {}", nested_lists(32)), "init.yml|epth"),
        ("- 1\n".repeat(250_000), "init.yml|odes"),
        (aliases, "init.yml|alias"),
    ] {
        assert_reported(&package(&[("init.yml", &yaml)]), phrases);
    }
}

/// Creates a Kattis package with one test, one further file, and a constant of the given length.
fn kattis(constant_length: usize, name: &str, text: &str) -> Workspace {
    let constant = "x".repeat(constant_length);
    let description = format!("problem_format_version: 2025-09\nconstants:\n  a: {constant}\n");
    package(&[
        ("problem.yaml", &description),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        (name, text),
    ])
}

#[test]
fn a_kattis_package_past_a_limit_is_refused() {
    const PATTERNS: &str = "submissions/submissions.yaml";
    let many_patterns = kattis(1, PATTERNS, &numbered("a@: {}\n", 2001));
    assert_reported(&many_patterns, "submissions.yaml|2000 patterns");
    let long_pattern = kattis(1, PATTERNS, &("a".repeat(1001) + ": {}"));
    assert_reported(&long_pattern, "submissions.yaml|1000 bytes");
    assert_reported(&kattis(4097, "README", ""), "problem.yaml|4096 bytes");
    let many_uses = kattis(4096, "output_validator/a.py", &"{{a}}".repeat(4200));
    assert_reported(&many_uses, "output_validator|16 MiB");
}

#[test]
fn a_cms_package_past_a_limit_is_refused() {
    let cms = |tests: usize, script: &str| {
        let description = format!("name: big\nn_input: {tests}\n");
        package(&[("task.yaml", &description), ("gen/GEN", script)])
    };
    assert_reported(&cms(100_001, ""), "task.yaml|100000");
    assert_reported(&cms(1001, &"#ST: 1\n1\n".repeat(1001)), "GEN|1000 subtasks");
}

/// Creates a Polygon package that claims so many tests, with further `elements` in `problem.xml`.
fn polygon(tests: usize, elements: &str) -> Workspace {
    let testset = format!("<testset name='tests'><test-count>{tests}</test-count></testset>");
    let xml = format!("<problem><judging>{testset}</judging>{elements}</problem>");
    package(&[
        ("problem.xml", &xml),
        ("tests/01", "1\n"),
        ("tests/01.a", "1\n"),
    ])
}

#[test]
fn a_polygon_package_past_a_limit_is_refused() {
    let large = workspace();
    large.write_sparse("problems/big/problem.xml", "<problem>", 16 * MIB + 1);
    assert_reported(&large, "problem.xml|16 MiB");
    let entity = "<!DOCTYPE a [<!ENTITY b 'c'>]><problem/>";
    assert_reported(&package(&[("problem.xml", entity)]), "problem.xml|DTD");
    assert_reported(&polygon(100_001, ""), "problem.xml|100000");

    let deep = "<a>".repeat(500_000) + &"</a>".repeat(500_000);
    assert_reported(&polygon(1, &deep), "problem.xml|limit");
    let attributes = format!("<a{}/>", numbered(" a@=''", 201));
    assert_reported(&polygon(1, &attributes), "problem.xml|200 attributes");
    let files = numbered("<file path='@'/>", 201);
    let resources = format!("<files><resources>{files}</resources></files>");
    assert_reported(&polygon(1, &resources), "problem.xml|200 resources");
    let solutions = "<solution/>".repeat(1001);
    let assets = format!("<assets><solutions>{solutions}</solutions></assets>");
    assert_reported(&polygon(1, &assets), "problem.xml|1000 programs");
}
