//! Keeps programs, generated outputs and test results between runs, addressed by a hash of their
//! inputs.
//!
//! Several graders may share the cache without locks: an entry appears by a rename, and is checked
//! against its checksum each time it is read. Whatever goes wrong here is a miss, never an error.

mod checksum;
mod entry_kind;
mod eviction;
mod journal;
mod key;
mod store;

pub use entry_kind::EntryKind;
pub use journal::Journal;
pub use key::Key;
pub use store::Cache;
