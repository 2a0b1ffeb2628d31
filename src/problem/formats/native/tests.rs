//! Tests of reading a workspace's own problems and folders of loose test files.

use std::path::Path;

use proptest::prelude::*;

use crate::model::Data;
use crate::problem::test_package::{
    TestPackage, file_names, is_as_expected, mutated, scored, test_names,
};
use crate::problem::{Problem, Protocol};
use crate::property_test::seeded;

/// A package of these files, each of which holds its own name.
fn package(files: &str) -> TestPackage {
    TestPackage::of(
        &files
            .split_whitespace()
            .map(|name| (name, name))
            .collect::<Vec<_>>(),
    )
}

fn with_tests(tests: &str, settings: &str) -> TestPackage {
    let files: String = tests
        .split(' ')
        .map(|test| format!("tests/{test}.in tests/{test}.out "))
        .collect();
    package(&files).with("problem.toml", settings)
}

fn text(data: &Option<Data>) -> String {
    data.as_ref().map_or("-".into(), |data| {
        String::from_utf8(data.read().unwrap()).unwrap()
    })
}

fn hidden(problem: &Problem) -> Vec<&str> {
    problem
        .tests
        .iter()
        .filter(|test| test.hidden)
        .map(|test| &*test.name)
        .collect()
}

#[test]
fn tests_run_in_natural_order_with_the_sample_first_and_share_the_points() {
    let problem = with_tests("10 2 a/1 a-b/1 a/10 Sample/2 1.5 a/9", "points = 40").problem();
    assert_eq!(
        test_names(&problem),
        ["Sample/2", "1.5", "2", "10", "a/1", "a/9", "a/10", "a-b/1"]
    );
    assert_eq!(problem.points_of_tests(), [Some(5.0); 8]);
    assert_eq!(
        test_names(&with_tests("1 output/1", "").problem()),
        ["1", "output/1"]
    );
    assert!(problem.package.writable);
    assert_eq!(problem.package.format, "native");
}

#[test]
fn every_loose_layout_pairs_each_input_with_its_answer() {
    let layouts = [
        "1.in 1.out 2.in 2.out 10.in 10.out",
        "I.1 O.1 I.2 O.2 I.10 O.10",
        "test/sample-1.in test/sample-1.out test/sample-2.in test/sample-2.out",
        "input/input00.txt output/output00.txt input/input01.txt output/output01.txt",
        "input1.txt output1.txt input2.txt output2.txt input10.txt output10.txt",
        "in/all_in.txt out/all_in.txt in/all_out.txt out/all_out.txt in/max.txt out/max.txt",
        "in/1.in out/1.out in/2.in out/2.ans",
        "t.dummy.in.1 t.dummy.out.1 t.in.1a t.out.1a t.in.1b t.out.1b t.in.10 t.out.10",
        "a.in a.sol b.in b.ok c.dat c.ans d.in d.a",
        "tests/A.IN tests/a.ans tests/b.in.txt tests/b.out.txt tests/input3.txt \
         tests/expected_output3.txt",
        "Tests/X.in Tests/X.OUT Tests/x.in Tests/x.out",
        "data/1/input.txt data/1/output.txt data/2/input.txt data/2/output.txt",
        "tests/01 tests/01.a tests/02 tests/02.a",
        "tests/1_in.txt tests/1_out.txt tests/in.in tests/in.out tests/out.in tests/out.out",
    ];
    for layout in layouts {
        let package = package(layout).with("sol.cpp", "").with("README.txt", "");
        let (problem, warnings) = package.read();
        let pairs = problem
            .unwrap()
            .tests
            .into_iter()
            .map(|test| [text(&test.input), text(&test.answer)]);
        assert_eq!(pairs.flatten().collect::<Vec<_>>().join(" "), layout);
        assert_eq!(warnings, "");
    }
    let problem = package(layouts[2]).problem();
    assert_eq!(test_names(&problem), ["sample-1", "sample-2"]);
    assert!(!problem.package.writable);
}

#[test]
fn nothing_among_the_tests_is_lost_silently() {
    let files = "tests/1.in tests/1.out tests/1.ans tests/2.in tests/3.out tests/input4.txt \
                 tests/notes.md tests/.5.in";
    let with_strays = package(files)
        .link("tests/6.in", "gone")
        .link("tests/up", "..");
    let (problem, warnings) = with_strays.read();
    let problem = problem.unwrap();
    let answers: Vec<_> = problem
        .tests
        .iter()
        .map(|test| text(&test.answer))
        .collect();
    assert_eq!(test_names(&problem), ["1", "2", "6"]);
    assert_eq!(answers.join(" "), "tests/1.ans - -");
    assert!(
        ["1.out", "3.out", "input4.txt"]
            .iter()
            .all(|name| warnings.contains(name)),
        "{warnings}"
    );
    assert_eq!(problem.authoring.stray_files.len(), 4);
    package("tests/1.in tests/1.IN").assert_refused("both test 1");
    assert_eq!(
        test_names(&package("input1.txt output1.txt input2.txt").problem()),
        ["input1", "input2"]
    );
}

#[test]
fn the_unused_files_that_a_warning_names_are_recorded() {
    let answers: String = (2..=8)
        .map(|number| format!("tests/{number}.out "))
        .collect();
    let package = package(&format!("tests/1.in tests/notes.md check.cpp {answers}"));
    let (problem, warnings) = package.read();
    let authoring = problem.unwrap().authoring;
    assert!(warnings.ends_with("like 2 more files"), "{warnings}");
    assert_eq!(authoring.stray_files.len(), 8);
    assert_eq!(authoring.reported_files.len(), 6);
    for path in authoring
        .stray_files
        .iter()
        .chain([&package.path().join("check.cpp")])
    {
        let is_named = warnings.contains(path.to_str().unwrap());
        assert_eq!(
            authoring.reported_files.contains(path),
            is_named,
            "{path:?}"
        );
    }
}

#[test]
fn a_solutions_folder_states_its_overall_verdict() {
    let problem = with_tests("1 2", "")
        .with("solutions/Wrong-Answer/a.c", "")
        .problem();
    assert!(is_as_expected(&problem, "a.c", "WA TLE"));
    assert!(!is_as_expected(&problem, "a.c", "TLE WA"));
}

#[test]
fn groups_score_and_wait_for_what_they_need() {
    let settings = "groups.small.points = 30\ngroups.LARGE = { points = 50, needs = ['Small'] }\n\
                    groups.extra = { points = 20, scoring = 'each' }";
    let (problem, warnings) = with_tests(
        "sample/1 extra/1 extra/2 large/1 small/1 small/2 z",
        settings,
    )
    .read();
    let problem = problem.unwrap();
    assert!(
        warnings.contains("test z is run but earns nothing"),
        "{warnings}"
    );
    assert_eq!(
        scored(&problem, "AC AC AC AC AC AC AC"),
        "AC AC AC AC AC AC AC = 100"
    );
    assert_eq!(
        scored(&problem, "AC WA AC AC WA AC AC"),
        "AC WA AC - WA - AC = 10"
    );
    with_tests("small/1", "\n[groups.smal]")
        .assert_refused("problem.toml:2: groups.smal: the group has no tests");
}

#[test]
fn where_no_group_has_points_the_tests_share_them() {
    let problem = with_tests(
        "sample/1 1 secret/1 secret/2 z",
        "groups.sample.points = 0\ngroups.secret.hidden = true",
    );
    assert_eq!(
        problem.problem().points_of_tests(),
        [0.0, 25.0, 25.0, 25.0, 25.0].map(Some)
    );
}

#[test]
fn a_test_linked_into_a_second_group_is_listed_once() {
    let package = with_tests("a/1 b/2", "groups.a.points = 40\ngroups.b.points = 60");
    let problem = package
        .link("tests/b/1.in", "../a/1.in")
        .link("tests/b/1.out", "../a/1.out")
        .problem();
    assert_eq!(test_names(&problem), ["a/1", "b/2"]);
    assert_eq!(problem.scoring.tests(), [0, 0, 1]);
}

#[test]
fn tests_are_hidden_by_name_group_or_pattern() {
    let read = |settings| with_tests("1 10 big-a big-b sample/1 secret/x/1", settings);
    assert_eq!(
        hidden(&read("hidden = ['1', 'Secret', 'b*_*b']").problem()),
        ["1", "big-b", "secret/x/1"]
    );
    assert_eq!(
        hidden(&read("groups.secret.hidden = true").problem()),
        ["secret/x/1"]
    );
    assert_eq!(
        hidden(&read("hidden = true\ngroups.sample.hidden = false").problem()).len(),
        5
    );
    read("hidden = ['secrt']").assert_refused("did you mean `secret`?");
}

#[test]
fn programs_are_found_in_every_form_with_their_headers() {
    let files = "Reference.cpp reference reference.md testlib.h checker/main.cpp \
                 validator.sh generator.py solutions/accepted/a.c solutions/accepted/a.h \
                 solutions/Wrong-Answer/b/main.py solutions/slow/c.py";
    let (problem, warnings) = package(files)
        .with("problem.toml", "protocol = 'cms'")
        .read();
    let problem = problem.unwrap();
    assert_eq!(
        file_names(problem.reference.as_ref().unwrap()),
        ["Reference.cpp", "testlib.h"]
    );
    assert_eq!(
        file_names(&problem.rules.task.checkers()[0].source),
        ["main.cpp", "testlib.h"]
    );
    assert_eq!(
        file_names(problem.authoring.generator.as_ref().unwrap()),
        ["generator.py"]
    );
    assert_eq!(
        problem.authoring.validators[0].source.language.as_deref(),
        Some("executable")
    );
    assert_eq!(problem.rules.task.checkers()[0].protocol, Protocol::Cms);
    let solutions: Vec<_> = problem
        .authoring
        .solutions
        .iter()
        .map(|solution| solution.name.as_str())
        .collect();
    assert_eq!(
        solutions,
        ["solutions/accepted/a.c", "solutions/Wrong-Answer/b"]
    );
    assert!(
        warnings.contains("slow is not verified") && warnings.lines().count() == 1,
        "{warnings}"
    );
}

#[test]
fn generated_tests_have_a_generator_call_whether_or_not_they_are_on_disk() {
    let settings = "generate = [{ name = '1', args = [7] }, { name = 'big/1', args = ['x', 9] }]";
    let problem = with_tests("1 2", settings)
        .with("generator.py", "")
        .with("tests/big/1.out", "9")
        .problem();
    let shape = |index: usize| {
        let test = &problem.tests[index];
        (
            test.input.is_some(),
            test.answer.is_some(),
            test.generator.as_ref().map(|call| call.args.join(" ")),
        )
    };
    assert_eq!(
        [0, 1, 2].map(shape),
        [
            (true, true, Some("7".into())),
            (true, true, None),
            (false, true, Some("x 9".into()))
        ]
    );
    with_tests("1", settings).assert_refused("has no generator");
}

#[test]
fn a_test_gets_its_arguments_and_files() {
    let package =
        package("tests/1.in tests/2.in tests/1.files/a.in tests/1.files/words files/words");
    package.write("tests/1.args", "\u{feff}-n 'a b'\r\n");
    let problem = package.problem();
    let files = |index: usize| {
        problem.tests[index]
            .files
            .iter()
            .map(|file| text(&Some(file.data.clone())))
            .collect()
    };
    let files: [Vec<_>; 2] = [0, 1].map(files);
    assert_eq!(
        files,
        [
            vec!["tests/1.files/a.in", "tests/1.files/words"],
            vec!["files/words"]
        ]
    );
    assert_eq!(test_names(&problem), ["1", "2"]);
    assert_eq!(
        &problem.tests[0].args,
        &vec!["-n".to_string(), "a b".into()]
    );
}

#[test]
fn each_language_gets_its_own_driver() {
    let problem =
        package("tests/1.in include/api.h include/main.cpp include/python/driver.py").problem();
    let of = |id| {
        problem
            .includes
            .iter()
            .find(|include| include.language.as_deref() == id)
            .unwrap()
    };
    let python = of(Some("python"));
    assert_eq!(python.entry.as_deref(), Some(Path::new("driver.py")));
    assert_eq!(
        python.submission_name.as_deref(),
        Some(Path::new("solution.py"))
    );
    assert_eq!([of(Some("cpp")).files.len(), of(None).files.len()], [2, 1]);
    assert_eq!(problem.supported_languages, ["cpp", "python"]);
    package("tests/1.in include/py/main.py").assert_refused("call it `python`");
}

const FULL_SETTINGS: &str = r#"time_limit = "1.5s"
memory_limit = 64
float_tolerance = 1e-6
input_file = "a.in"
hidden = ["b*"]
groups.a = { points = 30, scoring = "each" }
groups.b = { points = 70, needs = ["a"] }
[[generate]]
name = "b/2"
args = [1, "x"]
"#;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn mutated_settings_are_read_or_refused(settings in mutated(FULL_SETTINGS)) {
        with_tests("a/1 b/1", &settings).with("generator.py", "").assert_refused_or_usable();
    }

    #[test]
    fn any_file_names_are_read_or_refused(files in prop::collection::btree_set(
        "((in|OUT|é)/){0,2}(in|out|I|O|a|1|é|İ|_|\\.txt|\\.in|\\.1){1,4}", 1..8,
    )) {
        let is_folder = |name| files.iter().any(|other| other.starts_with(&format!("{name}/")));
        let names: Vec<_> = files.iter().filter(|&name| !is_folder(name)).cloned().collect();
        package(&names.join(" ")).assert_refused_or_usable();
    }
}
