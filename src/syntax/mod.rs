//! Answers questions about source code: its tokens, whether it has an entry point, what it imports
//! and which names it defines.
//!
//! Every answer comes from one tokenizer, so a comment or a string is never taken for code. Nothing
//! here is a full parser: any text is accepted, in time proportional to its length.

mod imports;
mod jvm;
mod lexer;
mod literal;
mod names;
mod notebook;
mod outline;
mod patterns;
mod python;
mod shell;
mod token;
mod usage;

pub use imports::{IncludedPath, include_directives, included_paths, leading_include};
pub use jvm::JvmOutline;
pub use lexer::tokens;
pub use names::{Names, declared_names};
pub use notebook::{Cells, notebook_program};
pub use outline::Outline;
pub use patterns::{code_matches, has_entry_point, is_meant_as_program, is_unit_test};
pub use python::{is_python_2, leading_imports};
pub use shell::{bash_only_command, called_programs, file_words};
pub use token::{Token, TokenKind, is_word_char};
pub use usage::Usage;
