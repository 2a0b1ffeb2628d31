//! How the results of a problem's tests become a score, and which tests need to run for that.

mod credit;
mod custom_grader;
mod group;
mod scorecard;
mod scorer;
#[cfg(test)]
pub mod tests;

pub use credit::{CheckerPoints, Credit};
pub use group::{Aggregation, Group, Member, Stop, VerdictRule, round_score};
pub use scorecard::{Scorecard, TestOutcome, same_score};
pub use scorer::{ResultProvider, score_checks, score_tests};
