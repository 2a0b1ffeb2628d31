//! Finds files, writes them atomically, and detects changes to them.

mod any_case;
mod atomic;
mod snapshot;
mod temp_file;

pub use any_case::{as_spelt_on_disk, in_any_case};
pub use atomic::{link_atomically, write_atomically, write_over_link};
pub use snapshot::snapshot;
