//! Seeded random numbers, so that a failure can be repeated.

/// A linear congruential generator with Knuth's constants.
pub struct Random(pub u64);

impl Random {
    fn advance(&mut self) -> u64 {
        let product = self.0.wrapping_mul(6_364_136_223_846_793_005);
        self.0 = product.wrapping_add(1_442_695_040_888_963_407);
        self.0
    }

    /// Returns a number that is at least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        (self.advance() >> 40) as f64 / f64::from(1 << 24)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.advance() >> 33) as usize % choices.len()]
    }
}
