//! What the black-box tests share: temporary workspaces, sample programs and assertions.

mod cache;
mod files;
pub mod kernel;
mod process;
mod programs;
mod random;
mod results;
mod skip;
mod workspace;

pub use cache::{cache_files, count_cached};
pub use files::{utf16, zip_of};
pub use process::{GRADER, assert_contains, run};
pub use programs::{DOUBLE_C, DOUBLE_PY, DOUBLE_SH, c_main, c_using_resources};
pub use random::Random;
pub use results::{array, by_student, scores, string, verdicts};
pub(crate) use skip::require;
pub use skip::{is_installed, report_skip};
pub use workspace::{Workspace, prefer_python_with_pytest, search_path_with};
