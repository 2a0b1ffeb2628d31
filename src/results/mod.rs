//! The types of everything that the commands report, above all the results document.
//!
//! The names of fields and variants are also those of the JSON output, and the comments on the
//! document's types are the descriptions in `docs/schemas/results.json`.

mod consensus;
mod document;
mod health;
mod listing;
mod machine;
mod mark;
mod missing;
mod mutation;
mod privacy;
mod problem;
mod regeneration;
mod review;
mod roster;
mod shard;
mod similarity;
mod stress;
mod strictness;
mod submission;
mod test_result;
mod verdict;
mod verification;

pub use consensus::{consensus_warnings, refresh_consensus_warnings};
pub use document::{Document, SCHEMA_VERSION, StudentWarning};
pub use health::{Health, HealthCheck, HealthStatus};
pub use listing::{ListedProblem, ListedSubmission, Listing};
pub use machine::Machine;
pub use mark::{ADJUST, Mark, OVERRIDE, SourceLine};
pub use missing::MissingReason;
pub use mutation::{MutationSummary, SurvivingMutant};
pub use privacy::{
    OwnUploads, class_warnings_withheld, withhold_classmates, withhold_shared_reviews,
};
pub use problem::{ProblemSummary, TestSummary};
pub use regeneration::{FileChange, Regeneration};
pub use review::{Review, ReviewReason};
pub use roster::{Gradebook, Identity};
pub use shard::{MAX_SHARDS, RunFingerprint, Shard, ShardRecord};
pub use similarity::{LineRange, SimilarPair, SimilarityRanking};
pub use stress::{FailingInput, ShrinkOutcome, StressOutcome};
pub use submission::{
    Counterexample, Explanation, LatePenalty, SourceText, SubmissionResult, UnmatchedFile,
};
pub use test_result::{Compared, Difference, Evidence, Excerpt, ExitStatus, GivenFile, TestResult};
pub use verdict::Verdict;
pub use verification::{BROKEN_PROBLEM, Finding, SolutionTime, Verification};
