//! Decodes text, compares names, and makes untrusted text safe to print.
//!
//! This is the only module that knows about character encodings. [`decode`] turns bytes into text,
//! and [`NormalizedReader`] is its streaming counterpart for test data, which may be large or
//! binary. [`NameEncoding`] decodes the names in archives.

mod encoding;
mod name_encoding;
mod names;
mod normalize;
mod pattern;
mod printable;

pub use encoding::{
    LegacyEncoding, decode, decode_as, decode_owned, read_small_file, read_text, source_to_utf8,
};
pub use name_encoding::NameEncoding;
pub use names::{is_one_of, is_zone_identifier, name_key, natural_order, words_of};
pub use normalize::{NormalizedReader, normalized_input};
pub use pattern::output_pattern;
pub use printable::{
    MAX_TEXT_CHARS, abbreviated_list, escape_invalid, one_line, printable, shorten, without_middle,
};
