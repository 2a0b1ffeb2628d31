//! Tests that hiding some unit tests reveals nothing of them, and changes nothing about the others.

use super::{by_test, course, grade, grader, message, names};
use crate::support::*;

#[test]
fn a_test_that_lists_a_folder_finds_all_of_its_data() {
    require!("pytest");
    let problem = "
--- reference/stats.py
def size(path): return len(open(path).read().split())
--- unit_tests/cases/1.txt
a
--- unit_tests/cases/big.txt
a b
--- unit_tests/test_all.py
import glob, stats
def test_each(): assert all(stats.size(p) == len(open(p).read().split()) for p in glob.glob('cases/*.txt'))
--- unit_tests/test_named.py
import stats
def test_named(): assert stats.size('cases/big.txt') == 2";
    let workspace = course(problem, "\n--- ada/stats.py\ndef size(path): return 1");
    assert_eq!(by_test(&grade(&workspace, 0)), "ada=WA,WA");
    workspace.write("problems/stats/problem.toml", "hidden = ['test_named']");
    assert_eq!(by_test(&grade(&workspace, 0)), "ada=WA,WA");
    assert_contains(
        grader(&workspace, "verify", 0).1,
        &["lists a folder", "cases/big.txt"],
    );
}

#[test]
fn hidden_data_and_parameters_stay_unseen_however_they_are_named() {
    require!("pytest");
    let problem = "
--- problem.toml
hidden = ['test_hidden']
--- reference/stats.py
def same(x): return x
--- unit_tests/data/open.json
1
--- unit_tests/data/secret.json
2
--- unit_tests/more/private.txt
3
--- unit_tests/loader.py
def load(name): return open(f'data/{name}.json').read()
--- unit_tests/test_a.py
import stats, loader
def test_open(): assert stats.same(loader.load('open'))
--- unit_tests/test_hidden.py
import glob, pytest, stats, loader
@pytest.mark.parametrize('x', [4242])
def test_value(x): assert stats.same(x) and loader.load('secret') and glob.glob('more/*')
--- unit_tests/test_later.py
import pytest
pytest.skip('later', allow_module_level=True)
def test_later(): pass";
    let peek = "\n--- ada/stats.py\nimport glob\ndef same(x): raise ValueError(glob.glob('*/*'))";
    let workspace = course(problem, peek);
    let document = grade(&workspace, 0);
    assert_eq!(
        names(&document),
        ["test_a/test_open", "test_hidden/test_value[#1]"]
    );
    assert_contains(message(&document, "ada", 0), &["['data/open.json']"]);
    assert_contains(
        grader(&workspace, "verify", 0).1,
        &["skipped", "test_later/*"],
    );
}

#[test]
fn a_hidden_test_that_another_file_imports_stays_hidden() {
    require!("pytest");
    let problem = "
--- problem.toml
hidden = ['test_hidden']
--- reference/stats.py
def same(x): return x
--- unit_tests/test_all.py
from test_hidden import *
--- unit_tests/test_hidden.py
import stats
def test_value(): assert stats.same(4242) == 4242";
    let workspace = course(problem, "\n--- ada/stats.py\ndef same(x): return 0");
    grader(&workspace, "run --feedback notes", 0);
    assert!(!workspace.read("notes/ada.txt").contains("4242"));
}

#[test]
fn a_test_counts_once_although_another_file_uses_its_file() {
    require!("go");
    let problem = "
--- reference/stats.go
package stats
func One() int { return 1 }
func Two() int { return 2 }
--- unit_tests/a_test.go
package stats
import \"testing\"
func TestTwo(t *testing.T) { check(t, Two(), 2) }
--- unit_tests/b_test.go
package stats
import \"testing\"
func check(t *testing.T, a, b int) { if a != b { t.Fail() } }
func TestOne(t *testing.T) { check(t, One(), 1) }";
    let document = grade(
        &course(
            problem,
            "\n--- ada/stats.go\npackage stats\nfunc One() int { return 1 }",
        ),
        0,
    );
    assert_eq!(names(&document), ["TestTwo", "TestOne"]);
    assert_eq!(by_test(&document), "ada=CE,AC");
}
