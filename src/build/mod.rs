//! Turns a `ProgramSpec` into a runnable `Program`, in the sandbox and at most once.
//!
//! Nothing here looks for a language or an entry point: `submission::resolve` has decided both.
//! `plan` derives the cache key, `compile` runs the compiler, and `builder` adds the cache.

mod builder;
mod compile;
mod compiler_cache;
mod compiler_job;
mod error;
mod header;
mod interpreter;
mod plan;
mod program;
mod self_test;

pub use builder::Builder;
pub use error::BuildError;
pub use plan::BuildPlan;
pub use program::Program;
pub use self_test::SelfTest;
