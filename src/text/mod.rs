//! Decodes text, compares names, and makes untrusted text safe to print.
//!
//! This is the only module that knows about character encodings. [`decode`] turns bytes into text,
//! and [`NormalizedReader`] is its streaming counterpart for test data, which may be large or
//! binary. [`NameEncoding`] decodes the names in archives.

mod encoding;
#[allow(dead_code)] // SHIM
mod name_encoding;
mod names;
mod normalize;
mod printable;

#[allow(unused_imports)] // SHIM
pub use encoding::source_to_utf8;
pub use encoding::{decode, read_text};
#[allow(unused_imports)] // SHIM
pub use name_encoding::NameEncoding;
pub use names::{name_key, natural_order};
pub use normalize::{NormalizedReader, normalized_input};
pub use printable::{abbreviated_list, escape_invalid, one_line, printable, shorten};
