//! Tests grading with problems in the native layout, as loose files, and as DMOJ and CMS packages.

use crate::support::*;

/// Creates a workspace in which the problem `double` consists of these files.
fn package(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::empty();
    for (name, text) in files {
        workspace.write(format!("problems/double/{name}"), text);
    }
    workspace
}

/// Creates a DMOJ package with one test, these further keys in `init.yml`, and these further files.
fn dmoj(keys: &str, files: &[(&str, &str)]) -> Workspace {
    let init = format!("test_cases: [{{in: 1.in, out: 1.out, points: 10}}]\n{keys}");
    let basics = [
        ("init.yml", &*init),
        ("1.in", "21\r\n"),
        ("1.out", "42\r\n"),
    ];
    package(&[&basics, files].concat())
}

#[test]
fn bad_settings_stop_the_run_and_a_broken_problem_does_not() {
    let workspace = Workspace::new("\nmemory_limt = 64");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .write("submissions/ada/empty.py", "");
    let stopped = workspace.grader("run", 2);
    assert_contains(stopped.stderr, &["problem.toml:2", "memory_limit"]);
    assert_eq!(stopped.stdout, "");
    workspace
        .write("problems/double/problem.toml", "")
        .write("problems/empty/statement.md", "");
    let results = &workspace.json("run", 3)["results"];
    assert_eq!(
        [&results[0]["verdict"], &results[1]["verdict"]],
        ["AC", "JE"]
    );
    assert_contains(&results[1]["message"], &["no tests"]);
}

#[test]
fn the_nearest_workspace_upward_is_used() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .write("grader.toml", "[defaults]\npoints = 7");
    let mut command = workspace.command("run --format json");
    command.current_dir(workspace.path("problems/double"));
    assert_eq!(run(&mut command, 0).json()["results"][0]["score"], 7.0);
}

#[test]
fn a_generated_test_that_is_not_on_disk_is_made_and_answered_for_the_run() {
    let settings = "generate = [{ name = 'large/1', args = [500] }]\n\
                    groups = { small.points = 30, large = { points = 70, needs = ['small'] } }";
    let workspace = package(&[
        ("problem.toml", settings),
        ("generator.py", "import sys\nprint(sys.argv[1])"),
        ("reference.py", DOUBLE_PY),
        ("tests/small/1.in", "2"),
    ]);
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", "print(4)")
        .submit("cy.py", "print(1000)");
    assert_eq!(
        scores(&workspace.json("run", 0)),
        "ada=AC:100 bo=WA:30 cy=WA:0"
    );
    assert!(!workspace.path("problems/double/tests/large").exists());
}

#[test]
fn a_driver_calls_the_function_with_the_tests_arguments_and_files() {
    let workspace = package(&[
        ("include/twice.h", "int twice(int n);"),
        (
            "include/main.c",
            &c_main("#include \"twice.h\"\nMAIN printf(\"%d\\n\", twice(21));"),
        ),
        (
            "include/main.py",
            "import sys, solution\nprint(solution.twice(int(open(sys.argv[1]).read())))",
        ),
        ("tests/1.in", ""),
        ("tests/1.args", "'a number'"),
        ("tests/1.files/a number", "21"),
        ("tests/1.out", "42"),
    ]);
    workspace
        .submit("ada.c", "int twice(int n) { return 2 * n; }")
        .submit("bo.py", "def twice(n): return n + n");
    workspace.submit("cy.py", "def twice(n): return n");
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC cy=WA");
}

#[test]
fn old_usaco_files_are_read_with_a_settings_file_beside_them() {
    let settings = "input_file = 'double.in'\noutput_file = 'double.out'";
    let workspace = package(&[
        ("I.1", "1"),
        ("O.1", "2"),
        ("I.2", "4"),
        ("O.2", "8"),
        ("problem.toml", settings),
    ]);
    workspace.submit(
        "ada.py",
        "print(int(open('double.in').read()) + 1, file=open('double.out', 'w'))",
    );
    assert_eq!(scores(&workspace.json("run", 0)), "ada=WA:50");
}

#[test]
fn dmoj_python_checkers_give_points_and_a_feature_they_lack_is_a_judge_error() {
    let checker = "from dmoj.result import CheckerResult\n\
        def check(process_output, judge_output, judge_input, point_value, near, \
                   submission_source, **kwargs):\n\
        \tprint('noise')\n\
        \ttry:\n\
        \t\tgap = abs(int(process_output) - 2 * int(judge_input)) if process_output else \
                   len(submission_source)\n\
        \texcept Exception:\n\
        \t\treturn False\n\
        \treturn CheckerResult(True, point_value / 4, 'close') if gap == near else gap == 0\n";
    let workspace = dmoj(
        "checker: {name: main.py, args: {near: 1}}",
        &[("main.py", checker)],
    );
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", "print(41)")
        .submit("cy.py", "print('x')")
        .submit("di.py", "");
    assert_eq!(
        scores(&workspace.json("run", 3)),
        "ada=AC:10 bo=PARTIAL:2.5 cy=WA:0 di=JE:-"
    );
    assert_contains(workspace.json("run -s di", 3), &["submission_source"]);
}

#[test]
fn dmoj_line_checkers_score_line_by_line() {
    let checkers = [
        ("linecount", "ada=AC:10 bo=PARTIAL:5 cy=WA:0"),
        (
            "{name: linematches, args: {point_distribution: [1, 4]}}",
            "ada=PARTIAL:8 bo=PARTIAL:2 cy=WA:0",
        ),
        ("rstripped", "ada=AC:10 bo=WA:0 cy=WA:0"),
    ];
    for (checker, expected) in checkers {
        let workspace = dmoj(&format!("checker: {checker}"), &[("1.out", "a\nb")]);
        workspace
            .submit("ada.py", "print('a \\nb')")
            .submit("bo.py", "print('a\\nx')")
            .submit("cy.py", "print('a\\nb\\nc')");
        assert_eq!(scores(&workspace.json("run", 0)), expected);
    }
}

#[test]
fn a_dmoj_interactor_need_not_flush() {
    let python = "import sys\nprint(open(sys.argv[1]).read().strip())\n\
                  sys.exit(sys.stdin.readline() != open(sys.argv[2]).read())";
    let c = c_main("int n = 0; printf(\"%d\\n\", ASK); scanf(\"%d\", &n); return n != 42;");
    for (keys, file) in [
        ("{files: i.py}", ("i.py", python)),
        ("{files: i.c, flags: [-DASK=21]}", ("i.c", &c)),
    ] {
        let workspace = dmoj(&format!("interactive: {keys}"), &[file]);
        workspace
            .submit("ada.py", DOUBLE_PY)
            .submit("bo.py", "print(input())");
        assert_eq!(scores(&workspace.json("run", 0)), "ada=AC:10 bo=WA:0");
    }
}

#[test]
fn a_dmoj_generator_gives_the_answer_and_a_signature_grader_sets_main_aside() {
    let generator =
        "import sys\nn = int(input()) + int(sys.argv[1])\nprint(n)\nprint(2 * n, file=sys.stderr)";
    let keys = "generator: g.py\nsignature_grader: {entry: e.c, header: e.h}\n\
                test_cases: [{generator_args: [4], generator_in: 1.in}]";
    let entry =
        c_main("#include \"e.h\"\nMAIN int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n));");
    let workspace = dmoj(
        keys,
        &[
            ("g.py", generator),
            ("e.c", &entry),
            ("e.h", "int twice(int);\n#define TWO 2\n"),
        ],
    );
    workspace.submit(
        "ada.c",
        "int twice(int n) { return TWO * n; }\nint main(void) { return 1; }",
    );
    workspace
        .submit("bo.c", "int twice(int n) { return 42; }")
        .submit("cy.py", DOUBLE_PY);
    assert_eq!(
        scores(&workspace.json("run", 3)),
        "ada=AC:1 bo=WA:0 cy=JE:-"
    );
}

#[test]
fn a_cms_task_is_generated_answered_and_scored_by_its_worst_tests() {
    let checker = "import sys\nanswer, output = (int(open(path).read()) for path in \
                   sys.argv[2:4])\n\
                   print(1 if output == answer else 0.5 if output < answer else 0)";
    let workspace = package(&[
        ("task.yaml", "name: twice\ntime_limit: 2\nmemory_limit: 128"),
        (
            "gen/GEN",
            "#ST: 40\n#COPY: gen/example.txt\n#ST: 60\n2\n3\n",
        ),
        ("gen/example.txt", "1\n"),
        ("gen/limits.py", "SCALE = 10"),
        (
            "gen/generator.py",
            "import limits, sys\nprint(int(sys.argv[1]) * limits.SCALE)",
        ),
        ("check/checker.py", checker),
        (
            "sol/grader.py",
            "import twice\nprint(twice.of(int(open('input.txt').read())), file=open('output.txt', \
             'w'))",
        ),
        ("sol/solution.py", "def of(n): return 2 * n"),
    ]);
    workspace
        .submit("ada.py", "def of(n): return n + n")
        .submit("bo.py", "def of(n): return min(2 * n, 40)");
    assert_eq!(
        scores(&workspace.json("run", 0)),
        "ada=AC:100 bo=PARTIAL:70"
    );
    assert_eq!(verdicts(&workspace.json("verify", 0)), "sol/solution.py=AC");
}
