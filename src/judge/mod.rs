//! Runs programs on a problem's tests and gives verdicts.
//!
//! [`grade_all`] shares submissions among the workers of the [`Scheduler`]. For each test,
//! [`TestData`] supplies the input and the answer. Unless the `result_cache` has a result for them,
//! the `evaluator` of the problem's task runs the program, and `case_result` decides the verdict.

mod attempt;
mod cache_keys;
mod case;
mod case_result;
mod checker;
mod checker_folder;
mod checks;
mod context;
mod evaluator;
mod evidence;
mod exception;
mod failure;
mod generator;
mod grading;
mod likely_cause;
mod output_check;
mod output_only;
mod progress;
mod queue;
mod reference_effects;
mod repeatability;
mod request;
mod result_cache;
mod retry;
mod run_mode;
mod scheduler;
mod setter_run;
mod staging;
mod test_data;
mod time_limit;
mod trial;
mod unit;
mod unit_listing;

pub use cache_keys::{generator_key, reference_input_key};
pub use case::{Case, open_answer, open_expected_file, open_input, read_answer, read_input};
pub use case_result::CaseResult;
pub use context::{Environment, Judge, JudgeOptions};
pub use failure::Failure;
pub use generator::{Caching, generate, generate_files};
pub use output_check::{build_checkers, check_output};
pub use progress::{NoProgress, Progress};
pub use queue::grade_all;
pub use reference_effects::with_observed_effects;
pub use repeatability::wait_for_next_second;
pub use request::{FirstTest, Graded, GradingRequest};
pub use run_mode::{RunMode, measure_time, run_case};
pub use scheduler::{Scheduler, Worker};
pub use setter_run::{SETTER_LIMITS, capture};
pub use test_data::TestData;
pub use time_limit::derive_time_limit;
pub use trial::best_source;
pub use unit::prepare as prepare_framework;
pub use unit_listing::{list_unit_tests, listing_key, try_reference};
