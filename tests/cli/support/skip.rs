//! Skips a test whose tools are not installed. A skip is always reported, and in CI it is a
//! failure.

use std::io::Write;
use std::{env, io, thread};

/// Skips the rest of the calling function unless all the named programs are installed. A function
/// that returns an `Option` returns `None`.
macro_rules! require {
    ($($program:expr),+) => {
        $(if !$crate::support::is_installed($program) {
            $crate::support::report_skip(&format!("{} is not installed", $program));
            return Default::default();
        })+
    };
}
pub(crate) use require;

pub fn is_installed(program: &str) -> bool {
    let search_path = env::var_os("PATH").unwrap();
    env::split_paths(&search_path).any(|folder| folder.join(program).is_file())
}

/// Prints that the current test is skipped, or fails it if `CI` is set.
pub fn report_skip(reason: &str) {
    let is_ci = env::var_os("CI").is_some();
    assert!(!is_ci, "{reason}, and in CI no test may skip");
    let thread = thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or_default());
    // The test harness hides what a passing test prints with `eprintln!`, but not a direct write.
    io::stderr().write_all(line.as_bytes()).unwrap();
}
