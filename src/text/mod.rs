//! Text as people save it, name it and read it.

mod decode;
mod mend;
mod names;
mod printable;

pub use decode::{decode, read_text};
pub use mend::{NormalizedReader, normalized_input};
pub use names::{name_key, natural_order};
pub use printable::{abbreviated_list, escape_invalid, one_line, printable, shorten};
