//! Tests that right code passes however its files are arranged, or else is marked for review.

use super::{by_test, course, grade};
use crate::support::*;

#[test]
fn imported_modules_come_along_and_a_replaced_one_is_marked() {
    require!("python3");
    let problem = "
--- problem.toml
checks.own = { forbid = ['eval'], points = 1 }
--- reference/stats.py
def one(): return 1
--- unit_tests/helpers.py
EXPECTED = 1
--- unit_tests/test_stats.py
import unittest, stats, helpers
class T(unittest.TestCase):
    def test_one(self): self.assertEqual(stats.one(), helpers.EXPECTED)";
    let submissions = "
--- clash/stats.py
from helpers import one
--- clash/helpers.py
def one(): return 1
--- folder/lab/src/stats.py
from src.parts import one
--- folder/lab/src/parts.py
def one(): return 1
--- named/stats.py
from test_parts import one
--- named/test_parts.py
def one(): return eval('1')";
    let document = grade(&course(problem, submissions), 0);
    assert_eq!(by_test(&document), "clash=RE,AC folder=AC,AC named=AC,WA");
    assert_contains(
        &by_student(&document)["clash"]["review"],
        &["helpers.py is replaced"],
    );
}

#[test]
fn a_draft_of_a_class_loses_and_several_packages_are_marked() {
    require!("javac");
    let problem = "
--- reference/Stats.java
public class Stats { public static int one() { return 1; } }
--- unit_tests/StatsTest.java
public class StatsTest { @org.junit.Test public void one() { org.junit.Assert.assertEquals(1, Stats.one()); } }
--- unit_tests/AllTests.java
@org.junit.runner.RunWith(org.junit.runners.Suite.class) @org.junit.runners.Suite.SuiteClasses({StatsTest.class})
public class AllTests {}";
    let submissions = "
--- draft/stats/Old.java
public class Stats { public static int one() { return 0; } }
--- draft/stats/Stats.java
public class Stats { public static int one() { return 1; } }
--- packages/stats/a/Stats.java
package a; public class Stats { public static int one() { return b.Part.ONE; } }
--- packages/stats/b/Part.java
package b; public class Part { public static int ONE = 1; }";
    let document = grade(&course(problem, submissions), 0);
    assert_eq!(by_test(&document), "draft=AC packages=CE");
    assert_contains(
        &by_student(&document)["packages"]["review"],
        &["several packages"],
    );
}

#[test]
fn a_students_package_json_changes_nothing() {
    require!("node");
    let problem = "
--- reference/stats.js
exports.one = 1;
--- unit_tests/stats.test.js
require('node:test')('one', () => require('node:assert').equal(require('./stats.js').one, 1));";
    let submissions =
        "\n--- ada/stats.js\nexports.one = 1;\n--- ada/package.json\n{\"type\": \"module\"}";
    assert_eq!(by_test(&grade(&course(problem, submissions), 0)), "ada=AC");
}

#[test]
fn googletest_can_capture_output_and_expect_a_death() {
    require!("g++");
    let problem = "
--- reference/stats.cpp
#include <cstdio>
void greet() { printf(\"hi\"); }
--- unit_tests/stats_test.cpp
#include <gtest/gtest.h>
void greet();
TEST(S, Prints) { testing::internal::CaptureStdout(); greet(); EXPECT_EQ(testing::internal::GetCapturedStdout(), \"hi\"); }
TEST(S, Dies) { EXPECT_DEATH(abort(), \"\"); }";
    let document = grade(&course(problem, "\n--- ada/stats.cpp\nvoid greet() {}"), 0);
    assert_eq!(by_test(&document), "ada=WA,AC");
}
