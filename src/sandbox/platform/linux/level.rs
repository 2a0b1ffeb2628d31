//! The two ways in which Linux can hide files from a program.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    /// Landlock rules, of this ABI version.
    Landlock { version: u32 },
    /// A new root folder made of read-only mounts.
    Namespaces,
}
