//! Configures property tests so that every run tries the same cases.

use proptest::test_runner::{Config, RngSeed};

/// Tries `cases` cases from a fixed seed, unless the environment variables `PROPTEST_CASES` and
/// `PROPTEST_RNG_SEED` say otherwise.
pub fn seeded(cases: u32) -> Config {
    // The default configuration has already read those variables.
    let mut config = Config::default();
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(5);
    }
    config.failure_persistence = None;
    config
}
