//! Users' text inside XML and HTML.

use std::fmt::{self, Display, Write};

use crate::text::printable;

/// Safe as an element's text or a quoted attribute, and in a CI log, where `::` and `##` open commands.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut previous = ' ';
        for letter in printable(self.0).chars() {
            match letter {
                '&' => out.write_str("&amp;")?,
                '<' => out.write_str("&lt;")?,
                '>' => out.write_str("&gt;")?,
                '"' => out.write_str("&quot;")?,
                ':' | '#' if letter == previous => write!(out, "&#{};", letter as u32)?,
                _ => out.write_char(letter)?,
            }
            previous = letter;
        }
        Ok(())
    }
}
