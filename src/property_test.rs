//! How many cases a property test tries, and from which seed.

use proptest::test_runner::{Config, RngSeed};

/// The same cases every time, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` asks for others.
pub fn seeded(cases: u32) -> Config {
    let asked = Config::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() {
        asked.cases
    } else {
        cases
    };
    let rng_seed = if asked.rng_seed == RngSeed::Random {
        RngSeed::Fixed(5)
    } else {
        asked.rng_seed
    };
    Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..asked
    }
}
