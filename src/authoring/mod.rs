//! Checks of a problem's own programs that `regen`, `verify` and `stress` share.

mod answers;
mod determinism;
mod each_test;
mod validation;

pub use answers::{earns_points, rejection_of_answer};
pub use determinism::{NONDETERMINISTIC_GENERATOR, Producer, rerun_all};
pub use each_test::{PerTest, build_programs, for_each_test};
pub use validation::{validate, validate_cached};
