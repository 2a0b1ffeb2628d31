//! Small CMS tasks.

use std::path::Path;

use proptest::prelude::*;

use crate::model::{CompareMode, MIB};
use crate::problem::Protocol;
use crate::problem::test_package::{Package, batch, meets, mutated, names, scored};
use crate::property_test::seeded;

const SCRIPT: &str = "# a note: no test\r\n#ST: 0\r\n#COPY: gen/example.txt\r\n\r\n# ST: 30\r\n#STNAME: small\r\n\
                      5 1 # five\r\n#ST: 70\r\n#STDEP: small\r\n9 2\r\n";

fn stored(description: &str) -> Package {
    (0..3).fold(
        Package::of(&[("task.yaml", description)]),
        |package, number| {
            package
                .with(&format!("input/input{number}.txt"), "")
                .with(&format!("output/output{number}.txt"), "")
        },
    )
}

fn generated(script: &str) -> Package {
    let files = [
        ("gen/generatore.py", ""),
        ("gen/limiti.py", ""),
        ("gen/valida.py", ""),
        ("gen/example.txt", ""),
    ];
    Package::of(&files)
        .with("task.yaml.orig", "nome_breve: sum")
        .with("gen/GEN", script)
}

#[test]
fn files_are_the_default_and_only_empty_names_select_the_streams() {
    let problem = stored("timeout: 1.5\nmemlimit: 64\ntotal_value: 30").problem();
    assert_eq!(
        (
            batch(&problem).input_file.as_deref(),
            batch(&problem).output_file.as_deref()
        ),
        (Some("input.txt"), Some("output.txt"))
    );
    assert_eq!(
        (
            problem.rules.limits.time.as_millis(),
            problem.rules.limits.memory
        ),
        (1500, 64 * MIB)
    );
    assert_eq!(
        (names(&problem), problem.points_of_tests()),
        (vec!["000", "001", "002"], vec![Some(10.0); 3])
    );
    assert_eq!(problem.tests[0].comparison.mode, CompareMode::TokensByLine);
    let problem = stored("infile: ''\noutfile: \"\"\nn_input: 2").problem();
    assert_eq!(
        (
            batch(&problem).input_file.clone(),
            batch(&problem).output_file.clone(),
            problem.authoring.stray_files.len()
        ),
        (None, None, 2)
    );
}

#[test]
fn the_script_gives_tests_subtasks_and_shared_tests() {
    let problem = generated(SCRIPT).problem();
    assert!(
        problem.tests[0]
            .input
            .as_ref()
            .unwrap()
            .path()
            .unwrap()
            .ends_with("gen/example.txt")
    );
    let recipe = problem.tests[1].generator.as_ref().unwrap();
    assert_eq!(
        (recipe.args.join(" ").as_str(), recipe.source.files.len()),
        ("5 1", 3)
    );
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
    assert_eq!(
        (checker.protocol, &*checker.source.files[0].name),
        (Protocol::Cms, Path::new("correttore.cpp"))
    );
    assert_eq!(problem.allowed_languages, ["cpp", "java"]);
    assert_eq!(
        problem.includes[1].submission_name.as_deref(),
        Some(Path::new("sum.java"))
    );
}

#[test]
fn solutions_are_held_to_their_comments() {
    let comments = "// @check-accepted: small\n// @check-time-limit-exceeded: *3\n";
    let package = generated(SCRIPT)
        .with("sol/slow.cpp", comments)
        .with("sol/soluzione.c", "")
        .with("sol/other.c", "");
    let problem = package.problem();
    assert_eq!(
        (
            problem.authoring.solutions.len(),
            problem.reference.is_some()
        ),
        (2, true)
    );
    assert!(meets(&problem, "slow.cpp", "WA AC TLE") && !meets(&problem, "slow.cpp", "AC AC AC"));
    assert!(!meets(&problem, "soluzione.c", "WA AC AC"));
}

#[test]
fn what_is_not_supported_or_does_not_add_up_is_named() {
    stored("output_only: True").is_refused_for("output-only");
    stored("name: a")
        .with("check/manager.cpp", "")
        .is_refused_for("communication");
    stored("name: a")
        .with("gen/cases.gen", "")
        .is_refused_for("cases.gen");
    stored("score_type: GroupThreshold\nscore_type_parameters: [[1, 1, 1]]")
        .is_refused_for("GroupThreshold");
    stored("n_input: 4").is_refused_for("input3.txt");
    stored("n_input: 2")
        .with("gen/GEN", SCRIPT)
        .is_refused_for("lists 3 tests");
    stored("time_limit: 0").is_refused_for("`time_limit`");
    generated("1\n#ST: 5").is_refused_for("GEN:2: tests stand before");
    generated("#COPY: ../secret").is_refused_for("inside the task");
    generated("#ST: 5\n#ST: 5\n1").is_refused_for("subtask1 has no tests");
}

const DESCRIPTION: &str = "name: a\ntime_limit: 1\nmemory_limit: 64\nn_input: 3\ninfile: a\nscore_type: GroupMin\n\
                           score_type_parameters: [[40, 1], [30, '00.'], [30, [2]]]";

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn mutated_tasks_are_read_or_refused(description in mutated(DESCRIPTION), script in mutated(SCRIPT)) {
        stored(&description).survives();
        generated(&script).survives();
    }
}
