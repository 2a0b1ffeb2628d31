//! Which language a source is in, which file starts it, and which files are compiled.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::BuildError;
use super::blueprint::mended;
use crate::language::{EXECUTABLE, Language, Languages};
use crate::model::{MIB, Source, SourceFile};

pub struct Text {
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

pub fn language_of(source: &Source, languages: &Languages) -> String {
    if let Some(id) = &source.language {
        return id.clone();
    }
    if let Some(entry) = &source.entry {
        return languages
            .of_file(entry)
            .map_or(EXECUTABLE, |language| &language.id)
            .into();
    }
    let known: Vec<_> = source
        .files
        .iter()
        .filter_map(|file| Some((file, languages.of_file(&file.name)?)))
        .collect();
    let is_mixed = known.windows(2).any(|pair| pair[0].1.id != pair[1].1.id);
    let rank = |&&(file, language): &&(&SourceFile, &Language)| {
        let starts = is_mixed
            && mended(&file.data, MIB).is_ok_and(|bytes| has_entry_point(&bytes, language));
        (
            !is_named_main(&file.name),
            !starts,
            file.name.components().count(),
        )
    };
    known
        .iter()
        .min_by_key(rank)
        .map_or(EXECUTABLE, |(_, language)| &language.id)
        .into()
}

/// A language that was asked for by name may have no extensions of its own, as PyPy has none.
pub fn is_source_in(
    language: &Language,
    file: &SourceFile,
    source: &Source,
    languages: &Languages,
) -> bool {
    let own = languages.of_file(&file.name);
    own.is_some_and(|own| own.id == language.id || Some(&own.id) == language.stand_in.as_ref())
        || (language.id == "c"
            && file
                .name
                .extension()
                .is_some_and(|extension| extension == "C"))
        || source.files.len() == 1
        || source.entry.as_ref() == Some(&file.name)
}

/// An index into `texts`.
pub fn main_file(
    texts: &[Text],
    source: &Source,
    language: &Language,
) -> Result<usize, BuildError> {
    let is_mentioned = |text: &Text| {
        let stem = text.name.file_stem().unwrap_or_default().as_encoded_bytes();
        let words = |other: &'_ Text| {
            other
                .bytes
                .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
                .any(|word| word == stem)
        };
        texts
            .iter()
            .any(|other| other.name != text.name && words(other))
    };
    let least_depth = texts
        .iter()
        .map(|text| text.name.components().count())
        .min();
    let starts = |text: &Text| has_entry_point(&text.bytes, language);
    let is_linked = language.is_linked();
    let signs: [&dyn Fn(&Text) -> bool; 6] = [
        &|text| source.entry.as_ref() == Some(&text.name),
        &|text| is_linked && starts(text),
        &|text| is_named_main(&text.name),
        &|text| !is_mentioned(text),
        &starts,
        &|text| Some(text.name.components().count()) == least_depth,
    ];
    let mut candidates: Vec<_> = (0..texts.len()).collect();
    for sign in signs {
        if candidates.len() > 1 {
            let showing: Vec<_> = candidates
                .iter()
                .copied()
                .filter(|&at| sign(&texts[at]))
                .collect();
            candidates = if showing.is_empty() {
                candidates
            } else {
                showing
            };
        }
    }
    match candidates[..] {
        [only] => Ok(only),
        // The compiler will say that there is no entry point.
        [first, ..] if is_linked && !starts(&texts[first]) => Ok(first),
        [] => Err(BuildError::Rejected(format!(
            "{} holds no {} source",
            source.label, language.name
        ))),
        _ => {
            let names: Vec<_> = candidates
                .iter()
                .map(|&at| texts[at].name.to_string_lossy())
                .collect();
            Err(BuildError::Rejected(format!(
                "any of {} could be the start; name one of them `main`",
                names.join(", ")
            )))
        }
    }
}

/// The first of `texts`, and the others but for rival programs, unit tests and those that the compiler finds itself.
pub fn to_compile(texts: &[Text], source: &Source, language: &Language) -> Vec<PathBuf> {
    let is_included = |text: &Text| {
        let name = text.name.file_name().unwrap_or_default().to_string_lossy();
        let include = Regex::new(&format!(
            r#"(?m)^\s*#\s*include\s*["<](.*/)?{}[">]"#,
            regex_lite::escape(&name)
        ));
        include.is_ok_and(|include| {
            texts
                .iter()
                .any(|other| include.is_match(&String::from_utf8_lossy(&other.bytes)))
        })
    };
    let may_have_rivals = !language.starts_at_a_class() && !source.has_driver;
    let is_rival = |text: &Text| may_have_rivals && has_entry_point(&text.bytes, language);
    let is_test = |text: &Text| {
        matches(
            &language.test_pattern,
            &String::from_utf8_lossy(&text.bytes),
        )
    };
    let is_found =
        |text: &Text| language.finds_other_folders && text.name.parent() != texts[0].name.parent();
    let rest = texts
        .iter()
        .skip(1)
        .filter(|text| !(is_rival(text) || is_included(text) || is_test(text) || is_found(text)));
    texts
        .first()
        .into_iter()
        .chain(rest)
        .map(|text| text.name.clone())
        .collect()
}

fn is_named_main(name: &Path) -> bool {
    name.file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

pub fn has_entry_point(bytes: &[u8], language: &Language) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let is_linked = language.is_linked();
    let code = if is_linked {
        without_comments_and_strings(&text).into()
    } else {
        text
    };
    matches(&language.entry_pattern, &code)
}

fn matches(pattern: &Option<String>, code: &str) -> bool {
    pattern
        .as_deref()
        .and_then(|pattern| Regex::new(pattern).ok())
        .is_some_and(|pattern| pattern.is_match(code))
}

/// For the languages that look like C.
pub fn without_comments_and_strings(text: &str) -> String {
    let pattern =
        r#"//[^\n]*|(?s:/\*.*?\*/)|(?s:""".*?""")|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'"#;
    Regex::new(pattern).map_or_else(
        |_| text.into(),
        |pattern| pattern.replace_all(text, " ").into_owned(),
    )
}
