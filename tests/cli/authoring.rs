//! Tests the setter's settings: generated tests, their removal, subtasks, and expected scores.

use std::fs;

use crate::support::*;

const ECHO: &str = "#!/bin/sh\necho $1\n";

fn with_programs(settings: &str) -> Workspace {
    let workspace = Workspace::new(settings);
    workspace
        .write("problems/double/reference", DOUBLE_SH)
        .write("problems/double/generator", ECHO);
    workspace
}

fn test_files(workspace: &Workspace) -> String {
    let entries = fs::read_dir(workspace.path("problems/double/tests")).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|own| own.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names.join(" ")
}

#[test]
fn regen_removes_only_the_generated_files_that_nobody_has_changed() {
    let workspace = with_programs("[[generate]]\nname = 'g{i}'\nargs = ['1{i}']\ncount = 4\n");
    workspace.grader("regen", 0);
    assert_eq!(workspace.read("problems/double/tests/g3.out"), "26\n");
    workspace
        .write("problems/double/tests/g2.in", "7\n")
        .write("problems/double/tests/g3.in", "13\r\n");
    workspace.write("problems/double/tests/g4.out", "by hand\n");
    // The tests that are to go need not be valid any more.
    workspace.write(
        "problems/double/validator",
        "#!/bin/sh\nread n; [ $n != 11 ]\n",
    );
    workspace.write("problems/double/problem.toml", "");
    let before = test_files(&workspace);
    assert_contains(
        workspace.grader("regen --check", 1).stdout,
        &["stale    problems/double/tests/g1.in"],
    );
    assert_eq!(test_files(&workspace), before);
    workspace.grader("regen", 0);
    assert_eq!(
        test_files(&workspace),
        ".generated 1.in 1.out g2.in g2.out g4.in g4.out"
    );
}

fn numbered_entry(count: usize) -> String {
    format!("[[generate]]\nname = 'g{{i}}'\nargs = ['1{{i}}']\ncount = {count}\n")
}

#[test]
fn regen_never_replaces_a_hand_written_input() {
    let workspace = with_programs(&numbered_entry(1));
    workspace.add_test("g2", "5\n", "10\n").grader("regen", 0);
    workspace.write("problems/double/problem.toml", numbered_entry(2));
    assert_contains(
        workspace.grader("regen", 3).stderr,
        &["tests/g2.in, which regen did not generate", "rename"],
    );
    assert_eq!(workspace.read("problems/double/tests/g2.in"), "5\n");
    // Without the list, the input may be an outdated one.
    fs::remove_file(workspace.path("problems/double/tests/.generated")).unwrap();
    workspace.grader("regen", 0);
    assert_eq!(workspace.read("problems/double/tests/g2.in"), "12\n");
}

#[test]
fn a_stale_test_with_an_added_file_or_a_link_to_it_is_kept_whole() {
    let workspace = with_programs(&numbered_entry(4));
    workspace.grader("regen", 0);
    workspace
        .write("problems/double/tests/g2.args", "-v\n")
        .write("problems/double/tests/more/1.out", "26\n")
        .write("problems/double/problem.toml", numbered_entry(1));
    let link = workspace.path("problems/double/tests/more/1.in");
    std::os::unix::fs::symlink("../g3.in", link).unwrap();
    assert_contains(
        workspace.grader("regen", 0).stderr,
        &[
            "test g2 now, but it has files",
            "test g3 now, but a symbolic link",
        ],
    );
    assert_eq!(
        test_files(&workspace),
        ".generated 1.in 1.out g1.in g1.out g2.args g2.in g2.out g3.in g3.out more"
    );
}

#[test]
fn an_entry_names_its_generator_and_a_mistake_in_it_names_its_line() {
    let workspace = with_programs("[[generate]]\nname = 'a'\ngenerator = 'five'\n");
    workspace.write("problems/double/generators/five", "#!/bin/sh\necho 5\n");
    workspace.grader("regen", 0);
    assert_eq!(workspace.read("problems/double/tests/a.out"), "10\n");
    for (line, cause) in [
        ("generator = 'fiv'", "did you mean `five`"),
        ("count = 2", "put {i} in it"),
        ("count = 0", "from 1"),
    ] {
        workspace.write(
            "problems/double/problem.toml",
            format!("[[generate]]\nname = 'a'\n{line}\n"),
        );
        assert_contains(
            workspace.grader("regen", 2).stderr,
            &["problem.toml:", cause],
        );
    }
}

#[test]
fn regen_warns_of_a_checker_that_rejects_the_answers_or_does_not_build() {
    require!("g++");
    let workspace = with_programs("");
    workspace.write(
        "problems/double/checker",
        "#!/bin/sh\necho no good >&2; exit 1\n",
    );
    assert_contains(
        workspace.grader("regen", 0).stderr,
        &["rejects the new answer of test 1: no good"],
    );
    workspace.write(
        "problems/double/checker.cpp",
        "#include \"testlib.h\"\nint main() {}\n",
    );
    assert_contains(
        workspace.grader("regen", 0).stderr,
        &["save it as problems/double/testlib.h"],
    );
    workspace.write("problems/double/solutions/accepted/a", DOUBLE_SH);
    let table = workspace.grader("verify", 3).stdout;
    assert_eq!(table.matches("does not build").count(), 1, "{table}");
}

#[test]
fn each_group_is_validated_by_its_own_bounds_and_scores_are_checked() {
    let groups = "[groups.small]\npoints = 30\nvalidator_args = [5]\n[groups.large]\npoints = 70\nvalidator_args = [50]\n";
    let workspace = with_programs(&format!("{groups}[solutions.'*/six']\nscore = [25, 35]\n"));
    workspace
        .add_test("small/1", "3\n", "6\n")
        .add_test("large/1", "30\n", "60\n");
    workspace.write(
        "problems/double/validator",
        "#!/bin/sh\nread n; [ $n -le ${1:-99} ]\n",
    );
    let solution = "problems/double/solutions/partially_accepted/six";
    workspace.write(solution, "#!/bin/sh\necho 6\n");
    workspace.grader("verify", 0);
    workspace.write(solution, "#!/bin/sh\necho 60\n");
    assert_contains(
        workspace.grader("verify", 1).stdout,
        &["the score is 70, not from 25 to 35"],
    );
    workspace
        .write(solution, "#!/bin/sh\necho 0\n")
        .add_test("small/1", "9\n", "18\n");
    assert_contains(
        workspace.grader("verify", 1).stdout,
        &["it has no points", "test small/1: the input is invalid"],
    );
    workspace.write(
        "problems/double/problem.toml",
        "[solutions.sux]\nscore = 1\n",
    );
    assert_contains(
        workspace.grader("verify", 2).stderr,
        &["matches no solution"],
    );
}

#[test]
fn a_too_slow_solution_that_is_also_wrong_is_warned_of() {
    let workspace = with_programs("time_limit = 0.1\n");
    workspace.add_test("2", "1\n", "2\n");
    let slow = "#!/bin/sh\nread n; [ $n = 1 ] || exec sleep 5\n";
    workspace.write("problems/double/solutions/time_limit_exceeded/slow", slow);
    assert_contains(
        workspace.grader("verify", 0).stderr,
        &["is filed as too slow, but is also WA on test 2"],
    );
}

#[test]
fn a_checker_that_reads_its_group_is_told_it() {
    let workspace = Workspace::new("[groups.a]\npoints = 100\n");
    workspace
        .add_test("a/1", "1\n", "2\n")
        .submit("ada.sh", DOUBLE_SH);
    let checker = "#!/bin/sh\n[ \"$6 $7\" = '--group a' ] || exit 0\necho 'partially correct (40) ' >&2; exit 40\n";
    workspace.write("problems/double/checker", checker);
    assert_eq!(scores(&workspace.json("run", 0)), "ada=PARTIAL:40");
}

#[test]
fn a_statement_has_formulas_limits_and_samples_and_no_markup_of_its_own() {
    let workspace = with_programs("time_limit = 1.5\n");
    workspace
        .write("problems/double/tests/sample/1.in", "4\n")
        .add_test("secret/1", "7013\n", "14026\n");
    workspace.write("problems/double/dot.png", "image");
    let text = "\u{feff}# Twice <it>\r\n\r\nPrint $2n_1$ <script>x</script> <!-- a note -->\r\n\r\n\
                {{nextsample}}\r\n\r\n[a](javascript:x) ![b](dot.png) ![c](../../grader.toml) $\\nothing$\r\n";
    workspace.write("problems/double/Statement.MD", text);
    let warnings = workspace.grader("statement -o s.html", 0).stderr;
    assert_contains(
        warnings,
        &["the formula $\\nothing$", "the image ../../grader.toml"],
    );
    let page = workspace.read("s.html");
    let parts = [
        "<h1>Twice",
        "Time limit: 1.5 s",
        "<msub><mi>n</mi>",
        "&lt;script&gt;",
        "<pre>\n8\n",
        "base64,aW1hZ2U=",
    ];
    assert_contains(page.clone(), &parts);
    for absent in ["a note", "javascript", "7013", "nextsample", "<script"] {
        assert!(!page.contains(absent), "{absent}");
    }
    workspace.grader("statement -o problems/double/Statement.MD", 2);
}

#[test]
fn neither_the_page_nor_the_handout_has_a_comment_or_markup_from_a_formula() {
    let workspace = with_programs("");
    let text = "Print <!-- 7013\n\n7013 --> it. $\\operatorname{<script>}$ ![](my%20pic.png)\n\n\
                $$\\sum_{i=1}^n \\left(\\frac{a_i}{2}\\right) < \\sqrt[3]{x} \\quad \\text{a < b} \
                \\begin{cases} \\binom{n}{2} & \\hat{x} \\\\ \\operatorname{lcm} \\bmod \\mathbb{N} \\end{cases}$$\n";
    workspace
        .write("problems/double/statement.md", text)
        .write("problems/double/my pic.png", "image");
    let warnings = workspace.grader("statement", 0).stderr;
    assert_eq!(warnings.matches("cannot be shown").count(), 1, "{warnings}");
    let page = workspace.read("statement.html");
    assert!(
        !page.contains("7013") && !page.contains("<script"),
        "{page}"
    );
    assert_contains(page, &["<mfrac>", "base64,aW1hZ2U="]);
    workspace.grader("handout", 0);
    let handout = fs::File::open(workspace.path("handout.zip")).unwrap();
    let mut handout = zip::ZipArchive::new(handout).unwrap();
    handout.extract(workspace.path("kit")).unwrap();
    let text = workspace.read("kit/problems/double/statement.md");
    assert!(text.starts_with("Print  it."), "{text}");
    assert_eq!(workspace.read("kit/problems/double/my pic.png"), "image");
}

#[test]
fn a_statement_shows_no_answer_that_is_public_only_as_feedback_or_is_the_solution() {
    let workspace = Workspace::new("output_only = true\n");
    workspace.add_test("sample/1", "1\n", "7013\n").write_all(
        "problems",
        "\n--- double/statement.md\nText\n--- cms/task.yaml\npublic_testcases: all\n\
         --- cms/input/input0.txt\n1\n--- cms/output/output0.txt\n7013\n\
         --- own/tests/sample/1.in\n1\n--- own/tests/sample/1.out\n4321\n\
         --- own/tests/sample/solutions/1.in\n1\n--- own/tests/sample/solutions/1.out\n7013\n",
    );
    workspace.grader("statement", 0);
    let page = workspace.read("statement.html");
    assert!(page.contains("4321") && !page.contains("7013"), "{page}");
}
