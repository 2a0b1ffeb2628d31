//! Writes files atomically, and detects changes to them.

mod atomic;
mod draft;
mod snapshot;

pub use atomic::write_atomically;
pub use snapshot::snapshot;
