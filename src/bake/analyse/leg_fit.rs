//! Correcting where a capture's skeleton has its hips, and how long its legs.
//!
//! A walking leg is all but straight twice: as the heel strikes, and before it lifts. A skeleton that was
//! fitted with its hips too far forward lands on a bent knee and then locks it, and one whose legs are too
//! long crouches throughout. Pelvis and feet are where the cameras saw them, and stay there.

use crate::anim::Roles;
use crate::math::series::quantile;
use crate::math::{Real, Transform, Vec3};

/// A leg's span at its straightest, as a share of its length: a knee of 5 degrees.
const STRAIGHTEST: f32 = 0.999;
/// The most that the hips move, as a share of the leg's length.
const MOST_SHIFT: f32 = 0.08;
/// Legs that are too long by more than this belong to an actor who really crouches.
const LEAST_LENGTH: f32 = 0.975;

#[derive(Clone, Copy, Debug)]
pub struct LegFit {
    /// Metres.
    pub hips_back: f32,
    /// What to multiply thigh and shin by.
    pub length: f32,
}

impl LegFit {
    /// `frames` hold the joints, in the world, of a walk along +Z.
    pub fn measure(frames: &[Vec<Transform>], roles: &Roles) -> Self {
        let mut metres = 0.0;
        let mut reaches = Vec::new();
        for (frame, leg) in frames.iter().flat_map(|frame| roles.legs.map(|leg| (frame, leg))) {
            let [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(|joint| frame[joint].position);
            metres = (knee - hip).length() + (ankle - knee).length();
            reaches.push((ankle - hip) / metres);
        }
        // The longest span with the foot ahead of the hip (1) or behind it (-1), but for a few noisy frames.
        let longest = |shift: f32, way: f32| {
            let spans = reaches.iter().filter(|reach| reach.z * way > 0.0);
            quantile(spans.map(|&reach| (reach + Vec3::Z * shift).length()), 0.95)
        };
        let [mut low, mut high] = [0.0, MOST_SHIFT];
        for _ in 0..12 {
            let shift = (low + high) / 2.0;
            *(if longest(shift, 1.0) < longest(shift, -1.0) { &mut low } else { &mut high }) = shift;
        }
        let length = longest(low, 1.0).at_least(longest(low, -1.0)) / STRAIGHTEST;
        Self { hips_back: low * metres, length: length.within(LEAST_LENGTH, 1.0) }
    }
}
