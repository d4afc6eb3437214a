//! The gaze, the shoulders and the arms, eased from one thought to the next.

use crate::frame::Bearing;
use crate::math::{DT, Real, Spring, Vec2, Vec3, lanewise, ramp};
use crate::sim::root::Root;

/// Half-lives in seconds.
const LOOKING: f32 = 0.2;
const SLIPPING: f32 = 0.16;
const SWINGING: f32 = 0.25;
/// The share by which arms swing further in a turn on the spot, whose short steps would leave them hanging.
const PIVOTING: f32 = 1.3;
/// The radians per second over which they come to.
const PIVOT_RATES: (f32, f32) = (0.2, 1.1);
/// The shares of the slowest walk's speed at which a turn begins to be on the spot, and is so.
const ON_THE_SPOT: (f32, f32) = (0.7, 0.2);
/// The metres per second over which a walker's manner fades, and by what share. Runners are more alike.
const RUNNING: (f32, f32, f32) = (1.8, 2.6, 0.55);

lanewise! {
    pub struct UpperBody<R = f32> {
        pub goal: Bearing<R>,
        gaze: Spring<Vec2<R>>,
        /// The swings and the manner.
        arms: Spring<Vec3<R>>,
        /// The twist and the tuck.
        shoulders: Spring<Vec2<R>>,
    }
}

impl Default for UpperBody {
    fn default() -> Self {
        Self::restored(Bearing { manner: 1.0, ..Bearing::default() })
    }
}

impl UpperBody {
    /// At rest in a `bearing`.
    pub fn restored(bearing: Bearing) -> Self {
        let Bearing { gaze: [yaw, pitch], swings: [left, right], manner, twist, tuck } = bearing;
        Self {
            goal: Bearing { manner: 1.0, ..bearing },
            gaze: Spring::at_rest(Vec2::new(yaw, pitch)),
            shoulders: Spring::at_rest(Vec2::new(twist, tuck)),
            arms: Spring::at_rest(Vec3::new(left, right, manner)),
        }
    }
}

impl<R: Real> UpperBody<R> {
    /// `speed_share` is of the slowest walk's speed.
    #[inline(always)]
    pub fn advance(&mut self, root: &Root<R>, speed_share: R) {
        let Bearing { gaze: [yaw, pitch], swings: [left, right], manner, twist, tuck } = self.goal;
        let pivoting = ramp(root.turn_rate.value.magnitude(), PIVOT_RATES.0, PIVOT_RATES.1)
            * ramp(speed_share, ON_THE_SPOT.0, ON_THE_SPOT.1)
            * PIVOTING;
        let manner = manner * (-ramp(root.velocity.value.z, RUNNING.0, RUNNING.1) * RUNNING.2 + 1.0);
        self.gaze.follow(Vec2::new(yaw, pitch), R::from(LOOKING), DT);
        self.shoulders.follow(Vec2::new(twist, tuck), R::from(SLIPPING), DT);
        self.arms.follow(
            Vec3::new(left + pivoting, right + pivoting, 1.0.into()) * manner,
            R::from(SWINGING),
            DT,
        );
    }

    #[inline(always)]
    pub fn bearing(&self) -> Bearing<R> {
        let (Vec2 { x: yaw, z: pitch }, Vec3 { x: left, y: right, z: manner }) =
            (self.gaze.value, self.arms.value);
        let Vec2 { x: twist, z: tuck } = self.shoulders.value;
        Bearing { gaze: [yaw, pitch], swings: [left, right], manner, twist, tuck }
    }
}
