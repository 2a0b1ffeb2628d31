//! What the readers of all package formats share.

pub mod build_settings;
mod context;
pub mod listing;
pub mod name_pattern;
pub mod overrides;
pub mod pairing;
pub mod patterns;
pub mod program_language;
pub mod programs;
pub mod shell_syntax;
pub mod solution_tables;
pub mod test_file_name;
pub mod test_tables;
pub mod testlib;
pub mod values;
pub mod yaml;
pub mod yaml_table;

pub use context::{PackageFormat, ReadContext};
pub use programs::source_text;
