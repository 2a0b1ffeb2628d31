//! Ranks whole classes: the labelled set, small classes, groups of copiers and starter code.

use std::fs;
use std::path::Path;

use super::*;
use crate::class::Submission;
use crate::results::LineRange;

const LABELLED_SET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/similarity");

fn file(name: &str, text: impl Into<Vec<u8>>) -> SourceFile {
    SourceFile {
        name: name.into(),
        data: text.into().into(),
    }
}

/// One of the labelled set's Python solutions to the problem `rooms`.
fn rooms(name: &str) -> String {
    fs::read_to_string(format!("{LABELLED_SET}/rooms/{name}.py")).unwrap()
}

/// Each file is the work of the student that it is named after.
fn ranked(
    files: impl IntoIterator<Item = SourceFile>,
    starter: &[SourceFile],
) -> SimilarityRanking {
    let mut class = Class::default();
    for file in files {
        let student = class
            .students
            .entry(file.name.file_stem().unwrap().display().to_string())
            .or_default();
        student.submissions.insert(
            "task".into(),
            Submission {
                earlier: Vec::new(),
                alternatives: Default::default(),
                source: Source::new("", vec![file]),
                late: None,
            },
        );
    }
    rank(
        &class,
        starter,
        &Languages::builtin().unwrap(),
        &PairFilter {
            top: 100,
            students: Vec::new(),
        },
    )
    .unwrap()
}

/// Students `0`, `1`… hand in these Python programs.
fn ranked_texts(texts: &[String], starter: &[SourceFile]) -> SimilarityRanking {
    ranked(
        texts
            .iter()
            .enumerate()
            .map(|(index, text)| file(&format!("{index}.py"), text.as_str())),
        starter,
    )
}

/// The pairs that are more than half alike, each as its two students' names.
fn close_pairs(ranking: &SimilarityRanking) -> Vec<String> {
    ranking
        .pairs
        .iter()
        .filter(|pair| pair.similarity > 0.5)
        .map(|pair| pair.students.join(""))
        .collect()
}

#[test]
fn in_the_labelled_set_copies_rank_above_independent_solutions() {
    let (mut copies, mut others) = (Vec::new(), Vec::new());
    for problem in ["islands", "maze", "rooms", "words"] {
        let files = Source::read_following_links(&Path::new(LABELLED_SET).join(problem))
            .unwrap()
            .files;
        let names: Vec<String> = files
            .iter()
            .map(|file| file.name.display().to_string())
            .collect();
        let ranking = ranked(files, &[]);
        for (a, b) in names
            .iter()
            .flat_map(|a| names.iter().map(move |b| (a, b)))
            .filter(|(a, b)| a < b)
        {
            let [(a, a_extension), (b, b_extension)] =
                [a, b].map(|name| name.split_once('.').unwrap());
            let is_this_pair = |pair: &&SimilarPair| {
                pair.students
                    .iter()
                    .all(|student| student == a || student == b)
            };
            let similarity = ranking
                .pairs
                .iter()
                .find(is_this_pair)
                .map_or(0.0, |pair| pair.similarity);
            // A copy's name starts with the same letter as its original's.
            if a[..1] == b[..1] {
                println!("{problem}: {a} and {b}: {similarity}");
                copies.push(similarity);
            } else if a_extension[..1] == b_extension[..1] {
                others.push(similarity);
            }
        }
    }
    copies.sort_by(f64::total_cmp);
    others.sort_by(f64::total_cmp);
    println!(
        "{} copies: {copies:?}\n{} independent pairs in one language: {others:?}",
        copies.len(),
        others.len()
    );
    assert!(copies[0] > 0.6 && others[others.len() - 1] < 0.4);
}

#[test]
fn a_class_of_two_is_compared_and_the_regions_are_named() {
    let copy = format!("# mine\n\n{}", rooms("b").replace("events", "e"));
    let ranking = ranked_texts(&[rooms("b"), copy], &[]);
    let span = |file: &str, first_line, last_line| LineRange {
        file: file.into(),
        first_line,
        last_line,
    };
    assert_eq!(ranking.pairs[0].similarity, 1.0);
    assert_eq!(
        ranking.pairs[0].regions,
        [[span("0.py", 1, 16), span("1.py", 3, 18)]]
    );
}

#[test]
fn a_group_of_copiers_is_found_although_it_is_most_of_a_small_class() {
    let ranking = ranked_texts(&["a", "a", "a", "a+reordered", "b", "c"].map(rooms), &[]);
    assert_eq!(close_pairs(&ranking), ["01", "02", "12", "03", "13", "23"]);
}

#[test]
fn starter_code_does_not_count() {
    let starter = rooms("a") + &rooms("e");
    let texts = ["b", "c", "b+edited"].map(|name| starter.clone() + &rooms(name));
    assert_eq!(close_pairs(&ranked_texts(&texts, &[])).len(), 3);
    assert_eq!(
        close_pairs(&ranked_texts(&texts, &[file("starter.txt", starter)])),
        ["02"]
    );
}

#[test]
fn programs_shorter_than_an_ngram_match_only_as_a_whole() {
    let texts = [
        "print(3)\n",
        "print(3) # mine\n",
        "print(3 + 4)\n",
        "x = 3\n",
    ];
    let ranking = ranked_texts(&texts.map(String::from), &[]);
    assert_eq!(close_pairs(&ranking), ["01"]);
    assert_eq!(ranking.pairs[0].similarity, 1.0);
}

#[test]
fn identical_work_scores_in_full_however_little_it_adds_to_the_starter_code() {
    let text = rooms("a") + "while x > 1: x = x // 2 + y % 7\n";
    let texts = [text.replace('\n', "\r\n"), text, rooms("a"), rooms("b")];
    let ranking = ranked_texts(&texts, &[file("starter.py", rooms("a"))]);
    assert_eq!(close_pairs(&ranking), ["01"]);
    assert_eq!(ranking.pairs[0].similarity, 1.0);
}

#[test]
fn what_most_of_the_class_shares_does_not_count() {
    let texts = ["b", "c", "d", "e", "d+renamed"].map(|name| rooms("a").repeat(2) + &rooms(name));
    assert_eq!(close_pairs(&ranked_texts(&texts, &[])), ["24"]);
}

#[test]
fn a_class_that_all_wrote_the_same_is_named_in_a_warning() {
    let ranking = ranked_texts(&["c"; 5].map(rooms), &[]);
    assert!(
        ranking.pairs.is_empty() && ranking.warnings[0].ends_with("not ranked: 0, 1, 2, 3, 4"),
        "{ranking:?}"
    );
}

#[test]
fn unusual_submissions_are_compared_or_named_in_a_warning() {
    let table = format!("x = [{}]", "0, ".repeat(20_000));
    let utf16: Vec<u8> = rooms("b")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files = [
        file("a.py", utf16),
        file("b", format!("#!/usr/bin/env python3\n{}", rooms("b"))),
        file("c.py", table.as_str()),
        file("d.py", table.as_str()),
        file("empty.py", ""),
        file("huge.py", table.repeat(10)),
        file("ready", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"),
    ];
    let ranking = ranked(files, &[]);
    assert_eq!(
        (close_pairs(&ranking), ranking.compared),
        (vec!["cd".into(), "ab".into()], 5)
    );
    let reasons = [
        "huge was not compared: its sources are larger than 512 KiB",
        "ready was not compared: it has no source text",
    ];
    assert_eq!(
        ranking.warnings,
        reasons.map(|reason| format!("task: {reason}"))
    );
}
