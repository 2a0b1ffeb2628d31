//! JSON, written as it is made.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

/// One line for each item of the outermost lists, so that a large document stays small and `grep` finds a result.
pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut *out,
        Layout::default(),
    ))?;
    out.write_all(b"\n")
}

/// On one line, and with no `<` that could end the script element around it.
pub fn write_in_html(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let layout = Layout {
        depth: DEEPEST_BROKEN + 1,
        in_html: true,
        ..Layout::default()
    };
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, layout))?)
}

const DEEPEST_BROKEN: usize = 2;

#[derive(Default)]
struct Layout {
    depth: usize,
    is_empty: bool,
    in_html: bool,
}

impl Layout {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(bracket)
    }

    fn item<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.is_empty = false;
        out.write_all(if first { b"" } else { b"," })?;
        if self.depth <= DEEPEST_BROKEN {
            write!(out, "\n{:1$}", "", 2 * self.depth)
        } else {
            Ok(())
        }
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) && self.depth < DEEPEST_BROKEN {
            write!(out, "\n{:1$}", "", 2 * self.depth)?;
        }
        out.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    /// Escapes `##`, which opens a command in a CI log, and the controls that JSON lets through to a terminal.
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        let is_suspect =
            |letter: char| letter == '#' || letter.is_control() || (letter == '<' && self.in_html);
        for (at, letter) in fragment.match_indices(is_suspect) {
            if letter != "#" || fragment[..at].ends_with('#') {
                out.write_all(&fragment.as_bytes()[written..at])?;
                letter
                    .encode_utf16()
                    .try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
                written = at + letter.len();
            }
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}

#[cfg(test)]
mod tests {
    use crate::report::{Format, fixtures};
    use crate::results::Document;

    #[test]
    fn it_reads_back_the_same() {
        let document = fixtures::awkward_class();
        let text = fixtures::render(Format::Json, &document);
        assert_eq!(serde_json::from_str::<Document>(&text).unwrap(), document);
    }
}
