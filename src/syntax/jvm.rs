//! Finds the package, the public class and the main class of a Java or Kotlin source.

use super::lexer::tokens;
use super::token::{Token, TokenKind};
use crate::language::LexicalRules;

/// The maximum number of `main` methods that are considered. It bounds the time that a deeply
/// nested source can take.
const MAX_MAIN_METHODS: usize = 100;

/// The maximum number of tokens that are read. It bounds the memory that a hostile source takes.
const MAX_TOKENS: usize = 1_000_000;

#[derive(Debug, Default, PartialEq)]
pub struct JvmOutline {
    /// Empty for the default package.
    pub package: String,
    pub public_class: Option<String>,
    /// The class with the `main` method, as the JVM names it, without the package. `None` if there
    /// is no `main`, or if it is outside any class.
    pub main_class: Option<String>,
    /// The name that Kotlin's `@file:JvmName` gives to the class of the top-level functions.
    pub file_class: Option<String>,
}

struct MainMethod {
    /// Empty for a `main` outside any class.
    class: String,
    takes_strings: bool,
}

impl JvmOutline {
    pub fn new(source: &str, rules: &LexicalRules) -> Self {
        // Kotlin allows backticks around any name.
        let tokens = tokens(source, rules).filter(|token| token.text != "`");
        let tokens: Vec<_> = tokens.take(MAX_TOKENS).collect();
        let mut outline = Self::default();
        let mut main_methods = Vec::new();
        // For each open brace, the class whose body it opens, if it opens one.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        // The class whose header is being read.
        let mut declared = None;
        let mut is_public = false;
        for (index, token) in tokens.iter().enumerate() {
            let rest = &tokens[index + 1..];
            let previous = tokens[..index].last().map_or("", |token| token.text);
            match token.text {
                "{" => scopes.push(declared.take()),
                "}" => {
                    scopes.pop();
                    is_public = false;
                }
                // `A.class` and `A::class` declare nothing.
                _ if matches!(previous, "." | "::") => {}
                "file" if previous == "@" => {
                    outline.file_class = outline.file_class.or(jvm_name(rest))
                }
                "package" if scopes.is_empty() => outline.package = dotted_name(rest),
                "public" => is_public = true,
                "void" | "fun" => {
                    declared = None;
                    if main_methods.len() < MAX_MAIN_METHODS {
                        main_methods.extend(main_method(rest, &scopes));
                    }
                }
                // The static methods of a companion belong to the class around it.
                "object" if previous == "companion" => declared = None,
                // In Java, `record` and `object` may also be the names of classes.
                "record" | "object" if matches!(previous, "class" | "extends") => {}
                "class" | "interface" | "enum" | "record" | "object" => {
                    if let Some(name) = rest.first().filter(|next| next.kind == TokenKind::Word) {
                        declared = Some(name.text);
                        if scopes.is_empty() && is_public {
                            outline.public_class.get_or_insert(name.text.into());
                        }
                    }
                }
                _ => {}
            }
        }
        outline.main_class = outline.choose_main_class(main_methods);
        outline
    }

    /// Prefers a `main` that the JVM can start, then one in the public class, then one in `Main`.
    fn choose_main_class(&self, methods: Vec<MainMethod>) -> Option<String> {
        let best = methods.into_iter().min_by_key(|method| {
            let can_start = method.class.is_empty() || method.takes_strings;
            let is_public = Some(&method.class) == self.public_class.as_ref();
            (!can_start, !is_public, method.class != "Main")
        })?;
        Some(best.class).filter(|class| !class.is_empty())
    }
}

/// The argument of `JvmName`, if that is in the annotation whose rest `tokens` start with.
fn jvm_name(tokens: &[Token<'_>]) -> Option<String> {
    let is_in_annotation = |token: &&Token<'_>| !token.starts_line && token.text != "@";
    let annotation = tokens.iter().take_while(is_in_annotation);
    let mut arguments = annotation.skip_while(|token| token.text != "JvmName");
    let name = arguments.find(|token| token.kind == TokenKind::String)?;
    Some(name.content.into())
}

/// The name, such as `a.b.c`, that `tokens` start with.
fn dotted_name(tokens: &[Token<'_>]) -> String {
    let mut parts = Vec::new();
    for pair in tokens.chunks(2) {
        parts.push(pair[0].text);
        if pair.get(1).is_none_or(|next| next.text != ".") {
            break;
        }
    }
    parts.join(".")
}

/// The method whose name `tokens` start with, if it is `main`.
fn main_method(tokens: &[Token<'_>], scopes: &[Option<&str>]) -> Option<MainMethod> {
    let [name, open, rest @ ..] = tokens else {
        return None;
    };
    if name.text != "main" || open.text != "(" {
        return None;
    }
    let classes: Vec<_> = scopes.iter().flatten().copied().collect();
    let mut parameters = rest.iter().take_while(|token| token.text != ")");
    Some(MainMethod {
        class: classes.join("$"),
        takes_strings: parameters.any(|token| token.text.contains("String")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn outline(language: &str, source: &str) -> JvmOutline {
        let languages = Languages::builtin().unwrap();
        JvmOutline::new(source, &languages.by_id(language).unwrap().lexical)
    }

    #[test]
    fn comments_strings_and_helper_classes_do_not_mislead() {
        let source = "package a.b; // public class Old {\n\
                      class Helper { String s = \"} public class X {\"; char c = '}'; \
                      Object o = Helper.class; void main() {} }\n\
                      public final class Adder<T> { static class In {} \
                      public static void main(String... a) {} }";
        let expected = JvmOutline {
            package: "a.b".into(),
            public_class: Some("Adder".into()),
            main_class: Some("Adder".into()),
            file_class: None,
        };
        assert_eq!(outline("java", source), expected);
        let nested = "class A { static class B { public static void main(String[] a) {} } }";
        assert_eq!(outline("java", nested).main_class.unwrap(), "A$B");
    }

    #[test]
    fn a_kotlin_main_is_in_an_object_or_in_no_class() {
        let in_file = outline(
            "kotlin",
            "package a\ndata class P(val x: Int)\nfun main() {}",
        );
        assert_eq!((&*in_file.package, in_file.main_class), ("a", None));
        let in_object = "object Go { @JvmStatic fun main(a: Array<String>) {} }";
        assert_eq!(outline("kotlin", in_object).main_class.unwrap(), "Go");
        let quoted = outline("kotlin", "package `1000`.a\nobject `Go` { fun main() {} }");
        assert_eq!(
            (&*quoted.package, quoted.main_class),
            ("1000.a", Some("Go".into()))
        );
    }
}
