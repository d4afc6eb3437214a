//! Shaping a swing so that it clears every edge on its way.

use arrayvec::ArrayVec;

use super::change::Change;
use crate::anim::feet::{Flight, Foothold, arch};
use crate::anim::{Footing, LegShape};
use crate::math::{Real, Vec3, ramp};
use crate::stage::Stage;

/// Metres that the sole keeps from an edge in the middle of a swing: ahead, behind, and above.
const ROOM: (f32, f32, f32) = (0.03, 0.055, 0.02);
/// The least [`Foothold::delay`] that looks right going up and going down, and what is added to it at each try.
const DELAY: (f32, f32, f32) = (0.14, 0.1, 0.08);
/// The metres between the two treads over which it comes to have that.
const DELAYED: (f32, f32) = (0.03, 0.14);
/// Metres of arch: the most that is left as it is, and the most of all.
const ARCH: (f32, f32) = (0.06, 0.3);
/// Shares of an arch. The middle of a swing is where it has more than the first. A tick that would get less than the
/// second is not worth a higher arch.
const MIDDLE: f32 = 0.6;
const LEAST_SHARE: f32 = 0.4;

/// The ticks of a swing.
pub type Swing = ArrayVec<Flight, LONGEST_SWING>;
pub const LONGEST_SWING: usize = 56;

/// The same `foothold` with its delay and its arch. `sharpness`, from 0 to 1, is how much of a delay the swing can take.
pub fn cleared(
    stage: &Stage,
    shape: &LegShape,
    swing: &Swing,
    foothold: Foothold,
    sharpness: f32,
    change: Option<Change>,
) -> Foothold {
    let rise = foothold.to - foothold.from;
    let sharpness = sharpness * ramp(rise.magnitude(), DELAYED.0, DELAYED.1);
    let mut best = Foothold { arch: f32::INFINITY, ..foothold };
    for attempt in 0..if sharpness > 0.0 { 3 } else { 1 } {
        let more = attempt as f32 * DELAY.2;
        let tried = Foothold {
            delay: sharpness * if rise > 0.0 { DELAY.0 + more } else { -DELAY.1 - more },
            arch: 0.0,
            ..foothold
        };
        let arch =
            swing.iter().map(|flight| needed(stage, shape, flight, tried, change)).fold(0.0, Real::at_least);
        best = if arch < best.arch { Foothold { arch, ..tried } } else { best };
        if best.arch < ARCH.0 {
            break;
        }
    }
    Foothold { arch: best.arch.at_most(ARCH.1), ..best }
}

/// The arch that keeps the foot clear in one tick.
fn needed(
    stage: &Stage,
    shape: &LegShape,
    flight: &Flight,
    foothold: Foothold,
    change: Option<Change>,
) -> f32 {
    let (to, foothold) = Change::blend(change, flight.swing, flight.footing.to, foothold);
    let flight = Flight { footing: Footing { to, ..flight.footing }, ..*flight };
    let (goal, share) = (flight.planned_goal(shape, &foothold), arch(flight.swing));
    let [heel, ball, tip] = shape.foot.sole(goal.ankle, shape.foot.ball(goal.ankle, goal.toes));
    let way = (goal.base.rotation.heading() * ramp(share, MIDDLE, 1.0)).at_height(0.0);
    let points = [heel - way * ROOM.1, heel.mix(ball, 0.33), ball, tip + way * ROOM.0];
    let top = foothold.from.at_least(foothold.to);
    let lack = |point: Vec3| {
        Some(stage.ground_under(point.flat().at_height(top))? + ROOM.2 * share * share - point.y)
    };
    points.into_iter().filter_map(lack).fold(0.0, Real::at_least)
        / (share * Change::share(change, flight.swing)).at_least(LEAST_SHARE)
}
