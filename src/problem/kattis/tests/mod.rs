//! Small Kattis packages, one for each rule and each trap.

mod bad_input;
mod layout;
mod scoring;
mod solutions;

use crate::problem::test_package::Package;

const MODERN: &str = "problem_format_version: 2025-09\n";

/// `tests` names them below `data/`.
fn package(description: &str, tests: &str) -> Package {
    let with_test = |package: Package, name| {
        package
            .with(&format!("data/{name}.in"), "1\n")
            .with(&format!("data/{name}.ans"), "1\n")
    };
    tests
        .split_whitespace()
        .fold(Package::of(&[("problem.yaml", description)]), with_test)
}

fn modern(description: &str, tests: &str) -> Package {
    package(&format!("{MODERN}{description}"), tests)
}
