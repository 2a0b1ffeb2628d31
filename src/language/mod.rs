//! Languages as data: how each is recognised, built and run.

mod table;

pub use table::{EXECUTABLE, Language, Languages};
