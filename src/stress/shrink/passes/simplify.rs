//! The pass that simplifies values without deleting any: it gives strings earlier letters, and
//! integers smaller magnitudes.

use std::collections::{BTreeMap, BTreeSet};

use super::numbers::{FEW_NUMBERS, changeable_numbers, compress, lower};
use crate::stress::shrink::dimension::{Dimension, Layout, Region};
use crate::stress::shrink::input::{Input, Position};
use crate::stress::shrink::shrinker::{Shrinker, char_rank};

pub fn simplify_values(shrinker: &mut Shrinker) {
    let text = shrinker.text();
    let input = Input::parse(&text);
    let dimensions = shrinker.confirmed_counts.consistent_dimensions(&input);
    let numbers = changeable_numbers(shrinker, &input);
    simplify_strings(shrinker, &string_positions(&input, &dimensions));

    let counts: Vec<_> = dimensions.iter().filter_map(|d| d.count).collect();
    let mut data = numbers.clone();
    data.retain(|position| !counts.contains(position));
    let below_header = &numbers[numbers.partition_point(|position| position.line == 0)..];
    for group in [&data, below_header, &numbers] {
        if group.len() > 1 {
            compress(shrinker, group);
        }
    }
    if data.len() > FEW_NUMBERS {
        replace_numbers(shrinker, &data, 0);
        replace_numbers(shrinker, &data, 1);
        // Simpler values often allow more deletions, which is cheaper than lowering each number.
        if shrinker.text() != text {
            return;
        }
    }
    lower_in_groups(shrinker, &data);
    for number in numbers {
        lower(shrinker, &[number]);
    }
}

/// Returns the words that are not integers, and the strings of digits whose length is counted.
fn string_positions(input: &Input, dimensions: &[Dimension]) -> Vec<Position> {
    let is_counted = |dimension: &&Dimension| dimension.count.is_some() && dimension.length > 1;
    let counted = dimensions.iter().filter(is_counted);
    let mut strings: Vec<&Region> = counted.flat_map(|dimension| &dimension.regions).collect();
    strings.retain(|region| region.layout == Layout::Chars(0));
    let is_string = |position: &Position| {
        let is_here = |region: &&Region| region.lines.contains(&position.line);
        input.integer(*position).is_none() || strings.iter().any(is_here)
    };
    let all = input.positions(0..input.lines.len());
    all.filter(is_string).collect()
}

/// Replaces as many of the numbers as possible by `replacement`, unless they are already simpler.
fn replace_numbers(shrinker: &mut Shrinker, numbers: &[Position], replacement: i128) {
    let can_improve = |value| !(0..replacement).contains(&value);
    edit_in_chunks(shrinker, numbers, 2, |input, &position| {
        if input.integer(position).is_some_and(can_improve) {
            input.set(position, replacement);
        }
    });
}

/// Lowers each set of equal numbers together, in case their equality matters, and then all of them.
fn lower_in_groups(shrinker: &mut Shrinker, numbers: &[Position]) {
    let text = shrinker.text();
    let input = Input::parse(&text);
    let mut by_value = BTreeMap::<_, Vec<_>>::new();
    for &position in numbers {
        let value = input.integer(position);
        by_value.entry(value).or_default().push(position);
    }
    for group in by_value.values().map(Vec::as_slice).chain([numbers]) {
        if group.len() > 1 {
            lower(shrinker, group);
        }
    }
}

/// Replaces each ASCII character of the `strings` by a simpler one wherever possible. Other
/// characters stay, so that no replacement changes a byte offset.
fn simplify_strings(shrinker: &mut Shrinker, strings: &[Position]) {
    let text = shrinker.text();
    let input = Input::parse(&text);
    let chars = strings.iter().flat_map(|&word| input.word(word).chars());
    let mut alphabet = Vec::from_iter(BTreeSet::from_iter(chars.filter(char::is_ascii)));
    alphabet.sort_by_key(|&c| char_rank(c));
    for &old in &alphabet {
        let usual = match old {
            'a'..='z' => "abc",
            'A'..='Z' => "AB",
            '0'..='9' => "01",
            '!' | '#' | '*' | '@' if strings.len() > 1 => ".",
            _ => "",
        };
        // The simplest character in use, such as a grid's empty cell, may replace any but a digit.
        let simplest = (!old.is_ascii_digit()).then_some(alphabet[0]);
        for new in simplest.into_iter().chain(usual.chars()) {
            if char_rank(new) < char_rank(old) && !shrinker.is_out_of_time() {
                replace_char(shrinker, strings, old, new);
            }
        }
    }
}

fn replace_char(shrinker: &mut Shrinker, strings: &[Position], old: char, new: char) {
    let text = shrinker.text();
    let input = Input::parse(&text);
    let mut occurrences = Vec::new();
    for &position in strings {
        let matches = input.word(position).match_indices(old);
        occurrences.extend(matches.map(|(offset, _)| (position, offset)));
    }
    let new = new.to_string();
    edit_in_chunks(shrinker, &occurrences, 1, |input, &(position, offset)| {
        let word = input.lines[position.line].words[position.word].to_mut();
        word.replace_range(offset..=offset, &new);
    });
}

/// Tries `edit` on all the `targets` at once, then on each half, and so on down to chunks of
/// `min_chunk_size`.
fn edit_in_chunks<T: Sync>(
    shrinker: &mut Shrinker,
    targets: &[T],
    min_chunk_size: usize,
    edit: impl Fn(&mut Input, &T) + Sync,
) {
    let mut size = targets.len().next_power_of_two();
    while size >= min_chunk_size && !shrinker.is_out_of_time() {
        let chunks: Vec<_> = targets.chunks(size).collect();
        let mut untried = &chunks[..];
        while !untried.is_empty() && !shrinker.is_out_of_time() {
            let found = shrinker.try_edits(untried, |input, chunk| {
                chunk.iter().for_each(|target| edit(input, target));
            });
            untried = found.map_or(&[], |index| &untried[index + 1..]);
        }
        size /= 2;
    }
}
