//! Matches sources to problems where a file name holds a problem's name and more, as in
//! `sum_final.py`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::file::FileRef;
use super::rules::NameRules;
use super::upload::UploadRole;
use crate::text::{is_one_of, words_of};

/// Minimum characters in a problem's name for it to count inside a longer word. A shorter name is
/// part of too many words.
const MIN_SUBSTRING_CHARS: usize = 3;

/// For each problem, the sources among `unused` that name it, and no other problem, in whole
/// words.
pub fn matches<'a>(unused: &[FileRef<'a>]) -> BTreeMap<usize, Vec<FileRef<'a>>> {
    let mut by_problem: BTreeMap<usize, Vec<FileRef>> = BTreeMap::new();
    for &file in unused {
        if !is_unnamed_source(file) || file.problem_folder().is_some() {
            continue;
        }
        let words = split_words(file.stem());
        if !is_named_test(file)
            && let [problem] = problems_in_words(&words, file.rules)[..]
        {
            by_problem.entry(problem).or_default().push(file);
        }
    }
    by_problem
}

/// Whether a word of the name says that the file is a test. That is not so for `contest.c`.
pub fn is_named_test(file: FileRef) -> bool {
    let is_test = |word: &String| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
        is_one_of(word, "test tests tester testing")
    };
    file.named_problem().is_none() && split_words(file.stem()).iter().any(is_test)
}

/// The problems whose names appear in a source's name, as whole words or else inside a word.
pub fn possible_problems(file: FileRef) -> Vec<usize> {
    if !is_unnamed_source(file) {
        return Vec::new();
    }
    let words = split_words(file.stem());
    let named = problems_in_words(&words, file.rules);
    if !named.is_empty() {
        return named;
    }
    let problems = &file.rules.problems;
    let is_substring = |&problem: &usize| {
        let name = split_words(problems[problem]).concat();
        name.chars().count() >= MIN_SUBSTRING_CHARS && words.concat().contains(&name)
    };
    (0..problems.len()).filter(is_substring).collect()
}

fn is_unnamed_source(file: FileRef) -> bool {
    file.is_source() && file.role == UploadRole::MayNameProblem && file.named_problem().is_none()
}

/// The problems that consecutive words spell. A match within a longer one does not count, so
/// `two_sum_final` names `two-sum` but not `sum`.
fn problems_in_words(words: &[String], rules: &NameRules) -> Vec<usize> {
    let mut matches: Vec<(usize, Range<usize>)> = Vec::new();
    for (problem, name) in rules.problems.iter().enumerate() {
        let name = split_words(name).concat();
        for start in 0..words.len() {
            if let Some(count) = words_spelling(&name, &words[start..]) {
                matches.push((problem, start..start + count));
            }
        }
    }
    let mut problems = Vec::new();
    for (problem, span) in &matches {
        let encloses = |other: &Range<usize>| other.start <= span.start && span.end <= other.end;
        if !matches
            .iter()
            .any(|(_, other)| other != span && encloses(other))
        {
            problems.push(*problem);
        }
    }
    problems.dedup();
    problems
}

/// The number of leading `words` that spell `name` when they are joined.
fn words_spelling(mut name: &str, words: &[String]) -> Option<usize> {
    for (index, word) in words.iter().enumerate() {
        name = name.strip_prefix(word.as_str())?;
        if name.is_empty() {
            return Some(index + 1);
        }
    }
    None
}

/// Splits at punctuation, and also before a capital that follows a small letter, as in `SumFinal`.
fn split_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    words_of(&spaced)
}
