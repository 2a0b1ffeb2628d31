//! Languages as data: how each is recognised, built and run, and where its tools are on this machine.

mod command;
mod table;
mod tool;
mod toolchain;

pub use command::Placeholders;
pub use table::{EXECUTABLE, Language, Languages, SCRIPT};
pub use toolchain::{Toolchain, Toolchains};
