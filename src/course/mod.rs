//! Opens a workspace for a command: its settings, its problems, its students and a judge.

mod definition;
mod fingerprint;
mod inputs;
mod paths;
mod regen_marker;
mod unit_tests;

pub use definition::{ClassOptions, Course, CourseOptions};
pub use fingerprint::fingerprint;
pub use inputs::{Inputs, is_same_file};
pub use paths::locate;
pub use paths::problems_folder;
pub use regen_marker::{RegenMarker, UNFINISHED_REGEN};
