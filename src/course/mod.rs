//! Opens a workspace for a command: its settings, its problems, its students and a judge.

mod definition;
mod fingerprint;
mod paths;

pub use definition::{ClassOptions, Course};
pub use fingerprint::fingerprint;
pub use paths::problems_folder;
