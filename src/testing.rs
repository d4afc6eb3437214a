//! What the unit tests of several modules share.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::math::Width;
use crate::scene::{Overrides, Scene};
use crate::stage::Scenario;

/// No test reaches the network, whatever set it loads.
#[allow(unsafe_code)]
#[ctor::ctor(unsafe)]
fn go_offline() {
    // SAFETY: it runs before `main`, when there is no other thread.
    unsafe { std::env::set_var("SUREFOOT_OFFLINE", "1") };
}

/// Property tests that try the same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(104), failure_persistence: None, ..Config::default() }
}

/// `waves` with the built-in gait.
pub fn scenario(agents: u32, seconds: f32) -> Arc<Scenario> {
    let overrides = Overrides { agents: Some(agents), seconds: Some(seconds), ..Overrides::default() };
    Scenario::load(Scene::load("waves").unwrap().with(overrides).unwrap()).unwrap().into()
}

/// For comparing with one lane, which would prove nothing on a processor that has no more.
#[track_caller]
pub fn widest() -> Width {
    assert!(Width::Widest.lanes() > 1, "this processor has no AVX2, so its lanes cannot be tested");
    Width::Widest
}
