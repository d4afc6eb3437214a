//! Finding a place for a whole foot on one tread.

use arrayvec::ArrayVec;

use crate::anim::feet::fit;
use crate::anim::{FootShape, Ground, Plane};
use crate::math::{Place, Real, Vec2, Vec3};
use crate::stage::Stage;

/// Metres between the points of a profile, and the most points.
const SPACING: f32 = 0.015;
const POINTS: usize = 160;
/// Metres between looks on the way to it.
const APPROACH: f32 = 0.08;
/// Metres from one point to the next at an edge, and by which the side of a sole may be off its tread.
const EDGE: f32 = 0.013;
const ASKEW: f32 = 0.025;
/// Metres that the heel and the toes keep from a riser.
const ROOM: (f32, f32) = (0.025, 0.02);
/// The share of a sole that must be on its tread.
const LEAST_TREAD: f32 = 0.66;
/// Half of a sole, as a share of the arch.
const HALF_WIDTH: f32 = 0.35;
/// The share of that which is left at the heel and the tip.
const TAPER: f32 = 0.6;
/// The cost of breaking a rule. A cost of 1 is about a step that is 5 cm out of place.
pub const FORBIDDEN: f32 = 200.0;
/// The costs of a sole that is a third over an edge, of a ball over one, of a side over one, and of a side in a riser.
const OVERHANG: (f32, f32, f32, f32) = (2.5, 9.0, 3.0, 0.3 * FORBIDDEN);
/// The metres of crease under a sole that cost 1.
const CREASE: f32 = 0.002;
/// The most that one across the foot costs.
const WORST_CREASE: f32 = 15.0;
/// Metres to the outside and radians turned out at which to look, each with its cost, the cheapest first.
const LINES: [(f32, f32, f32); 9] = [
    (0.0, 0.0, 0.0),
    (0.0, 0.3, 2.0),
    (0.05, 0.0, 2.0),
    (-0.04, 0.0, 3.0),
    (0.1, 0.0, 5.0),
    (0.04, 0.55, 7.0),
    (-0.08, 0.0, 9.0),
    (0.02, -0.25, 9.0),
    (0.17, 0.1, 12.0),
];

#[derive(Clone, Copy, Debug)]
pub struct Tread {
    pub spot: Place,
    pub plane: Plane,
    /// Metres by which the toes are over its edge.
    pub overhang: f32,
}

/// Where a foot may go, and what it is like.
pub struct Search<'a> {
    pub stage: &'a Stage,
    pub foot: FootShape,
    /// The sign of X on its side.
    pub sign: f32,
    /// Where it would go on level ground, and the metres behind and ahead of that to look.
    pub aim: Place,
    pub reach: [f32; 2],
    /// A point of the floor, near the aim.
    pub root: Vec3,
    /// Metres that it likes to have between its toes and a riser.
    pub toe_room: f32,
}

impl Search<'_> {
    /// The cheapest, if there is any ground. `cost` is that of going there, whatever the ground is like.
    pub fn best(&self, cost: impl Fn(&Tread) -> f32) -> Option<Tread> {
        let mut best: (f32, Option<Tread>) = (f32::INFINITY, None);
        for (aside, turn, extra) in LINES {
            // Every place has some cost, which no other line would spare it.
            if extra + 1.0 >= best.0 {
                break;
            }
            let line =
                self.aim * Place { position: Vec2::new(aside * self.sign, 0.0), yaw: turn * self.sign };
            let profile = self.profile(line);
            let fits = (0..profile.heights.len()).filter_map(|ankle| self.fit(&profile, ankle));
            let mut fits: ArrayVec<_, POINTS> =
                fits.map(|(tread, own)| (own + extra + cost(&tread), tread)).collect();
            fits.sort_by(|one, other| one.0.total_cmp(&other.0));
            for (cost, tread) in fits {
                if cost >= best.0 {
                    break;
                }
                let (tread, more) = self.banked(tread);
                best = if cost + more < best.0 { (cost + more, Some(tread)) } else { best };
            }
        }
        best.1
    }

    /// The ground along a `line`, followed both ways from beside the root.
    fn profile(&self, line: Place) -> Profile {
        let (way, length) = (Vec2::from_yaw(line.yaw), self.foot.arch + self.foot.toes);
        let behind = self.reach[0] + self.foot.heel + ROOM.0;
        let count = (((behind + self.reach[1] + length + self.toe_room) / SPACING) as usize + 3).min(POINTS);
        let first = line.position - way * (behind + SPACING);
        let mut profile =
            Profile { first, way, yaw: line.yaw, heights: std::iter::repeat_n(f32::NAN, count).collect() };
        let middle = ((self.root.flat() - first).dot(way) / SPACING).within(0.0, (count - 1) as f32) as usize;
        let (gap, root) = (profile.point(middle) - self.root.flat(), self.root);
        let looks = (gap.length() / APPROACH) as u32;
        let beside = (1..=looks).fold(root.y, |near, look| {
            onwards(self.stage, root.flat() + gap * (look as f32 / looks as f32), near).1
        });
        let mut follow = |indices: &mut dyn Iterator<Item = usize>| {
            let mut near = beside;
            for index in indices {
                (profile.heights[index], near) = onwards(self.stage, profile.point(index), near);
            }
        };
        follow(&mut (middle..count));
        follow(&mut (0..middle).rev());
        profile
    }

    /// The foot with its `ankle` over a point of the `profile`, and what is wrong with that.
    fn fit(&self, profile: &Profile, ankle: usize) -> Option<(Tread, f32)> {
        let (FootShape { heel, arch, toes, .. }, heights) = (self.foot, &profile.heights);
        let points = |metres: f32| (metres / SPACING + 0.5) as usize;
        let (back, ball, tip) =
            (ankle.checked_sub(points(heel))?, ankle + points(arch), ankle + points(arch + toes));
        let (first, last) = (back.checked_sub(points(ROOM.0))?, tip + points(ROOM.1) + 1);
        let ahead = heights.get(last..=last.max(tip + points(self.toe_room)))?;
        let is_flush = |at: &usize| (heights[at + 1] - heights[*at]).magnitude() < EDGE;
        let middle = back.midpoint(tip);
        let from = (back..middle).rev().take_while(is_flush).last().unwrap_or(middle);
        let to = (middle..tip).take_while(is_flush).last().map_or(middle, |at| at + 1);
        let rise = (heights[to] - heights[from]) / (to - from).max(1) as f32;
        let level = |at: usize| heights[from] + rise * (at as f32 - from as f32);

        let share = (to - from) as f32 / (tip - back) as f32;
        let crease =
            (from..=to).map(|at| (heights[at] - level(at)).magnitude()).fold(0.0, Real::at_least) / CREASE;
        // Past a crease the ground rises gently, and past an edge at once.
        let is_riser = |at: &usize| {
            heights[*at]
                > level(*at)
                    + EDGE
                    + 0.6 * SPACING * (at.saturating_sub(tip) + back.saturating_sub(*at)) as f32
        };
        let in_a_riser = (first..=last).filter(is_riser).count() as f32;
        let near_a_riser = (last..last + ahead.len()).filter(is_riser).count() as f32;
        let cost = (1.0 - share) * (1.0 - share) * 9.0 * OVERHANG.0
            + if to <= ball { OVERHANG.1 } else { 0.0 }
            + if to + 1 == tip { OVERHANG.2 } else { 0.0 }
            + (crease * crease).at_most(FORBIDDEN)
            + 0.4 * near_a_riser
            + FORBIDDEN
                * (0.25 * in_a_riser
                    + 8.0 * (LEAST_TREAD - share).at_least(0.0)
                    + 0.2 * f32::from(share < LEAST_TREAD));
        // Toes curl round an edge only if they are well over it. Otherwise they would curl into the tread.
        let overhang = if to + 1 < tip { ((tip - to) as f32 + 0.5) * SPACING } else { 0.0 };
        let plane = Plane {
            through: profile.point(ankle).at_height(level(ankle)),
            slope: profile.way * (rise / SPACING),
        };
        Some((
            Tread { spot: Place { position: profile.point(ankle), yaw: profile.yaw }, plane, overhang },
            cost,
        ))
    }

    /// The same `tread` with its slope across the foot, and what is wrong with the sides of the sole.
    fn banked(&self, tread: Tread) -> (Tread, f32) {
        let Tread { spot, plane, .. } = tread;
        let (way, half) = (Vec2::from_yaw(spot.yaw), self.foot.arch * HALF_WIDTH);
        let (mut across, mut count, mut cost) = (0.0, 0.0, 0.0);
        let off = |at: Vec2| {
            self.stage
                .ground_under(at.at_height(plane.height(at)))
                .map_or(-1.0, |height| height - plane.height(at))
        };

        for along in [0.0, self.foot.arch] {
            let middle = spot.position + way * along;
            if off(middle).magnitude() > EDGE {
                continue;
            }
            let [left, right] = [half, -half].map(|aside| off(middle + way.left() * aside));
            if left.magnitude().at_least(right.magnitude()) < ASKEW {
                (across, count) = (across + (left - right) / (2.0 * half), count + 1.0);
                cost += ((0.25 * (left + right) / CREASE) * (0.25 * (left + right) / CREASE))
                    .at_most(WORST_CREASE);
            } else {
                cost += if left.at_least(right) > ASKEW { OVERHANG.3 } else { OVERHANG.2 };
            }
        }
        for along in [-self.foot.heel, self.foot.arch + self.foot.toes + ROOM.1] {
            let corner = |aside: f32| off(spot.position + way * along + way.left() * (aside * half));
            cost += OVERHANG.3 * f32::from(corner(TAPER).at_least(corner(-TAPER)) > ASKEW);
        }
        (
            Tread {
                plane: Plane {
                    slope: plane.slope + way.left() * (across / f32::at_least(count, 1.0)),
                    ..plane
                },
                ..tread
            },
            cost,
        )
    }
}

/// The ground `at` a point that is next to one at the height `near`, and the height to go on from.
fn onwards(stage: &Stage, at: Vec2, near: f32) -> (f32, f32) {
    let found = stage.ground_under(at.at_height(near)).unwrap_or(near - 1.0);
    // A drop leaves it where it was, so that it finds the far side of a gap.
    (found, if found > near - 0.4 { found } else { near })
}

struct Profile {
    first: Vec2,
    way: Vec2,
    yaw: f32,
    heights: ArrayVec<f32, POINTS>,
}

impl Profile {
    fn point(&self, index: usize) -> Vec2 {
        self.first + self.way * (index as f32 * SPACING)
    }
}

/// The ground under a `foot` on a `spot` that is far from any edge. It is about where `near` has it, or else about at
/// the `storey` of the root, so that one bad tread does not lead the next astray.
pub fn smooth_tread(stage: &Stage, foot: &FootShape, spot: Place, near: &Plane, storey: f32) -> Plane {
    /// Metres up or down. Anything further off is beyond a brink.
    const MOST_OFF: f32 = 0.28;
    let ground = |at: Vec2| {
        let about = |expected: f32| {
            let is_near = |height: &f32| stage.venue.is_none() || (height - expected).magnitude() < MOST_OFF;
            stage.ground_under(at.at_height(expected)).filter(is_near)
        };
        let expected = near.height(at).within(storey - 2.0 * MOST_OFF, storey + 2.0 * MOST_OFF);
        about(expected).or_else(|| about(storey)).unwrap_or(expected)
    };
    let tip = spot * Vec2::new(0.0, foot.arch + foot.toes);
    if near.slope.is_zero() && ground(tip) == near.through.y {
        return Plane { through: spot.position.at_height(near.through.y), slope: Vec2::ZERO };
    }
    let plane = Plane::under(fit(foot, spot, &ground));
    // Level ground is exactly level again, which spares the next fit. No floor is this steep, so that is a brink.
    if plane.slope.length() < 1e-4 || stage.venue.is_some() && plane.slope.length() > 1.0 {
        Plane { through: spot.position.at_height(ground(tip)), slope: Vec2::ZERO }
    } else {
        plane
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::stage::Scenario;

    #[test]
    fn after_a_tread_with_a_false_slope_the_next_is_on_the_floor_again() {
        const PLATFORM: f32 = 0.93;
        let stage = Scenario::load(Scene::load("station").unwrap()).unwrap().stage;
        let astray = Plane { through: Vec3::new(3.0, PLATFORM - 0.2, 0.0), slope: Vec2::new(0.0, -1.2) };
        let (foot, spot) =
            (stage.leg(stage.member(0)).foot, Place { position: Vec2::new(3.0, 0.6), yaw: 0.0 });
        let tread = smooth_tread(&stage, &foot, spot, &astray, PLATFORM);
        assert!((tread.through.y - PLATFORM).abs() < 1e-3 && tread.slope.is_zero(), "{tread:?}");
    }
}
