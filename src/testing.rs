//! What the unit tests of several modules share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests that try the same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(104), failure_persistence: None, ..Config::default() }
}
