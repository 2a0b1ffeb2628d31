//! Searches code for its language's patterns of an entry point and of a unit test.

use super::lexer::Lexer;
use super::literal::interpolated_code;
use super::token::TokenKind;
use crate::language::{CodePattern, Language};

/// Whether a program can start in this source. False for a language that has no such pattern.
pub fn has_entry_point(source: &str, language: &Language) -> bool {
    let declarations = language.declarations.as_ref();
    code_matches(source, language, language.entry_point.as_ref())
        || (declarations.is_some() && !code_matches(source, language, declarations))
}

/// Whether this source is a unit test, which needs a library that the grader does not have.
pub fn is_unit_test(source: &str, language: &Language) -> bool {
    code_matches(source, language, language.unit_test.as_ref())
}

/// As [`has_entry_point`], but it also looks past a comment or string that is never closed. Such a
/// source cannot compile, and this tells an abandoned program from a broken part of another.
pub fn is_meant_as_program(source: &str, language: &Language) -> bool {
    let unclosed = Lexer::new(source, &language.lexical)
        .last()
        .and_then(|last| match last.kind {
            TokenKind::Comment if !last.text.ends_with("*/") => last.text.strip_prefix("/*"),
            TokenKind::String if last.text.ends_with(last.content) => Some(last.content),
            _ => None,
        });
    has_entry_point(source, language)
        || unclosed.is_some_and(|text| has_entry_point(text, language))
}

/// Searches the source without its comments, and with only the interpolated code of its strings. A
/// string stays whole if the pattern spells it out, as Python's entry point does with `__main__`.
pub fn code_matches(source: &str, language: &Language, pattern: Option<&CodePattern>) -> bool {
    let Some(CodePattern(regex)) = pattern else {
        return false;
    };
    let mut code = String::with_capacity(source.len());
    let mut copied_up_to = 0;
    for token in Lexer::new(source, &language.lexical) {
        let is_blanked = match token.kind {
            TokenKind::Comment | TokenKind::Regex => true,
            // The pattern `/dev/stdin` also stands for `./dev/stdin` and `../dev/stdin`.
            TokenKind::String => {
                let text = token.content.trim_start_matches(['.', '/']);
                !text.contains(char::is_alphabetic) || !regex.as_str().contains(text)
            }
            _ => false,
        };
        if is_blanked {
            code.extend([&source[copied_up_to..token.start], " "]);
            code += &interpolated_code(token.text, &language.lexical).join(" ");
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
            ("javascript", "read('../dev/stdin')", true),
            ("javascript", "`${fs.readFileSync(0)}`.split(' ')", true),
            ("javascript", "`readFileSync(0) ${a}`", false),
            ("csharp", "class A { static void Main() {} }", true),
            (
                "csharp",
                "using System;\n#region class\nF();\nclass A {}",
                true,
            ),
            ("csharp", "using var reader = Open();", true),
            ("csharp", "static int F() => 1;", true),
            (
                "csharp",
                "// F();\nusing L = List<int>;\nnamespace A;",
                false,
            ),
            (
                "csharp",
                "#if A\n[B(\"]\", new[] {1})] public static class C {}",
                false,
            ),
            ("csharp", "global using static System.Math;", false),
            ("script", "int main() {}", false),
        ] {
            let language = languages.by_id(id).unwrap();
            assert_eq!(has_entry_point(source, language), expected, "{source}");
        }
    }

    #[test]
    fn a_draft_with_an_unclosed_comment_is_still_a_program() {
        let languages = Languages::builtin().unwrap();
        for (id, source, expected) in [
            ("c", "/* to do\nint main() {}", true),
            ("go", "var s = `a\nfunc main() {}", true),
            ("c", "/* int main() {} */", false),
            ("c", "int f() { /* to do", false),
        ] {
            let language = languages.by_id(id).unwrap();
            assert_eq!(is_meant_as_program(source, language), expected, "{source}");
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
