//! Which joints move a vertex.

use crate::math::{Transform, Vec3};

/// Up to four joints and their shares, which sum to 1. The largest is first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights(pub [(usize, f32); 4]);

impl Weights {
    pub(super) fn of(joint: usize) -> Self {
        Self([(joint, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)])
    }

    /// With `share` of the whole handed to `joint`. A fifth joint drops the weakest.
    pub(super) fn towards(self, joint: usize, share: f32) -> Self {
        let mut all = self.0.map(|(joint, weight)| (joint, weight * (1.0 - share))).to_vec();
        match all.iter_mut().find(|(known, _)| *known == joint) {
            Some((_, weight)) => *weight += share,
            None => all.push((joint, share)),
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f32 = all[..4].iter().map(|(_, weight)| weight).sum();
        Self(std::array::from_fn(|slot| (all[slot].0, all[slot].1 / total)))
    }

    /// Those of a point that is some `share` of the way to one with `other` weights.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let add = |(sum, whole): (Self, f32), &(joint, weight): &(usize, f32)| {
            let whole = whole + share * weight;
            (if share * weight > 0.0 { sum.towards(joint, share * weight / whole) } else { sum }, whole)
        };
        other.0.iter().fold((self, 1.0 - share), add).0
    }

    /// Linear blend skinning: where a `point` of the `standing` pose goes in `pose`, on a body of this `scale`.
    pub fn carry(&self, point: Vec3, standing: &[Transform], pose: &[Transform], scale: f32) -> Vec3 {
        self.0.iter().fold(Vec3::ZERO, |sum, &(joint, weight)| {
            sum + pose[joint] * ((point - standing[joint].position) * scale) * weight
        })
    }
}
