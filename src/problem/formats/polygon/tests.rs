//! Tests of the Polygon reader, on variations of one small standard package.

use proptest::test_runner::TestRunner;

use crate::problem::test_package::{
    TestPackage, batch, is_as_expected, mutated, scored, test_names,
};
use crate::property_test::seeded;

const STANDARD: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
  <judging input-file="" output-file="sum.out" run-count="1">
    <testset name="pretests"><test-count>9</test-count></testset>
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="big" points="30.0"/>
        <test method="generated" cmd="gen  -n #5 a\b" group="small" points="10.0"/>
        <test method="generated" cmd="gen all" group="big" points="30.0"/>
        <test method="generated" cmd="gen all" from-file="last" group="small" points="15.0"/>
      </tests>
      <groups>
        <group name="big" points="60.0" points-policy="complete-group">
          <dependencies><dependency group="small"/></dependencies>
        </group>
        <group name="small" points-policy="each-test"/>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/olymp.sty"/><file path="files/testlib.h" type="h.g++"/></resources>
    <executables>
      <executable><source path="files/gen.cpp" type="cpp.g++17"/></executable>
    </executables>
  </files>
  <assets>
    <checker name="std::rcmp6.cpp" type="testlib">
      <source path="files/check.cpp" type="cpp.g++17"/><testset><test-count>7</test-count></testset>
    </checker>
    <solutions>
      <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
      <solution tag="time-limit-exceeded-or-accepted">
        <source path="solutions/slow.c" type="c.gcc"/>
      </solution>
      <solution tag="do-not-run"><source path="solutions/absent.cpp" type="cpp.g++17"/></solution>
    </solutions>
  </assets>
</problem>"#;

/// The standard package, with each `(old, new)` replacement made in its `problem.xml`.
fn standard(changes: &[(&str, &str)]) -> TestPackage {
    let change = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    let description = changes
        .iter()
        .fold(STANDARD.into(), change)
        .replace('\n', "\r\n");
    let names = [
        "tests/01",
        "files/testlib.h",
        "files/olymp.sty",
        "solutions/main.py",
        "solutions/slow.c",
    ];
    let uses_testlib =
        ["files/gen.cpp", "files/check.cpp"].map(|name| (name, "#include \"testlib.h\"\r\n"));
    TestPackage::of(&[&names.map(|name| (name, ""))[..], &uses_testlib].concat())
        .with("problem.xml", description)
}

#[test]
fn what_a_standard_package_omits_is_generated() {
    let problem = standard(&[]).problem();
    assert_eq!(test_names(&problem), ["01", "02", "03", "04"]);
    assert_eq!(problem.rules.limits.time.as_millis(), 1500);
    assert_eq!(problem.rules.limits.memory, 64 << 20);
    assert_eq!(batch(&problem).input_file.as_deref(), None);
    assert_eq!(batch(&problem).output_file.as_deref(), Some("sum.out"));
    let calls: Vec<_> = problem.tests[1..]
        .iter()
        .map(|test| test.generator.as_ref().unwrap())
        .collect();
    assert_eq!(calls[0].args, ["-n", "#5", "a\\b"]);
    assert_eq!(
        calls
            .iter()
            .map(|call| match &call.output {
                crate::problem::GeneratorOutput::File(name) => Some(&**name),
                _ => None,
            })
            .collect::<Vec<_>>(),
        [None, Some("3"), Some("last")]
    );
    assert_eq!(calls[0].source.files[1].name.as_os_str(), "testlib.h");
    assert!(problem.tests[0].answer.is_none());
    assert!(problem.reference.unwrap().label.ends_with("main.py"));
    assert_eq!(
        problem.tests[1].validator_args,
        ["--testset", "tests", "--group", "small"]
    );
}

#[test]
fn a_full_package_keeps_its_files() {
    let problem = standard(&[])
        .with("tests/02", "")
        .with("tests/02.a", "")
        .problem();
    assert!(problem.tests[1].generator.is_none());
    assert!(problem.tests[1].answer.is_some());
}

#[test]
fn groups_score_by_their_policy_after_those_they_depend_on() {
    let problem = standard(&[]).problem();
    assert_eq!(scored(&problem, "AC AC AC AC"), "AC AC AC AC = 85");
    assert_eq!(problem.max_score, 85.0);
    assert_eq!(scored(&problem, "WA AC AC AC"), "WA AC - AC = 25");
    assert_eq!(scored(&problem, "AC 4 AC AC"), "- PARTIAL - AC = 19");
    let in_percent = standard(&[(
        "run-count=\"1\"",
        "treat-points-from-checker-as-percent=\"true\"",
    )])
    .problem();
    assert_eq!(scored(&in_percent, "AC 50 AC AC"), "- PARTIAL - AC = 20");
}

#[test]
fn without_points_it_is_all_or_nothing() {
    let problem = standard(&[(" points=", " unused=")]).problem();
    assert_eq!(
        [
            scored(&problem, "AC AC AC AC"),
            scored(&problem, "AC WA AC AC")
        ],
        ["AC AC AC AC = 100", "AC WA - - = 0"]
    );
    assert!(is_as_expected(&problem, "slow.c", "AC TLE AC AC"));
    assert!(!is_as_expected(&problem, "slow.c", "AC WA AC AC"));
    assert_eq!(problem.authoring.solutions.len(), 2);
}

#[test]
fn a_scoring_checker_on_tests_without_points_gets_equal_shares_and_no_more() {
    let package =
        standard(&[(" points=", " points=\"0\" unused=")]).with("files/check.cpp", "quitp(25);");
    assert_eq!(
        scored(&package.problem(), "25 25 25 5"),
        "AC AC AC PARTIAL = 80"
    );
    assert_eq!(scored(&package.problem(), "25 25 25 26"), "AC AC AC JE = 0");
}

#[test]
fn a_comment_in_the_checker_is_not_code() {
    let package = standard(&[(" points=", " points=\"0\" unused=")]);
    package.write(
        "files/check.cpp",
        "// quitp(25);\n/*\n#include \"testlib.h\"\n*/",
    );
    assert_eq!(scored(&package.problem(), "AC WA AC AC"), "AC WA - - = 0");
    std::fs::remove_file(package.path().join("files/testlib.h")).unwrap();
    package.assert_refused("gen.cpp needs testlib.h");
    package.write("files/gen.cpp", "");
    assert_eq!(package.problem().rules.task.checkers().len(), 1);
}

#[test]
fn a_standard_checker_is_built_in_only_if_its_source_is_absent() {
    assert_eq!(standard(&[]).problem().rules.task.checkers().len(), 1);
    let problem = standard(&[("files/check.cpp", "files/absent.cpp")]).problem();
    assert!(problem.rules.task.checkers().is_empty());
    assert!(problem.tests[0].comparison.tolerance.is_some());
    standard(&[
        ("files/check.cpp", "files/absent.cpp"),
        ("std::rcmp6", "own"),
    ])
    .assert_refused("absent.cpp is missing");
}

#[test]
fn a_grader_is_built_with_the_solutions() {
    let grader = r#"<file path="files/grader.cpp">
        <assets><asset name="solution"/></assets></file></resources>"#;
    let problem = standard(&[("</resources>", grader)])
        .with("files/grader.cpp", "")
        .problem();
    assert_eq!(problem.includes[0].language.as_deref(), Some("cpp"));
    assert_eq!(problem.includes[0].files.len(), 1);
    assert_eq!(problem.rules.task.checkers()[0].source.files.len(), 2);
}

#[test]
fn faults_and_unsupported_features_are_named() {
    for (old, new, words) in [
        ("run-count=\"1\"", "run-count=\"2\"", "run-count"),
        ("tests/%02d<", "../%02d<", "out of the package"),
        ("gen all", "other", "`other`"),
        ("tag=\"main\"", "tag=\"accepted\"", "no main solution"),
        (
            "<dependency group=\"small\"",
            "<dependency group=\"big\"",
            "itself",
        ),
        ("<test-count>4", "<test-count>4000000000", "<test-count>"),
        ("<test-count>4", "<test-count>5", "tests/05 is missing"),
        (
            "<problem ",
            "<!DOCTYPE p [<!ENTITY a \"aa\">]><problem ",
            "DTD",
        ),
        ("<files>", &"<a>".repeat(100_000), "problem.xml"),
        (
            "<files>",
            &format!("<files {}>", "a='' ".repeat(201)),
            "attributes",
        ),
    ] {
        standard(&[(old, new)]).assert_refused(words);
    }
}

#[test]
fn no_mutated_description_panics() {
    let package = standard(&[]);
    let check = |text| {
        package.write("problem.xml", text);
        package.assert_refused_or_usable();
        Ok(())
    };
    TestRunner::new(seeded(300))
        .run(&mutated(STANDARD), check)
        .unwrap();
}
