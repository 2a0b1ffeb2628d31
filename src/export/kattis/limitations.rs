//! What a Kattis package cannot express of a problem: what is refused, and what only differs.

use anyhow::{Result, ensure};

use super::version::Version;
use crate::model::{CompareMode, MIB};
use crate::problem::{Aggregation, Problem, Protocol, Task, Test};

/// Names every feature that the package would have to do without.
pub fn ensure_expressible(problem: &Problem, version: Version) -> Result<()> {
    ensure!(
        problem.package.format != "kattis",
        "it is a Kattis package already"
    );
    let (task, tests) = (&problem.rules.task, &problem.tests);
    let any = |has: fn(&Test) -> bool| tests.iter().any(has);
    let has_other_comparison = any(|test| {
        !matches!(
            test.comparison.mode,
            CompareMode::Tokens | CompareMode::Exact
        )
    });
    let has_own_files = tests.iter().any(|test| test.files != tests[0].files);
    let has_shared_files = any(|test| !test.files.is_empty())
        || problem.includes.iter().any(|own| own.language.is_none());
    let features = [
        (problem.is_output_only, "`output_only`"),
        (problem.unit_tests.is_some(), "unit tests"),
        (!problem.checks.is_empty(), "[checks]"),
        (problem.building.project.is_some(), "`build` and `run`"),
        (
            matches!(task, Task::Batch(own) if own.ignores_prompts),
            "`ignore_prompts`",
        ),
        (
            matches!(task, Task::Interactive(own) if own.processes > 1 || own.names_pipes),
            "a manager with several processes or with a stub",
        ),
        (
            task.uses_comparison() && has_other_comparison,
            "a `compare` other than \"tokens\" and \"exact\" (a checker can do the same)",
        ),
        (
            any(|test| test.command.is_some()),
            "tests with a command (.cmd)",
        ),
        (
            any(|test| !test.effects.is_empty()),
            "an expected exit status, standard error or file",
        ),
        (
            any(|test| test.time_limit.is_some() || test.memory_limit.is_some()),
            "limits for single tests",
        ),
        (has_own_files, "files for single tests (.files)"),
        (
            problem.includes.iter().any(|own| own.entry.is_some()),
            "a driver that calls the solution",
        ),
        (
            version != Version::Final && any(|test| !test.args.is_empty()),
            "arguments for the program (.args), except with --format-version 2025-09",
        ),
        (
            version == Version::Legacy && has_shared_files,
            "files for all languages, in the legacy version",
        ),
    ];
    let lacking = Vec::from_iter(
        features
            .iter()
            .filter(|(has, _)| *has)
            .map(|(_, name)| *name),
    );
    ensure!(
        lacking.is_empty(),
        "the Kattis format cannot express {}",
        lacking.join("; nor ")
    );
    Ok(())
}

/// How a contest system will judge otherwise than the grader does.
pub fn differences(problem: &Problem, is_scoring: bool) -> Vec<&'static str> {
    let task = &problem.rules.task;
    let has_files =
        matches!(task, Task::Batch(own) if own.input_file.is_some() || own.output_file.is_some());
    let has_exact_integers = |test: &Test| {
        test.comparison
            .tolerance
            .is_some_and(|own| own.integers_exact)
    };
    let building = &problem.building;
    let differences = [
        (
            !is_scoring && has_partial_scores(problem),
            "it is pass-fail, since no group has points: a program must pass every test in full",
        ),
        (
            is_scoring && has_partial_credit(task),
            "a test with partial credit keeps its points, but its verdict in the contest system is AC and not PARTIAL",
        ),
        (
            has_files,
            "in the contest system, programs must use standard input and output, and not `input_file` and `output_file`",
        ),
        (
            task.uses_comparison() && problem.tests.iter().any(has_exact_integers),
            "in the contest system, `float_tolerance` applies to whole numbers too",
        ),
        (
            !building.allowed_languages.is_empty(),
            "`allowed_languages` is left out; set it in the contest system",
        ),
        (
            problem.rules.limits.memory < 96 * MIB,
            "PyPy may not start within so little memory, since some judges limit address space",
        ),
        (building.languages.is_some(), "[languages] is left out"),
        (!problem.marking.rubric.is_empty(), "the rubric is left out"),
        (
            problem.authoring.validators.is_empty(),
            "there is no validator, so the package gets one that accepts every input",
        ),
        (
            problem.samples().is_empty(),
            "there are no samples; put some in tests/sample/",
        ),
    ];
    differences
        .into_iter()
        .filter(|(has, _)| *has)
        .map(|(_, text)| text)
        .collect()
}

/// Whether a program can score between nothing and full marks.
fn has_partial_scores(problem: &Problem) -> bool {
    match problem.scoring.aggregation {
        Aggregation::PassFail(_) => false,
        Aggregation::Min => has_partial_credit(&problem.rules.task),
        _ => true,
    }
}

/// Whether its checkers or its interactor can give part of a test's points.
fn has_partial_credit(task: &Task) -> bool {
    let mut programs = task.programs();
    programs.any(|own| own.protocol != Protocol::LibraryChecker)
}
