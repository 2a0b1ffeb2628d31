//! Lets Java and Kotlin programs have any class, package and file name.

use super::source_text::LoadedSource;
use crate::language::Language;
use crate::syntax::JvmOutline;

/// Maximum bytes in a file name. A class with a longer name keeps its file, and `javac` rejects it.
const MAX_NAME_BYTES: usize = 255;

/// Renames each Java file after its public class, as `javac` requires, unless that name is taken.
pub fn name_after_public_classes(texts: &mut [LoadedSource], language: &Language) {
    for index in 0..texts.len() {
        let text = &texts[index];
        if !is_java(text) {
            continue;
        }
        let outline = JvmOutline::new(&text.code(), &language.lexical);
        let class = outline.public_class.unwrap_or_else(|| stem(text));
        let name = text.name.with_file_name(format!("{class}.java"));
        let is_taken = texts.iter().any(|other| other.name == name);
        if !is_taken && name.as_os_str().len() <= MAX_NAME_BYTES {
            texts[index].name = name;
        }
    }
}

/// The fully qualified name of the class that holds the `main` method of `entry_point`.
pub fn main_class(entry_point: &LoadedSource, language: &Language) -> String {
    let outline = JvmOutline::new(&entry_point.code(), &language.lexical);
    let class = match outline.main_class.or(outline.file_class) {
        Some(class) => class,
        None if is_java(entry_point) => stem(entry_point),
        None => kotlin_file_class(&stem(entry_point)),
    };
    if outline.package.is_empty() {
        return class;
    }
    format!("{}.{class}", outline.package)
}

fn is_java(text: &LoadedSource) -> bool {
    let extension = text.name.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("java")
}

fn stem(text: &LoadedSource) -> String {
    let stem = text.name.file_stem().unwrap_or_default();
    stem.to_string_lossy().into()
}

/// The class that Kotlin makes for a file's top-level functions: `My_sumKt` for `my-sum.kt`.
fn kotlin_file_class(stem: &str) -> String {
    let identifier = stem.replace(|c: char| !c.is_alphanumeric(), "_");
    let mut chars = identifier.chars();
    let first = chars.next().unwrap_or('_');
    let prefix = if first.is_numeric() { "_" } else { "" };
    format!("{prefix}{}{}Kt", first.to_uppercase(), chars.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    /// The name that the file is given, and its main class.
    fn resolve(name: &str, code: &str) -> (String, String) {
        let mut texts = [LoadedSource {
            name: name.into(),
            bytes: code.into(),
        }];
        let languages = Languages::builtin().unwrap();
        let language = languages.for_reading(name.as_ref());
        name_after_public_classes(&mut texts, language);
        let class = main_class(&texts[0], language);
        (texts[0].name.display().to_string(), class)
    }

    #[test]
    fn comments_strings_and_helper_classes_do_not_mislead() {
        let code = "package a.b; // public class Old {\n\
                    class Helper { String s = \"} public class X {\"; char c = '}'; }\n\
                    public final class Adder<T> { static class In {} \
                    public static void main(String... a) {} }";
        assert_eq!(
            resolve("main.java", code),
            ("Adder.java".into(), "a.b.Adder".into())
        );
        let nested = "class A { static class B { public static void main(String[] a) {} } }";
        assert_eq!(resolve("main.java", nested).1, "A$B");
    }

    #[test]
    fn kotlin_annotations_and_classes_without_a_body_are_understood() {
        for (code, expected) in [
            (
                "@file:JvmName(\"Go\")\n@file:Suppress(\"x\")\npackage a\nfun main() {}",
                "a.Go",
            ),
            (
                "@file:Suppress(\"x\")\n@JvmName(\"g\") fun f() {}\nfun main() {}",
                "MainKt",
            ),
            (
                "data class P(val x: Int)\nobject Go { fun main() {} }",
                "Go",
            ),
            (
                "class A { class P\n companion object B { fun main() {} } }",
                "A",
            ),
        ] {
            assert_eq!(resolve("main.kt", code).1, expected, "{code}");
        }
    }

    #[test]
    fn kotlin_starts_at_its_file_or_its_object() {
        assert_eq!(
            resolve("my-sum.kt", "data class P(val x: Int)\nfun main() {}").1,
            "My_sumKt"
        );
        assert_eq!(
            resolve(
                "main.kt",
                "object Go { @JvmStatic fun main(a: Array<String>) {} }"
            )
            .1,
            "Go"
        );
    }
}
