//! Tests of JUnit 4 and 5.

use super::{by_test, course, grade, message, names};
use crate::support::*;

fn stats(package: &str, members: &str) -> String {
    format!("{package} public class Stats {{ {members} }}")
}

const TOP: &str = "public static int top(int a, int b) { return Math.max(a, b); }";
const TWICE: &str = "public static int twice(int n) { return 2 * n; }";

#[test]
fn junit_5_runs_each_invocation_and_a_missing_method_costs_its_file() {
    require!("javac");
    let tests = "
--- unit_tests/TopTest.java
package lab;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class TopTest {
    @ParameterizedTest @ValueSource(ints = {1, -5}) void each(int n) { assertEquals(n, Stats.top(n, -9)); }
    @Disabled @Test void later() {}
}
--- unit_tests/TwiceTest.java
package lab;
class TwiceTest { @org.junit.jupiter.api.Test void two() { assert Stats.twice(1) == 2; } }";
    let workspace = course(
        &format!(
            "\n--- reference/Stats.java\n{}{tests}",
            stats("package lab;", &format!("{TOP}{TWICE}"))
        ),
        "",
    );
    let exits = TOP.replace(
        "return",
        "if (a < 0) System.exit(0); if (a > 0) a /= 0; return",
    );
    workspace
        .write(
            "submissions/default/src/Stats (1).java",
            stats("", &format!("{TOP}{TWICE}")),
        )
        .write("submissions/default/src/Main.java", "class Main { broken }")
        .write(
            "submissions/exits/Stats.java",
            stats("package lab;", &format!("{exits}{TWICE}")),
        )
        .write(
            "submissions/partial/Stats.java",
            stats("package org.example;", &TOP.replace("(a, b)", "(a, 0)")),
        );
    let document = grade(&workspace, 0);
    assert_eq!(
        names(&document),
        ["TopTest/each[1]", "TopTest/each[2]", "TwiceTest/two"]
    );
    assert_eq!(
        by_test(&document),
        "default=AC,AC,AC exits=RE,RE,AC partial=AC,WA,CE"
    );
    assert_contains(
        message(&document, "exits", 0),
        &["ArithmeticException", "Stats.java line 1"],
    );
    assert_contains(
        message(&document, "partial", 1),
        &["expected: <-5> but was: <0>"],
    );
    assert_contains(message(&document, "partial", 2), &["twice(int)"]);
}

#[test]
fn junit_starts_from_an_archive_that_no_test_can_change_unless_the_quick_start_is_off() {
    require!("javac");
    let tests = r#"
--- unit_tests/StatsTest.java
import org.junit.*;
public class StatsTest {
    @Test public void top() { Assert.assertEquals(2, Stats.top(1, 2)); }
}"#;
    let reports_archive = r#"public static int top(int a, int b) {
        String archive = System.getenv("GRADER_ARCHIVE");
        if (archive == null) throw new AssertionError("no archive");
        boolean isWritable = true;
        try { new java.io.FileOutputStream(archive, true); } catch (Exception refused) { isWritable = false; }
        try {
            String maps = new String(java.nio.file.Files.readAllBytes(java.nio.file.Paths.get("/proc/self/maps")));
            throw new AssertionError("mapped=" + maps.contains("start-up.archive") + " writable=" + isWritable);
        } catch (java.io.IOException error) { throw new RuntimeException(error); }
    }"#;
    let workspace = course(
        &format!("\n--- reference.java\n{}{tests}", stats("", TOP)),
        "",
    );
    workspace.write("submissions/ada/Stats.java", stats("", reports_archive));
    let report = || message(&grade(&workspace, 0), "ada", 0).to_owned();
    assert_eq!(report(), "mapped=true writable=false");
    let junit_5 = tests.replace("org.junit.*", "org.junit.jupiter.api.*");
    workspace.write_all("problems/stats", &junit_5.replace("Assert.", "Assertions."));
    assert_eq!(report(), "mapped=true writable=false");
    workspace.write_all("problems/stats", tests);
    let own_jar = std::fs::read("/usr/share/java/junit4.jar").unwrap();
    workspace.write("problems/stats/unit_tests/lib/junit.jar", own_jar);
    assert_eq!(report(), "mapped=true writable=false");
    workspace.write("grader.toml", "languages.java.quick_start = false");
    assert_eq!(report(), "no archive");
}

#[test]
fn junit_4_reads_graded_test_and_cannot_be_shadowed() {
    require!("javac");
    let tests = "
--- unit_tests/GradedTest.java
@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
public @interface GradedTest { double max_score() default 1; String visibility() default \"visible\"; }
--- unit_tests/StatsTest.java
import org.junit.*;
public class StatsTest {
    @Test @GradedTest(max_score = 4) public void top() { Assert.assertEquals(2, Stats.top(1, 2)); }
    @Test @GradedTest(visibility = \"hidden\") public void same() { Assert.assertEquals(1, Stats.top(1, 1)); }
}";
    let workspace = course(
        &format!("\n--- reference.java\n{}{tests}", stats("", TOP)),
        "",
    );
    workspace
        .write("submissions/ada/Stats.java", stats("", &TOP.replace("max", "min")))
        .write("submissions/ada/org/junit/Assert.java", "package org.junit; public class Assert { public static void assertEquals(long a, long b) {} }");
    let document = grade(&workspace, 0);
    assert_eq!(scores(&document), "ada=WA:1");
    assert_eq!(document["results"][0]["max_score"], 5.0);
}
