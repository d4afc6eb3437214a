//! Setting a foot down beside a neighbour's, and not on it or in a wall.

use arrayvec::ArrayVec;

use crate::anim::FootShape;
use crate::math::{Place, Real, Vec2};
use crate::world::Segment;

/// Metres between the middles of two soles that are clear of each other, and from the middle of one to a wall.
const CLEAR: (f32, f32) = (0.1, 0.05);
/// The metres to the outside and ahead by which a foot may be moved, the least first.
const DODGES: [(f32, f32); 13] = [
    (0.0, 0.0),
    (0.0, -0.04),
    (0.04, 0.0),
    (-0.03, 0.0),
    (0.0, 0.05),
    (0.0, -0.08),
    (0.05, -0.06),
    (-0.03, -0.08),
    (0.0, 0.1),
    (-0.08, -0.03),
    (0.0, -0.13),
    (-0.12, -0.1),
    (0.0, -0.18),
];
/// The metres of overlap that each place further down that list must spare it.
const RELUCTANCE: f32 = 0.002;
/// The most soles that it minds.
pub type Soles = ArrayVec<Segment, 14>;

/// From the heel to the tip of a `foot` on a `spot`.
pub fn sole(foot: &FootShape, spot: Place) -> Segment {
    let way = Vec2::from_yaw(spot.yaw);
    Segment {
        from: spot.position - way * foot.heel,
        to: spot.position + way * (foot.arch + foot.toes),
        radius: 0.0,
    }
}

/// How far to move its `own` sole, whose side has this `sign` of X, to be clear of `others` and of a `wall`.
pub fn dodge(own: Segment, sign: f32, others: &Soles, wall: Option<Segment>) -> Vec2 {
    let (ahead, mut best) = ((own.to - own.from).normalized(), (f32::MAX, Vec2::ZERO));
    for (place, (out, along)) in (0u8..).zip(DODGES) {
        let (by, reluctance) = (ahead.left() * (out * sign) + ahead * along, RELUCTANCE * f32::from(place));
        if reluctance >= best.0 {
            break;
        }
        let points = [0.0, 0.33, 0.67, 1.0].map(|share| own.from.mix(own.to, share) + by);
        let overlap = |clear: f32, gap: &dyn Fn(Vec2) -> f32| {
            points.iter().map(|&at| clear - gap(at)).fold(0.0, Real::at_least)
        };
        let trodden: f32 = others.iter().map(|other| overlap(CLEAR.0, &|at| other.gap(at).distance)).sum();
        let walled = wall.map_or(0.0, |wall| {
            overlap(CLEAR.1, &|at| wall.gap(at).distance * wall.side(at).if_below(0.0, -1.0, 1.0))
        });
        if trodden + walled + reluctance < best.0 {
            best = (trodden + walled + reluctance, by);
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foot_stops_short_of_a_heel_or_a_wall_and_otherwise_goes_where_it_would() {
        let along =
            |x: f32, z: f32| Segment { from: Vec2::new(x, z), to: Vec2::new(x, z + 0.26), radius: 0.0 };
        let (own, wall) =
            (along(0.0, 0.0), Segment { from: Vec2::new(-1.0, 0.2), to: Vec2::new(1.0, 0.2), radius: 0.0 });
        assert_eq!(dodge(own, 1.0, &Soles::from_iter([along(0.12, 0.1)]), None), Vec2::ZERO);
        assert!((-0.19..-0.11).contains(&dodge(own, 1.0, &Soles::from_iter([along(0.0, 0.24)]), None).z));
        assert!((-0.19..-0.1).contains(&dodge(own, 1.0, &Soles::new(), Some(wall)).z));
    }
}
