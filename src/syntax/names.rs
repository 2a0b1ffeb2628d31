//! Lists the names that a source uses and defines, from which to tell which source needs which.

use std::collections::HashSet;
use std::mem::take;

use super::lexer::tokens;
use super::literal::interpolated_code;
use super::token::{Token, TokenKind, is_word_char, logical_lines};
use crate::language::LexicalRules;

/// The maximum number of defined names that are kept, which bounds the time to compare two files.
const MAX_DEFINED_NAMES: usize = 1_000;

#[derive(Default)]
pub struct Names {
    /// Every word in the code.
    pub used: HashSet<String>,
    /// The types, functions and variables that are defined outside all braces.
    pub defined: HashSet<String>,
}

impl Names {
    pub fn new(source: &str, rules: &LexicalRules) -> Self {
        let tokens: Vec<_> = tokens(source, rules).collect();
        let mut used = HashSet::new();
        for token in &tokens {
            match token.kind {
                TokenKind::Word => _ = used.insert(token.text),
                TokenKind::String => {
                    for code in interpolated_code(token.text, rules) {
                        used.extend(code.split(|next| !is_word_char(next)));
                    }
                }
                _ => {}
            }
        }
        let mut defined = HashSet::new();
        let mut scanner = DefinitionScanner::default();
        let code = logical_lines(&tokens).filter(|line| line[0].text != "#");
        for name in code.flatten().filter_map(|token| scanner.read(token)) {
            if defined.len() < MAX_DEFINED_NAMES {
                defined.insert(name.into());
            }
        }
        let used = used.into_iter().map(Into::into).collect();
        Self { used, defined }
    }
}

/// The functions, classes and constants that a script, such as one in Python, declares by a keyword
/// at the start of a line.
pub fn declared_names(source: &str, rules: &LexicalRules) -> HashSet<String> {
    let tokens: Vec<_> = tokens(source, rules).collect();
    let declared = logical_lines(&tokens).filter_map(|line| {
        let mut words = line
            .iter()
            .skip_while(|token| token.is_one_of("export default async"));
        let (keyword, name) = (words.next()?, words.next()?);
        let is_indented = source[..line[0].start].ends_with([' ', '\t']);
        let is_declaration = keyword.is_one_of("def class function const let var");
        (is_declaration && !is_indented).then(|| name.text.into())
    });
    declared.take(MAX_DEFINED_NAMES).collect()
}

/// Reads tokens one by one, and reports each name that is defined outside all braces.
#[derive(Default)]
struct DefinitionScanner<'a> {
    /// The number of open braces, not counting those of namespaces.
    depth: usize,
    /// The last word, if it could be the name that is being defined. Otherwise it is empty.
    last_word: &'a str,
    /// The function whose header is being read. It is defined if a body follows.
    function: Option<&'a str>,
    is_namespace: bool,
    /// Whether the statement has `extern`, and so only declares its variable.
    is_extern: bool,
}

impl<'a> DefinitionScanner<'a> {
    fn read(&mut self, token: &Token<'a>) -> Option<&'a str> {
        let is_top_level = self.depth == 0;
        match (token.kind, token.text) {
            (TokenKind::Word | TokenKind::Number, word) => {
                let is_named = is_defining_keyword(self.last_word) && !is_defining_keyword(word);
                self.is_extern |= word == "extern";
                self.is_namespace |= word == "namespace";
                self.last_word = word;
                return (is_top_level && is_named).then_some(word);
            }
            (_, "(") => {
                let name = take(&mut self.last_word);
                if is_top_level && !is_defining_keyword(name) {
                    self.function.get_or_insert(name);
                }
            }
            (_, "{") if self.is_namespace => self.is_namespace = false,
            (_, "{") => {
                self.depth += 1;
                return self.function.take();
            }
            (_, "}") => self.depth = self.depth.saturating_sub(1),
            (_, "]") => self.last_word = "",
            (_, ";") => {
                self.function = None;
                self.is_namespace = false;
                self.is_extern = false;
            }
            (TokenKind::Punctuation, text) if text.contains(['=', '[']) => {
                let is_variable = is_top_level && self.function.is_none() && !self.is_extern;
                if is_variable && !self.last_word.is_empty() {
                    return Some(take(&mut self.last_word));
                }
            }
            _ => {}
        }
        None
    }
}

/// Whether the name that follows this word is being defined.
fn is_defining_keyword(word: &str) -> bool {
    let types = ["class", "struct", "interface", "enum", "record", "object"];
    types.contains(&word) || ["fun", "func", "type", "var", "val"].contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn names(language: &str, source: &str) -> Names {
        let languages = Languages::builtin().unwrap();
        Names::new(source, &languages.by_id(language).unwrap().lexical)
    }

    #[test]
    fn only_top_level_definitions_count_and_comments_do_not() {
        let source = "#define F(x) x\nusing namespace std;\nint declared(int a = 1);\n\
                      extern int e[]; int g[9] = {};\n// class Hidden\nnamespace n {\n\
                      struct Pair { class Inner {}; };\n\
                      long add (int a)\n{ if (a) { puts(\"}\\\" é\"); } }\n}";
        let names = names("cpp", source);
        assert_eq!(names.defined, ["Pair", "add", "g"].map(String::from).into());
        assert!(names.used.contains("declared") && !names.used.contains("Hidden"));
    }

    #[test]
    fn an_expression_in_a_string_uses_names() {
        let used = names("kotlin", "val s = \"\"\"\nsum ${add(1)} here\"\"\"").used;
        assert!(used.contains("add") && !used.contains("sum") && !used.contains("here"));
    }
}
