//! Searches code for its language's patterns of an entry point and of a unit test.

use super::lexer::Lexer;
use super::token::TokenKind;
use crate::language::{CodePattern, Language};

/// Whether a program can start in this source. False for a language that has no such pattern.
pub fn has_entry_point(source: &str, language: &Language) -> bool {
    code_matches(source, language, language.entry_point.as_ref())
}

/// Whether this source is a unit test, which needs a library that the grader does not have.
pub fn is_unit_test(source: &str, language: &Language) -> bool {
    code_matches(source, language, language.unit_test.as_ref())
}

/// Searches the source with a space in place of each comment and string. A string stays only if the
/// pattern spells out all of its content, as Python's entry point does with `__main__`.
fn code_matches(source: &str, language: &Language, pattern: Option<&CodePattern>) -> bool {
    let Some(CodePattern(regex)) = pattern else {
        return false;
    };
    let mut code = String::with_capacity(source.len());
    let mut copied_up_to = 0;
    for token in Lexer::new(source, &language.lexical) {
        let is_blanked = match token.kind {
            TokenKind::Comment | TokenKind::Regex => true,
            TokenKind::String => !regex.as_str().contains(token.content),
            _ => false,
        };
        if is_blanked {
            code.extend([&source[copied_up_to..token.start], " "]);
            copied_up_to = token.end();
        }
    }
    regex.is_match(&(code + &source[copied_up_to..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    #[test]
    fn an_entry_point_counts_only_in_code() {
        let languages = Languages::builtin().unwrap();
        for (id, source, expected) in [
            ("c", "int /* start */ main(void) {}", true),
            ("c", "main() {}", true),
            ("c", "// int main() {}\nchar *s = \"int main(\";", false),
            ("cpp", "auto s = R\"(\nint main() {}\n)\";", false),
            ("rust", "fn f<'a>(x: &'a u8) {} fn main() {}", true),
            ("python", "if __name__ == '__main__': f()", true),
            ("python", "# if __name__ == '__main__': f()", false),
            ("python", "'''if __name__ == \"__main__\": f()'''", false),
            ("javascript", "read('/dev/stdin')", true),
            ("javascript", "read('./dev/stdin')", true),
            ("javascript", "log('use process.stdin')", false),
            ("script", "int main() {}", false),
        ] {
            let language = languages.by_id(id).unwrap();
            assert_eq!(has_entry_point(source, language), expected, "{source}");
        }
    }

    #[test]
    fn a_unit_test_is_known_by_its_imports() {
        let languages = Languages::builtin().unwrap();
        let java = languages.by_id("java").unwrap();
        assert!(is_unit_test("import static org.junit.Assert.*;", java));
        assert!(!is_unit_test("/*\nimport org.junit.Test;\n*/", java));
    }
}
