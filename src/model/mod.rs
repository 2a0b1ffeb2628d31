//! The plain values that most modules share: limits, file contents, sources and comparison rules.

mod comparison;
mod data;
mod fingerprint;
mod layout;
mod limits;
mod pinned_file;
mod project;
mod source;

pub use comparison::{CompareMode, Comparison, Tolerance};
pub use data::Data;
pub use fingerprint::Fingerprint;
pub use layout::Layout;
pub use limits::{Limits, MIB, milliseconds};
pub use project::ProjectCommands;
pub use source::{FolderName, Include, Source, SourceFile, serialize_files};
