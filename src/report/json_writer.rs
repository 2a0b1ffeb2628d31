//! Writes any value as JSON that is compact, easy to search, and safe in a terminal or a CI log.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// The items of arrays and objects that are nested at most this deep start on a new line.
const MAX_MULTILINE_DEPTH: usize = 2;

/// Writes one line for each item of the outermost lists, so that a large document stays small and
/// `grep` finds a whole result.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let layout = Layout::default();
    value.serialize(&mut Serializer::with_formatter(&mut *out, layout))?;
    out.write_all(b"\n")
}

/// Writes a single line, with no `<` that could end the `script` element around it.
pub fn write_json_in_html(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let layout = Layout {
        depth: MAX_MULTILINE_DEPTH + 1,
        is_empty: false,
        is_in_html: true,
    };
    Ok(value.serialize(&mut Serializer::with_formatter(out, layout))?)
}

#[derive(Default)]
struct Layout {
    /// How many arrays and objects are open.
    depth: usize,
    /// The innermost open array or object has no items yet.
    is_empty: bool,
    is_in_html: bool,
}

impl Layout {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.is_empty = true;
        out.write_all(bracket)
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        let is_multiline = !self.is_empty && self.depth <= MAX_MULTILINE_DEPTH;
        self.depth -= 1;
        self.is_empty = false;
        if is_multiline {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> io::Result<()> {
        write!(out, "\n{:indent$}", "", indent = 2 * self.depth)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.is_empty = false;
        out.write_all(if first { b"" } else { b"," })?;
        if self.depth <= MAX_MULTILINE_DEPTH {
            self.new_line(out)?;
        }
        Ok(())
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    /// Also escapes `##`, which starts a command in a CI log, and the control characters that JSON
    /// allows but a terminal acts on.
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (index, character) in text.char_indices() {
            let needs_escape = match character {
                '#' => text[..index].ends_with('#'),
                '<' => self.is_in_html,
                _ => character.is_control(),
            };
            if needs_escape {
                let unescaped = &text[written..index];
                write!(out, "{unescaped}\\u{:04x}", u32::from(character))?;
                written = index + character.len_utf8();
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }
}
