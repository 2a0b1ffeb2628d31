//! Seeded random numbers and grids, so that a failure can be repeated.

use std::ops::RangeInclusive;

/// A linear congruential generator with Knuth's constants.
pub struct Random(pub u64);

impl Random {
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        let product = self.0.wrapping_mul(6_364_136_223_846_793_005);
        self.0 = product.wrapping_add(1_442_695_040_888_963_407);
        range.start() + (self.0 >> 33) as usize % (range.end() - range.start() + 1)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..=choices.len() - 1)]
    }

    /// Returns a grid of characters from one of the `alphabets`. A character that is repeated in
    /// the alphabet is more likely.
    pub fn grid(&mut self, rows: usize, columns: usize, alphabets: &[&str]) -> Vec<Vec<char>> {
        let alphabet: Vec<char> = self.pick(alphabets).chars().collect();
        (0..rows)
            .map(|_| (0..columns).map(|_| self.pick(&alphabet)).collect())
            .collect()
    }
}
