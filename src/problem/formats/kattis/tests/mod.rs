//! Tests of the Kattis reader, and the small packages that they start from.

mod bad_input;
mod layout;
mod scoring;
mod solutions;

use crate::problem::test_package::TestPackage;

const MODERN: &str = "problem_format_version: 2025-09\n";

/// A package with this `problem.yaml`. `tests` lists the paths of its tests below `data/`.
fn package(description: &str, tests: &str) -> TestPackage {
    let with_test = |package: TestPackage, name| {
        package
            .with(&format!("data/{name}.in"), "1\n")
            .with(&format!("data/{name}.ans"), "1\n")
    };
    tests
        .split_whitespace()
        .fold(TestPackage::of(&[("problem.yaml", description)]), with_test)
}

fn modern(description: &str, tests: &str) -> TestPackage {
    package(&format!("{MODERN}{description}"), tests)
}
