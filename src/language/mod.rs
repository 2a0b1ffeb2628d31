//! Languages as data: how each is recognised, read, built and run, and where its tools are on this
//! machine. To add a built-in language, add its table to `builtin.toml`.

mod definition;
mod framework;
mod installed;
mod lexical;
mod placeholders;
mod registry;
mod shell_values;
mod tool;
mod toolchain;
mod toolchains;

pub use definition::{CompilerCache, Language, Manifest, QuickStartKind};
pub use framework::{ADAPTER_FOLDER, Framework, StagedBuild};
pub use lexical::{CodePattern, LexicalRules, RawStringStyle, StringStyle, Vocabulary};
pub use placeholders::Placeholders;
pub use registry::{EXECUTABLE, Languages, SCRIPT};
pub use shell_values::ShellValues;
pub use tool::interpreter_of;
pub use toolchain::Toolchain;
pub use toolchains::Toolchains;
