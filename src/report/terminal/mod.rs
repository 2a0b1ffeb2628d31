//! Lays out text for a terminal or a log: styled lines, tables and wrapped paragraphs. Whatever
//! users wrote, the text cannot act as a command to the terminal or to a CI runner.

mod line;
mod names;
mod screen;
pub mod style;
mod table;
mod width;

pub use line::{Align, Line};
pub use names::{short_names, short_names_by_name};
pub use screen::{Screen, escape_ci_commands, plain_text, write_screen};
pub use table::{COLUMN_GAP, Table, align_columns};
