//! Lets Java and Kotlin programs have any class, package and file name.

use super::entry::{Text, without_comments_and_strings};

/// A file system takes no more. The compiler then rejects the class.
const MAX_NAME: usize = 255;

#[derive(Debug, Default, PartialEq)]
struct Outline {
    package: String,
    public_class: Option<String>,
    /// As the JVM names it, without the package. Empty for a `main` outside any class.
    main_class: Option<String>,
}

/// Names each Java file after its public class, as `javac` insists. Returns the class that starts the first file.
pub fn name_files_and_find_main(texts: &mut [Text]) -> String {
    let outlines: Vec<_> = texts
        .iter()
        .map(|text| outline(&String::from_utf8_lossy(&text.bytes)))
        .collect();
    let is_java = |text: &Text| {
        text.name
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("java"))
    };
    for (at, outline) in outlines.iter().enumerate() {
        let stem = outline.public_class.as_deref().map(Into::into).or(texts[at]
            .name
            .file_stem()
            .map(|stem| stem.to_string_lossy()));
        let name = texts[at]
            .name
            .with_file_name(format!("{}.java", stem.unwrap_or_default()));
        if is_java(&texts[at])
            && name.as_os_str().len() <= MAX_NAME
            && texts.iter().all(|other| other.name != name)
        {
            texts[at].name = name;
        }
    }
    let Some((first, outline)) = texts.first().zip(outlines.first()) else {
        return String::new();
    };
    let stem = first.name.file_stem().unwrap_or_default().to_string_lossy();
    let class = match outline.main_class.as_deref() {
        Some(class) if !class.is_empty() => class.into(),
        _ if is_java(first) => stem.into_owned(),
        _ => kotlin_file_class(&stem),
    };
    if outline.package.is_empty() {
        class
    } else {
        format!("{}.{class}", outline.package)
    }
}

fn kotlin_file_class(stem: &str) -> String {
    let mut letters = stem.chars().map(|letter| {
        if letter.is_alphanumeric() {
            letter
        } else {
            '_'
        }
    });
    let first = letters.next().unwrap_or('_');
    let prefix = if first.is_numeric() { "_" } else { "" };
    format!(
        "{prefix}{}{}Kt",
        first.to_uppercase(),
        letters.collect::<String>()
    )
}

fn outline(text: &str) -> Outline {
    let code = without_comments_and_strings(text)
        .replace(['{'], " { ")
        .replace(['}'], " } ")
        .replace('(', " ( ");
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_$.{}(".contains(letter);
    let words: Vec<_> = code
        .split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
        .collect();
    let mut outline = Outline::default();
    // The open braces, each with the class that it belongs to.
    let (mut open, mut declared, mut is_public) = (Vec::<Option<&str>>::new(), None, false);
    let mut mains = Vec::new();
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied().unwrap_or_default();
        let is_name =
            next.starts_with(|letter: char| letter.is_alphabetic() || "_$".contains(letter));
        match word {
            "package" if open.is_empty() => outline.package = next.into(),
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" | "object"
                if is_name && declared.is_none_or(|_| word == "class") =>
            {
                declared = Some(next);
                if open.is_empty() && is_public {
                    outline.public_class.get_or_insert(next.into());
                }
            }
            "void" | "fun" => {
                declared = None;
                if next == "main" && words.get(at + 2) == Some(&"(") {
                    let takes_strings = words
                        .get(at + 3..)
                        .unwrap_or_default()
                        .iter()
                        .take(3)
                        .any(|word| word.contains("String"));
                    mains.push((
                        takes_strings,
                        open.iter().flatten().copied().collect::<Vec<_>>().join("$"),
                    ));
                }
            }
            "{" => open.push(declared.take()),
            "}" => (_, is_public) = (open.pop(), false),
            _ => {}
        }
    }
    let rank = |(takes_strings, class): &(bool, String)| {
        (
            !class.is_empty() && !takes_strings,
            Some(class) != outline.public_class.as_ref(),
            class != "Main",
        )
    };
    outline.main_class = mains.into_iter().min_by_key(rank).map(|(_, class)| class);
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start(name: &str, code: &str) -> (String, String) {
        let mut texts = [Text {
            name: name.into(),
            bytes: code.into(),
        }];
        let class = name_files_and_find_main(&mut texts);
        (texts[0].name.display().to_string(), class)
    }

    #[test]
    fn comments_strings_and_helper_classes_do_not_mislead() {
        let code = "package a.b; // public class Old {\nclass Helper { String s = \"} public class X {\"; char c = '}'; }\n\
                    public final class Adder<T> { static class In {} public static void main(String... a) {} }";
        assert_eq!(
            start("main.java", code),
            ("Adder.java".into(), "a.b.Adder".into())
        );
        let nested = "class A { static class B { public static void main(String[] a) {} } }";
        assert_eq!(start("main.java", nested).1, "A$B");
    }

    #[test]
    fn kotlin_starts_at_its_file_or_its_object() {
        assert_eq!(
            start("my-sum.kt", "data class P(val x: Int)\nfun main() {}").1,
            "My_sumKt"
        );
        assert_eq!(
            start(
                "main.kt",
                "object Go { @JvmStatic fun main(a: Array<String>) {} }"
            )
            .1,
            "Go"
        );
    }
}
