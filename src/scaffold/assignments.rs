//! The examples of the kinds of problem and assignment that people set.

use clap::ValueEnum;

/// The path within a problem, and the contents, of each of these files of one example.
macro_rules! example {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("templates/kinds/", $folder, "/", $name)))),+]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Assignment {
    /// A contest problem in which several outputs are right
    Checker,
    /// A contest problem in which the program talks to the judge
    #[value(alias = "interactive")]
    Interactor,
    /// A contest problem whose groups of tests have points
    Subtasks,
    /// A program that asks for its input
    Prompts,
    /// A program that reads and writes files, and reports errors
    Files,
    /// A C project that make builds, with marks for leaks and warnings
    #[value(alias = "make")]
    Makefile,
    /// A Python function that unit tests call
    Pytest,
    /// A Java class that unit tests call
    Junit,
}

impl Assignment {
    /// The language of its reference.
    pub fn language_id(self) -> &'static str {
        match self {
            Self::Prompts | Self::Files | Self::Pytest => "python",
            Self::Checker | Self::Interactor | Self::Subtasks => "python",
            Self::Junit => "java",
            Self::Makefile => "c",
        }
    }

    pub fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Checker => example!("checker":
                "problem.toml", "statement.md", "reference.py", "checker.py", "validator.py",
                "solutions/accepted/larger-first.py", "solutions/wrong_answer/always-two.py",
                "tests/sample/1.in", "tests/sample/1.out", "tests/square.in", "tests/square.out"
            ),
            Self::Interactor => example!("interactor":
                "problem.toml", "statement.md", "reference.py", "interactor.py", "validator.py",
                "solutions/wrong_answer/counts-up.py",
                "tests/sample/1.in", "tests/highest.in", "tests/lowest.in"
            ),
            Self::Subtasks => example!("subtasks":
                "problem.toml", "statement.md", "reference.py", "generator.py", "validator.py",
                "solutions/partially_accepted/adds-up.py", "tests/sample/1.in", "tests/sample/1.out"
            ),
            Self::Prompts => example!("prompts":
                "problem.toml", "statement.md", "reference.py", "solutions/wrong_answer/no-tip.py",
                "tests/four.in", "tests/four.out", "tests/free.in", "tests/free.out"
            ),
            Self::Files => example!("files":
                "problem.toml", "statement.md", "reference.py",
                "solutions/wrong_answer/ignores-errors.py",
                "tests/shop.args", "tests/shop.files/list.txt", "tests/shop.out",
                "tests/shop.expected-files/sorted.txt",
                "tests/missing.args", "tests/missing.out", "tests/missing.status",
                "tests/missing.stderr"
            ),
            Self::Makefile => example!("makefile":
                "problem.toml", "statement.md", "include/Makefile", "reference/main.c",
                "solutions/wrong_answer/leaks/main.c",
                "tests/three.in", "tests/three.out", "tests/twice.cmd", "tests/twice.out"
            ),
            Self::Pytest => example!("pytest":
                "problem.toml", "statement.md", "reference/stats.py",
                "solutions/wrong_answer/upper-middle.py",
                "unit_tests/test_median.py", "unit_tests/test_edge_cases.py"
            ),
            Self::Junit => example!("junit":
                "problem.toml", "statement.md", "reference/Total.java",
                "solutions/wrong_answer/undoes-the-first.java",
                "unit_tests/TotalTest.java", "unit_tests/UndoTest.java"
            ),
        }
    }
}
