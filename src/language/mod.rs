//! Languages as data: how each is recognised, built and run, and where its tools are on this machine.

mod command;
mod lexical;
mod table;
mod tool;
mod toolchain;

pub use command::Placeholders;
pub use lexical::{CodePattern, LexicalRules, RawStringStyle, StringStyle, Vocabulary};
pub use table::{EXECUTABLE, Language, Languages, SCRIPT};
pub use toolchain::{Toolchain, Toolchains};
