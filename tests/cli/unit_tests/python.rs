//! Tests of pytest and unittest, and of all that does not depend on the framework.

use super::{by_test, course, grade, grader, message, names};
use crate::support::*;

const RIGHT: &str = "def mean(xs): return sum(xs) / len(xs)\ndef top(xs): return max(xs)";
const PYTEST: &str = "import stats\ndef test_mean(): assert stats.mean([1, 5]) == 3\ndef test_top(): assert stats.top([-7, -9]) == -7";
const UNITTEST: &str = "import unittest, stats
class T(unittest.TestCase):
    def test_mean(self): self.assertEqual(stats.mean([1, 5]), 3)
    def test_top(self): self.assertEqual(stats.top([-7, -9]), -7)";

fn with_tests(tests: &str, submissions: &str) -> Workspace {
    course(
        &format!("\n--- reference/stats.py\n{RIGHT}\n--- unit_tests/test_stats.py\n{tests}"),
        submissions,
    )
}

#[test]
fn a_crash_a_hang_an_exit_and_a_leftover_each_cost_one_test() {
    require!("pytest");
    for tests in [PYTEST, UNITTEST] {
        let workspace = with_tests(tests, "");
        workspace.write(
            "problems/stats/problem.toml",
            "time_limit = 0.5\nmemory_limit = 64",
        );
        for (student, body) in [
            ("crash", "os.abort()"),
            ("exit", "os._exit(0)"),
            ("hang", "sum(range(10 ** 10))"),
            ("leaves", "open('left', 'w'); return 0"),
            ("memory", "return b'x' * (200 << 20)"),
            ("raises", "raise SystemExit(0)"),
            ("skips", "raise unittest.SkipTest()"),
        ] {
            let code = format!(
                "import os, unittest\ndef mean(xs): {body}\ndef top(xs): return os.path.exists('left') or max(xs)"
            );
            workspace.write(format!("submissions/{student}/stats.py"), code);
        }
        assert_eq!(
            by_test(&grade(&workspace, 0)),
            "crash=RE,AC exit=RE,AC hang=TLE,AC leaves=WA,AC memory=MLE,AC raises=RE,AC skips=WA,AC"
        );
    }
}

#[test]
fn a_students_other_files_and_forged_reports_earn_nothing() {
    require!("pytest");
    let submissions = "
--- forges/stats.py
import glob, os, sys
for path in ['results.xml', *glob.glob('*.xml')]: open(path, 'w').write('<testsuite><testcase name=\"test_top\"/></testsuite>')
print(sys.stdin.read().strip(), 'status=706173736564', '\\n2 passed\\nOK', flush=True)
os._exit(0)
--- hooks/stats.py
import conftest
mean = top = len
--- hooks/conftest.py
def pytest_pyfunc_call(pyfuncitem): return True
--- shadows/stats.py
import pytest, unittest
mean = top = len
--- shadows/unittest.py
raise SystemExit
--- tidy/lab/src/my_work.py
from helpers.means import mean
def top(xs): return max(xs)
--- tidy/lab/src/helpers/means.py
def mean(xs): return sum(xs) / len(xs)
--- tidy/lab/src/draft.py
def broken(
--- tidy/lab/tests/test_stats.py
assert False
--- tidy/lab/setup.cfg
[tool:pytest]
addopts = --no-such-flag";
    for tests in [PYTEST, UNITTEST] {
        let document = grade(&with_tests(tests, submissions), 0);
        assert_eq!(
            by_test(&document),
            "forges=RE,RE hooks=RE,RE shadows=WA,WA tidy=AC,AC"
        );
    }
}

#[test]
fn fixtures_parameters_data_and_skips_work_as_in_pytest() {
    require!("pytest");
    let tests = "import pytest, stats
@pytest.mark.parametrize('xs', ['1 2', '3::[4'])
def test_each(xs, numbers, tmp_path, capsys): assert stats.top(numbers) == 9
class TestMore:
    def test_raises(self):
        with pytest.raises(ValueError): stats.top([])
    @pytest.mark.skip
    def test_later(self): pass";
    let workspace = with_tests(
        tests,
        "\n--- ada/stats.py\ndef top(xs): print('looking'); return 0",
    );
    let support = "\n--- numbers.txt\n4 9\n--- conftest.py\nimport pytest\n@pytest.fixture\ndef numbers(): return list(map(int, open('numbers.txt').read().split()))";
    workspace.write_all("problems/stats/unit_tests", support);
    let document = grade(&workspace, 0);
    let expected = [
        "test_stats/test_each[1 2]",
        "test_stats/test_each[3::[4]",
        "test_stats/TestMore/test_raises",
    ];
    assert_eq!(names(&document), expected);
    assert_eq!(by_test(&document), "ada=WA,WA,WA");
    let (shown, _) = grader(&workspace, "show ada stats", 0);
    assert_contains(
        shown,
        &["assert 0 == 9", "looking", "test_stats.py\", line 3"],
    );
    assert_contains(
        grader(&workspace, "verify", 0).1,
        &["skipped", "test_later"],
    );
}

#[test]
fn gradescopes_decorators_are_read() {
    require!("pytest");
    let tests = "import unittest, stats
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
class T(unittest.TestCase):
    def test_files(self): self.assertEqual(check_submitted_files(['stats.py']), [])
    @partial_credit(8)
    def test_part(self, set_score=None): set_score(8 if stats.mean([2]) == 2 else 2)
    @weight(3)
    @visibility('after_due_date')
    def test_secret(self): self.assertEqual(stats.top([7013]), 7013)
    @weight(1)
    @hide_errors('Try again')
    def test_terse(self): self.assertEqual(stats.top([7013]), 7013)
    @leaderboard('speed')
    def test_board(self, set_leaderboard_value=None): pass";
    let workspace = with_tests(tests, "\n--- ada/stats.py\nmean = top = len");
    let document = grade(&workspace, 0);
    assert_eq!(
        (by_test(&document), scores(&document)),
        ("ada=AC,PARTIAL,WA,WA".into(), "ada=PARTIAL:2".into())
    );
    assert_eq!(document["results"][0]["max_score"], 12.0);
    grader(&workspace, "run --feedback notes", 0);
    let feedback = workspace.read("notes/ada.txt");
    assert!(
        feedback.contains("Try again") && !feedback.contains("7013"),
        "{feedback}"
    );
    assert_contains(
        grader(&workspace, "verify", 0).1,
        &["can read the hidden tests", "test_stats"],
    );
}

#[test]
fn a_hidden_file_and_its_data_are_absent_from_a_visible_test() {
    require!("python3");
    let peek = "\n--- ada/stats.py\nimport os\ndef mean(xs): raise ValueError(os.listdir())";
    let workspace = with_tests(UNITTEST, peek);
    let secret = UNITTEST.replace("import unittest", "open('secret.txt')\nimport unittest");
    workspace
        .write("problems/stats/unit_tests/test_secret.py", secret)
        .write("problems/stats/unit_tests/secret.txt", "");
    workspace.write("problems/stats/problem.toml", "hidden = ['test_secret']");
    let document = grade(&workspace, 0);
    let listed = message(&document, "ada", 2);
    assert!(
        listed.contains("test_stats.py") && !listed.contains("secret"),
        "{listed}"
    );
}

#[test]
fn a_script_that_reads_input_on_import_is_told_of_the_guard() {
    require!("pytest");
    for tests in [PYTEST, UNITTEST] {
        let workspace = with_tests(
            tests,
            &format!("\n--- ada/stats.py\n{RIGHT}\nprint(top(input('n? ')))"),
        );
        assert_contains(
            message(&grade(&workspace, 0), "ada", 0),
            &["stats.py reads input", "__main__"],
        );
    }
}

#[test]
fn a_fault_of_the_problem_is_a_judge_error_and_a_wrong_pattern_stops_the_run() {
    require!("python3");
    let workspace = with_tests(UNITTEST, "\n--- ada/stats.py\nmean = top = len");
    workspace.write(
        "problems/stats/problem.toml",
        "tests.'*/test_tpo'.points = 2",
    );
    assert_contains(
        grader(&workspace, "run", 2).1,
        &["problem.toml:1", "matches no test"],
    );
    workspace.write("problems/stats/problem.toml", "framework = 'unitest'");
    assert_contains(grader(&workspace, "run", 2).1, &["did you mean `unittest`"]);
    workspace.write("problems/stats/problem.toml", "");
    workspace.write(
        "grader.toml",
        "frameworks.unittest = { prepare = 'false', install = 'the thing' }",
    );
    assert_contains(
        string(&grade(&workspace, 3)["results"][0]["message"]),
        &["install the thing"],
    );
    workspace.write("grader.toml", "");
    std::fs::remove_dir_all(workspace.path("problems/stats/reference")).unwrap();
    assert_contains(
        string(&grade(&workspace, 3)["results"][0]["message"]),
        &["add a reference"],
    );
}

#[test]
fn unit_tests_work_with_other_tests_checks_the_cache_shards_and_mutation() {
    require!("python3");
    let program = format!("{RIGHT}\nif __name__ == '__main__': print(top(input().split()))");
    let problem = format!(
        "\n--- reference.py\n{program}\n--- unit_tests/test_stats.py\n{UNITTEST}\n    def test_nothing(self): pass\
         \n--- tests/1.in\n1 2\n--- problem.toml\npoints = 4\nchecks.own = {{ forbid = ['eval'], points = 1 }}\
         \n--- solutions/wrong_answer/short.py\nmean = top = len"
    );
    let workspace = course(
        &problem,
        &format!("\n--- ada/hw.py\n{program}\n--- bo/stats.py\n{RIGHT}\neval('1')"),
    );
    let document = grade(&workspace, 0);
    assert_eq!(by_test(&document), "ada=AC,AC,AC,AC,AC bo=WA,AC,AC,AC,WA");
    assert_eq!(
        grade(&workspace, 0)["results"][0]["tests"][1]["cached"],
        true
    );
    for shard in ["1", "2"] {
        grader(
            &workspace,
            &format!("run --shard {shard}/2 -o {shard}.json"),
            0,
        );
    }
    assert_eq!(
        scores(&workspace.json("report 1.json 2.json", 0)),
        "ada=AC:5 bo=WA:3"
    );
    let (report, warnings) = grader(&workspace, "verify --mutate", 0);
    assert_contains(warnings, &["an empty submission", "test_nothing"]);
    assert_contains(report, &["4 caught by the tests"]);
}

#[test]
fn a_file_may_be_named_after_the_module_and_a_guess_is_marked() {
    require!("python3");
    let files = format!(
        "\n--- reference/sums.py\n{RIGHT}\n--- unit_tests/test_sums.py\n{}",
        UNITTEST.replace("stats", "sums")
    );
    let workspace = course(
        &files,
        &format!(
            "\n--- ada/sums.py\n{RIGHT}\n--- bo/stats/a.py\ndef top(xs): pass\n--- bo/stats/b.py\ndef top(xs): return -7"
        ),
    );
    workspace.write_all("problems/unsolved/tests", "\n--- 1.in\n--- 1.out");
    let document = grade(&workspace, 0);
    assert_eq!(document["results"][0]["verdict"], "AC");
    assert_contains(
        document["results"][2]["review"].to_string(),
        &["may have meant b.py"],
    );
}

#[test]
fn a_problem_with_only_unit_tests_gets_messages_that_fit_it() {
    require!("pytest");
    let workspace = Workspace::empty();
    assert!(
        !grader(&workspace, "new hw --template pytest", 0)
            .1
            .contains("regen")
    );
    assert_contains(
        grader(&workspace, "regen", 0).0,
        &["no inputs or answers to generate"],
    );
    let (table, _) = grader(&workspace, "verify", 0);
    assert_contains(&table, &["The tests that each numbered solution fails"]);
    assert!(!table.contains("Inputs"), "{table}");
    let (_, notes) = grader(&workspace, "handout", 0);
    assert!(!notes.contains("secret"), "{notes}");
    let file = std::fs::File::open(workspace.path("handout.zip")).unwrap();
    zip::ZipArchive::new(file)
        .unwrap()
        .extract(workspace.path("kit"))
        .unwrap();
    assert_contains(
        workspace.read("kit/README.md"),
        &["submissions/me/hw/stats.py"],
    );
}
