//! Turns a `ProgramSpec` into a runnable `Program`, in the sandbox and at most once.
//!
//! Nothing here looks for a language or an entry point: `submission::resolve` has decided both.
//! `plan` derives the cache key, `compile` runs the compiler, and `builder` adds the cache.

mod builder;
mod compile;
mod compile_server;
mod compiler_cache;
mod compiler_job;
mod error;
mod executable_file;
mod header;
mod interpreter;
mod plan;
mod portable;
mod program;
mod program_folder;
mod project;
mod quick_start;
mod self_test;
mod working_copy;
mod wrapped;

pub use builder::{Builder, ProjectBuild};
pub use compiler_job::{LIMITS as COMPILER_LIMITS, describe_exceeded};
pub use error::BuildError;
pub use executable_file::write_executable;
pub use plan::BuildPlan;
pub use portable::{FOLDER, PortableProgram, portable};
pub use program::Program;
pub use quick_start::can_fork;
pub use self_test::SelfTest;
pub use working_copy::{WorkingCopy, copy_into};
pub use wrapped::executables;
