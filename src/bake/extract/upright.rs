//! Standing up straight.
//!
//! Captured actors stand ready to go, on bent knees with their weight on their toes. That passes for a
//! second, but a walker who stands so for ten is crouching.

use super::cut::Cut;
use crate::anim::{KEYS_PER_STEP, Key, LegShape, Side, headroom, reach};
use crate::math::series::mean;
use crate::math::{Real, Transform, Vec3, ramp};

/// The bend of the straighter knee of someone at ease, in radians.
const KNEE_AT_EASE: f32 = 0.16;
/// The farthest ahead of the ankles that their hips are, as a share of the foot's arch.
const HIPS_AHEAD: f32 = 0.45;

pub struct Upright {
    shape: LegShape,
    /// The straightest that a knee is made.
    knee: f32,
    /// How the pelvis moves, relative to the feet.
    shift: Vec3,
}

impl Upright {
    /// An actor whose `walk` is on bent knees is left standing on them.
    pub fn measure(shape: LegShape, stand: &Cut, walk: &Cut) -> Self {
        let knees = walk.poses.iter().flat_map(|pose| pose.key.legs).map(|leg| leg.knee);
        let knee = knees.fold(f32::MAX, Real::at_most).at_least(KNEE_AT_EASE);
        let keys = || stand.poses.iter().map(|pose| &pose.key);
        let hips = mean(keys().map(|key| (key.pelvis * Vec3 { x: 0.0, ..shape.left_hip }).z));
        let back = (hips - stand.spots[0].position.z - HIPS_AHEAD * shape.foot.arch).at_least(0.0);
        let unraised = Self { shape, knee, shift: Vec3::Z * -back };
        let up = mean(keys().map(|key| unraised.room(key, 1.0))).at_least(0.0);
        Self { shape, knee, shift: Vec3::new(0.0, up, -back) }
    }

    pub fn stand(&self, stand: Cut) -> Cut {
        let mut stand = self.straighten(stand, |_| 1.0);
        stand.spots.iter_mut().for_each(|spot| spot.position.z -= self.shift.z);
        stand
    }

    pub fn start(&self, start: Cut) -> Cut {
        self.straighten(start, |steps| ramp(steps, 1.0, 0.0))
    }

    pub fn stop(&self, stop: Cut) -> Cut {
        self.straighten(stop, |steps| ramp(steps, 1.0, 2.1))
    }

    /// `share` gives how much of the shift applies at a time in steps.
    fn straighten(&self, mut cut: Cut, share: impl Fn(f32) -> f32) -> Cut {
        for (index, pose) in cut.poses.iter_mut().enumerate() {
            let (key, share) = (&mut pose.key, share(index as f32 / KEYS_PER_STEP as f32));
            let rise = self.room(key, share).within(0.0, self.shift.y * share);
            for side in Side::BOTH {
                let (mut hip, ankle) = self.leg(key, side, share);
                hip.position.y += rise;
                let leg = &mut key.legs[side as usize];
                *leg = reach(&self.shape, key.pelvis.rotation, hip, ankle, leg.toes);
            }
            key.pelvis.position.y += rise;
        }
        cut
    }

    /// Hip and ankle, with the foot brought forward under the body.
    fn leg(&self, key: &Key, side: Side, share: f32) -> (Transform, Transform) {
        let mut leg = self.shape.points(side, key.pelvis, &key.legs[side as usize]);
        leg.ankle.position.z -= self.shift.z * share;
        (leg.hip, leg.ankle)
    }

    /// How far the pelvis can rise before a knee is straighter than at ease.
    fn room(&self, key: &Key, share: f32) -> f32 {
        let [left, right] = Side::BOTH.map(|side| {
            let (hip, ankle) = self.leg(key, side, share);
            headroom(hip.position, ankle.position, self.shape.span(self.knee))
        });
        left.at_most(right)
    }
}
