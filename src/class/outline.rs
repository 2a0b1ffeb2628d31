//! A rough reading of a source, enough to tell which other files it needs.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::naming::{Rules, is_one_of};
use crate::language::Language;

const IMPORTING_WORDS: [&str; 5] = ["import", "include", "require", "mod ", "from "];
const DEFINING_WORDS: &str = "class struct interface enum record object fun func type var val";
/// These two bound the time that comparing a submission's files can take.
const MAX_IMPORTS: usize = 16 << 10;
const MAX_DEFINED: usize = 1_000;

pub struct Outline {
    text: String,
    /// Comments are as in C, and definitions are in braces.
    is_like_c: bool,
    /// The lines that name other files or modules.
    imports: OnceCell<String>,
    names: OnceCell<Names>,
    has_entry_point: OnceCell<bool>,
}

#[derive(Default)]
pub struct Names {
    pub used: HashSet<String>,
    /// Types, functions and variables at the top level.
    pub defined: HashSet<String>,
}

impl Outline {
    pub fn new(text: String, is_like_c: bool) -> Self {
        Self {
            text,
            is_like_c,
            imports: OnceCell::new(),
            names: OnceCell::new(),
            has_entry_point: OnceCell::new(),
        }
    }

    /// False rules a name out quickly. A long text is not searched, as it would be for each of many names.
    pub fn mentions(&self, name: &str) -> bool {
        self.text.len() > MAX_IMPORTS || self.text.contains(name)
    }

    /// Whether an importing line has `name` as a whole word.
    pub fn imports(&self, name: &str) -> bool {
        let lines = if self.mentions(name) {
            self.imports.get_or_init(|| importing_lines(&self.text))
        } else {
            ""
        };
        lines.match_indices(name).any(|(at, _)| {
            !lines[..at].ends_with(is_word_letter)
                && !lines[at + name.len()..].starts_with(is_word_letter)
        })
    }

    pub fn has_entry_point(&self, language: &Language, rules: &Rules) -> bool {
        *self.has_entry_point.get_or_init(|| match self.is_like_c {
            true => rules.has_entry_point(language, &bare_code(&self.text)),
            false => rules.has_entry_point(language, &self.text),
        })
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| names_in(&bare_code(&self.text)))
    }
}

fn importing_lines(text: &str) -> String {
    let (mut imports, mut is_continued) = (String::new(), false);
    let is_comment = |line: &str| {
        line.starts_with("//") || line.starts_with("# ") && !line.starts_with("# include")
    };
    for line in text.lines().filter(|line| !is_comment(line.trim_start())) {
        if is_continued || IMPORTING_WORDS.iter().any(|word| line.contains(word)) {
            imports.extend([line, "\n"]);
            is_continued = line.trim_end().ends_with(['(', ',', '\\']);
        }
    }
    imports.truncate(imports.floor_char_boundary(MAX_IMPORTS));
    imports
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Without comments and quoted text.
fn bare_code(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some(at) = text.find(['/', '"', '\'']) {
        let (before, rest) = text.split_at(at);
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'/', ..] => 1,
            // A digit separator, as in 1'000.
            [b'\'', ..] if before.ends_with(|letter: char| letter.is_ascii_digit()) => 1,
            quoted => quoted_length(quoted),
        };
        code.extend([before, " "]);
        text = &rest[length..];
    }
    code + text
}

/// A quote that is left open ends with its line.
fn quoted_length(quoted: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = quoted.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == quoted[0] || byte == b'\n' {
            break;
        }
    }
    at.min(quoted.len())
}

fn names_in(code: &str) -> Names {
    let words = code
        .split(|letter| !is_word_letter(letter))
        .filter(|word| !word.is_empty());
    let mut names = Names {
        used: words.map(Into::into).collect(),
        defined: HashSet::new(),
    };
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let pieces = lines.flat_map(|line| line.split_inclusive(|letter| !is_word_letter(letter)));
    let (mut depth, mut previous, mut function, mut opens_namespace) = (0_usize, "", None, false);
    let mut is_extern = false;
    for piece in pieces {
        if names.defined.len() >= MAX_DEFINED {
            break;
        }
        let word = piece.trim_end_matches(|letter| !is_word_letter(letter));
        if !word.is_empty() {
            if depth == 0 && is_one_of(previous, DEFINING_WORDS) && !is_one_of(word, DEFINING_WORDS)
            {
                names.defined.insert(word.into());
            }
            is_extern |= word == "extern";
            opens_namespace |= word == "namespace";
            previous = word;
        }
        match &piece[word.len()..] {
            "(" => {
                function = function
                    .or(Some(previous)
                        .filter(|name| depth == 0 && !is_one_of(name, DEFINING_WORDS)));
                previous = "";
            }
            "{" if std::mem::take(&mut opens_namespace) => {}
            "{" => {
                names.defined.extend(function.take().map(Into::into));
                depth += 1;
            }
            "=" | "[" if depth == 0 && function.is_none() && !is_extern && !previous.is_empty() => {
                names.defined.insert(std::mem::take(&mut previous).into());
            }
            "]" => previous = "",
            "}" => depth = depth.saturating_sub(1),
            ";" => (function, opens_namespace, is_extern) = (None, false, false),
            _ => {}
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_definitions_count_and_comments_do_not() {
        let text = "#define F(x) x\nusing namespace std;\nint declared(int a = 1);\nextern int e[]; int g[9] = {};\n// class Hidden\nnamespace n {\n\
                    struct Pair { class Inner {}; };\nlong add (int a)\n{ if (a) { puts(\"}\\\" é\"); } }\n}";
        let outline = Outline::new(text.into(), true);
        assert_eq!(
            outline.names().defined,
            ["Pair", "add", "g"].map(String::from).into()
        );
        assert!(
            outline.names().used.contains("declared") && !outline.names().used.contains("Hidden")
        );
    }
}
