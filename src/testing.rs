//! What the unit tests of several modules share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests that try the same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(104), failure_persistence: None, ..Config::default() }
}

/// `waves` with the built-in gait.
pub fn stage(agents: u32, seconds: f32) -> std::sync::Arc<crate::crowd::Stage> {
    let overrides =
        crate::scene::Overrides { agents: Some(agents), seconds: Some(seconds), ..Default::default() };
    crate::crowd::Stage::load(crate::scene::Scene::load("waves").unwrap().with(overrides).unwrap())
        .unwrap()
        .into()
}
