//! One source's imports, names and entry point, from which to tell which other files it needs.
//!
//! Each is worked out only when it is first asked for, since most files of a large class are never
//! asked about.

use std::cell::OnceCell;

use super::imports::{importing_lines, include_directives};
use super::lexer::tokens;
use super::names::Names;
use super::patterns::has_entry_point;
use crate::language::Language;

/// The maximum number of bytes that are searched for one name. A search is made for each other file
/// of a submission.
const MAX_SEARCHED_BYTES: usize = 16 << 10;
/// The maximum number of folder and file names in `#include` lines that are searched.
const MAX_INCLUDE_PARTS: usize = 1_000;

pub struct Outline<'a> {
    source: String,
    language: &'a Language,
    importing_lines: OnceCell<String>,
    quoted_includes: OnceCell<Vec<String>>,
    names: OnceCell<Names>,
    has_entry_point: OnceCell<bool>,
}

impl<'a> Outline<'a> {
    pub fn new(source: String, language: &'a Language) -> Self {
        Self {
            source,
            language,
            importing_lines: OnceCell::new(),
            quoted_includes: OnceCell::new(),
            names: OnceCell::new(),
            has_entry_point: OnceCell::new(),
        }
    }

    /// A quick test that is false only if `text` is nowhere in the source, comments included. A
    /// long source is not searched.
    pub fn may_contain(&self, text: &str) -> bool {
        self.source.len() > MAX_SEARCHED_BYTES || self.source.contains(text)
    }

    /// Whether a line that imports something has `name` as a whole word, or an `#include "…"` has
    /// it as a part of its path in any letter case.
    pub fn imports(&self, name: &str) -> bool {
        self.has_in_import(name) || self.has_in_quoted_include(name)
    }

    fn has_in_quoted_include(&self, name: &str) -> bool {
        if self.language.header_extensions.is_empty() {
            return false;
        }
        let parts = self.quoted_includes.get_or_init(|| {
            let paths = include_directives(&self.source, &self.language.lexical);
            let quoted = paths.iter().filter(|path| path.is_quoted);
            let parts = quoted.flat_map(|path| path.text.split(['/', '\\']));
            parts.take(MAX_INCLUDE_PARTS).map(Into::into).collect()
        });
        parts.iter().any(|part| part.eq_ignore_ascii_case(name))
    }

    fn has_in_import(&self, name: &str) -> bool {
        if !self.may_contain(name) {
            return false;
        }
        let find_lines = || importing_lines(&self.source, &self.language.lexical);
        let lines = self.importing_lines.get_or_init(find_lines);
        let lines = &lines[..lines.floor_char_boundary(MAX_SEARCHED_BYTES)];
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        lines.match_indices(name).any(|(start, _)| {
            !lines[..start].ends_with(is_in_word)
                && !lines[start + name.len()..].starts_with(is_in_word)
        })
    }

    /// Whether the source has nothing but white space and comments.
    pub fn is_blank(&self) -> bool {
        tokens(&self.source, &self.language.lexical)
            .next()
            .is_none()
    }

    pub fn has_entry_point(&self) -> bool {
        let search = || has_entry_point(&self.source, self.language);
        *self.has_entry_point.get_or_init(search)
    }

    pub fn names(&self) -> &Names {
        let find_names = || Names::new(&self.source, &self.language.lexical);
        self.names.get_or_init(find_names)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::language::Languages;

    #[test]
    fn imports_are_found_in_code_but_not_in_comments_or_prose() {
        let added = "ruby = { extensions = ['rb'], run = 'ruby' }\n\
                     cuda = { extensions = ['cu'], compile = 'nvcc' }";
        let languages = Languages::new(&toml::from_str(added).unwrap()).unwrap();
        for (file, source, name, expected) in [
            ("a.py", "from lib import (\n  x,\n  y)", "y", true),
            ("a.py", "import xy", "x", false),
            ("a.py", "import os  # and x", "x", false),
            ("a.py", "'''\nimport x\n'''\nprint('from x')", "x", false),
            ("a.js", "const y = require('./x.js')", "x.js", true),
            ("a.rs", "#[path = \"y\"] pub mod x;", "x", true),
            ("a.h", "# include <lib/x.h>", "x.h", true),
            ("a.c", "#include \"Lib\\X.h\"", "x.h", true),
            ("a.c", "#include <string.h>", "String.h", false),
            ("a.cu", "#include \"x.h\"", "x.h", true),
            ("a.rb", "require_relative 'x'", "x", true),
            ("a.rb", "# require 'x'", "x", false),
            ("a.rb", "#include \"x.h\"", "x.h", true),
        ] {
            let outline = Outline::new(source.into(), languages.for_reading(Path::new(file)));
            assert_eq!(outline.imports(name), expected, "{source}");
        }
    }
}
