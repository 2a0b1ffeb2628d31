//! Tests of `grader handout`.

use std::fs::File;

use crate::support::*;

const SECRET: &str = "7013";

/// Makes the handout, checks that it is free of the secret, and unpacks it into `kit`. Returns the notes.
fn hand_out(workspace: &Workspace) -> String {
    let notes = workspace
        .grader("handout --workflow school/grader@v1", 0)
        .stderr;
    let mut zip = zip::ZipArchive::new(File::open(workspace.path("handout.zip")).unwrap()).unwrap();
    for index in 0..zip.len() {
        let text = std::io::read_to_string(zip.by_index(index).unwrap()).unwrap();
        assert!(!text.contains(SECRET), "{text}");
    }
    zip.extract(workspace.path("kit")).unwrap();
    notes
}

#[test]
fn students_get_the_visible_tests_with_their_answers_and_the_checker() {
    require!("python3");
    let workspace = Workspace::empty();
    let files = "
--- grader.toml
defaults.hidden = ['big*'] # 7013
classroom.extensions.7013 = '2 days'
--- marks.csv
student,item,points,7013
--- problems/double/problem.toml
tests.'big*'.hint = '7013'
tests.'1'.hint = 'Try small'
checks.open = { forbid = ['eval'] }
checks.closed = { forbid = ['x7013'], hidden = true }
generate = [{ name = 'made', args = [4] }, { name = 'big2', args = [7013] }]
--- problems/double/statement.md
Double it.
--- problems/double/statement.solution.md
7013
--- problems/double/files/secret/answers.txt
7013
--- problems/double/notes.md
7013
--- problems/double/reference.py
print(2 * int(input())) # 7013
--- problems/double/generator.py
import sys; print(sys.argv[1]) # 7013
--- problems/double/checker.py
import sys; sys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())
--- problems/double/tests/1.in
1
--- problems/double/tests/1.args
-v 'a b'
--- problems/double/tests/big.in
7013
--- problems/double/tests/secret/1.in
7013";
    workspace.write_all(".", files);
    assert_contains(hand_out(&workspace), &["2 of 5 tests", "checker.py"]);
    assert_eq!(
        workspace.read("kit/problems/double/statement.md").trim(),
        "Double it."
    );
    workspace.write("kit/submissions/me/double.py", "print(8)");
    let document = workspace.json("run -C kit", 0);
    assert_eq!(scores(&document), "me=WA:50");
    assert_eq!(document["results"][0]["tests"][0]["hint"], "Try small");
}

#[test]
fn visible_unit_tests_run_without_the_reference() {
    require!("python3");
    let workspace = Workspace::empty();
    let test = |value| {
        format!(
            "import unittest, stats\nclass T(unittest.TestCase):\n    def test_it(self): self.assertEqual(stats.same({value}), {value})"
        )
    };
    workspace
        .write("problems/lab/problem.toml", "hidden = ['test_a']")
        .write(
            "problems/lab/reference/stats.py",
            "def same(x): return x # 7013",
        )
        .write("problems/lab/unit_tests/test_a.py", test(SECRET))
        .write("problems/lab/unit_tests/test_a.py~", test(SECRET))
        .write(
            "problems/lab/unit_tests/stats.py",
            "def same(x): return x # 7013",
        )
        .write("problems/lab/unit_tests/test_b.py", test("1"));
    hand_out(&workspace);
    workspace
        .write("kit/submissions/me/work.py", "def same(x): return x")
        .write("kit/submissions/you/stats.py", "same = str");
    assert_eq!(verdicts(&workspace.json("run -C kit", 0)), "me=AC you=WA");
}

#[test]
fn secret_tests_that_are_not_hidden_are_warned_of_wherever_students_would_see_them() {
    let workspace = Workspace::new("");
    workspace
        .add_test("secret/1", "2\n", "4\n")
        .write("submissions/ada/double", DOUBLE_SH);
    let commands = ["verify", "run --feedback out", "gradescope"];
    for command in commands {
        assert_contains(
            workspace.grader(command, 0).stderr,
            &[r#"`hidden = ["secret"]`"#],
        );
    }
    workspace.write("problems/double/problem.toml", "hidden = ['secret']");
    for command in commands {
        assert!(!workspace.grader(command, 0).stderr.contains("not hidden"));
    }
}
