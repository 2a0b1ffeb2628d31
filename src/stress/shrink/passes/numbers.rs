//! Moves the integers of an input toward zero, alone or in groups.

use std::collections::BTreeSet;

use crate::stress::shrink::input::{Input, Position};
use crate::stress::shrink::shrinker::Shrinker;

/// Maximum number of integers for which the expensive searches, such as over all pairs, are made.
pub const FEW_NUMBERS: usize = 6;
/// These are tried before any search, since a program need not fail on all numbers above some size.
const ROUND_NUMBERS: [i128; 10] = [0, 1, 2, 3, 4, 5, 10, 100, 1000, 1_000_000];
/// Up to this magnitude, a number is lowered by trying every smaller one.
const MAX_SMALL_NUMBER: i128 = 16;
/// Once few integers are left, every magnitude up to this is tried in place of a larger one.
const MAX_SCANNED_NUMBER: i128 = 32;

/// The last pass, for an input with few integers. It handles a failure that only scattered values
/// show, and two numbers whose difference or ratio matters.
pub fn lower_remaining_numbers(shrinker: &mut Shrinker) {
    let numbers = changeable_numbers(shrinker, &Input::parse(&shrinker.text()));
    if numbers.len() > FEW_NUMBERS {
        return;
    }
    let limits = Vec::from_iter(0..=MAX_SCANNED_NUMBER);
    let clamp = |value: i128, limit: i128| value.clamp(-limit, limit);
    for (index, &first) in numbers.iter().enumerate() {
        try_mapping(shrinker, &[first], &limits, clamp);
        for &second in &numbers[index + 1..] {
            compress(shrinker, &[first, second]);
            lower(shrinker, &[first, second]);
        }
    }
}

/// Returns the positions of all integers but the confirmed counts.
pub fn changeable_numbers(shrinker: &Shrinker, input: &Input) -> Vec<Position> {
    let mut numbers: Vec<_> = input.positions(0..input.lines.len()).collect();
    numbers.retain(|&position| input.integer(position).is_some());
    for dimension in shrinker.confirmed_counts.consistent_dimensions(input) {
        if let Some(count) = shrinker.confirmed_counts.count_of(&dimension) {
            numbers.retain(|&position| position != count);
        }
    }
    numbers
}

/// Replaces the numbers in `group` by the ranks of their magnitudes, which keeps their order and
/// signs. If that is not interesting, divides them, which keeps their proportions.
pub fn compress(shrinker: &mut Shrinker, group: &[Position]) {
    let magnitudes = Vec::from_iter(magnitudes(shrinker, group));
    let Some(&smallest) = magnitudes.first() else {
        return;
    };
    let to_rank = |value: i128, first_rank: i128| {
        let smaller = magnitudes.partition_point(|&other| other < value.abs());
        (first_rank + smaller as i128) * value.signum()
    };
    if try_mapping(shrinker, group, &[smallest.min(1)], to_rank).is_some() {
        return;
    }
    while !shrinker.is_out_of_time() {
        if try_mapping(shrinker, group, &[1 << 16, 16, 2], |value, by| value / by).is_none() {
            return;
        }
    }
}

/// Moves all the numbers in `group` toward zero by the same amount, as far as stays interesting.
pub fn lower(shrinker: &mut Shrinker, group: &[Position]) {
    // The search is for the smallest magnitude in the group. `high` is known to be interesting, and
    // `low` is known not to be.
    let mut low = -1;
    let Some(mut high @ 1..) = magnitudes(shrinker, group).pop_first() else {
        return;
    };
    let try_targets = |shrinker: &mut Shrinker, high: i128, targets: &[i128]| {
        let subtract = |value: i128, target: i128| value - value.signum() * (high - target);
        try_mapping(shrinker, group, targets, subtract)
    };
    try_mapping(shrinker, group, &[0], |value, _| value.abs());
    let mut targets = first_targets(high);
    let Some(mut found) = try_targets(shrinker, high, &targets) else {
        return;
    };
    // Two targets in a round narrow the range as fast as bisection does with one job, and faster
    // with more.
    while !shrinker.is_out_of_time() {
        low = targets[..found].last().copied().unwrap_or(low);
        high = targets.get(found).copied().unwrap_or(high);
        let third = (high - low + 1) / 3;
        if third == 0 {
            return;
        }
        targets = vec![low + third, high - third];
        found = try_targets(shrinker, high, &targets).unwrap_or(targets.len());
    }
}

/// Returns the smaller magnitudes that are tried first, in ascending order.
fn first_targets(magnitude: i128) -> Vec<i128> {
    if magnitude <= MAX_SMALL_NUMBER {
        return (0..magnitude).collect();
    }
    let mut targets = BTreeSet::from(ROUND_NUMBERS);
    targets.extend([magnitude / 1000, magnitude / 2]);
    targets.extend([magnitude - 2, magnitude - 1]);
    targets.range(..magnitude).copied().collect()
}

/// Returns no magnitudes once time has run out, so that the callers stop without parsing again.
fn magnitudes(shrinker: &Shrinker, group: &[Position]) -> BTreeSet<i128> {
    if shrinker.is_out_of_time() {
        return BTreeSet::new();
    }
    let text = shrinker.text();
    let input = Input::parse(&text);
    let values = group.iter().filter_map(|&position| input.integer(position));
    values.map(i128::abs).collect()
}

/// For each parameter, tries replacing every number in `group` by `map(number, parameter)`. Returns
/// the index of the parameter that was interesting.
fn try_mapping(
    shrinker: &mut Shrinker,
    group: &[Position],
    parameters: &[i128],
    map: impl Fn(i128, i128) -> i128 + Sync,
) -> Option<usize> {
    shrinker.try_edits(parameters, |input, &parameter| {
        for &position in group {
            if let Some(value) = input.integer(position) {
                input.set(position, map(value, parameter));
            }
        }
    })
}
