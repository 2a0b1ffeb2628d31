//! Asks every question of `syntax` about a source.

use crate::language::{Languages, LexicalRules};
use crate::syntax::{self, JvmOutline, Outline, Usage};

/// The input is a line with a file name, which selects the language, and then the source.
pub fn syntax(input: &[u8], languages: &Languages) {
    let text = crate::text::decode(input);
    let (name, source) = text.split_once('\n').unwrap_or(("", &text));
    let language = languages.for_reading(name.as_ref());
    let rules = &language.lexical;
    assert_tokens_are_in_place(source, rules);
    for path in syntax::include_directives(source, rules) {
        assert!(source[path.span.clone()].contains(path.file_name()));
    }
    syntax::leading_include(source, rules);
    syntax::declared_names(source, rules);
    syntax::is_unit_test(source, language);
    syntax::is_meant_as_program(source, language);
    syntax::is_python_2(source, languages);
    JvmOutline::new(source, rules);
    let usage = Usage::new(source, rules);
    for name in ["sort", "std::sort", "math.sqrt", name] {
        usage.first_line_of(name);
        usage.may_spell(name);
    }
    syntax::called_programs(source);
    let cell = serde_json::json!({"cells": [{"cell_type": "code", "source": source}]});
    let program = syntax::notebook_program(name, &cell.to_string(), rules).unwrap();
    assert!(program.lines().count() <= source.lines().count() + 2);
    let outline = Outline::new(source.into(), language);
    outline.imports("helper");
    outline.has_entry_point();
    assert!(!outline.is_blank() || outline.names().used.is_empty());
    outline.names();
}

fn assert_tokens_are_in_place(source: &str, rules: &LexicalRules) {
    let (mut start, mut end, mut line) = (0, 0, 1);
    for token in syntax::tokens(source, rules) {
        assert!(end <= token.start && token.start < token.end(), "{token:?}");
        assert_eq!(&source[token.start..token.end()], token.text);
        assert!(token.text.contains(token.content), "{token:?}");
        line += source[start..token.start].matches('\n').count();
        assert_eq!(token.line as usize, line, "{token:?}");
        (start, end) = (token.start, token.end());
    }
}
