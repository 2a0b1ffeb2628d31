//! The plain values that most modules share: limits, file contents, sources and comparison rules.

mod comparison;
mod data;
mod fingerprint;
mod layout;
mod limits;
mod pinned_file;
mod source;

pub use comparison::{CompareMode, Comparison, Tolerance};
pub use data::Data;
pub use fingerprint::Fingerprint;
pub use layout::Layout;
pub use limits::{Limits, MIB, milliseconds};
pub use source::{Include, Source, SourceFile, serialize_files};
