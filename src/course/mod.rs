//! Opens a workspace for a command: its settings, its problems, its students and a judge.

mod fingerprint;
mod paths;
mod workspace;

pub use fingerprint::fingerprint;
pub use paths::problems_folder;
pub use workspace::Course;
