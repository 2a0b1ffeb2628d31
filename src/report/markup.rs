//! What the HTML and XML reports share: escaping beyond what `maud` and `quick-xml` do, and the
//! frame of an HTML page.

use std::io::{self, Write};

use maud::{Markup, html};

use crate::text::printable;

pub const BASE_STYLE: &str = include_str!("base.css");

/// Makes finished HTML or XML safe for a terminal and a CI log, and valid as XML.
///
/// Control characters are written as escapes. The second character of `::` and `##`, which start
/// commands in a CI log, becomes a character reference. Tags contain none of these, so only text
/// and attribute values change; scripts and style sheets must not be passed through here.
pub fn sanitize(markup: &str) -> String {
    let mut sanitized = String::with_capacity(markup.len());
    let mut previous = ' ';
    for character in printable(markup).chars() {
        match (previous, character) {
            (':', ':') => sanitized.push_str("&#58;"),
            ('#', '#') => sanitized.push_str("&#35;"),
            _ => sanitized.push(character),
        }
        previous = character;
    }
    sanitized
}

/// A self-contained HTML page. It is written piece by piece, since it can be tens of megabytes.
pub struct Page<'a> {
    pub title: &'a str,
    pub style: &'a str,
    /// The page's script. If there is none, the browser is told to run no script at all.
    pub script: Option<&'a str>,
    /// Whether the script may send requests to the page's own server.
    pub may_connect: bool,
}

impl Page<'_> {
    /// Writes everything that comes before the body's content.
    pub fn write_start(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut policy = String::from("default-src 'none'; style-src 'unsafe-inline'");
        if self.script.is_some() {
            policy += "; script-src 'unsafe-inline'";
        }
        if self.may_connect {
            policy += "; connect-src 'self'";
        }
        let head = html! {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(policy);
            title { (self.title) }
        };
        writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<head>")?;
        write_html(head, out)?;
        writeln!(out, "<style>\n{}</style>\n</head>\n<body>", self.style)
    }

    /// Writes everything that comes after the body's content.
    pub fn write_end(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(script) = self.script {
            writeln!(out, "<script>\n{script}</script>")?;
        }
        writeln!(out, "</body>\n</html>")
    }
}

/// Writes a piece of a page, after [`sanitize`].
pub fn write_html(markup: Markup, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", sanitize(&markup.into_string()))
}
