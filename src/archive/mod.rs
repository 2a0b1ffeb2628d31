//! Unpacks untrusted zip, tar and tar.gz archives within limits, and writes nothing outside the
//! given folder.
//!
//! `reader` gives the entries of either format, and `destination` writes them. `package` unpacks
//! all of a problem or nothing. `submissions` unpacks what it can, and `shares` chooses what that is.

mod budget;
mod destination;
mod entry;
mod error;
mod file_writer;
mod package;
mod paths;
mod reader;
mod shares;
mod submissions;
mod tar_reader;
#[cfg(test)]
pub mod tests;
mod zip_reader;

pub use budget::Budget;
pub use destination::SkipCause;
pub use error::UnpackError;
pub use package::unpack;
pub use paths::{has_archive_name, is_archive};
pub use shares::{Naming, Relevance, Shortage};
pub use submissions::salvage;
