//! Writes files atomically, and detects changes to them.

mod atomic;
mod snapshot;
mod temp_file;

pub use atomic::write_atomically;
pub use snapshot::snapshot;
