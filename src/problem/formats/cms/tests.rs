//! Tests of the CMS reader, on small tasks with stored or generated tests.

use std::path::Path;

use proptest::prelude::*;

use crate::model::{CompareMode, MIB};
use crate::problem::Protocol;
use crate::problem::test_package::{
    TestPackage, batch, is_as_expected, mutated, scored, test_names,
};
use crate::property_test::seeded;

const GEN_FILE: &str = "# a note: no test\r\n#ST: 0\r\n#COPY: gen/example.txt\r\n\r\n\
    # ST: 30\r\n#STNAME: small\r\n5 1 # five\r\n#ST: 70\r\n#STDEP: small\r\n9 2\r\n";

fn stored(description: &str) -> TestPackage {
    (0..3).fold(
        TestPackage::of(&[("task.yaml", description)]),
        |package, number| {
            package
                .with(&format!("input/input{number}.txt"), "")
                .with(&format!("output/output{number}.txt"), "")
        },
    )
}

fn generated(gen_file: &str) -> TestPackage {
    let files = [
        ("gen/generatore.py", ""),
        ("gen/limiti.py", ""),
        ("gen/valida.py", ""),
        ("gen/example.txt", ""),
    ];
    TestPackage::of(&files)
        .with("task.yaml.orig", "nome_breve: sum")
        .with("gen/GEN", gen_file)
}

#[test]
fn files_are_the_default_and_only_empty_names_select_the_streams() {
    let problem = stored("timeout: 1.5\nmemlimit: 64\ntotal_value: 30").problem();
    assert_eq!(batch(&problem).input_file.as_deref(), Some("input.txt"));
    assert_eq!(batch(&problem).output_file.as_deref(), Some("output.txt"));
    assert_eq!(problem.rules.limits.time.as_millis(), 1500);
    assert_eq!(problem.rules.limits.memory, 64 * MIB);
    assert_eq!(test_names(&problem), ["000", "001", "002"]);
    assert_eq!(problem.points_of_tests(), [Some(10.0); 3]);
    assert_eq!(problem.tests[0].comparison.mode, CompareMode::TokensByLine);
    let problem = stored("infile: ''\noutfile: \"\"\nn_input: 2").problem();
    assert_eq!(batch(&problem).input_file.clone(), None);
    assert_eq!(batch(&problem).output_file.clone(), None);
    assert_eq!(problem.authoring.stray_files.len(), 2);
}

#[test]
fn the_gen_file_gives_tests_subtasks_and_shared_tests() {
    let problem = generated(GEN_FILE).problem();
    assert!(
        problem.tests[0]
            .input
            .as_ref()
            .unwrap()
            .path()
            .unwrap()
            .ends_with("gen/example.txt")
    );
    let call = problem.tests[1].generator.as_ref().unwrap();
    assert_eq!(call.args.join(" "), "5 1");
    assert_eq!(call.source.files.len(), 3);
    assert_eq!(problem.tests[2].validator_args, ["/dev/stdin", "3"]);
    assert_eq!(scored(&problem, "WA AC WA"), "WA AC WA = 30");
    assert_eq!(scored(&problem, "AC WA AC"), "AC WA - = 0");
}

#[test]
fn a_stated_score_type_chooses_tests_by_count_pattern_or_name() {
    for parameters in [
        "[[40, 1], [60, 2]]",
        "[[40, '000'], [60, '00[12]']]",
        "[[40, ['000']], [60, ['001', '002']]]",
    ] {
        let problem = stored(&format!(
            "score_type: GroupMin\nscore_type_parameters: {parameters}"
        ))
        .problem();
        assert_eq!(scored(&problem, "AC AC WA"), "AC AC WA = 40");
    }
    assert_eq!(
        stored("score_type: Sum\nscore_type_parameters: 5")
            .problem()
            .max_score,
        15.0
    );
}

#[test]
fn a_checker_source_comes_before_its_binary_and_graders_name_the_submission() {
    let files = [
        "cor/correttore",
        "cor/correttore.cpp",
        "sol/grader.java",
        "sol/grader.cpp",
        "sol/sum.h",
    ];
    let problem = files
        .iter()
        .fold(stored("name: sum"), |package, name| package.with(name, ""))
        .problem();
    let checker = &problem.rules.task.checkers()[0];
    assert_eq!(checker.protocol, Protocol::Cms);
    assert_eq!(&*checker.source.files[0].name, Path::new("correttore.cpp"));
    assert_eq!(problem.supported_languages, ["cpp", "java"]);
    assert_eq!(
        problem.includes[1].submission_name.as_deref(),
        Some(Path::new("sum.java"))
    );
}

#[test]
fn solutions_are_checked_against_their_comments() {
    let comments = "// @check-accepted: small\n// @check-time-limit-exceeded: *3\n";
    let package = generated(GEN_FILE)
        .with("sol/slow.cpp", comments)
        .with("sol/soluzione.c", "")
        .with("sol/other.c", "");
    let problem = package.problem();
    assert_eq!(problem.authoring.solutions.len(), 2);
    assert!(problem.reference.is_some());
    assert!(is_as_expected(&problem, "slow.cpp", "WA AC TLE"));
    assert!(!is_as_expected(&problem, "slow.cpp", "AC AC AC"));
    assert!(!is_as_expected(&problem, "soluzione.c", "WA AC AC"));
}

#[test]
fn what_is_not_supported_or_does_not_add_up_is_named() {
    stored("output_only_testcases: '0'").assert_refused("output_only_testcases");
    stored("name: a")
        .with("check/controller.cpp", "")
        .assert_refused("controller");
    stored("name: a")
        .with("gen/cases.gen", "")
        .assert_refused("cases.gen");
    stored("score_type: GroupThreshold\nscore_type_parameters: [[1, 1, 1]]")
        .assert_refused("GroupThreshold");
    stored("n_input: 4").assert_refused("input3.txt");
    stored("n_input: 2")
        .with("gen/GEN", GEN_FILE)
        .assert_refused("lists 3 tests");
    stored("time_limit: 0").assert_refused("`time_limit`");
    generated("1\n#ST: 5").assert_refused("GEN:2: tests stand before");
    generated("#COPY: ../secret").assert_refused("inside the task");
    generated("#ST: 5\n#ST: 5\n1").assert_refused("subtask1 has no tests");
}

const DESCRIPTION: &str = "name: a\ntime_limit: 1\nmemory_limit: 64\nn_input: 3\ninfile: a\n\
    score_type: GroupMin\nscore_type_parameters: [[40, 1], [30, '00.'], [30, [2]]]";

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn mutated_tasks_are_read_or_refused(
        description in mutated(DESCRIPTION),
        gen_file in mutated(GEN_FILE),
    ) {
        stored(&description).assert_refused_or_usable();
        generated(&gen_file).assert_refused_or_usable();
    }
}
