//! Reads a package in any format, and scores it.

use super::file_tree;
use crate::config::Workspace;
use crate::language::Languages;
use crate::model::Source;
use crate::problem::{self, DiscoveryContext, Problem, ResultProvider, TestOutcome, score_tests};
use crate::results::Verdict;

/// Gives every test the same verdict.
struct Uniform(Verdict);

impl ResultProvider for Uniform {
    fn test(&mut self, _: usize) -> TestOutcome {
        self.0.into()
    }

    fn run_custom_grader(&mut self, _: &Source, _: &[String], _: &str) -> Result<String, String> {
        Ok(format!("{} 1", self.0.code()))
    }
}

/// The input is the package's [`file_tree`].
pub fn package(input: &[u8], languages: &Languages) {
    let folder = tempfile::tempdir().unwrap();
    let package = folder.path().join("sum");
    file_tree::write(&package, input);
    let scratch = tempfile::tempdir_in(&folder).unwrap();
    let context = DiscoveryContext {
        workspace: &Workspace::default(),
        languages,
        scratch: scratch.path(),
        wanted: &[],
    };
    if let Ok(catalog) = problem::discover(&package, &context) {
        catalog.problems.iter().for_each(assert_usable);
    }
}

fn assert_usable(problem: &Problem) {
    assert!(problem.max_score.is_finite());
    assert!(!problem.rules.limits.time.is_zero());
    assert!(problem.rules.limits.wall_time() >= problem.rules.limits.time);
    assert_eq!(problem.points_of_tests().len(), problem.tests.len());
    for verdict in [Verdict::Ac, Verdict::Wa, Verdict::Je] {
        let scorecard = score_tests(problem, false, &mut Uniform(verdict));
        assert!(scorecard.score.is_finite());
        for solution in &problem.authoring.solutions {
            // A solution of which nothing is required would pass `verify` whatever it does.
            assert!(!solution.expectation.rules.is_empty(), "{}", solution.name);
            let result = solution.expectation.check(&problem.tests, &scorecard, &[]);
            assert!(result.is_err() || scorecard.verdict() != Verdict::Je);
        }
    }
}
