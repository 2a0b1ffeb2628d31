//! Sources whose names hold a problem's name and more, such as `sum_final.py`.

use std::collections::{BTreeMap, HashSet};

use super::delivery::Purpose;
use super::handed::{Handed, Role};
use super::naming::{Rules, is_one_of};
use super::spelling::words_of;

/// A shorter name is part of too many words to count inside one.
const SHORTEST_INSIDE_A_WORD: usize = 3;

/// For each problem, the one source among `free` that names it, and no other problem, in whole words.
pub fn sole_mentions(free: &[usize], files: &[Handed], rules: &Rules) -> Vec<(usize, usize)> {
    let mut by_problem: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let is_loose =
        |file: &Handed| has_loose_name(file, rules) && file.problem_folder(rules).is_none();
    for &at in free.iter().filter(|&&at| is_loose(&files[at])) {
        let words = words_in(files[at].stem());
        if let ([problem], false) = (
            &named_in(&words, rules)[..],
            words.iter().any(|it| is_one_of(it, "test tests")),
        ) {
            by_problem.entry(*problem).or_default().push(at);
        }
    }
    // A file that could not be read may be the one that was meant.
    let refused = || {
        files
            .iter()
            .filter(|file| matches!(file.role, Role::Refused(_)))
    };
    let lost: HashSet<usize> = refused()
        .filter_map(|file| file.named_problem(rules))
        .collect();
    let is_whole = !refused().any(Handed::is_our_fault);
    by_problem.retain(|problem, sources| is_whole && sources.len() == 1 && !lost.contains(problem));
    by_problem
        .into_iter()
        .map(|(problem, sources)| (problem, sources[0]))
        .collect()
}

/// The problems whose names a source's name holds, even inside a word.
pub fn mentioned(file: &Handed, rules: &Rules) -> Vec<usize> {
    if !has_loose_name(file, rules) {
        return Vec::new();
    }
    let words = words_in(file.stem());
    let is_inside = |&problem: &usize| {
        let name = words_in(rules.name(problem)).concat();
        name.chars().count() >= SHORTEST_INSIDE_A_WORD && words.concat().contains(&name)
    };
    let named = named_in(&words, rules);
    if named.is_empty() {
        rules.all_problems().filter(is_inside).collect()
    } else {
        named
    }
}

fn has_loose_name(file: &Handed, rules: &Rules) -> bool {
    file.language().is_some()
        && file.purpose == Purpose::Work
        && file.named_problem(rules).is_none()
}

/// `two_sum_final` names `two-sum`, and not `sum` as well.
fn named_in(words: &[String], rules: &Rules) -> Vec<usize> {
    let mut spans = Vec::new();
    for problem in rules.all_problems() {
        let name = words_in(rules.name(problem)).concat();
        for start in 0..words.len() {
            let mut rest = Some(&*name);
            let left = words[start..].iter().map_while(|word| {
                rest = rest?.strip_prefix(word.as_str());
                rest
            });
            spans.extend(
                left.zip(start..)
                    .find(|(rest, _)| rest.is_empty())
                    .map(|(_, last)| (problem, start, last)),
            );
        }
    }
    let is_within_longer = |start: usize, last: usize| {
        spans
            .iter()
            .any(|&(_, from, to)| from <= start && last <= to && (from, to) != (start, last))
    };
    let mut named: Vec<usize> = spans
        .iter()
        .filter(|&&(_, start, last)| !is_within_longer(start, last))
        .map(|span| span.0)
        .collect();
    named.dedup();
    named
}

/// A capital after a small letter starts a word too: `SumFinal`.
fn words_in(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    words_of(&spaced, false)
}
