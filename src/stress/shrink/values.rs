//! Makes what is left of an input plainer: smaller numbers and earlier letters.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::axis::Items;
use super::sheet::{Sheet, Spot};
use super::{Shrinker, rank};

/// Tried first, since a failure need not go on from some size upward.
const ROUND_NUMBERS: [i128; 10] = [0, 1, 2, 3, 4, 5, 10, 100, 1000, 1_000_000];
/// Below this, every smaller number is tried.
const SMALL: i128 = 17;
/// Once little is left, every number below this is tried in place of a larger one.
const SCANNED: i128 = 33;
const FEW: usize = 6;

impl Shrinker<'_> {
    pub(super) fn simplify(&mut self) {
        let text = Arc::clone(&self.text);
        let sheet = Sheet::read(&text);
        let (axes, numbers) = (self.axes(&sheet), self.numbers(&sheet));
        let lettered = axes
            .iter()
            .filter(|axis| axis.count.is_some() && axis.length > 1)
            .flat_map(|axis| &axis.parts);
        let lettered: Vec<_> = lettered
            .filter(|part| matches!(part.items, Items::Letters(0)))
            .collect();
        let is_string = |spot: &Spot| {
            sheet.number(*spot).is_none() || lettered.iter().any(|it| it.lines.contains(&spot.line))
        };
        self.plain_letters(
            &sheet
                .spots(0..sheet.lines.len())
                .filter(is_string)
                .collect::<Vec<_>>(),
        );

        let counts: Vec<_> = axes.iter().filter_map(|axis| axis.count).collect();
        let data: Vec<_> = numbers
            .iter()
            .copied()
            .filter(|spot| !counts.contains(spot))
            .collect();
        let below_the_first_line: Vec<_> = numbers
            .iter()
            .copied()
            .filter(|spot| spot.line > 0)
            .collect();
        for group in [&data, &below_the_first_line, &numbers]
            .into_iter()
            .filter(|group| group.len() > 1)
        {
            self.compress(group);
        }
        if data.len() > FEW {
            for plain in [0, 1] {
                self.in_halves(&data, 2, |sheet, &spot| {
                    if sheet
                        .number(spot)
                        .is_some_and(|value| !(0..plain).contains(&value))
                    {
                        sheet.set(spot, plain);
                    }
                });
            }
            // Plainer values often free more to be cut, which is cheaper than to go through them one by one.
            if !Arc::ptr_eq(&text, &self.text) {
                return;
            }
        }
        let (now, mut equals) = (Arc::clone(&self.text), BTreeMap::<_, Vec<_>>::new());
        let sheet = Sheet::read(&now);
        data.iter()
            .for_each(|&spot| equals.entry(sheet.number(spot)).or_default().push(spot));
        let groups = equals
            .values()
            .chain([&data])
            .filter(|group| group.len() > 1)
            .map(Vec::as_slice);
        groups
            .chain(numbers.chunks(1))
            .for_each(|group| self.lower(group));
    }

    /// For a failure that only scattered numbers show, and for two numbers whose difference or ratio matters.
    pub(super) fn lower_finely(&mut self) {
        let text = Arc::clone(&self.text);
        let numbers = self.numbers(&Sheet::read(&text));
        for (at, &first) in numbers.iter().enumerate().filter(|_| numbers.len() <= FEW) {
            self.rewrite(&[first], &Vec::from_iter(0..SCANNED), |small, value| {
                value.clamp(-small, *small)
            });
            for &second in &numbers[at + 1..] {
                self.compress(&[first, second]);
                self.lower(&[first, second]);
            }
        }
    }

    /// All but the known counts.
    fn numbers(&self, sheet: &Sheet<'_>) -> Vec<Spot> {
        let known: Vec<_> = self
            .axes(sheet)
            .iter()
            .filter_map(|axis| self.known_count(axis))
            .collect();
        let spots = sheet.spots(0..sheet.lines.len());
        spots
            .filter(|&spot| sheet.number(spot).is_some() && !known.contains(&spot))
            .collect()
    }

    /// Adopts the first of `choices` under which `change` gives numbers that still fail.
    fn rewrite<T: Sync>(
        &mut self,
        group: &[Spot],
        choices: &[T],
        change: impl Fn(&T, i128) -> i128 + Sync,
    ) -> Option<usize> {
        let text = Arc::clone(&self.text);
        let sheet = Sheet::read(&text);
        self.adopt(choices, |choice| {
            let mut changed = sheet.clone();
            for (spot, value) in group
                .iter()
                .filter_map(|&spot| Some((spot, sheet.number(spot)?)))
            {
                changed.set(spot, change(choice, value));
            }
            changed.text()
        })
    }

    fn sizes(&self, group: &[Spot]) -> BTreeSet<i128> {
        if self.probe.is_out_of_time() {
            return BTreeSet::new();
        }
        let sheet = Sheet::read(&self.text);
        group
            .iter()
            .filter_map(|&spot| sheet.number(spot))
            .map(i128::abs)
            .collect()
    }

    /// Keeps the order and signs of the numbers, or else their proportions.
    fn compress(&mut self, group: &[Spot]) {
        let sizes = Vec::from_iter(self.sizes(group));
        let Some(&least) = sizes.first() else { return };
        let rank = |value: i128| sizes.partition_point(|&size| size < value.abs()) as i128;
        if self
            .rewrite(group, &[least.min(1)], |first, value| {
                (first + rank(value)) * value.signum()
            })
            .is_none()
        {
            while !self.probe.is_out_of_time()
                && self
                    .rewrite(group, &[1 << 16, 16, 2], |by, it| it / by)
                    .is_some()
            {}
        }
    }

    /// Moves the numbers toward zero by one distance, as far as they still fail.
    fn lower(&mut self, group: &[Spot]) {
        let Some(mut high) = self
            .sizes(group)
            .first()
            .copied()
            .filter(|&least| least > 0)
        else {
            return;
        };
        let down_to = |shrinker: &mut Self, high: i128, targets: &[i128]| {
            shrinker.rewrite(group, targets, |target, value| {
                value - value.signum() * (high - target)
            })
        };
        self.rewrite(group, &[()], |(), value| value.abs());
        let mut targets: Vec<_> = match high < SMALL {
            true => (0..high).collect(),
            false => ROUND_NUMBERS
                .into_iter()
                .chain([high / 1000, high / 2, high - 2, high - 1])
                .collect(),
        };
        targets.retain(|&target| target < high);
        targets.sort_unstable();
        targets.dedup();
        let mut low = -1;
        let Some(mut at) = down_to(self, high, &targets) else {
            return;
        };
        // Two probes a round narrow it as fast as bisection does with one job, and faster with more.
        while !self.probe.is_out_of_time() {
            (low, high) = (
                at.checked_sub(1).map_or(low, |at| targets[at]),
                targets.get(at).copied().unwrap_or(high),
            );
            let third = (high - low + 1) / 3;
            if third == 0 {
                return;
            }
            targets = vec![low + third, high - third];
            at = down_to(self, high, &targets).unwrap_or(targets.len());
        }
    }

    /// Changes all of `places`, then each half, and so on down to `least` at a time.
    fn in_halves<T: Sync>(
        &mut self,
        places: &[T],
        least: usize,
        change: impl Fn(&mut Sheet<'_>, &T) + Sync,
    ) {
        let mut size = places.len().next_power_of_two();
        while size >= least && !self.probe.is_out_of_time() {
            let pieces: Vec<_> = places.chunks(size).collect();
            let mut rest = &pieces[..];
            while !rest.is_empty() && !self.probe.is_out_of_time() {
                let text = Arc::clone(&self.text);
                let sheet = Sheet::read(&text);
                let found = self.adopt(rest, |piece| {
                    let mut changed = sheet.clone();
                    piece.iter().for_each(|place| change(&mut changed, place));
                    changed.text()
                });
                rest = found.map_or(&[], |at| &rest[at + 1..]);
            }
            size /= 2;
        }
    }

    fn plain_letters(&mut self, strings: &[Spot]) {
        let text = Arc::clone(&self.text);
        let sheet = Sheet::read(&text);
        // Each keeps its place in bytes as long as all are of one byte.
        let letters: BTreeSet<_> = strings
            .iter()
            .flat_map(|&spot| sheet.word(spot).chars())
            .filter(char::is_ascii)
            .collect();
        let mut letters = Vec::from_iter(letters);
        letters.sort_by_key(|&letter| rank(letter));
        for &old in &letters {
            let plainer: Vec<char> = match old {
                'a'..='z' => vec!['a', 'b', 'c'],
                'A'..='Z' => vec!['A', 'B'],
                '0'..='9' => vec!['0', '1'],
                '!' | '#' | '*' | '@' if strings.len() > 1 => vec!['.'],
                _ => Vec::new(),
            };
            let empty = letters.first().copied().filter(|_| !old.is_ascii_digit());
            for new in empty
                .into_iter()
                .chain(plainer)
                .filter(|&new| rank(new) < rank(old))
            {
                if self.probe.is_out_of_time() {
                    return;
                }
                let text = Arc::clone(&self.text);
                let sheet = Sheet::read(&text);
                let found = |&spot: &Spot| {
                    sheet
                        .word(spot)
                        .match_indices(old)
                        .map(move |(at, _)| (spot, at))
                };
                let places: Vec<_> = strings.iter().flat_map(found).collect();
                self.in_halves(&places, 1, |sheet, &(spot, at)| {
                    sheet.lines[spot.line].words[spot.word]
                        .to_mut()
                        .replace_range(at..=at, new.encode_utf8(&mut [0; 4]));
                });
            }
        }
    }
}
