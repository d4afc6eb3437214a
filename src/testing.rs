//! What the unit tests of several modules share.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::math::{Vec2, Width};
use crate::scene::{Overrides, Scene};
use crate::stage::Scenario;
use crate::world::{Heights, Terrain};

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

/// Fifty metres square, with slopes of up to 20°.
pub fn ridges() -> Terrain {
    let points = 201;
    let height = |index: usize| {
        0.5 * ((index % points) as f32 * 0.15).sin() + 0.3 * ((index / points) as f32 * 0.1).cos()
    };
    let heights = Heights::new(points, points, (0..points * points).map(height));
    Terrain { origin: Vec2::new(-25.0, -25.0), spacing: 0.25, columns: points, rows: points, heights }
}
